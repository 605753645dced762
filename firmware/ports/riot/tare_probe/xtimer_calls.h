/* The timed calls on xtimer. It takes no constants, so they come off each request here, as they
 * would in an application. */
#ifndef TARE_XTIMER_CALLS_H
#define TARE_XTIMER_CALLS_H

#include "xtimer.h"

typedef struct tare_xtimer_adjust {
    uint32_t set, total;
} *tare_port_clock;
typedef xtimer_t tare_port_timer;
typedef xtimer_ticks32_t tare_port_schedule;
typedef char tare_port_periodic;

static inline uint32_t tare_less(uint32_t duration, uint32_t adjust)
{
    return duration > adjust ? duration - adjust : 0;
}

#define tare_port_read(clock) ((void)(clock), xtimer_now().ticks32)
#define tare_port_sleep(clock, duration) xtimer_usleep(tare_less(duration, (clock)->total))
#define tare_port_set(clock, timer, duration) xtimer_set(timer, tare_less(duration, (clock)->set))
#define tare_port_cancel(clock, timer) xtimer_remove(timer)
#define tare_port_schedule_start(clock, schedule) (*(schedule) = xtimer_now())
#define tare_port_sleep_next(clock, schedule, period) xtimer_periodic_wakeup(schedule, period)
#define tare_port_periodic_start(clock, periodic, period, callback) ((void)(periodic))

#endif
