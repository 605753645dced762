/* The probe's side of tare_probe_serve(), in C. */
#ifndef TARE_CONSOLE_H
#define TARE_CONSOLE_H

#include "tare_choice.h"

#ifdef __cplusplus
extern "C" {
#endif

struct tare_console {
    int (*get)(void); /* Negative if no byte has come. */
    void (*put)(char byte);
    void (*drain)(void);
};

/** A negative pin is none. */
__attribute__((noreturn)) void tare_probe_run(const struct tare_console *console, int marker_pin);

#ifdef __cplusplus
}
#endif

#endif
