/* The probe's timed calls, on Zephyr. tare_probe.h has the contract. */
#ifndef TARE_PORT_H
#define TARE_PORT_H

#include "tare_precise.h"

enum tare_zephyr_calls {
    TARE_ZEPHYR_USEC,
    TARE_ZEPHYR_TICKS, /* k_sleep() and k_timer */
    TARE_ZEPHYR_BUSY_WAIT
};

struct tare_zephyr_clock {
    enum tare_zephyr_calls calls;
    uint32_t adjust_set, adjust_sleep;
};

typedef struct tare_zephyr_clock *tare_port_clock;
typedef int64_t tare_port_schedule;
typedef char tare_port_periodic;
typedef struct {
    struct k_timer timer;
    void (*callback)(void *unused);
} tare_port_timer;

void tare_port_sleep_usec(uint32_t usec);
void tare_port_timer_init(tare_port_timer *timer, void (*callback)(void *));
void tare_port_periodic_start(tare_port_clock clock, tare_port_periodic *periodic, uint32_t ticks,
                              bool (*callback)(void *));
void tare_port_wait(const volatile bool *flag);

#if TARE_PRECISE_BITS < 32
#define tare_port_read(clock) ((void)(clock), tare_precise_now().low)
#else
#define tare_port_read(clock) ((void)(clock), tare_precise_port_count())
#endif
#define tare_port_cancel(clock, port_timer) ((void)(clock), k_timer_stop(&(port_timer)->timer))
#define tare_port_schedule_start(clock, schedule) ((void)(clock), *(schedule) = k_uptime_ticks())
#define tare_port_mark(high) ((void)(high))

/* Stops at 1, since a request of 0 takes a shortcut. */
static inline uint32_t tare_port_less(uint32_t request, uint32_t adjust)
{
    return request > adjust ? request - adjust : 1;
}

static inline void tare_port_sleep(tare_port_clock clock, uint32_t duration)
{
    duration = tare_port_less(duration, clock->adjust_set + clock->adjust_sleep);
    if (clock->calls == TARE_ZEPHYR_BUSY_WAIT)
        k_busy_wait(duration);
    else if (clock->calls == TARE_ZEPHYR_TICKS)
        k_sleep(K_TICKS(duration));
    else
        tare_port_sleep_usec(duration);
}

static inline void tare_port_set(tare_port_clock clock, tare_port_timer *timer, uint32_t ticks)
{
    k_timer_start(&timer->timer, K_TICKS(tare_port_less(ticks, clock->adjust_set)), K_NO_WAIT);
}

static inline void tare_port_sleep_next(tare_port_clock clock, tare_port_schedule *schedule,
                                        uint32_t ticks)
{
    (void)clock;
    *schedule += ticks;
    k_sleep(K_TIMEOUT_ABS_TICKS(*schedule));
}

#endif
