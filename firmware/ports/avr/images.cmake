foreach(mcu atmega2560 atmega328p)
  tare_image(${mcu} PORT avr COMPILER avr-gcc OPTIONS -DMCU=${mcu})
endforeach()

# An Uno's bootloader, for the demo and the tests. Debian 13's ready-made one is for an ATmega8 by
# mistake, so it is built from Debian's source. Some compilers need over 512 bytes for it.
set(optiboot /usr/share/arduino/hardware/arduino/avr/bootloaders/optiboot/optiboot.c)
if(TARE_COMPILER_avr AND EXISTS ${optiboot})
  add_custom_command(OUTPUT optiboot.hex DEPENDS ${optiboot}
    COMMAND ${TARE_COMPILER_avr} -w -mmcu=atmega328p -Os -fno-inline-small-functions
            -fno-split-wide-types -nostartfiles -nostdlib -DF_CPU=16000000L -DLED_START_FLASHES=3
            -DBAUD_RATE=115200 -Wl,--relax,--section-start=.text=0x7c00,--section-start=.version=0x7ffe
            ${optiboot} -o optiboot.elf
    COMMAND avr-objcopy -j .text -O ihex optiboot.elf optiboot.hex VERBATIM)
  add_custom_target(optiboot ALL DEPENDS optiboot.hex)
endif()
