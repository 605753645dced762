/* The probe's timed calls, on the Pico's SDK: sleep_us(), and alarms of the default pool.
 * tare_probe.h has the contract. */
#ifndef TARE_PORT_H
#define TARE_PORT_H

#include "hardware/gpio.h"
#include "hardware/sync.h"
#include "pico/time.h"

struct tare_pico_clock {
    uint32_t adjust_set, adjust_sleep;
};

typedef struct tare_pico_clock *tare_port_clock;
typedef absolute_time_t tare_port_schedule;
typedef char tare_port_periodic;
typedef struct {
    void (*callback)(void *unused);
    alarm_id_t alarm;
} tare_port_timer;

extern uint32_t tare_marker_mask;

/** In cycles of the processor. */
uint32_t tare_port_read(tare_port_clock clock);
int64_t tare_port_call_back(alarm_id_t alarm, void *timer);

#define tare_port_timer_init(timer, function) ((timer)->callback = (function))
#define tare_port_cancel(clock, timer) ((void)cancel_alarm((timer)->alarm))
#define tare_port_schedule_start(clock, schedule) (*(schedule) = get_absolute_time())
#define tare_port_sleep_next(clock, schedule, usec) \
    sleep_until(*(schedule) = delayed_by_us(*(schedule), usec))
#define tare_port_periodic_start(clock, periodic, usec, callback) ((void)(periodic))
#define tare_port_mark(high) \
    ((high) ? gpio_set_mask(tare_marker_mask) : gpio_clr_mask(tare_marker_mask))

static inline void tare_port_sleep(tare_port_clock clock, uint32_t usec)
{
    sleep_us(usec - MIN(usec, clock->adjust_set + clock->adjust_sleep));
}

static inline void tare_port_set(tare_port_clock clock, tare_port_timer *timer, uint32_t usec)
{
    usec -= MIN(usec, clock->adjust_set);
    timer->alarm = add_alarm_in_us(usec, tare_port_call_back, timer, true);
}

/* The return from an interrupt is an event, so none is lost between the test and the wait. */
static inline void tare_port_wait(const volatile bool *flag)
{
    while (!*flag)
        __wfe();
    __asm__ volatile("" ::: "memory");
}

#endif
