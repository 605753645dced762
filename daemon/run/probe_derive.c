/* Measures the overhead in each condition, and derives constants that hold in all of them. */
#include "probe_steps.h"

#include <stdlib.h>
#include <string.h>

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

static struct tare_best_case best_in(struct probe_study *study, const char *stage,
                                     enum probe_wait wait, const char *condition)
{
    struct tare_series found =
        probe_study_gather(study, stage, probe_wait_name(wait), condition, true);
    const struct tare_timebase *timebase = &study->clock->timebase;
    struct tare_best_case best;
    if (strcmp(condition, "overlapping") == 0)
        best = tare_best_by_least(found.samples, found.count, timebase);
    else if (strcmp(condition, "loaded") == 0 || strcmp(stage, "sweep") == 0)
        best = least_of(found, timebase);
    else
        best = tare_best_by_average(found.samples, found.count, timebase);
    free(found.samples);

    /* However fine the tick, another caller may reach the service a few instructions sooner. */
    if (best.guard_ns < study->read_ns[false] / 4)
        best.guard_ns = study->read_ns[false] / 4;
    return best;
}

/* All but overlapping timers. */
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
    struct tare_best_case best = best_alone(study, stage, wait);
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

/* What a cold clock adds to both waits. */
static int64_t clock_start(struct probe_study *study)
{
    struct tare_best_case extra = {TARE_UNMEASURED, 0};
    for (enum probe_wait wait = 0; wait < PROBE_WAITS; wait++) {
        struct tare_best_case cold = best_in(study, "derive", wait, "cold");
        if (cold.overhead_ns == TARE_UNMEASURED)
            continue;
        cold.overhead_ns -= best_in(study, "derive", wait, "lone").overhead_ns;
        extra = tare_best_lesser(extra, cold);
    }
    return constant_of(study, extra);
}

void probe_derive_constants(struct probe_study *study)
{
    struct tare_profile *result = study->result;
    int64_t start = clock_start(study), any[PROBE_WAITS], alone[PROBE_WAITS];
    for (enum probe_wait wait = 0; wait < PROBE_WAITS; wait++) {
        struct tare_best_case best = probe_best_case(study, "derive", wait, NULL);
        any[wait] = constant_of(study, best);
        alone[wait] = constant_of(study, best_alone(study, "derive", wait));
        if (best.guard_ns > result->guard_ns)
            result->guard_ns = best.guard_ns;
    }
    result->adjust = tare_adjust_of_totals(any[PROBE_SET], any[PROBE_SLEEP], start);
    if (memcmp(any, alone, sizeof any) != 0)
        result->adjust_lone = tare_adjust_of_totals(alone[PROBE_SET], alone[PROBE_SLEEP], start);
}
