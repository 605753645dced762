#include <avr/interrupt.h>
#include <util/delay_basic.h>

#include "ztimer.h"
#include "ztimer/config.h"

/* The planted truth, which test_riot_module.py recovers. */
#define SET_US 60
#define WAKE_US 80
#define COLD_US 40     /* In the service, when a clock gets its first user. */
#define DRIVER_US 48   /* In the driver, when the counter starts. */
#ifdef ENTRY_BY_LINKER /* So that it can change while the code's digest does not. */
extern char standin_entry_us;
#define ENTRY_US (uint16_t)(&standin_entry_us)
#elif !defined ENTRY_US
#define ENTRY_US 50 /* Skipped by a timer that comes right after another. */
#endif

#define TICK_US 4
#define PRESCALE_64 3
#define FAR_TICKS 0x10000000
#define SPIN_US(us) _delay_loop_2(4 * (us))

static struct tare_clock *below;
/* A timer that only standin_skip_wraps() can reach. */
static ztimer_t *far;
static uint32_t far_due;

static void start_counter(ztimer_clock_t *counter)
{
    (void)counter;
    SPIN_US(DRIVER_US);
    TCCR1B = PRESCALE_64;
}

static void stop_counter(ztimer_clock_t *counter)
{
    (void)counter;
    TCCR1B = 0;
}

static const ztimer_ops_t counter_ops = {start_counter, stop_counter, _ztimer_now_extend};
ztimer_clock_t standin_counter = {.max_value = UINT16_MAX, .unit_us = TICK_US};
ztimer_clock_t standin_usec = {.unit_us = 1}, standin_msec = {.unit_us = 1000};
ztimer_clock_t *const ZTIMER_MSEC_BASE = &standin_counter;

void ztimer_init(void)
{
    below = tare_board_clock(0, NULL);
    standin_counter.ops = &counter_ops;
    OCR1B = 0x8000;
    TIMSK1 |= _BV(TOIE1) | _BV(OCIE1B);
#ifdef MODULE_ZTIMER_USEC
    standin_usec.adjust_set = CONFIG_ZTIMER_USEC_ADJUST_SET;
    standin_usec.adjust_sleep = CONFIG_ZTIMER_USEC_ADJUST_SLEEP;
    standin_usec.adjust_clock_start = CONFIG_ZTIMER_USEC_ADJUST_CLOCK_START;
#endif
#ifndef MODULE_ZTIMER_ONDEMAND
    standin_usec.users = standin_msec.users = standin_counter.users = 1;
#endif
}

bool ztimer_acquire(ztimer_clock_t *clock)
{
    unsigned key = irq_disable();
    bool first = clock->users++ == 0;
    if (first)
        SPIN_US(COLD_US);
    if (first && (clock == &standin_counter || standin_counter.users++ == 0) &&
        standin_counter.ops->start)
        standin_counter.ops->start(&standin_counter);
    irq_restore(key);
    return first;
}

bool ztimer_release(ztimer_clock_t *clock)
{
    unsigned key = irq_disable();
    bool last = --clock->users == 0;
    if (last && (clock == &standin_counter || --standin_counter.users == 0) &&
        standin_counter.ops->stop)
        standin_counter.ops->stop(&standin_counter);
    irq_restore(key);
    return last;
}

uint32_t _ztimer_now_extend(ztimer_clock_t *clock)
{
    const unsigned key = irq_disable();
    const uint16_t count = TCNT1;
    const uint32_t now = clock->checkpoint += (uint16_t)(count - clock->lower_last);
    clock->lower_last = count;
    irq_restore(key);
    return now;
}

ISR(TIMER1_OVF_vect)
{
    _ztimer_now_extend(&standin_counter);
}
ISR(TIMER1_COMPB_vect, ISR_ALIASOF(TIMER1_OVF_vect));

void standin_skip_wraps(uint32_t wraps)
{
    const unsigned key = irq_disable();
    for (; wraps; wraps--) {
        standin_counter.checkpoint += 0x10000;
        ztimer_t *timer = far;
        if (timer && (int32_t)(far_due - standin_counter.checkpoint) <= 0) {
            far = NULL;
            timer->callback(timer->arg);
        }
    }
    irq_restore(key);
}

