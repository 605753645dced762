/* Measures the overhead in each condition, and derives constants that hold in all of them. */
#include "steps.h"

#include <stdlib.h>

#define COLD_PERIODS 12 /* Enough that one early callback is not taken for a runaway. */

/* Parts of the guard, beyond the tick that every best case has. */

/* Another caller may reach the service a few instructions sooner than the probe does. The cost of a
 * reading is the measure of a few instructions on this processor. */
#define CALLER_GUARD_DIVISOR 4
/* The shortest path between overlapping timers needs the worst phase at both ends, at one of a few
 * gaps. One sweep seldom meets that, so each end gets a tick. */
#define OVERLAP_GUARD_TICKS 2
/* That path runs through the caller's own code, which LTO may shorten by a few percent. */
#define OVERLAP_GUARD_DIVISOR 32

static struct tare_best_case best_in(struct tare_study *study, enum tare_stage stage,
                                     enum tare_metric wait, enum tare_condition condition)
{
    const struct tare_timebase *timebase = &study->clock->timebase;
    struct tare_series found = {0};
    tare_study_gather(study, (struct tare_filter){stage, wait, condition}, true, &found);
    if (!found.count)
        return (struct tare_best_case){TARE_UNMEASURED, 0};

    /* A sweep has too few samples of each request to average. */
    bool by_least = stage == TARE_STAGE_SWEEP || stage == TARE_STAGE_SWEEP_LONG;
    for (size_t i = 0; i < TARE_SETUPS; i++)
        by_least |= tare_setups[i].condition == condition && tare_setups[i].disturbed;
    struct tare_best_case best = by_least
                                     ? tare_best_by_least(found.samples, found.count, timebase)
                                     : tare_best_by_average(found.samples, found.count, timebase);
    free(found.samples);

    if (condition == TARE_OVERLAPPING) {
        if (best.overhead_ns > 0)
            best.guard_ns += OVERLAP_GUARD_TICKS * tare_timebase_step_ns(timebase) +
                             best.overhead_ns / OVERLAP_GUARD_DIVISOR;
    } else if (by_least) {
        /* This only cross-checks the averages, and the guard covers one sample's rounding. */
        best.overhead_ns += timebase->watch_tick_ns;
    }
    best.guard_ns = tare_greater(best.guard_ns, study->read_ns[false] / CALLER_GUARD_DIVISOR);
    return best;
}

/* All but overlapping timers, and the long waits that a service splits with a timer of its own. */
static struct tare_best_case best_alone(struct tare_study *study, enum tare_stage stage,
                                        enum tare_metric wait)
{
    /* Requests of other lengths may take another path: a spin, say, which is less late. */
    struct tare_best_case best = best_in(study, TARE_STAGE_SWEEP, wait, TARE_LONE);
    for (size_t i = 0; i < TARE_SETUPS; i++)
        if (tare_setups[i].condition != TARE_OVERLAPPING)
            best = tare_best_lesser(best, best_in(study, stage, wait, tare_setups[i].condition));
    return best;
}

struct tare_best_case tare_study_best_case(struct tare_study *study, enum tare_stage stage,
                                           enum tare_metric wait, int condition)
{
    if (condition != TARE_ANY)
        return best_in(study, stage, wait, condition);
    struct tare_best_case best = tare_best_lesser(
        best_alone(study, stage, wait), best_in(study, TARE_STAGE_SWEEP_LONG, wait, TARE_LONE));
    return tare_study_lone_differs(study)
               ? tare_best_lesser(best, best_in(study, stage, wait, TARE_OVERLAPPING))
               : best;
}

static int64_t constant_of(const struct tare_study *study, struct tare_best_case best)
{
    if (tare_study_can(study, TARE_UNADJUSTABLE))
        return 0;
    return tare_best_constant(best, study->clock->timebase.clock_hz);
}

static void measure(struct tare_study *study, enum tare_metric wait, struct tare_adjusts adjust)
{
    bool full = !study->job->quick && !study->job->marker;
    for (const struct tare_setup *setup = tare_setups; setup < tare_setups + TARE_SETUPS; setup++)
        tare_study_queue_wait(study, TARE_STAGE_DERIVE, wait, setup->flag,
                              full ? setup->full : setup->quick, adjust);
    if (tare_study_lone_differs(study))
        tare_study_queue_wait(study, TARE_STAGE_DERIVE, wait, TARE_PLAN_OVERLAP,
                              tare_study_gap_count(study), adjust);
}

void tare_step_measure_set(struct tare_study *study)
{
    measure(study, TARE_SET, TARE_ZERO_ADJUST);
    tare_study_queue_wait(study, TARE_STAGE_ALARM, TARE_SET, TARE_PLAN_ALARM, 400,
                          TARE_ZERO_ADJUST);
}

void tare_step_measure_sleep(struct tare_study *study)
{
    int64_t set =
        constant_of(study, tare_study_best_case(study, TARE_STAGE_DERIVE, TARE_SET, TARE_ANY));
    measure(study, TARE_SLEEP, (struct tare_adjusts){.set = set});
}

