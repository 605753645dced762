ENTRY(tare_runtime_start)
MEMORY
{
    CODE (rx) : ORIGIN = 0, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 64K
}
INCLUDE sections.ld
SECTIONS
{
    .init_array : {
        constructors = .;
        KEEP(*(.init_array))
        constructors_end = .;
    } > CODE
}
