/* Timers that call back. They share one list, and one compare or one timer of the system's. */
#include "tare_precise_core.h"

#if TARE_PRECISE_TIMERS

#ifdef tare_precise_port_let_in
#define TARE_BURST_USEC 1000
/* Other interrupts are let in until one of them could make the callback late. */
#define TARE_MASKED_SPIN ((tare_precise_count)TARE_COUNTS(TARE_PRECISE_PASS_USEC * 4 / 3))
#else
#define TARE_BURST_USEC 250
#define tare_precise_port_let_in() ((void)0)
#endif
#ifndef TARE_PRECISE_PAUSE_USEC
#define TARE_PRECISE_PAUSE_USEC (TARE_BURST_USEC / 4)
#endif
/* Callbacks that have followed each other for a burst must pause, so that other work can run. */
#define TARE_BURST ((tare_precise_count)TARE_MIN(TARE_COUNTS(TARE_BURST_USEC), TARE_MASK / 4))
#define TARE_PAUSE                                                                      \
    ((unsigned)TARE_MAX(TARE_MIN(TARE_COUNTS(TARE_PRECISE_PAUSE_USEC), TARE_SIXTEENTH), \
                        TARE_SHORTEST_WAKE))
/* What it takes to get from the last reading of the lead into the spin. */
#define TARE_MARGIN ((tare_span)TARE_COUNTS(TARE_PRECISE_PASS_USEC) / 2)

/* The lock guards these. */
static struct tare_precise_timer *first;
static struct tare_precise_timer *repeating; /* In its callback, and still wanted after it. */
static bool serving, list_changed;
static bool has_whole_lead; /* The coming wake shows whether the lead is enough. */
static tare_precise_count serving_since;
/* By pointers, so that a program with no periodic timer links no schedules. */
static void (*repeat)(struct tare_precise_timer *timer);
static uint32_t (*drop_passed)(struct tare_precise_schedule *schedule, tare_span left);

#ifdef tare_precise_port_arm
#define TARE_SOONEST ((tare_span)(TARE_COUNTS(TARE_PRECISE_PASS_USEC) / 4 + 2))

/* A compare that the counter has passed would come a wrap later, so it is set again. */
static void wake_in(tare_span counts)
{
    for (tare_precise_count ahead = (tare_precise_count)counts;; ahead += TARE_SOONEST) {
        const tare_precise_count from = tare_precise_port_count();
        tare_precise_port_arm((tare_precise_count)(from + ahead) & TARE_MASK);
        if (((tare_precise_count)(tare_precise_port_count() - from) & TARE_MASK) < ahead - 1U)
            return;
    }
}

static inline void wake_never(void)
{
    tare_precise_port_disarm();
}
#else
#define TARE_SOONEST 0

static tare_precise_port_timer system_timer;

static void on_system_timer(void *unused)
{
    (void)unused;
    tare_precise_expire();
}

static void wake_in(tare_span counts)
{
    tare_precise_port_set(&system_timer, tare_usec_of(counts), on_system_timer, NULL);
}

static inline void wake_never(void)
{
    tare_precise_port_cancel(&system_timer);
}
#endif

static tare_span left_of_first(void)
{
    if (first)
        return tare_left(first->deadline.low, first->deadline.high);
    if (TARE_WIDENS) /* The time base must be read at each wake. */
        tare_left(0, 0);
    return TARE_SPAN_MAX;
}

/* Asks for a wake a lead before the first deadline, but no sooner than in `least` counts. With no
 * timer set, wakes go on only where the core has to see each wrap. */
static TARE_NOINLINE void ask_for_wake(tare_span left, unsigned least)
{
    const tare_span counts = left - (tare_span)tare_lead_set.counts;
    if (!TARE_WIDENS && !first) {
        wake_never();
        return;
    }
    has_whole_lead = counts > (tare_span)least;
    wake_in(has_whole_lead ? TARE_MIN(counts, TARE_LONGEST_WAKE) : (tare_span)least);
}

static void wake_for_first(void)
{
    if (!serving)
        ask_for_wake(left_of_first(), TARE_SOONEST);
}

static TARE_NOINLINE bool take_out(struct tare_precise_timer *timer)
{
    list_changed = true;
    if (repeating == timer)
        repeating = NULL;
    if (!timer->is_set)
        return false;
    struct tare_precise_timer **link = &first;
    while (*link && *link != timer)
        link = &(*link)->next;
    timer->is_set = false;
    if (*link)
        *link = timer->next;
    return true;
}

/* Looks for the timer's place from `link` on. */
static TARE_NOINLINE void put_in(struct tare_precise_timer *timer, struct tare_precise_timer **link)
{
    const tare_instant deadline = {timer->deadline.low, timer->deadline.high, 0};
    while (*link && !tare_is_before(&deadline, &(*link)->deadline))
        link = &(*link)->next;
    timer->next = *link;
    timer->is_set = true;
    *link = timer;
}

TARE_INLINE tare_precise_count counts_to(tare_precise_count count)
{
    return (tare_precise_count)(count - tare_precise_port_count()) & TARE_MASK;
}

