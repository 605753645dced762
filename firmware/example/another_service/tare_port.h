/* The calls that the probe times. */
#ifndef TARE_PORT_H
#define TARE_PORT_H

#include <stdbool.h>

#include "service.h"

typedef struct adjusts {
    uint32_t set, sleep;
} *tare_port_clock;
typedef struct alarm tare_port_timer;

static inline uint32_t less(uint32_t usec, uint32_t adjust)
{
    return usec > adjust ? usec - adjust : 0;
}

#define tare_port_read(clock) ((void)(clock), COUNTER)
#define tare_port_sleep(clock, usec) delay(less(usec, (clock)->set + (clock)->sleep))
#define tare_port_timer_init(timer, function) ((timer)->callback = (function))
#define tare_port_set(clock, timer, usec) alarm_start(timer, less(usec, (clock)->set))
#define tare_port_cancel(clock, timer) alarm_stop(timer)

static inline void tare_port_wait(const volatile bool *flag)
{
    while (!*flag) {
    }
    __asm__ volatile("" ::: "memory");
}

/* For abilities that this service lacks. */
typedef char tare_port_schedule, tare_port_periodic;
#define tare_port_schedule_start(clock, schedule) ((void)(schedule))
#define tare_port_sleep_next(clock, schedule, period) ((void)(period))
#define tare_port_periodic_start(clock, periodic, period, callback) ((void)(periodic))
#define tare_port_mark(high) ((void)(high))

#endif
