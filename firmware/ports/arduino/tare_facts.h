/* A sketch's build facts. Its builder runs no scripts, so they come from predefined macros. */
#ifndef TARE_FACTS_H
#define TARE_FACTS_H

#define TARE_QUOTE(word) #word
#define TARE_TEXT(macro) TARE_QUOTE(macro)

#if defined __OPTIMIZE_SIZE__
#define TARE_OPT "-Os"
#elif defined __OPTIMIZE__
#define TARE_OPT "speed"
#else
#define TARE_OPT "-O0"
#endif

#define TARE_GCC \
    TARE_TEXT(__GNUC__) "." TARE_TEXT(__GNUC_MINOR__) "." TARE_TEXT(__GNUC_PATCHLEVEL__)

/* Cores have no common name for their board. */
#ifdef __AVR_DEVICE_NAME__
#define TARE_BOARD_NAME TARE_TEXT(__AVR_DEVICE_NAME__)
#define TARE_MCU_FACT "mcu=" TARE_BOARD_NAME "\n"
#else
#define TARE_MCU_FACT ""
#if defined BOARD_NAME
#define TARE_BOARD_NAME BOARD_NAME
#elif defined ARDUINO_BOARD
#define TARE_BOARD_NAME ARDUINO_BOARD
#elif defined USB_PRODUCT
#define TARE_BOARD_NAME USB_PRODUCT
#else
#define TARE_BOARD_NAME "arduino"
#endif
#endif

#ifdef TARE_ON_AVR_TIMER
#define TARE_COUNTER_NAME TARE_TEXT(TARE_PRECISE_TIMER)
#endif

#define TARE_BUILD_FACTS                                                                        \
    "os=arduino\ncompiler=gcc\ncompiler_version=" TARE_GCC "\nopt=" TARE_OPT "\n" TARE_MCU_FACT \
    "timer=" TARE_COUNTER_NAME "\n"

#endif
