#include "measure.h"

#include <stddef.h>

/* Every sample ends in stamp() and TARE_OP_READ times stamp() alone, so the host can take off just
 * what the measurement costs. That needs the same code each time. */
#if defined(__clang__)
#define TARE_TIMED __attribute__((noinline))
#else
#define TARE_TIMED __attribute__((noinline, noclone))
#endif

#define TARE_PENDING_TIMERS 3

/* Static, so that a callback has nothing to save before its first real instruction. */
static struct {
    tare_port_clock clock;
    volatile uint32_t end;
    volatile bool done, other_done;
    uint16_t abilities;
    uint16_t other_spins;
    uint16_t periods_left;
    uint32_t period;
    uint32_t *stamps;
    tare_port_timer timer, other;
} trial;

TARE_TIMED static void spin(uint16_t turns)
{
    for (volatile uint16_t left = turns; left; left--) {
    }
}

TARE_TIMED static void stamp(void *unused)
{
    (void)unused;
    trial.end = tare_port_read(trial.clock);
    trial.done = true;
}

/* Every pulse ends here, the empty one too, so that this prologue is not taken for overhead. */
TARE_TIMED static void unmark_and_stamp(void *unused)
{
    (void)unused;
    tare_port_mark(false);
    stamp(NULL);
}

static void just_finish(void *unused)
{
    (void)unused;
    trial.done = true;
}

/* Its length varies, so that a timer chained behind it comes at every phase of the tick. */
static void other_fires(void *unused)
{
    (void)unused;
    spin(trial.other_spins);
    trial.other_done = true;
}

TARE_TIMED static uint32_t time_nothing(tare_port_clock clock)
{
    uint32_t start = tare_port_read(clock);
    stamp(NULL);
    return start;
}

TARE_TIMED static uint32_t time_set(tare_port_clock clock, uint32_t request)
{
    uint32_t start = tare_port_read(clock);
    tare_port_set(clock, &trial.timer, request);
    return start;
}

TARE_TIMED static uint32_t time_sleep(tare_port_clock clock, uint32_t request)
{
    uint32_t start = tare_port_read(clock);
    tare_port_sleep(clock, request);
    stamp(NULL);
    return start;
}

TARE_TIMED static uint32_t time_until(tare_port_clock clock, uint32_t request)
{
    tare_port_schedule schedule;
    uint32_t start = tare_port_read(clock);
    tare_port_schedule_start(clock, &schedule);
    tare_port_sleep_next(clock, &schedule, request);
    stamp(NULL);
    return start;
}

TARE_TIMED static uint32_t mark_nothing(tare_port_clock clock)
{
    uint32_t start = tare_port_read(clock);
    tare_port_mark(true);
    unmark_and_stamp(NULL);
    return start;
}

TARE_TIMED static uint32_t mark_set(tare_port_clock clock, uint32_t request)
{
    uint32_t start = tare_port_read(clock);
    tare_port_mark(true);
    tare_port_set(clock, &trial.timer, request);
    return start;
}

TARE_TIMED static uint32_t mark_sleep(tare_port_clock clock, uint32_t request)
{
    uint32_t start = tare_port_read(clock);
    tare_port_mark(true);
    tare_port_sleep(clock, request);
    unmark_and_stamp(NULL);
    return start;
}

TARE_TIMED static uint32_t count_until_done(uint32_t limit)
{
    uint32_t turns = 0;
    while (!trial.done && turns < limit)
        turns++;
    return turns;
}

/* Counts while a timer fires, then counts as far again in peace. The difference is what the
 * interrupt took: up to the callback, or in all. */
static uint32_t time_interrupt(uint32_t request, bool whole)
{
    tare_port_timer_init(&trial.timer, whole ? just_finish : stamp);
    tare_port_set(trial.clock, &trial.timer, request);
    uint32_t start = tare_port_read(trial.clock);
    uint32_t turns = count_until_done(UINT32_MAX);
    if (whole)
        stamp(NULL);
    uint32_t disturbed = trial.end - start;

    trial.done = false;
    start = tare_port_read(trial.clock);
    count_until_done(turns);
    stamp(NULL);
    return disturbed - (trial.end - start);
}

