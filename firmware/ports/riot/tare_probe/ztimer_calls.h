/* The timed calls on ztimer. */
#ifndef TARE_ZTIMER_CALLS_H
#define TARE_ZTIMER_CALLS_H

#include "ztimer.h"
#include "ztimer/periodic.h"

typedef ztimer_clock_t *tare_port_clock;
typedef ztimer_t tare_port_timer;
typedef uint32_t tare_port_schedule;
typedef ztimer_periodic_t tare_port_periodic;

#define tare_port_sleep ztimer_sleep
#define tare_port_set ztimer_set
#define tare_port_cancel ztimer_remove
#define tare_port_sleep_next ztimer_periodic_wakeup

uint32_t tare_port_read(tare_port_clock clock);

static inline void tare_port_schedule_start(tare_port_clock clock, tare_port_schedule *schedule)
{
    *schedule = ztimer_now(clock);
}

static inline void tare_port_periodic_start(tare_port_clock clock, tare_port_periodic *periodic,
                                            uint32_t period, bool (*callback)(void *))
{
    ztimer_periodic_init(clock, periodic, callback, NULL, period);
    ztimer_periodic_start(periodic);
}

#endif
