/* What the core's files, and a port's own, share. Not for applications.
 *
 * These files see the user's headers through the binding, so every macro starts with TARE_. */
#ifndef TARE_PRECISE_CORE_H
#define TARE_PRECISE_CORE_H

#include <limits.h>
#include <stddef.h>

#include "tare_precise_defaults.h"

/* What comes before a wait's first reading, or after its last, is lateness. So the public waits
 * have no registers to save or restore, and leave their work to functions that are not inlined. */
#define TARE_NOINLINE __attribute__((noinline))

/* Units */

#define TARE_MASK ((tare_precise_count)(UINT64_MAX >> (64 - TARE_PRECISE_BITS)))

/** For constants. Rounds up. */
#define TARE_COUNTS(usec) (((usec) * TARE_HZ + 999999) / 1000000)
/** For constants. Rounds down. */
#define TARE_USEC(counts) ((uint32_t)((counts) * UINT64_C(1000000) / TARE_HZ))

/* A signed number of counts. It saturates, with room to take a lead off. */
#if TARE_PRECISE_BITS > 32
typedef int64_t tare_span;
#elif defined TARE_PRECISE_SMALL
typedef int16_t tare_span;
#else
typedef int32_t tare_span;
#endif
#define TARE_SPAN_MAX ((tare_span)((tare_low)UINT64_MAX / 2 - 1))
#define TARE_SPAN_MIN ((tare_span)(-TARE_SPAN_MAX / 2))

_Static_assert(TARE_HZ <= UINT32_MAX, "tare: TARE_PRECISE_HZ is over 4 GHz");
_Static_assert(TARE_PARTS_PER_COUNT == 1000000000 / TARE_GCD_NSEC, "tare: the rate is too odd");

/* Instants */

void tare_add_usec(tare_instant *instant, uint32_t usec);

TARE_INLINE bool tare_is_before(const tare_instant *a, const tare_instant *b)
{
    if (TARE_PRECISE_BITS > 32)
        return (tare_span)(a->low - b->low) < 0;
    const uint32_t high = a->high - b->high;
    return high ? (int32_t)high < 0 : a->low < b->low;
}

/** Rounds up. For up to 16 ms, and a result that fits. */
TARE_INLINE unsigned tare_counts_of(unsigned usec)
{
    if (TARE_RATIO_USEC == 1 || TARE_RATIO_COUNTS == 1)
        return (usec * (unsigned)TARE_RATIO_COUNTS + (unsigned)TARE_RATIO_USEC - 1) /
               (unsigned)TARE_RATIO_USEC;
    if (TARE_RATIO_COUNTS < UINT32_MAX / 32000)
        return (unsigned)((usec * TARE_RATIO_COUNTS + TARE_RATIO_USEC - 1) / TARE_RATIO_USEC);
    return (unsigned)TARE_COUNTS(usec);
}

/** Rounds down, and gives half an hour at most. */
TARE_INLINE uint32_t tare_usec_of(tare_low counts)
{
    counts = TARE_MIN(counts, (tare_low)TARE_MIN(TARE_COUNTS(1800000000), (tare_low)-1));
    if (TARE_RATIO_USEC == 1)
        return (uint32_t)(counts / TARE_RATIO_COUNTS);
    if (TARE_RATIO_COUNTS == 1 || TARE_RATIO_USEC <= UINT32_MAX / (tare_low)-1)
        return (uint32_t)(counts * TARE_RATIO_USEC / TARE_RATIO_COUNTS);
    return (uint32_t)((uint64_t)counts * TARE_RATIO_USEC / TARE_RATIO_COUNTS);
}

/* The time base */

void tare_time_init(void);
/** The last instant that has been reached. */
tare_instant tare_last_reached(void);
/** The counts until a deadline. It has been reached at 0 or less. */
tare_span tare_left(tare_low low, uint32_t high);

/* How far the counter moves at a time. An instant is reached once it has moved on from there. */
#if defined tare_precise_port_step
#define tare_step_counts tare_precise_port_step()
#elif defined TARE_PRECISE_COARSE
extern TARE_PRECISE_SHARED unsigned tare_step_counts;
#elif defined TARE_PRECISE_BRIEF_COUNT
#define tare_step_counts 0U
#else
#define tare_step_counts 1U
#endif

/* A wake comes at least this often, so that the core sees each wrap. */
#if defined tare_precise_port_time && !defined tare_precise_port_arm
#define TARE_LONGEST_WAKE TARE_SPAN_MAX
#else
#define TARE_LONGEST_WAKE ((tare_span)TARE_MIN(TARE_MASK / 2, (tare_low)TARE_SPAN_MAX))
#endif

