/* The probe's side of tare_probe_serve(), in C. */
#ifndef TARE_CONSOLE_H
#define TARE_CONSOLE_H

#include "tare_choice.h"

/* arduino-pico counts cycles, in C++ only. They show an early end of under 1 us. */
#if defined TARE_ON_SYSTEM_TIMER && defined ARDUINO_ARCH_RP2040
#define TARE_HAS_CYCLES
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct tare_console {
    int (*get)(void); /* Negative if no byte has come. */
    void (*put)(char byte);
    void (*drain)(void);
#ifdef TARE_HAS_CYCLES
    uint32_t (*read_cycles)(void);
#endif
};

/** A negative pin is none. */
__attribute__((noreturn)) void tare_probe_run(const struct tare_console *console, int marker_pin);

#ifdef __cplusplus
}
#endif

#endif
