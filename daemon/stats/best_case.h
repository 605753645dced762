/* From samples on the board's own clock to a constant that is never early. docs/method.md says
 * why each rule is what it is. */
#ifndef TARE_BEST_CASE_H
#define TARE_BEST_CASE_H

#include "series.h"

struct tare_timebase {
    int64_t clock_hz;
    int64_t tick_ns;       /* Of the hardware below the clock. */
    int64_t watch_tick_ns; /* Of the stopwatch that the samples were read on. */
    int64_t slack_ns;      /* Added as a rule, but may be skipped at any time. */
};

/** The least overhead that a timer can have, and how much of it to leave in place. */
struct tare_best_case {
    int64_t overhead_ns; /* TARE_UNMEASURED without samples. */
    int64_t guard_ns;
};

int64_t tare_units_to_ns(int64_t units, int64_t hz);
/** Rounds up. */
int64_t tare_ns_to_units(int64_t ns, int64_t hz);

/** The coarser of the two ticks. */
int64_t tare_timebase_step_ns(const struct tare_timebase *timebase);
/** How many neighbouring requests cover every residue of the tick; 1 if that takes too many. */
int64_t tare_timebase_residues(const struct tare_timebase *timebase);

/* These take samples at random phase, with any adjustment added back, and sort them. */

/** For samples that all took the same path: averages resolve less than a tick. */
struct tare_best_case tare_best_by_average(struct tare_sample *samples, size_t count,
                                           const struct tare_timebase *timebase);
/** For samples of which only a few took the shortest path: trusts the least one to a tick. */
struct tare_best_case tare_best_by_least(struct tare_sample *samples, size_t count,
                                         const struct tare_timebase *timebase);
/** The mean, less what an interruption lengthened. TARE_UNMEASURED without samples. */
int64_t tare_typical_ns(struct tare_sample *samples, size_t count, int64_t tick_ns);
/** The shortest wait delivered, rounded up, from a sweep down to the shortest requests. */
int64_t tare_floor_ns(struct tare_sample *samples, size_t count,
                      const struct tare_timebase *timebase);

/** The one that allows the smaller constant. */
struct tare_best_case tare_best_lesser(struct tare_best_case a, struct tare_best_case b);
/** The best case less its guard, rounded down, and never below 0. */
int64_t tare_best_constant(struct tare_best_case best, int64_t clock_hz);

#endif
