/* Precise waits on FreeRTOS. The application's "tare_precise_counter.h" names a running counter:
 *
 *   TARE_PRECISE_HZ, TARE_PRECISE_BITS, tare_precise_port_count()
 *   tare_precise_port_arm(count)    optional: interrupt at that count, and drop a pending interrupt
 *
 * Without the last, a task sleeps in whole ticks and spins the rest, with no callbacks. */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include <stdint.h>

#include "FreeRTOS.h"
#include "tare_precise_counter.h"
#include "tare_timer.h"

#ifdef __cplusplus
extern "C" {
#endif

void tare_precise_port_sleep(uint32_t usec);

#ifndef tare_precise_port_arm
#define TARE_PRECISE_TIMERS 0
#define TARE_PRECISE_STEP_USEC ((1000000UL + configTICK_RATE_HZ - 1) / configTICK_RATE_HZ)
#define tare_precise_port_init() ((void)0)
#else
#define TARE_PRECISE_TIMERS 1
#define TARE_PRECISE_STEP_USEC 1
typedef struct tare_timer tare_precise_port_timer;

/** The compare's interrupt handler calls this, at a priority that may call FreeRTOS. Callbacks run
 *  inside it. */
void tare_freertos_alarm(void);

/** Private: the timers on the compare, and what the probe has called after each interrupt. */
extern struct tare_clock tare_freertos_clock;
extern void (*volatile tare_freertos_after_alarm)(void);

void tare_precise_port_init(void);
#define tare_precise_port_lock tare_cpu_lock
#define tare_precise_port_unlock tare_cpu_unlock
#define tare_precise_port_cancel(timer) tare_timer_cancel(&tare_freertos_clock, timer)

static inline void tare_precise_port_set(tare_precise_port_timer *timer, uint32_t usec,
                                         void (*callback)(void *), void *argument)
{
    timer->callback = callback;
    timer->argument = argument;
    tare_timer_set(&tare_freertos_clock, timer, usec);
}
#endif

#ifdef __cplusplus
}
#endif

#endif
