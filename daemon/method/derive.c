/* Measures the overhead in each condition, and derives constants that hold in all of them. */
#include "steps.h"

#include <stdlib.h>
#include <string.h>

#define COLD_PERIODS 12 /* Enough that one early callback is not taken for a runaway. */

/* For samples that are mostly disturbed, or all of different requests. They are a cross-check on
 * the averages, and the guard covers one sample's rounding. */
static struct tare_best_case least_of(struct tare_series found,
                                      const struct tare_timebase *timebase)
{
    struct tare_best_case best = tare_best_by_least(found.samples, found.count, timebase);
    if (found.count)
        best.overhead_ns += timebase->watch_tick_ns;
    return best;
}

/* The shortest path needs the worst phase at both ends and the worst residue, all at one of a few
 * gaps. One sweep seldom meets that, so each gets a tick of guard; and LTO may shorten a caller. */
static struct tare_best_case best_of_gaps(struct tare_series found,
                                          const struct tare_timebase *timebase)
{
    struct tare_best_case best = tare_best_by_least(found.samples, found.count, timebase);
    if (found.count && best.overhead_ns > 0)
        best.guard_ns += 2 * tare_timebase_step_ns(timebase) + best.overhead_ns / 32;
    return best;
}

static struct tare_best_case best_in(struct probe_study *study, const char *stage,
                                     enum probe_wait wait, const char *condition)
{
    struct tare_series found =
        probe_study_gather(study, stage, probe_wait_name(wait), condition, true);
    const struct tare_timebase *timebase = &study->clock->timebase;
    struct tare_best_case best;
    if (strcmp(condition, "overlapping") == 0)
        best = best_of_gaps(found, timebase);
    else if (strcmp(condition, "loaded") == 0 || strncmp(stage, "sweep", 5) == 0)
        best = least_of(found, timebase);
    else
        best = tare_best_by_average(found.samples, found.count, timebase);
    free(found.samples);

    /* However fine the tick, another caller may reach the service a few instructions sooner. */
    if (best.guard_ns < study->read_ns[false] / 4)
        best.guard_ns = study->read_ns[false] / 4;
    return best;
}

/* All but overlapping timers, and the long waits that a service splits with a timer of its own. */
static struct tare_best_case best_alone(struct probe_study *study, const char *stage,
                                        enum probe_wait wait)
{
    static const char *const conditions[] = {"lone", "pending", "loaded", "cold"};
    /* Requests of other lengths may take another path: a spin, say, which is less late. */
    struct tare_best_case best = best_in(study, "sweep", wait, "lone");
    for (size_t i = 0; i < TARE_COUNT(conditions); i++)
        best = tare_best_lesser(best, best_in(study, stage, wait, conditions[i]));
    return best;
}

struct tare_best_case probe_best_case(struct probe_study *study, const char *stage,
                                      enum probe_wait wait, const char *condition)
{
    if (condition)
        return best_in(study, stage, wait, condition);
    struct tare_best_case best = tare_best_lesser(best_alone(study, stage, wait),
                                                  best_in(study, "sweep-long", wait, "lone"));
    return probe_lone_differs(study)
               ? tare_best_lesser(best, best_in(study, stage, wait, "overlapping"))
               : best;
}

static int64_t constant_of(const struct probe_study *study, struct tare_best_case best)
{
    return tare_best_constant(best, study->clock->timebase.clock_hz);
}

static void measure(struct probe_study *study, enum probe_wait wait, struct tare_adjust adjust)
{
    bool full = !study->job->quick && !study->job->marker;
    probe_queue_wait(study, "derive", wait, 0, full ? 400 : 150, adjust);
    probe_queue_wait(study, "derive", wait, TARE_PLAN_COLD, 150, adjust);
    if (full) {
        probe_queue_wait(study, "derive", wait, TARE_PLAN_PENDING, 200, adjust);
        probe_queue_wait(study, "derive", wait, TARE_PLAN_LOAD, 200, adjust);
    }
    if (probe_lone_differs(study))
        probe_queue_wait(study, "derive", wait, TARE_PLAN_OVERLAP, probe_gap_count(study), adjust);
}

