/* Follows a port's memory.ld, which names the regions CODE and RAM. */
SECTIONS
{
    .text : {
        KEEP(*(.start))
        *(.text .text.* .rodata .rodata.* .srodata .srodata.*)
        . = ALIGN(8);
    } > CODE
    .ARM.exidx : { *(.ARM.exidx*) } > CODE
    .data : ALIGN(8) {
        tare_data_start = .;
        *(.data .data.* .sdata .sdata.*)
        tare_data_end = .;
    } > RAM AT > CODE
    .bss (NOLOAD) : {
        tare_bss_start = .;
        *(.sbss .sbss.* .bss .bss.* COMMON)
        tare_bss_end = .;
    } > RAM
    /DISCARD/ : { *(.eh_frame) }
}
tare_data_image = LOADADDR(.data);
tare_stack_top = ORIGIN(RAM) + LENGTH(RAM);
