/* Looks through the samples that were taken under one set of constants for anything early. */
#include "steps.h"

#define STAGE(name) (1U << TARE_STAGE_##name)
#define UNADJUSTED_STAGES \
    (STAGE(SCOUT) | STAGE(SWEEP) | STAGE(SWEEP_LONG) | STAGE(COMPARE) | STAGE(DERIVE))
#define VERIFY_STAGES (STAGE(VERIFY) | STAGE(VERIFY_SWEEP))
#define ROUNDING_NS 2 /* A tick need not be a whole number of ns. */

/* The own clock cannot see within a tick. So it would wrongly fail constants that a pin proved,
 * as baked ones may have been, and a prompt timer that has nothing taken off. */
static int64_t tolerance_ns(const struct tare_study *study, const struct tare_series *series,
                            enum tare_check_of of)
{
    const struct tare_profile *stored = study->stored;
    bool proved = stored && stored->verification.reference == TARE_PIN &&
                  tare_adjust_within(series->adjust,
                                     of == TARE_CHECK_LONE ? stored->adjust_lone : stored->adjust);
    bool tolerant = proved || study->job->marker || of == TARE_CHECK_NONE ||
                    of == TARE_CHECK_BAKED || tare_series_taken_off(series) <= 0;
    return tolerant ? study->clock->timebase.watch_tick_ns : 0;
}

/* With nothing taken off, no guard covers the stopwatch's rounding. Then only a whole tick more
 * than the request, between the two readings, shows that the wait was long enough. */
static bool is_unproven(const struct tare_study *study, const struct tare_series *series,
                        int64_t late_ns)
{
    return tare_series_taken_off(series) <= 0 &&
           (late_ns < 0 || late_ns + study->read_ns[series->labels.condition == TARE_COLD] <
                               study->clock->timebase.watch_tick_ns - ROUNDING_NS);
}

static void inspect_waits(const struct tare_study *study, const struct tare_series *series,
                          struct tare_findings *findings)
{
    struct tare_check *check = &findings->check;
    const enum tare_metric wait = series->labels.metric;
    int64_t back_ns =
        check->of == TARE_CHECK_NONE ? tare_study_ns(study, tare_series_taken_off(series)) : 0;
    for (const struct tare_sample *sample = series->samples;
         sample < series->samples + series->count; sample++) {
        int64_t late_ns = sample->late_ns + back_ns;
        bool above_floor = sample->request_ns >= study->result->floor_ns[wait];
        /* A service may split a long wait with a timer of its own, which then overlaps it. */
        enum tare_condition condition =
            sample->request_ns > TARE_SHORT_WAIT_NS ? TARE_OVERLAPPING : series->labels.condition;
        if (above_floor || late_ns < 0) /* Below the floor, to be late proves little. */
            tare_check_count(check, wait, condition, late_ns,
                             tolerance_ns(study, series, check->of));
        findings->unproven += is_unproven(study, series, late_ns);
        findings->longest_ns = tare_greater(findings->longest_ns, sample->request_ns);
        if (above_floor)
            findings->latest_ns = tare_greater(findings->latest_ns, late_ns);
    }
}

/* A schedule counts from the start of the tick under way, and no pad can be added to its periods.
 * So it may run ahead by one pad, but never by more. */
