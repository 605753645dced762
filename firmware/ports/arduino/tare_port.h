/* The probe's timed calls, in a sketch. tare_probe.h has the contract. */
#ifndef TARE_PORT_H
#define TARE_PORT_H

#include "tare_precise.h"

struct tare_sketch_clock {
    uint32_t (*read)(void);
    void (*sleep)(uint32_t duration);
    uint16_t adjust_set, adjust_sleep;
};

typedef struct tare_sketch_clock *tare_port_clock;
typedef struct {
    void (*callback)(void *unused);
#if TARE_PRECISE_TIMERS
    struct tare_precise_timer precise;
#endif
} tare_port_timer;
typedef char tare_port_schedule, tare_port_periodic;

#ifdef TARE_ON_AVR_TIMER
/** Writing `mask` to `input` toggles the pin. */
extern struct tare_marker {
    volatile uint8_t *input;
    uint8_t mask;
} tare_marker;
#define tare_port_mark(high) ((void)(*tare_marker.input = tare_marker.mask))
#else
#define tare_port_mark(high) digitalWrite(tare_marker_pin, (high) ? HIGH : LOW)
#endif
extern int tare_marker_pin;

#define tare_port_read(clock) ((clock)->read())
#define tare_port_timer_init(timer, function) ((timer)->callback = (function))
#define tare_port_schedule_start(clock, schedule) ((void)(schedule))
#define tare_port_sleep_next(clock, schedule, period) ((void)(period))
#define tare_port_periodic_start(clock, periodic, period, callback) ((void)(periodic))

/* A sketch has no callbacks but precise ones. */
#if TARE_PRECISE_TIMERS
#define tare_port_set(clock, timer, usec)                                             \
    tare_precise_set(&(timer)->precise, (usec) - TARE_MIN(usec, (clock)->adjust_set), \
                     (timer)->callback, NULL)
#define tare_port_cancel(clock, timer) tare_precise_cancel(&(timer)->precise)
#else
#define tare_port_set(clock, timer, usec) ((void)(clock), (void)(usec))
#define tare_port_cancel(clock, timer) ((void)0)
#endif

static inline void tare_port_sleep(tare_port_clock clock, uint32_t duration)
{
    const uint16_t adjust = clock->adjust_set + clock->adjust_sleep;
    if (adjust)
        duration -= TARE_MIN(duration, adjust);
    clock->sleep(duration);
}

static inline void tare_port_wait(const volatile bool *flag)
{
    do
        __asm__ volatile("" ::: "memory");
    while (!*flag);
}

#endif