void probe_measure_set(struct probe_study *study)
{
    measure(study, PROBE_SET, PROBE_NO_ADJUST);
}

void probe_measure_sleep(struct probe_study *study)
{
    int64_t set = constant_of(study, probe_best_case(study, "derive", PROBE_SET, NULL));
    measure(study, PROBE_SLEEP, (struct tare_adjust){set, 0, 0});
}

/* What starting the clock adds, before the timer starts to count. */
static int64_t cold_extra(struct probe_study *study)
{
    enum probe_wait wait = probe_first_wait(study);
    int64_t extra = constant_of(study, best_in(study, "derive", wait, "cold")) -
                    constant_of(study, best_in(study, "derive", wait, "lone"));
    return extra > 0 ? extra : 0;
}

/* A periodic timer that counts from the started clock finds its first callback early by any
 * clock_start, and may take that for late. A large one shows whether this service does. */
void probe_try_cold_periods(struct probe_study *study)
{
    const struct tare_plan plan = {.op = TARE_OP_EVERY_EMPTY,
                                   .flags = TARE_PLAN_COLD,
                                   .count = 1,
                                   .base = 4 * study->base,
                                   .span = COLD_PERIODS};
    int64_t start = study->base < TARE_ADJUST_MAX ? study->base : TARE_ADJUST_MAX;
    if (probe_study_can(study, TARE_CAN_PERIODIC) && cold_extra(study) > 0)
        probe_study_queue(study, "derive", plan, (struct tare_adjust){0, 0, start});
}

static int64_t clock_start(struct probe_study *study)
{
    struct tare_series periods =
        probe_study_gather(study, "derive", "period-empty", "periodic", false);
    bool ran_away = probe_ran_away(&periods);
    free(periods.samples);
    return ran_away ? 0 : cold_extra(study);
}

static struct tare_adjust constants(struct probe_study *study, bool lone)
{
    int64_t start = clock_start(study), totals[PROBE_WAITS];
    for (enum probe_wait wait = 0; wait < PROBE_WAITS; wait++) {
        totals[wait] = constant_of(study, lone ? best_alone(study, "derive", wait)
                                               : probe_best_case(study, "derive", wait, NULL));
        /* A cold sleep loses clock_start too, yet may be quicker than a warm one. */
        int64_t cold = constant_of(study, best_in(study, "derive", wait, "cold"));
        if (start > cold)
            start = cold;
        if (start > 0 && totals[wait] > cold - start)
            totals[wait] = cold - start;
    }
    return tare_adjust_of_totals(totals[PROBE_SET], totals[PROBE_SLEEP], start);
}

struct tare_adjust probe_lone_constants(struct probe_study *study)
{
    return constants(study, true);
}

void probe_derive_constants(struct probe_study *study)
{
    struct tare_profile *result = study->result;
    struct tare_adjust lone = probe_lone_constants(study);
    result->adjust = constants(study, false);
    if (clock_start(study) < cold_extra(study))
        tare_warn(&result->warnings,
                  "a stopped clock adds %lld µs, yet clock_start is 0: with it, a periodic timer "
                  "that starts the clock runs away",
                  (long long)probe_study_ns(study, cold_extra(study)) / 1000);
    if (probe_lone_differs(study) && !probe_same_adjust(lone, result->adjust)) {
        result->adjust_lone = lone;
        tare_warn(
            &result->warnings,
            "the lone constants are for waits of up to 100 ms that a thread sets: the service's "
            "timer for the counter's wrap, and the callback that sets a timer, overlap too");
    }
    for (enum probe_wait wait = 0; wait < PROBE_WAITS; wait++) {
        int64_t guard_ns = probe_best_case(study, "derive", wait, NULL).guard_ns;
        result->guard_ns = guard_ns > result->guard_ns ? guard_ns : result->guard_ns;
    }
}
