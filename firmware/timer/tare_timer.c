#include "tare_timer.h"

#include <stddef.h>

/* The optimiser must not fit these to one program's callers: the probe's figures have to hold in
 * every program of the same build. */
#if defined(__clang__)
#define TARE_MEASURED __attribute__((noinline, used))
#else
#define TARE_MEASURED __attribute__((noinline, noclone, used))
#endif

#define TARE_LAP_SECONDS 16 /* A long wait goes in laps, so that tick counts never overflow. */

static bool before(uint32_t a_ticks, uint32_t b_ticks)
{
    return (int32_t)(a_ticks - b_ticks) < 0;
}

TARE_MEASURED static uint32_t read_ticks(struct tare_clock *clock)
{
    const struct tare_counter *counter = clock->counter;
    uint32_t count = counter->read();
    clock->ticks += (count - clock->ticks) & counter->mask;
    return clock->ticks;
}

/* Arms for the head, or else a quarter of a wrap ahead, so that read_ticks() sees every wrap. */
TARE_MEASURED static void arm(struct tare_clock *clock)
{
    const struct tare_counter *counter = clock->counter;
    uint32_t at_ticks = clock->ticks + (counter->mask >> 2);
    clock->armed_for_head = clock->head && before(clock->head->fire_ticks, at_ticks);
    if (clock->armed_for_head)
        at_ticks = clock->head->fire_ticks;
    for (uint32_t slip_ticks = counter->arm_ticks + 1U;; slip_ticks *= 2) {
        counter->arm(at_ticks);
        uint32_t missed_ticks = read_ticks(clock) + counter->margin_ticks;
        if (before(missed_ticks, at_ticks))
            return;
        at_ticks = missed_ticks + slip_ticks;
    }
}

static bool take_out(struct tare_clock *clock, const struct tare_timer *timer)
{
    for (struct tare_timer **link = &clock->head; *link; link = &(*link)->next) {
        if (*link == timer) {
            *link = timer->next;
            return true;
        }
    }
    return false;
}

static void add_lap(const struct tare_clock *clock, struct tare_timer *timer)
{
    uint32_t lap = clock->counter->hz * TARE_LAP_SECONDS;
    if (lap > timer->rest)
        lap = timer->rest;
    timer->rest -= lap;
    timer->fire_ticks += clock->counter->to_ticks(lap);
}

/* Moves the timer on by its next lap, and puts it in its place. */
static void put_in(struct tare_clock *clock, struct tare_timer *timer)
{
    add_lap(clock, timer);
    struct tare_timer **link = &clock->head;
    while (*link && !before(timer->fire_ticks, (*link)->fire_ticks))
        link = &(*link)->next;
    timer->next = *link;
    *link = timer;
}

TARE_MEASURED static void start(struct tare_clock *clock, struct tare_timer *timer,
                                uint32_t from_ticks, uint32_t duration)
{
    const struct tare_timer *head = clock->head;
    take_out(clock, timer);
    if (timer->taken_off > duration)
        timer->taken_off = duration;
    timer->fire_ticks = from_ticks;
    timer->rest = duration - timer->taken_off;
    put_in(clock, timer);
    if (clock->head != head || head == timer)
        arm(clock);
}

void tare_clock_init(struct tare_clock *clock, const struct tare_counter *counter)
{
    unsigned key = tare_cpu_lock();
    clock->counter = counter;
    clock->head = NULL;
    clock->ticks = counter->read();
    clock->adjust_set = clock->adjust_sleep = 0;
    arm(clock);
    tare_cpu_unlock(key);
}

TARE_MEASURED void tare_clock_adjust(struct tare_clock *clock, uint16_t set, uint16_t sleep)
{
    unsigned key = tare_cpu_lock();
    clock->adjust_set = set;
    clock->adjust_sleep = sleep;
    tare_cpu_unlock(key);
}

TARE_MEASURED uint32_t tare_clock_ticks(struct tare_clock *clock)
{
    unsigned key = tare_cpu_lock();
    uint32_t ticks = read_ticks(clock);
    tare_cpu_unlock(key);
    return ticks;
}

TARE_MEASURED void tare_clock_expire(struct tare_clock *clock)
{
    unsigned key = tare_cpu_lock();
    bool own_interrupt = clock->armed_for_head;
    for (;; own_interrupt = false) {
        uint32_t now_ticks = read_ticks(clock);
        struct tare_timer *timer = clock->head;
        if (!timer || before(now_ticks, timer->fire_ticks))
            break;
        clock->head = timer->next;
        if (timer->rest) {
            put_in(clock, timer);
            continue;
        }
        if (!own_interrupt) {
            /* Chained: it skips the overhead that was taken off, so it gets that back. */
            uint32_t due_ticks = timer->fire_ticks + clock->counter->to_ticks(timer->taken_off);
            while (before(now_ticks, due_ticks))
                now_ticks = read_ticks(clock);
        }
        timer->callback(timer->argument);
    }
    arm(clock);
    tare_cpu_unlock(key);
}

