# gcc-avr for a 16 MHz board. Choose the chip with -DMCU=atmega328p.
set(MCU atmega2560 CACHE STRING "The AVR to build for")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES MCU)

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR avr)
set(CMAKE_C_COMPILER avr-gcc)
set(CMAKE_C_FLAGS_INIT "-mmcu=${MCU} -DF_CPU=16000000UL -ffunction-sections -fdata-sections")
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,--gc-sections)