/* Once it is off the list, a timer is its owner's again, who may run before the spin ends. */
static TARE_NOINLINE void call_back(tare_span left, unsigned key)
{
    struct tare_precise_timer *timer = first;
    if (timer->schedule) {
        repeating = timer;
        if (left < 0)
            drop_passed(timer->schedule, left);
    }
    void (*callback)(void *) = timer->callback;
    void *argument = timer->argument;
    first = timer->next;
    timer->is_set = false;
    if (!timer->spins) {
        has_whole_lead = false;
        left = 0;
    }
    const struct tare_spin rest = tare_spin_until(timer->deadline.low, left);
    tare_precise_count to_go = counts_to(rest.until);
    tare_spun_counts = to_go <= rest.counts ? (unsigned)to_go : 0;
    tare_precise_port_unlock(key);
#ifdef TARE_MASKED_SPIN
    for (; to_go > TARE_MASKED_SPIN && to_go <= rest.counts; to_go = counts_to(rest.until))
        tare_precise_port_let_in();
#endif
    tare_spin(rest);
    callback(argument);
    tare_precise_port_lock();
}

TARE_INLINE bool has_served_too_long(void)
{
    return ((tare_precise_count)(tare_precise_port_count() - serving_since) & TARE_MASK) >
           TARE_BURST;
}

TARE_INLINE void serve(unsigned key)
{
    serving_since = tare_precise_port_count();
    for (;;) {
        const tare_span left = left_of_first();
        if (tare_is_far(left, &tare_lead_set)) {
            ask_for_wake(left, TARE_SOONEST);
            return;
        }
        if (TARE_SHORTEST_WAKE > TARE_SIXTEENTH / 2 && left > (tare_span)TARE_SIXTEENTH)
            continue; /* The system's tick is longer than a spin can be. */
        call_back(left, key);
        tare_precise_port_let_in();
        if (has_whole_lead)
            tare_learn(&tare_lead_set,
                       (left > 0 ? (tare_span)tare_spun_counts : left) - TARE_MARGIN);
        has_whole_lead = false;
        if (repeating)
            repeat(repeating);
        tare_precise_port_let_in();
        if (has_served_too_long()) {
            ask_for_wake(left_of_first(), TARE_PAUSE + tare_lead_set.counts);
            return;
        }
    }
}

void tare_precise_expire(void)
{
    const unsigned key = tare_precise_port_lock();
    if (!serving) {
        serving = true;
        serve(key);
        serving = false;
    }
    tare_precise_port_unlock(key);
}

TARE_INLINE void fill_in(struct tare_precise_timer *timer, void (*callback)(void *), void *argument)
{
    timer->callback = callback;
    timer->argument = argument;
    timer->schedule = NULL;
    timer->spins = true;
}

static TARE_NOINLINE void start(struct tare_precise_timer *timer)
{
    take_out(timer);
    put_in(timer, &first);
    if (first == timer)
        wake_for_first();
}

void tare_call_at(struct tare_precise_timer *timer, tare_low low, uint32_t high,
                  void (*callback)(void *), void *argument)
{
    const unsigned key = tare_precise_port_lock();
    fill_in(timer, callback, argument);
    timer->deadline.low = low;
    timer->deadline.high = high;
    start(timer);
    tare_precise_port_unlock(key);
}

/* The deadline holds the count to start from. */
static TARE_NOINLINE void start_and_unlock(struct tare_precise_timer *timer, uint32_t usec,
                                           unsigned key)
{
    tare_time_of(&timer->deadline, (tare_precise_count)timer->deadline.low, false);
    tare_add_usec(&timer->deadline, usec);
    start(timer);
    tare_precise_port_unlock(key);
}

TARE_NOINLINE void tare_precise_set(struct tare_precise_timer *timer, uint32_t usec,
                                    void (*callback)(void *), void *argument)
{
    const tare_precise_count now = tare_precise_port_count();
    const unsigned key = tare_precise_port_lock();
    timer->deadline.low = now;
    fill_in(timer, callback, argument);
    start_and_unlock(timer, usec, key);
}

void tare_wake_after(struct tare_precise_timer *timer, uint32_t usec, void (*callback)(void *),
                     void *argument)
{
    const unsigned key = tare_precise_port_lock();
    tare_precise_set(timer, usec + tare_usec_of(tare_lead_set.counts), callback, argument);
    timer->spins = false;
    tare_precise_port_unlock(key);
}

static void move_to_next(struct tare_precise_timer *timer)
{
    tare_add_period(timer->schedule);
    timer->deadline.low = timer->schedule->last.instant.low;
    timer->deadline.high = timer->schedule->last.instant.high;
}

/* A long list takes long to walk, so interrupts are let in on the way. */
static void put_in_again(struct tare_precise_timer *timer)
{
    struct tare_precise_timer **link = &first;
    move_to_next(timer);
    const tare_instant deadline = {timer->deadline.low, timer->deadline.high, 0};
    list_changed = false;
    while (!list_changed && *link && !tare_is_before(&deadline, &(*link)->deadline)) {
        link = &(*link)->next;
        tare_precise_port_let_in();
    }
    if (repeating)
        put_in(timer, list_changed ? &first : link);
    repeating = NULL;
}

void tare_precise_every(struct tare_precise_timer *timer, struct tare_precise_schedule *schedule,
                        void (*callback)(void *), void *argument)
{
    const unsigned key = tare_precise_port_lock();
    fill_in(timer, callback, argument);
    timer->schedule = schedule;
    repeat = put_in_again;
    drop_passed = tare_drop_passed;
    move_to_next(timer);
    start(timer);
    tare_precise_port_unlock(key);
}

bool tare_precise_cancel(struct tare_precise_timer *timer)
{
    const unsigned key = tare_precise_port_lock();
    const bool was_first = first == timer, was_set = take_out(timer);
    if (was_first)
        wake_for_first();
    tare_precise_port_unlock(key);
    return was_set;
}

#if TARE_WIDENS
void tare_timers_init(void)
{
    const unsigned key = tare_precise_port_lock();
    wake_for_first();
    tare_precise_port_unlock(key);
}
#endif

#endif