static void inspect_periods(const struct tare_study *study, const struct tare_series *series,
                            struct tare_findings *findings)
{
    struct tare_check *check = &findings->check;
    const enum tare_metric wait = tare_study_period_wait(study, series->labels.metric);
    int64_t allowed_ns = study->clock->timebase.watch_tick_ns + (int64_t)series->count +
                         tare_study_ns(study, tare_or_zero(study->result->pad[wait]) - series->pad);
    int64_t late_ns = 0, ahead_ns = 0;
    for (size_t i = 0; i < series->count; i++) {
        late_ns += series->samples[i].late_ns;
        ahead_ns = tare_greater(ahead_ns, -late_ns);
    }
    if (ahead_ns <= allowed_ns)
        return;
    /* A timer that is set in a callback shares that callback's interrupt. */
    bool chained = series->labels.metric == TARE_METRIC_PERIOD_RELATIVE;
    enum tare_condition condition = chained ? TARE_OVERLAPPING : TARE_LONE;
    if (tare_periods_ran_away(series)) {
        /* It takes only one callback that is early by any time at all. */
        int64_t *early_ns = &check->early_by_ns[tare_case_of(wait, condition)];
        *early_ns = tare_greater(*early_ns, 0);
        check->runaway = true;
        return;
    }
    tare_check_count(check, wait, condition, -ahead_ns, allowed_ns);
    findings->periods_ahead_ns = tare_greater(findings->periods_ahead_ns, ahead_ns);
}

struct tare_findings tare_study_inspect(struct tare_study *study, enum tare_check_of of)
{
    const struct tare_profile *result = study->result;
    const int64_t no_pad[TARE_WAITS] = {TARE_UNMEASURED, TARE_UNMEASURED};
    const struct {
        unsigned stages;
        enum tare_stage usual; /* Its lone timers are the ones to describe. */
        struct tare_adjusts adjust;
        const int64_t *pad;
    } kinds[] = {
        [TARE_CHECK_NONE] = {UNADJUSTED_STAGES, TARE_STAGE_DERIVE, TARE_ZERO_ADJUST, no_pad},
        [TARE_CHECK_BAKED] = {STAGE(BAKED), TARE_STAGE_BAKED, result->baked, result->pad},
        [TARE_CHECK_ADJUST] = {VERIFY_STAGES, TARE_STAGE_VERIFY, result->adjust, result->pad},
        [TARE_CHECK_LONE] = {STAGE(VERIFY_LONE), TARE_STAGE_VERIFY_LONE, result->adjust_lone,
                             result->pad},
    };
    struct tare_findings findings = {
        .check = tare_check_start(of, kinds[of].adjust, kinds[of].pad,
                                  study->clock->timebase.watch_tick_ns),
        .longest_ns = TARE_UNMEASURED,
        .latest_ns = TARE_UNMEASURED,
    };
    TARE_EACH_SERIES (series, study, TARE_ANY, TARE_ANY, TARE_ANY) {
        if (!(kinds[of].stages >> series->labels.stage & 1))
            continue;
        findings.conditions |= 1U << series->labels.condition;
        if (series->labels.metric < TARE_WAITS)
            inspect_waits(study, series, &findings);
        else if (series->labels.condition == TARE_PERIODIC && of != TARE_CHECK_NONE)
            inspect_periods(study, series, &findings);
    }
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        findings.check.lateness[wait] = tare_study_summary(
            study, (struct tare_filter){kinds[of].usual, wait, TARE_LONE}, of == TARE_CHECK_NONE);
    return findings;
}

struct tare_extremes tare_study_extremes(const struct tare_study *study, enum tare_metric wait)
{
    struct tare_extremes found = {TARE_UNMEASURED, TARE_UNMEASURED, TARE_UNMEASURED};
    TARE_EACH_SERIES (series, study, TARE_ANY, wait, TARE_ANY) {
        if (!((UNADJUSTED_STAGES | VERIFY_STAGES) >> series->labels.stage & 1))
            continue;
        int64_t back_ns = tare_study_ns(study, tare_series_taken_off(series));
        for (const struct tare_sample *sample = series->samples;
             sample < series->samples + series->count; sample++) {
            int64_t late_ns = sample->late_ns + tare_lesser(back_ns, sample->request_ns);
            if (sample->request_ns <= TARE_SHORT_WAIT_NS) {
                found.short_least_ns = tare_lesser(found.short_least_ns, late_ns);
            } else if (sample->request_ns >= TARE_LONG_WAIT_NS) {
                found.long_least_ns = tare_lesser(found.long_least_ns, late_ns);
                found.long_most_ns = tare_greater(found.long_most_ns, late_ns);
            }
        }
    }
    return found;
}