static void await_callback(const struct tare_plan *plan)
{
    if ((plan->flags & TARE_PLAN_LOAD) && !(trial.abilities & TARE_CAN_TASK_CALLBACKS))
        count_until_done(UINT32_MAX);
    tare_port_wait(&trial.done);
}

#ifdef TARE_PROBE_HAS_PRECISE
static struct {
    void (*end)(void *unused);
    bool mark;
    tare_precise_count from;
    volatile tare_precise_count to;
#if TARE_PRECISE_TIMERS
    struct tare_precise_timer timer;
#endif
} precise;

TARE_TIMED static void stamp_fine(void *unused)
{
    (void)unused;
    precise.to = tare_probe_count();
    trial.done = true;
}

static inline __attribute__((always_inline)) void begin_precise(void)
{
    precise.from = tare_probe_count();
    if (precise.mark)
        tare_port_mark(true);
}

TARE_TIMED static void precise_nothing(void)
{
    begin_precise();
    precise.end(NULL);
}

TARE_TIMED static void precise_sleep(uint32_t request)
{
    begin_precise();
    tare_precise_sleep(request);
    precise.end(NULL);
}

TARE_TIMED static void precise_set(uint32_t request)
{
#if TARE_PRECISE_TIMERS
    begin_precise();
    tare_precise_set(&precise.timer, request, precise.end, NULL);
#else
    (void)request;
#endif
}

static uint32_t time_precise(const struct tare_plan *plan, uint32_t request)
{
    bool fine = plan->flags & TARE_PLAN_FINE;
    precise.mark = plan->flags & TARE_PLAN_MARK;
    precise.end = fine ? stamp_fine : precise.mark ? unmark_and_stamp : stamp;
    uint32_t start = tare_port_read(trial.clock);
    if (plan->op == TARE_OP_SET)
        precise_set(request);
    else if (plan->op == TARE_OP_SLEEP)
        precise_sleep(request);
    else
        precise_nothing();
    await_callback(plan);
    if (plan->flags & TARE_PLAN_SPUN)
        return (uint32_t)tare_precise_spun();
    return fine ? (uint32_t)(tare_precise_count)(precise.to - precise.from) : trial.end - start;
}
#endif

static uint32_t time_one(const struct tare_plan *plan, uint32_t request)
{
    tare_port_clock clock = trial.clock;
    bool mark = plan->flags & TARE_PLAN_MARK;
    uint32_t start;
    trial.done = false;
#ifdef TARE_PROBE_HAS_PRECISE
    if (plan->flags & TARE_PLAN_PRECISE)
        return time_precise(plan, request);
#endif
    tare_port_timer_init(&trial.timer, mark ? unmark_and_stamp : stamp);

    switch (plan->op) {
    case TARE_OP_SPIN:
        start = tare_port_read(clock);
        spin((uint16_t)request);
        stamp(NULL);
        break;
    case TARE_OP_SET_COST:
        start = time_set(clock, request);
        stamp(NULL);
        tare_port_cancel(clock, &trial.timer);
        break;
    case TARE_OP_CANCEL_COST:
        tare_port_set(clock, &trial.timer, request);
        start = tare_port_read(clock);
        tare_port_cancel(clock, &trial.timer);
        stamp(NULL);
        break;
    case TARE_OP_ENTRY:
    case TARE_OP_EXPIRY:
        return time_interrupt(request, plan->op == TARE_OP_EXPIRY);
    case TARE_OP_SET:
        start = mark ? mark_set(clock, request) : time_set(clock, request);
        await_callback(plan);
#ifdef tare_port_alarm_delay
        if (plan->flags & TARE_PLAN_ALARM)
            return (uint32_t)tare_port_alarm_delay(clock);
#endif
        break;
    case TARE_OP_SLEEP:
        start = mark ? mark_sleep(clock, request) : time_sleep(clock, request);
        break;
    case TARE_OP_UNTIL:
        start = time_until(clock, request);
        break;
    default:
        start = mark ? mark_nothing(clock) : time_nothing(clock);
    }
    return trial.end - start;
}