/* Leads */

struct tare_lead {
    TARE_PRECISE_SHARED unsigned counts;
    TARE_PRECISE_SHARED unsigned most_counts; /* 0 unless it is learnt. */
    TARE_PRECISE_SHARED unsigned punctual_wakes;
};

extern struct tare_lead tare_lead_set;
#ifdef TARE_PRECISE_PER_THREAD
struct tare_lead *tare_lead_of_thread(void);
#define tare_lead_sleep (*tare_lead_of_thread())
#else
extern struct tare_lead tare_lead_sleep;
#endif
extern TARE_PRECISE_SHARED unsigned tare_spun_counts;

/** Takes the counts that a wake left to spin for. */
void tare_learn(struct tare_lead *lead, tare_span spare);

/* A wake that is nearer than this is not worth asking for: it could not come on time. */
#define TARE_SHORTEST_WAKE                                                                         \
    ((unsigned)TARE_MIN(TARE_COUNTS(TARE_MAX(3 * TARE_PRECISE_PASS_USEC, TARE_PRECISE_STEP_USEC)), \
                        UINT_MAX / 4))

TARE_INLINE bool tare_is_far(tare_span left, const struct tare_lead *lead)
{
    return left > (tare_span)lead->counts + (tare_span)TARE_SHORTEST_WAKE;
}

/* Spinning */

/* The last part of a wait reads the bare counter. A reading that is up to three sixteenths of its
 * range before the deadline means "not yet", and up to one sixteenth after it "done". */
#define TARE_SIXTEENTH ((tare_precise_count)(TARE_MASK / 16 + 1))
#define TARE_LONGEST_SPIN ((unsigned)TARE_MIN(TARE_MIN(TARE_COUNTS(128), TARE_SIXTEENTH), UINT_MAX))

/* As much of a count as tells its sixteenth. An AVR then compares one byte. */
#if TARE_PRECISE_BITS == 16
typedef uint8_t tare_top;
#define TARE_TOP(count) ((tare_top)((count) >> 8))
#else
typedef tare_precise_count tare_top;
#define TARE_TOP(count) (count)
#endif

struct tare_spin {
    tare_precise_count until, counts;
};

/** `left` is at most TARE_SIXTEENTH. */
TARE_INLINE struct tare_spin tare_spin_until(tare_low low, tare_span left)
{
    return (struct tare_spin){
        (tare_precise_count)(low + tare_step_counts - tare_precise_port_skew()),
        left > 0 ? (tare_precise_count)left : 0};
}

/* Any other reading follows a long preemption or a step of the counter. It cannot tell the time, so
 * the spin starts again. */
TARE_INLINE void tare_spin(struct tare_spin rest)
{
    tare_precise_port_poll();
    if (!rest.counts)
        return;
    for (;;) {
        tare_precise_port_relax();
        const tare_precise_count past =
            (tare_precise_count)(tare_precise_port_count() - rest.until) & TARE_MASK;
        const tare_top top = TARE_TOP(past);
        if (top < TARE_TOP(TARE_SIXTEENTH))
            return;
        if (__builtin_expect(top < 13 * TARE_TOP(TARE_SIXTEENTH), 0))
            rest.until += past + rest.counts;
    }
}

/** Blocks and polls until a deadline is near enough to spin for. Takes and gives what is left. */
tare_span tare_draw_near(tare_low low, uint32_t high, tare_span left);

TARE_INLINE struct tare_spin tare_approach(tare_low low, uint32_t high, tare_span left)
{
    if (left > (tare_span)TARE_MIN(TARE_SHORTEST_WAKE, TARE_LONGEST_SPIN))
        left = tare_draw_near(low, high, left);
    else
        tare_spun_counts = left > 0 ? (unsigned)left : 0;
    return tare_spin_until(low, left);
}

/* Schedules */

void tare_add_period(struct tare_precise_schedule *schedule);
/** The last deadline passed -left counts ago. Drops those after it that have passed too, by the
 *  schedule's rule, and returns how many. */
uint32_t tare_drop_passed(struct tare_precise_schedule *schedule, tare_span left);

/* Callbacks */

#if TARE_PRECISE_TIMERS
void tare_timers_init(void);
/** For a port's sleep: as tare_precise_set(), but with no lead and no spin. */
void tare_wake_after(struct tare_precise_timer *timer, uint32_t usec, void (*callback)(void *),
                     void *argument);
#endif

#endif
