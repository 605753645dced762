/* Precise waits on a POSIX system, by CLOCK_MONOTONIC. Any thread may call them at any time.
 * There are no callbacks: they would need a thread or a signal, which the program chooses. */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TARE_PRECISE_BITS 64
#define TARE_PRECISE_HZ 1000000000
#define TARE_PRECISE_TIMERS 0
#define TARE_PRECISE_SHARED _Atomic
#define tare_precise_port_init() ((void)0)

uint64_t tare_precise_port_count(void);
void tare_precise_port_sleep(uint32_t usec);

#ifdef __cplusplus
}
#endif

#endif
