/* What a Pico build's timing depends on. Only preprocessed: see facts/tare-facts.sh. */
#include "pico/time.h"

/* clang-format off */
tare_fact os = pico-sdk
tare_fact os_version = PICO_SDK_VERSION_STRING
tare_fact cpu_hz = SYS_CLK_HZ
#if PICO_COPY_TO_RAM || PICO_NO_FLASH
tare_fact runs_from = ram
#else
tare_fact runs_from = flash
#endif
#ifdef NDEBUG
tare_fact asserts = 0
#else
tare_fact asserts = 1
#endif
#if LIB_PICO_STDIO_USB /* Its interrupt comes every millisecond. */
tare_fact modules = stdio_usb
#endif
/* It moves no lead, and `gen --format pico` sets it. */
tare_fact info_sdk_lead_us = PICO_TIME_SLEEP_OVERHEAD_ADJUST_US