static void time_each(const struct tare_plan *plan, struct tare_plan_cursor *cursor,
                      uint32_t *elapsed, uint8_t count)
{
    bool overlap = plan->flags & TARE_PLAN_OVERLAP;
    tare_port_timer_init(&trial.other, other_fires);
    for (uint8_t i = 0; i < count; i++) {
        if (overlap) {
            trial.other_done = false;
            trial.other_spins = cursor->random & 15U;
            tare_port_set(trial.clock, &trial.other, cursor->other);
        }
        spin(overlap ? cursor->spins / 4 : cursor->spins); /* Long spins would shift the gap. */
        elapsed[i] = time_one(plan, cursor->request);
        if (overlap)
            tare_port_wait(&trial.other_done);
        tare_plan_next(plan, cursor);
    }
}

static bool empty_period(void *unused)
{
    (void)unused;
    if (--trial.periods_left)
        return true;
    stamp(NULL);
    return false;
}

static bool stamped_period(void *unused)
{
    (void)unused;
    *trial.stamps++ = tare_port_read(trial.clock);
    trial.done = --trial.periods_left == 0;
    return !trial.done;
}

static void relative_period(void *unused)
{
    if (stamped_period(unused))
        tare_port_set(trial.clock, &trial.timer, trial.period);
}

/* Uses the service's callbacks where it has them, and else a thread that sleeps. */
static void run_periods(uint8_t op)
{
    const uint16_t abilities = trial.abilities;
    bool (*callback)(void *) = op == TARE_OP_EVERY_EMPTY ? empty_period : stamped_period;
    tare_port_periodic periodic = {0};
    tare_port_schedule schedule;

    if (op == TARE_OP_EVERY_RELATIVE && (abilities & TARE_CAN_SET)) {
        tare_port_timer_init(&trial.timer, relative_period);
        tare_port_set(trial.clock, &trial.timer, trial.period);
    } else if (op != TARE_OP_EVERY_RELATIVE && (abilities & TARE_CAN_PERIODIC)) {
        tare_port_periodic_start(trial.clock, &periodic, trial.period, callback);
    } else if (op != TARE_OP_EVERY_RELATIVE && (abilities & TARE_CAN_UNTIL)) {
        tare_port_schedule_start(trial.clock, &schedule);
        do
            tare_port_sleep_next(trial.clock, &schedule, trial.period);
        while (callback(NULL));
    } else {
        do
            tare_port_sleep(trial.clock, trial.period);
        while (callback(NULL));
    }
    tare_port_wait(&trial.done);
}

static void time_periods(const struct tare_plan *plan, uint32_t *elapsed, uint8_t count)
{
    bool empty = plan->op == TARE_OP_EVERY_EMPTY;
    trial.done = false;
    trial.period = plan->base;
    trial.periods_left = empty ? plan->span : count;
    trial.stamps = elapsed;
    uint32_t last = tare_port_read(trial.clock);
    run_periods(plan->op);
    for (uint8_t i = 0; i < count; i++) {
        uint32_t at = empty ? trial.end : elapsed[i];
        elapsed[i] = at - last;
        last = at;
    }
}

void tare_measure(const struct tare_probe_clock *clock, const struct tare_plan *plan,
                  struct tare_plan_cursor *cursor, uint32_t *elapsed, uint8_t count)
{
    tare_port_timer pending[TARE_PENDING_TIMERS];
    uint8_t pending_count = plan->flags & TARE_PLAN_PENDING ? TARE_PENDING_TIMERS : 0;
    trial.clock = clock->handle;
    trial.abilities = (uint16_t)clock->abilities;

    for (uint8_t i = 0; i < pending_count; i++) {
        tare_port_timer_init(&pending[i], other_fires);
        tare_port_set(trial.clock, &pending[i], clock->hz * (2U + i));
    }
    if (plan->op >= TARE_OP_EVERY_ABSOLUTE)
        time_periods(plan, elapsed, count);
    else
        time_each(plan, cursor, elapsed, count);
    for (uint8_t i = 0; i < pending_count; i++)
        tare_port_cancel(trial.clock, &pending[i]);
}
