/* Precise waits: wake a lead before a deadline, then spin on a counter until it has come.
 *
 * Every wait is a deadline on one time base, which never steps back. Deadlines round up and nothing
 * is taken off them, so no lead can make a wait early: one that is too small makes it late, and one
 * that is too large spins for longer.
 *
 * Times are in microseconds unless named otherwise. Every call works in any context. Where a wait
 * may not block, as in an interrupt, it spins, and leaves the interrupt mask as it was.
 *
 * No heap and no float. "tare_precise_port.h" binds this to a system: see docs/precise.md. */
#ifndef TARE_PRECISE_H
#define TARE_PRECISE_H

#include "tare_instant.h"

#ifdef __cplusplus
extern "C" {
#endif

/** As a lead: start from a guess, and follow how late the wakes come, within a cap. */
#define TARE_LEAD_LEARN 0xFFFFFFFF

/* The shared library exports the inline calls too, for other languages. */
#ifndef TARE_PRECISE_INLINE
#define TARE_PRECISE_INLINE TARE_INLINE
#endif

/** Starts the counter, and sets the leads of callbacks and of sleeps: TARE_<CLOCK>_LEAD_SET and
 *  _LEAD_SLEEP, or TARE_LEAD_LEARN. Call it before the rest, and again at any time. Leads are cut
 *  to the port's limits. */
void tare_precise_init(uint32_t lead_set, uint32_t lead_sleep);

/* Instants. A tare_instant is passed by value. Two may be 2^47 counts apart: 2 years at 2 MHz. */

/** An instant is reached when its count has ended, so a deadline reckoned from this is not early.
 */
TARE_PRECISE_INLINE tare_instant tare_precise_now(void);
/** The same for an input capture of the counter, from within the last half of its range. */
TARE_PRECISE_INLINE tare_instant tare_precise_captured(tare_precise_count count);
/** These two are exact, so a chain of them gathers no error. */
TARE_PRECISE_INLINE tare_instant tare_precise_after(tare_instant from, uint32_t usec);
TARE_PRECISE_INLINE tare_instant tare_precise_after_ns(tare_instant from, uint32_t nsec);
/** Negative if `to` is before `from`. Rounded towards 0. */
int64_t tare_precise_between(tare_instant from, tare_instant to);
int64_t tare_precise_between_ns(tare_instant from, tare_instant to);

/* Waits */

TARE_PRECISE_INLINE bool tare_precise_reached(tare_instant deadline);
/** Returns at once if the deadline has passed. A wait that is no longer than the lead only spins.
 */
TARE_PRECISE_INLINE void tare_precise_until(tare_instant deadline);
/** Counts from its first instruction. */
void tare_precise_sleep(uint32_t usec);

/* Schedules */

/** What follows when deadlines have passed before the caller is back. */
enum tare_overrun {
    TARE_SKIP,     /* Run once at once, drop the rest, and keep the grid. */
    TARE_CATCH_UP, /* Run them all, with no pause. */
    TARE_RESTART   /* Run once at once, and start a new grid from there. */
};

/** Private: an instant or a length, and a fraction of a count in 2^-32. */
struct tare_precise_phase {
    tare_instant instant;
    uint32_t fraction;
};

/** Deadlines that follow each other without drift. Private. */
struct tare_precise_schedule {
    struct tare_precise_phase last, period;
    uint8_t overrun;
};

/** Makes the period usec / per, such as 1000000 / 44100. Call it before tare_precise_start(), or
 *  later to change the period from the last deadline on. A `per` of 0 counts as 1. */
void tare_precise_pace(struct tare_precise_schedule *schedule, uint32_t usec, uint32_t per,
                       enum tare_overrun overrun);
/** Starts counting from now. The first deadline is a period away. */
void tare_precise_start(struct tare_precise_schedule *schedule);
/** Waits for the next deadline, and returns how many periods it dropped. */
uint32_t tare_precise_wait(struct tare_precise_schedule *schedule);
/** True once for each deadline that is not dropped. Never blocks, but spins for a deadline that a
 *  second call would miss. TARE_RESTART starts a new grid only when a whole period has been missed,
 *  here and in tare_precise_every(). */
bool tare_precise_due(struct tare_precise_schedule *schedule);
/** Needs no pace. Sleeps until `period_usec` after the last deadline. If that has passed, sleeps
 *  until the first later period that has not, and returns how many it left out. */
uint32_t tare_precise_next(struct tare_precise_schedule *schedule, uint32_t period_usec);

/* Callbacks */

#if TARE_PRECISE_TIMERS
/** Private. Starts zeroed, and must stay in place while it is set. */
struct tare_precise_timer {
    tare_instant deadline;
    struct tare_precise_timer *next;
    void (*callback)(void *argument);
    void *argument;
    struct tare_precise_schedule *schedule; /* NULL unless it repeats. */
    bool is_set;
    bool spins; /* False if it only ends a sleep. */
};

/** These three call back in the port's interrupt, and never from inside the call. They restart a
 *  timer that is set. A callback may set or cancel any timer. */
TARE_PRECISE_INLINE void tare_precise_at(struct tare_precise_timer *timer, tare_instant deadline,
                                         void (*callback)(void *), void *argument);
void tare_precise_set(struct tare_precise_timer *timer, uint32_t usec, void (*callback)(void *),
                      void *argument);
/** At each deadline of a schedule that has been paced and started, until it is cancelled. */
void tare_precise_every(struct tare_precise_timer *timer, struct tare_precise_schedule *schedule,
                        void (*callback)(void *), void *argument);
/** False if it was not set, or a callback can no longer be stopped. No later one comes. */
bool tare_precise_cancel(struct tare_precise_timer *timer);

/** For the handler of the compare that tare_precise_port_arm() sets. */
void tare_precise_expire(void);
#endif

/* Others */

/** The leads that are in force. */
void tare_precise_leads(uint32_t *lead_set, uint32_t *lead_sleep);
/** How long the last wait spun, in counts at TARE_PRECISE_HZ. */
tare_precise_count tare_precise_spun(void);

/** The ticks to ask of an RTOS so that at least `usec` pass: rounded up, plus the clock's pad. */
static inline uint32_t tare_ticks_at_least(uint32_t usec, uint32_t tick_hz, uint32_t pad_ticks)
{
    const uint64_t ticks = ((uint64_t)usec * tick_hz + 999999) / 1000000 + pad_ticks;
    return ticks < 0xFFFFFFFF ? (uint32_t)ticks : 0xFFFFFFFF;
}

/* The inline calls. What they use is private. */

void tare_time_of(tare_instant *instant, tare_precise_count count, bool captured);
bool tare_has_reached(tare_low low, uint32_t high);
void tare_wait_until(tare_low low, uint32_t high);

TARE_PRECISE_INLINE tare_instant tare_precise_now(void)
{
    tare_instant read;
    tare_time_of(&read, tare_precise_port_count(), false);
    const tare_instant now = {read.low, read.high, TARE_FIRST_PARTS};
    return now;
}

TARE_PRECISE_INLINE tare_instant tare_precise_captured(tare_precise_count count)
{
    tare_instant read;
    tare_time_of(&read, count, true);
    const tare_instant then = {read.low, read.high, TARE_FIRST_PARTS};
    return then;
}

TARE_PRECISE_INLINE tare_instant tare_precise_after(tare_instant from, uint32_t usec)
{
    tare_add_time(&from, usec, TARE_RATIO_COUNTS, TARE_RATIO_USEC);
    return from;
}

TARE_PRECISE_INLINE tare_instant tare_precise_after_ns(tare_instant from, uint32_t nsec)
{
    tare_add_time(&from, nsec, TARE_PARTS_PER_NSEC, TARE_PARTS_PER_COUNT);
    return from;
}

TARE_PRECISE_INLINE bool tare_precise_reached(tare_instant deadline)
{
    return tare_has_reached(deadline.low, deadline.high);
}

TARE_PRECISE_INLINE void tare_precise_until(tare_instant deadline)
{
    tare_wait_until(deadline.low, deadline.high);
}

#if TARE_PRECISE_TIMERS
void tare_call_at(struct tare_precise_timer *timer, tare_low low, uint32_t high,
                  void (*callback)(void *), void *argument);

TARE_PRECISE_INLINE void tare_precise_at(struct tare_precise_timer *timer, tare_instant deadline,
                                         void (*callback)(void *), void *argument)
{
    tare_call_at(timer, deadline.low, deadline.high, callback, argument);
}
#endif

#ifdef __cplusplus
}
#endif

#endif
