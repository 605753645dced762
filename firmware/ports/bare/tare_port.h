/* The probe's timed calls, on our own timer service. tare_probe.h has the contract. */
#ifndef TARE_PORT_H
#define TARE_PORT_H

#include <stddef.h>

#include "tare_board.h"

typedef struct tare_clock *tare_port_clock;
typedef struct tare_timer tare_port_timer;
typedef struct tare_schedule tare_port_schedule;
typedef struct tare_periodic_timer tare_port_periodic;

#define tare_port_read tare_clock_ticks
#define tare_port_sleep tare_sleep
#define tare_port_set tare_timer_set
#define tare_port_cancel tare_timer_cancel
#define tare_port_schedule_start tare_schedule_start
#define tare_port_sleep_next tare_sleep_next
#define tare_port_periodic_start(clock, periodic, period, callback) \
    tare_periodic_start(clock, periodic, period, callback, NULL)
#define tare_port_mark tare_board_mark

static inline void tare_port_timer_init(tare_port_timer *timer, void (*callback)(void *))
{
    timer->callback = callback;
    timer->argument = NULL;
}

static inline void tare_port_wait(const volatile bool *flag)
{
    unsigned key = tare_cpu_lock();
    while (!*flag)
        tare_cpu_idle();
    tare_cpu_unlock(key);
}

#endif