TARE_MEASURED void tare_timer_set(struct tare_clock *clock, struct tare_timer *timer,
                                  uint32_t duration)
{
    unsigned key = tare_cpu_lock();
    uint32_t from_ticks = read_ticks(clock) + 1; /* First: what follows then adds no lateness. */
    timer->taken_off = clock->adjust_set;
    start(clock, timer, from_ticks, duration);
    tare_cpu_unlock(key);
}

bool tare_timer_cancel(struct tare_clock *clock, struct tare_timer *timer)
{
    unsigned key = tare_cpu_lock();
    bool was_head = clock->head == timer;
    bool was_set = take_out(clock, timer) || timer->next == timer;
    if (was_set)
        timer->next = NULL;
    if (was_head)
        arm(clock);
    tare_cpu_unlock(key);
    return was_set;
}

TARE_MEASURED static void wake(void *argument)
{
    *(volatile bool *)argument = true;
}

TARE_MEASURED static void spin_from(struct tare_clock *clock, uint32_t from_ticks,
                                    uint32_t duration)
{
    struct tare_timer timer = {.fire_ticks = from_ticks, .rest = duration};
    do {
        add_lap(clock, &timer);
        while (before(read_ticks(clock), timer.fire_ticks)) {
        }
    } while (timer.rest);
}

TARE_MEASURED static void sleep_from(struct tare_clock *clock, uint32_t from_ticks,
                                     uint32_t duration, uint32_t adjust)
{
    volatile bool woken = false;
    struct tare_timer timer;
    timer.callback = wake;
    timer.argument = (void *)&woken;
    timer.taken_off = adjust;
    start(clock, &timer, from_ticks, duration);
    while (!woken)
        tare_cpu_idle();
}

TARE_MEASURED void tare_sleep(struct tare_clock *clock, uint32_t duration)
{
    unsigned key = tare_cpu_lock();
    uint32_t from_ticks = read_ticks(clock) + 1;
    if (tare_cpu_can_idle(key))
        sleep_from(clock, from_ticks, duration, (uint32_t)clock->adjust_set + clock->adjust_sleep);
    else
        spin_from(clock, from_ticks, duration);
    tare_cpu_unlock(key);
}

void tare_schedule_start(struct tare_clock *clock, struct tare_schedule *schedule)
{
    schedule->base_ticks = tare_clock_ticks(clock) + 1;
    schedule->offset = 0;
}

/* Returns the next deadline as a duration from *from_ticks. A period near 2^32 leaves no room for
 * the offset, so then a whole second of it goes into the start. */
TARE_MEASURED static uint32_t advance(const struct tare_counter *counter,
                                      struct tare_schedule *schedule, uint32_t period,
                                      uint32_t *from_ticks)
{
    if (period > UINT32_MAX - schedule->offset) {
        period -= counter->hz;
        schedule->base_ticks += counter->tick_hz;
    }
    *from_ticks = schedule->base_ticks;
    uint32_t duration = schedule->offset + period;
    for (schedule->offset = duration; schedule->offset >= counter->hz;
         schedule->offset -= counter->hz)
        schedule->base_ticks += counter->tick_hz;
    return duration;
}

void tare_sleep_next(struct tare_clock *clock, struct tare_schedule *schedule, uint32_t period)
{
    uint32_t from_ticks;
    uint32_t duration = advance(clock->counter, schedule, period, &from_ticks);
    unsigned key = tare_cpu_lock();
    if (tare_cpu_can_idle(key))
        sleep_from(clock, from_ticks, duration, 0);
    else
        spin_from(clock, from_ticks, duration);
    tare_cpu_unlock(key);
}

static void start_period(struct tare_periodic_timer *periodic)
{
    uint32_t from_ticks;
    uint32_t duration =
        advance(periodic->clock->counter, &periodic->schedule, periodic->period, &from_ticks);
    start(periodic->clock, &periodic->timer, from_ticks, duration);
}

/* The timer is on no list during its callback, so `next` is free to say that it is still wanted. A
 * callback that cancels or restarts it changes that. */
static void end_period(void *argument)
{
    struct tare_periodic_timer *periodic = argument;
    struct tare_timer *timer = &periodic->timer;
    timer->next = timer;
    bool again = periodic->callback(periodic->argument);
    if (timer->next != timer)
        return;
    timer->next = NULL;
    if (again)
        start_period(periodic);
}

void tare_periodic_start(struct tare_clock *clock, struct tare_periodic_timer *periodic,
                         uint32_t period, bool (*callback)(void *argument), void *argument)
{
    unsigned key = tare_cpu_lock();
    tare_schedule_start(clock, &periodic->schedule);
    periodic->timer.callback = end_period;
    periodic->timer.argument = periodic;
    periodic->timer.taken_off = 0;
    periodic->clock = clock;
    periodic->period = period;
    periodic->callback = callback;
    periodic->argument = argument;
    start_period(periodic);
    tare_cpu_unlock(key);
}
