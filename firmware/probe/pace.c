/* Periodic work that does nothing: when it runs, and what it takes from everything else. */
#include "measure.h"

#include <stddef.h>

#ifdef TARE_PROBE_WITHOUT_COSTS
uint16_t tare_pace_abilities(uint32_t abilities)
{
    (void)abilities;
    return 0;
}

bool tare_probe_turn(void)
{
    return false;
}
#else

#if defined TARE_PROBE_HAS_PRECISE && TARE_PRECISE_TIMERS
#define TARE_PACES_CALLBACKS
#endif

/* The longest time that a thread is kept out is how long other interrupts wait, unless the handler
 * lets them in. Then only another interrupt can tell. */
#ifdef tare_precise_port_let_in
#define TARE_LETS_IN 1
#else
#define TARE_LETS_IN 0
#endif
#if TARE_LETS_IN && defined __AVR__ && __has_include("tare_avr_witness.h")
#include "tare_avr_witness.h"
#define TARE_WITNESS 1
#else
#define TARE_WITNESS 0
#define tare_witness_start() ((void)0)
#define tare_witness_stop() ((void)0)
#define tare_witness_counts() 0U
#endif

#ifndef tare_port_turns
#define tare_port_turns(clock) pace.turns
#endif

static struct {
    tare_port_clock clock;
    const struct tare_plan *plan;
    uint32_t *stamp; /* Where the next one goes, if there are any. */
    uint16_t periods_left;
    volatile bool done, counts_turns;
    volatile uint32_t turns;
} pace;

uint16_t tare_pace_abilities(uint32_t abilities)
{
    const bool witnessed = TARE_WITNESS && (abilities & TARE_CAN_PRECISE);
    return TARE_CAN_PACE | (witnessed ? TARE_CAN_WITNESS : 0);
}

__attribute__((noinline)) bool tare_probe_turn(void)
{
    if (!pace.counts_turns)
        return false;
    pace.turns = pace.turns + 1;
    return true;
}

static bool is_last_period(void)
{
    if (--pace.periods_left)
        return false;
    tare_witness_stop();
    return true;
}

static bool stock_period(void *unused)
{
    (void)unused;
    if (pace.stamp)
        *pace.stamp++ = tare_port_read(pace.clock);
    const bool last = is_last_period();
    pace.done = last;
    return !last;
}

static uint32_t longest_absence(void)
{
    uint32_t shortest = UINT32_MAX, longest = 0;
    for (uint32_t last = tare_port_read(pace.clock), now;
         now = tare_port_read(pace.clock), !pace.done; last = now) {
        shortest = now - last < shortest ? now - last : shortest;
        longest = now - last > longest ? now - last : longest;
    }
    return longest > shortest ? longest - shortest : 0;
}

static bool is_witnessed(uint32_t abilities)
{
    return TARE_WITNESS && (pace.plan->flags & TARE_PLAN_MASKED) && (abilities & TARE_CAN_WITNESS);
}

/* Returns the longest absence, where that is asked for and says how long interrupts wait. */
static uint32_t await_callbacks(uint32_t abilities)
{
    uint32_t absence = 0;
    if (abilities & TARE_CAN_TASK_CALLBACKS) {
        /* They might never run beside a busy probe. */
    } else if (pace.plan->flags & TARE_PLAN_SPARE) {
        while (!pace.done)
            tare_probe_turn();
    } else if ((pace.plan->flags & TARE_PLAN_MASKED) && !(abilities & TARE_CAN_WITNESS)) {
        absence = longest_absence();
    }
    tare_port_wait(&pace.done);
    return absence;
}

static void begin_periods(uint32_t abilities)
{
    if (is_witnessed(abilities))
        tare_witness_start();
}

/* Each of these two stamps its start, runs the periods, and returns the longest that it has
 * itself seen interrupts masked. */

static uint32_t run_stock(uint32_t abilities, uint32_t *start)
{
    const uint32_t period = pace.plan->base;
    tare_port_periodic periodic = {0};
    tare_port_schedule schedule = {0};
    *start = tare_port_read(pace.clock);
    if (pace.plan->op == TARE_OP_PACE_SET) {
        tare_port_periodic_start(pace.clock, &periodic, period, stock_period);
        begin_periods(abilities);
        return await_callbacks(abilities);
    }
    if (abilities & TARE_CAN_UNTIL)
        tare_port_schedule_start(pace.clock, &schedule);
    begin_periods(abilities);
    do {
        if (abilities & TARE_CAN_UNTIL)
            tare_port_sleep_next(pace.clock, &schedule, period);
        else
            tare_port_sleep(pace.clock, period);
    } while (stock_period(NULL));
    return 0;
}

