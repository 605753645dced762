/* Precise waits on a POSIX system, by CLOCK_MONOTONIC. Any thread may call them at any time.
 * There are no callbacks: they would need a thread or a signal, which the program chooses. */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include <pthread.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TARE_PRECISE_BITS 64
#define TARE_PRECISE_HZ 1000000000
#define TARE_PRECISE_TIMERS 0
#define TARE_PRECISE_SHARED _Atomic
/* On a board with a 32 kHz clock source the clock moves in steps, whatever clock_getres() says. */
#define TARE_PRECISE_COARSE
#define tare_precise_port_init() ((void)0)
#define tare_precise_port_poll pthread_testcancel

uint64_t tare_precise_port_count(void);
void tare_precise_port_sleep(uint32_t usec);

#ifdef __cplusplus
}
#endif

#endif
