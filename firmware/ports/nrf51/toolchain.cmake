# gcc-arm-none-eabi for the nRF51, with no C library. Link Tare::start_nrf51.
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(TARE_CPU_FLAGS "-mcpu=cortex-m0 -mthumb -DF_CPU=16000000UL")
set(TARE_MEMORY_MAP ${CMAKE_CURRENT_LIST_DIR}/memory.ld)
include(${CMAKE_CURRENT_LIST_DIR}/../runtime/freestanding.cmake)