#ifdef TARE_PROBE_HAS_PRECISE
struct precise_pace {
    tare_instant deadline;
    struct tare_precise_schedule schedule;
#ifdef TARE_PACES_CALLBACKS
    struct tare_precise_timer timer;
#endif
};

static inline __attribute__((always_inline)) bool precise_period(void)
{
    if (pace.stamp)
        *pace.stamp++ = (uint32_t)tare_probe_count();
    return !is_last_period();
}

static __attribute__((noinline)) void move_deadline(struct precise_pace *work)
{
    work->deadline = tare_precise_after(work->deadline, pace.plan->base);
}

#ifdef TARE_PACES_CALLBACKS
static void on_schedule(void *timer)
{
    if (precise_period())
        return;
    tare_precise_cancel(timer);
    pace.done = true;
}

static void on_deadline(void *argument);

static void set_deadline(struct precise_pace *work)
{
    move_deadline(work);
    tare_precise_at(&work->timer, work->deadline, on_deadline, work);
}

static void on_deadline(void *work)
{
    if (precise_period())
        set_deadline(work);
    else
        pace.done = true;
}

/* The call that sets a timer holds the lock throughout. One of two is likely to be undisturbed. */
static uint32_t time_setting(struct precise_pace *work)
{
    tare_precise_count least = (tare_precise_count)-1;
    for (uint8_t tries = 2; tries; tries--) {
        tare_precise_start(&work->schedule);
        const tare_precise_count from = tare_probe_count();
        tare_precise_every(&work->timer, &work->schedule, on_schedule, &work->timer);
        const tare_precise_count counts = tare_probe_count() - from;
        tare_precise_cancel(&work->timer);
        least = TARE_MIN(least, counts);
    }
    return (uint32_t)least;
}
#endif

static void start_precise(struct precise_pace *work, uint32_t *start)
{
    *start = (uint32_t)tare_probe_count();
    if (pace.plan->flags & TARE_PLAN_DEADLINES)
        work->deadline = tare_precise_now();
    else
        tare_precise_start(&work->schedule);
}

static uint32_t run_precise(uint32_t abilities, uint32_t *start)
{
    const bool by_deadlines = pace.plan->flags & TARE_PLAN_DEADLINES;
    struct precise_pace work = {0};
    tare_precise_pace(&work.schedule, pace.plan->base, pace.plan->gap, TARE_SKIP);
#ifdef TARE_PACES_CALLBACKS
    if (pace.plan->op == TARE_OP_PACE_SET) {
        const uint32_t setting = is_witnessed(abilities) ? time_setting(&work) : 0;
        start_precise(&work, start);
        if (by_deadlines)
            set_deadline(&work);
        else
            tare_precise_every(&work.timer, &work.schedule, on_schedule, &work.timer);
        begin_periods(abilities);
        const uint32_t absence = await_callbacks(abilities);
        return absence && !TARE_LETS_IN ? absence : setting;
    }
#endif
    start_precise(&work, start);
    begin_periods(abilities);
    if (by_deadlines) {
        do {
            move_deadline(&work);
            tare_precise_until(work.deadline);
        } while (precise_period());
    } else {
        do
            tare_precise_wait(&work.schedule);
        while (precise_period());
    }
    return 0;
}
#endif

static uint32_t run_periods_of(uint32_t abilities, uint16_t periods, uint32_t *start)
{
    pace.periods_left = periods;
    pace.done = false;
#ifdef TARE_PROBE_HAS_PRECISE
    if (pace.plan->flags & TARE_PLAN_PRECISE)
        return run_precise(abilities, start);
#endif
    return run_stock(abilities, start);
}

void tare_pace(const struct tare_probe_clock *clock, const struct tare_plan *plan,
               uint32_t *samples, uint8_t count)
{
    uint32_t start;
    pace.clock = clock->handle;
    pace.plan = plan;
    pace.stamp = NULL;
    if (!(plan->flags & (TARE_PLAN_SPARE | TARE_PLAN_MASKED))) {
        pace.stamp = samples;
        run_periods_of(clock->abilities, count, &start);
        while (count--)
            samples[count] -= start;
        return;
    }
    pace.counts_turns = plan->flags & TARE_PLAN_SPARE;
    for (; count; count--) {
        const uint32_t turns = tare_port_turns(pace.clock);
        const uint32_t masked = run_periods_of(clock->abilities, plan->span, &start);
        const uint32_t witnessed = clock->abilities & TARE_CAN_WITNESS ? tare_witness_counts() : 0;
        *samples++ = plan->flags & TARE_PLAN_SPARE ? tare_port_turns(pace.clock) - turns
                     : witnessed > masked          ? witnessed
                                                   : masked;
    }
    pace.counts_turns = false;
}
#endif
