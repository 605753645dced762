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

/* The cap keeps a busy machine's waits from spinning for longer than a fixed margin does. */
#define TARE_PRECISE_PER_THREAD
#define TARE_PRECISE_FIRST_LEAD_USEC 20
#define TARE_PRECISE_MOST_LEARNT_USEC 60
/* A host's wakes drift within seconds, and their long tail costs much spinning to cover. */
#define TARE_PRECISE_TOLERANCE_USEC 6
#define TARE_PRECISE_WAKES_PER_CUT 16

/* Leaves the core to its other hardware thread. */
#if defined __x86_64__ || defined __i386__
#define tare_precise_port_relax() __asm__ volatile("pause")
#elif defined __aarch64__
#define tare_precise_port_relax() __asm__ volatile("yield")
#endif

uint64_t tare_precise_port_count(void);
void tare_precise_port_sleep(uint32_t usec);

#ifdef __cplusplus
}
#endif

#endif