/* What starting the clock adds, before the timer starts to count. */
static int64_t cold_extra(struct tare_study *study)
{
    enum tare_metric wait = tare_study_first_wait(study);
    int64_t extra = constant_of(study, best_in(study, TARE_STAGE_DERIVE, wait, TARE_COLD)) -
                    constant_of(study, best_in(study, TARE_STAGE_DERIVE, wait, TARE_LONE));
    return tare_greater(0, extra);
}

/* A periodic timer that counts from the started clock finds its first callback early by any
 * clock_start, and may take that for late. A large one shows whether this service does. */
void tare_step_try_cold_periods(struct tare_study *study)
{
    const struct tare_plan plan = {.op = TARE_OP_EVERY_EMPTY,
                                   .flags = TARE_PLAN_COLD,
                                   .count = 1,
                                   .base = 4 * study->base,
                                   .span = COLD_PERIODS};
    int64_t start = tare_lesser(study->base, TARE_ADJUST_MAX);
    if (tare_study_can(study, TARE_CAN_PERIODIC) && cold_extra(study) > 0)
        tare_study_queue(study, TARE_STAGE_DERIVE, plan,
                         (struct tare_adjusts){.clock_start = start});
}

static int64_t clock_start(struct tare_study *study)
{
    struct tare_series periods = {0};
    tare_study_gather(
        study, (struct tare_filter){TARE_STAGE_DERIVE, TARE_METRIC_PERIOD_EMPTY, TARE_PERIODIC},
        false, &periods);
    bool ran_away = tare_periods_ran_away(&periods);
    free(periods.samples);
    return ran_away ? 0 : cold_extra(study);
}

static struct tare_adjusts constants(struct tare_study *study, bool lone)
{
    int64_t start = clock_start(study), totals[TARE_WAITS];
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        totals[wait] = constant_of(
            study, lone ? best_alone(study, TARE_STAGE_DERIVE, wait)
                        : tare_study_best_case(study, TARE_STAGE_DERIVE, wait, TARE_ANY));
        /* A cold sleep loses clock_start too, yet may be quicker than a warm one. */
        int64_t cold = constant_of(study, best_in(study, TARE_STAGE_DERIVE, wait, TARE_COLD));
        if (start > cold)
            start = cold;
        if (start > 0 && totals[wait] > cold - start)
            totals[wait] = cold - start;
    }
    return tare_adjust_of_totals(totals[TARE_SET], totals[TARE_SLEEP], start);
}

struct tare_adjusts tare_study_lone_constants(struct tare_study *study)
{
    return constants(study, true);
}

/* A service that counts ticks is early by up to a whole one, however seldom a sample shows that. */
int64_t tare_study_pad_for(const struct tare_study *study, int64_t early_ns)
{
    const struct tare_timebase *timebase = &study->clock->timebase;
    int64_t need_ns = early_ns + timebase->watch_tick_ns;
    int64_t ticks = (need_ns + timebase->tick_ns - 1) / timebase->tick_ns;
    need_ns = tare_greater(need_ns, ticks * (timebase->tick_ns - 1)); /* tick_ns is rounded up. */
    return tare_lesser(tare_study_units(study, need_ns), TARE_ADJUST_MAX);
}

static void derive_pads(struct tare_study *study)
{
    int64_t pad[TARE_WAITS] = {0};
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        int64_t early_ns = -tare_or_zero(tare_study_extremes(study, wait).short_least_ns);
        if (early_ns > study->clock->timebase.watch_tick_ns)
            pad[wait] = tare_study_pad_for(study, early_ns);
    }
    /* Its timers count as its sleeps do. Their overhead hides that from all but the odd sample. */
    pad[TARE_SET] = tare_greater(pad[TARE_SET], pad[TARE_SLEEP]);
    for (enum tare_metric wait = tare_study_first_wait(study);
         wait < TARE_WAITS && (pad[TARE_SET] || pad[TARE_SLEEP]); wait++)
        study->result->pad[wait] = pad[wait];
}

void tare_step_derive_constants(struct tare_study *study)
{
    struct tare_profile *result = study->result;
    derive_pads(study);
    const struct tare_best_case alarm = best_in(study, TARE_STAGE_ALARM, TARE_SET, TARE_LONE);
    if (alarm.overhead_ns != TARE_UNMEASURED)
        result->alarm_ns = tare_greater(0, alarm.overhead_ns - alarm.guard_ns);

    struct tare_adjusts lone = tare_study_lone_constants(study);
    result->adjust = constants(study, false);
    if (clock_start(study) < cold_extra(study))
        tare_warn(&result->warnings,
                  "a stopped clock adds %lld µs, yet clock_start is 0: with it, a periodic timer "
                  "that starts the clock runs away",
                  (long long)tare_study_ns(study, cold_extra(study)) / 1000);
    if (tare_study_lone_differs(study) && !tare_adjust_equal(lone, result->adjust)) {
        result->adjust_lone = lone;
        tare_warn(
            &result->warnings,
            "the lone constants are for waits of up to 100 ms that a thread sets: the service's "
            "timer for the counter's wrap, and the callback that sets a timer, overlap too");
    }
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        int64_t guard_ns = tare_study_best_case(study, TARE_STAGE_DERIVE, wait, TARE_ANY).guard_ns;
        result->guard_ns = tare_greater(result->guard_ns, guard_ns);
    }
}