uint32_t ztimer_now(ztimer_clock_t *clock)
{
    if (clock == &standin_counter)
        return _ztimer_now_extend(clock);
    uint32_t us = tare_clock_ticks(below) * TICK_US;
    return clock->unit_us == 1 ? us : us / clock->unit_us;
}

static uint32_t less(uint32_t duration, uint16_t adjust)
{
    return duration > adjust ? duration - adjust : 0;
}

static void fire(void *argument)
{
    static uint32_t served_ticks;
    ztimer_t *timer = argument;
    if (tare_clock_ticks(below) - served_ticks > SET_US / TICK_US)
        SPIN_US(ENTRY_US);
    timer->callback(timer->arg);
    ztimer_release(timer->clock);
    served_ticks = tare_clock_ticks(below);
}

/* The counter's own clock has no planted delays, and needs a user already. */
static uint32_t set_on_counter(ztimer_t *timer, uint32_t ticks)
{
    if (ticks >= FAR_TICKS) {
        far = timer;
        far_due = _ztimer_now_extend(&standin_counter) + ticks;
        standin.keeps_awake = true;
    } else {
        timer->below.callback = timer->callback;
        timer->below.argument = timer->arg;
        tare_timer_set(below, &timer->below, ticks * TICK_US);
    }
    return standin_counter.checkpoint;
}

uint32_t ztimer_set(ztimer_clock_t *clock, ztimer_t *timer, uint32_t duration)
{
    standin.sets++;
    if (clock == &standin_counter)
        return set_on_counter(timer, duration);
    if (ztimer_acquire(clock))
        duration = less(duration, clock->adjust_clock_start);
    const uint32_t now = ztimer_now(clock);
    SPIN_US(SET_US);
    timer->clock = clock;
    timer->below.callback = fire;
    timer->below.argument = timer;
    tare_timer_set(below, &timer->below, less(duration, clock->adjust_set) * clock->unit_us);
    return now;
}

void ztimer_remove(ztimer_clock_t *clock, ztimer_t *timer)
{
    if (timer == far)
        far = NULL;
    else if (tare_timer_cancel(below, &timer->below) && clock != &standin_counter)
        ztimer_release(clock);
}

void mutex_lock(mutex_t *mutex)
{
    standin.blocks++;
    while (mutex->locked) {
    }
    SPIN_US(WAKE_US);
}

static void wake(void *mutex)
{
    mutex_unlock(mutex);
}

void ztimer_sleep(ztimer_clock_t *clock, uint32_t duration)
{
    mutex_t asleep = MUTEX_INIT_LOCKED;
    ztimer_t timer = {.callback = wake, .arg = &asleep};
    ztimer_set(clock, &timer, less(duration, clock->adjust_sleep));
    mutex_lock(&asleep);
}

void ztimer_periodic_wakeup(ztimer_clock_t *clock, uint32_t *last, uint32_t period)
{
    *last += period;
    int32_t left = (int32_t)(*last - ztimer_now(clock));
    if (left > 0)
        ztimer_sleep(clock, (uint32_t)left);
}

void xtimer_periodic_wakeup(xtimer_ticks32_t *last, uint32_t period)
{
    uint32_t last_us = last->ticks32 * TICK_US;
    ztimer_periodic_wakeup(ZTIMER_USEC, &last_us, period);
    last->ticks32 = (last_us + TICK_US - 1) / TICK_US;
}

/* As in RIOT, more than a period left reads as overdue. So one early callback makes all the rest
 * come at once. */
static void next_period(void *argument)
{
    ztimer_periodic_t *periodic = argument;
    if (!periodic->callback(NULL))
        return;
    periodic->due += periodic->period;
    const uint32_t left = periodic->due - ztimer_now(periodic->clock);
    ztimer_set(periodic->clock, &periodic->timer, left > periodic->period ? 0 : left);
}

void ztimer_periodic_init(ztimer_clock_t *clock, ztimer_periodic_t *periodic,
                          bool (*callback)(void *), void *arg, uint32_t period)
{
    (void)arg;
    *periodic = (ztimer_periodic_t){.callback = callback, .clock = clock, .period = period};
}

void ztimer_periodic_start(ztimer_periodic_t *periodic)
{
    periodic->timer = (ztimer_t){.callback = next_period, .arg = periodic};
    periodic->due =
        ztimer_set(periodic->clock, &periodic->timer, periodic->period) + periodic->period;
}
