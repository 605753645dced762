/* tare on any Cortex-M. TARE_PROBE is defined while the application is built as the probe. */
#ifndef TARE_CMSIS_H
#define TARE_CMSIS_H

#include "tare_precise.h"
#include "tare_probe_console.h"

#ifdef __cplusplus
extern "C" {
#endif

/** In the probe: answers tare, for ever. Under a kernel, call it from the thread whose waits
 *  matter. It needs 1 kB of stack, which under CMSIS-RTOS2 it takes from the kernel's heap. */
__attribute__((noreturn)) void tare_cmsis_probe(void);

#ifdef __cplusplus
}
#endif

#endif
