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

#define TARE_MCU TARE_TEXT(__AVR_DEVICE_NAME__)
#define TARE_BUILD_FACTS                                                                          \
    "os=arduino\ncompiler=gcc\ncompiler_version=" __VERSION__ "\nopt=" TARE_OPT "\nmcu=" TARE_MCU \
    "\ntimer=" TARE_TEXT(TARE_PRECISE_TIMER) "\n"

#endif
