/* Turns a study's samples into the rest of its result: distributions, model, costs, warnings. */
#include "steps.h"

#include <stdlib.h>
#include <string.h>

#define NONE TARE_UNMEASURED

/* The stage whose samples say what the overhead is. */
static const char *overhead_stage(const struct probe_study *study)
{
    return study->job->kind == TARE_CALIBRATE || study->job->marker ? "derive" : "verify";
}

static void add(struct probe_study *study, const char *stage, enum probe_wait wait,
                struct tare_series *samples)
{
    const struct tare_filter filter = {study->clock->name, stage, probe_wait_name(wait), "lone"};
    int64_t clock_hz = strcmp(stage, "derive") == 0 ? study->clock->timebase.clock_hz : 0;
    probe_study_check(study, tare_gather(study->series, &filter, clock_hz, samples));
}

static void report_before(struct probe_study *study, enum probe_wait which, struct tare_wait *wait)
{
    struct tare_series before = {0};
    add(study, "sweep", which, &before);
    add(study, "sweep-long", which, &before);
    probe_study_check(study, tare_curve_make(before.samples, before.count, &wait->before));
    if (study->job->kind == TARE_CALIBRATE && !study->job->quick) {
        add(study, "derive", which, &before);
        probe_study_check(study,
                          tare_model_fit(before.samples, before.count,
                                         study->clock->timebase.watch_tick_ns, &wait->model));
    }
    free(before.samples);
    if (wait->model.fitted && !wait->model.good)
        tare_warn(&study->result->warnings,
                  "the model fits %s badly: go by the curve. The constants do not rest on it",
                  probe_wait_name(which));
}

static void report_after(struct probe_study *study, enum probe_wait which, struct tare_wait *wait)
{
    struct tare_series after = {0};
    add(study, "verify", which, &after);
    probe_study_check(study, tare_summary_make(after.samples, after.count, &wait->lateness));
    int64_t unit_ns = probe_study_ns(study, 1), tick_ns = study->clock->timebase.watch_tick_ns;
    probe_study_check(study,
                      tare_histogram_make(after.samples, after.count,
                                          unit_ns < tick_ns ? unit_ns : tick_ns, &wait->histogram));
    after.count = 0;
    add(study, "verify-sweep", which, &after);
    probe_study_check(study, tare_curve_make(after.samples, after.count, &wait->after));
    free(after.samples);
}

static void report_shortest(struct probe_study *study, enum probe_wait which,
                            struct tare_wait *wait)
{
    const struct tare_adjust *adjust = &study->result->adjust;
    int64_t taken_off = adjust->set + adjust->clock_start + (which == PROBE_SLEEP) * adjust->sleep;
    wait->shortest_safe_ns =
        study->hang.works ? probe_study_ns(study, study->hang.works + taken_off) : 0;
    if (wait->floor_ns < wait->shortest_safe_ns)
        wait->floor_ns = wait->shortest_safe_ns;
    if (study->hang.works)
        tare_warn(&study->result->warnings,
                  "a %s of less than %lld µs can hang the board: spin below the floor",
                  probe_wait_name(which), (long long)(wait->shortest_safe_ns + 999) / 1000);
}

/* A figure below the stopwatch's tick is the tick's doing, and no measurement. */
static int64_t resolved(const struct probe_study *study, int64_t ns)
{
    return ns >= study->clock->timebase.watch_tick_ns ? ns : NONE;
}

static int64_t overhead_ns(struct probe_study *study, enum probe_wait wait, const char *condition)
{
    return resolved(study,
                    probe_best_case(study, overhead_stage(study), wait, condition).overhead_ns);
}

/* On a noisy host, the many samples of the verification find a better case than the first few. */
static int64_t least_overhead_ns(struct probe_study *study, enum probe_wait wait)
{
    const struct tare_adjust *adjust = &study->result->adjust;
    int64_t derived_ns = overhead_ns(study, wait, NULL);
    if (derived_ns == NONE || probe_study_wait(study, wait)->lateness.count == 0)
        return derived_ns;
    int64_t seen_ns = probe_study_wait(study, wait)->lateness.min_ns +
                      probe_study_ns(study, adjust->set + (wait == PROBE_SLEEP) * adjust->sleep);
    return resolved(study, seen_ns < derived_ns ? seen_ns : derived_ns);
}

static int64_t difference(int64_t whole, int64_t part)
{
    return whole == NONE || part == NONE ? NONE : whole > part ? whole - part : 0;
}

static void report_overheads(struct probe_study *study, struct tare_profile *result)
{
    enum probe_wait primary = probe_first_wait(study);
    result->overhead_ns.irq = least_overhead_ns(study, PROBE_SET);
    result->overhead_ns.user = least_overhead_ns(study, PROBE_SLEEP);
    result->condition_ns.lone = overhead_ns(study, primary, "lone");
    if (probe_lone_differs(study))
        result->condition_ns.overlapping = overhead_ns(study, primary, "overlapping");
    result->condition_ns.pending = overhead_ns(study, primary, "pending");
    result->condition_ns.loaded = overhead_ns(study, primary, "loaded");
    result->condition_ns.cold = overhead_ns(study, primary, "cold");

    /* These are averages over random phase, which resolve less than a tick. */
    result->cost_ns.read = study->read_ns[false] > 0 ? study->read_ns[false] : NONE;
    result->cost_ns.set = probe_study_typical_ns(study, "cost", "set-call", NULL);
    result->cost_ns.cancel = probe_study_typical_ns(study, "cost", "cancel-call", NULL);
    result->cost_ns.expiry = probe_study_typical_ns(study, "cost", "expiry", NULL);

    int64_t set_ns = overhead_ns(study, PROBE_SET, "lone");
    int64_t entry_ns = probe_study_typical_ns(study, "cost", "entry", NULL);
    if (set_ns != NONE && entry_ns != NONE) {
        result->breakdown_ns.arm = difference(set_ns, entry_ns);
        result->breakdown_ns.entry = set_ns - result->breakdown_ns.arm;
    }
    result->breakdown_ns.wake = difference(overhead_ns(study, PROBE_SLEEP, "lone"), set_ns);
}

static void summarise(struct probe_study *study, const char *metric, struct tare_summary *summary)
{
    struct tare_series found = probe_study_gather(study, "compare", metric, NULL, false);
    probe_study_check(study, tare_summary_make(found.samples, found.count, summary));
    free(found.samples);
}

static struct tare_periodic periodic_of(const struct probe_study *study,
                                        const struct tare_series *series)
{
    const struct tare_sample *samples = series->samples;
    struct tare_periodic periodic = {.adjusted = strcmp(series->stage, "verify") == 0,
                                     .runaway = probe_ran_away(series),
                                     .periods = (int64_t)series->count,
                                     .period_ns = samples[0].request_ns,
                                     .elapsed_ns = samples[0].request_ns + samples[0].late_ns,
                                     .drift_ns = NONE,
                                     .jitter_ns = NONE};
    periodic.absolute = strcmp(series->metric, "period-relative") != 0 &&
                        probe_study_can(study, TARE_CAN_UNTIL | TARE_CAN_PERIODIC);
    if (series->count == 1) {
        periodic.period_ns = probe_study_ns(study, probe_study_units(study, PROBE_EMPTY_PERIOD_NS));
        periodic.periods = samples[0].request_ns / periodic.period_ns;
        return periodic;
    }
    /* The first period holds the timer's start, so it has no say in drift or jitter. */
    int64_t late_ns = 0, least_ns = INT64_MAX, most_ns = INT64_MIN;
    for (size_t i = 1; i < series->count; i++) {
        late_ns += samples[i].late_ns;
        least_ns = samples[i].late_ns < least_ns ? samples[i].late_ns : least_ns;
        most_ns = samples[i].late_ns > most_ns ? samples[i].late_ns : most_ns;
    }
    periodic.elapsed_ns += (periodic.periods - 1) * periodic.period_ns + late_ns;
    periodic.drift_ns = late_ns / (periodic.periods - 1);
    periodic.jitter_ns = most_ns - least_ns;
    return periodic;
}

static void report_periods(struct probe_study *study, struct tare_profile *result)
{
    const struct tare_filter filter = {.clock = study->clock->name, .condition = "periodic"};
    for (size_t i = 0; i < study->series->count; i++) {
        const struct tare_series *series = &study->series->items[i];
        if (tare_filter_matches(&filter, series) && strcmp(series->stage, "backed-off") != 0 &&
            strcmp(series->stage, "derive") != 0 && result->periodic_count < TARE_PERIODICS_MAX)
            result->periodic[result->periodic_count++] = periodic_of(study, series);
    }
}

static void explain_zero(struct probe_study *study, struct tare_profile *result)
{
    const struct tare_timebase *timebase = &study->clock->timebase;
    int64_t lone_ns = probe_best_case(study, "derive", PROBE_SLEEP, "lone").overhead_ns;
    int64_t unit_ns = probe_study_ns(study, 1), step_ns = tare_timebase_step_ns(timebase);
    const char *why = "its best case is too uncertain to take anything off";
    if (lone_ns < unit_ns + step_ns)
        why = "the overhead is less than one of its units and a tick, so taking off even 1 could "
              "make timers early";
    else if (timebase->slack_ns > 0)
        why = "its lateness is timer slack, which the system may skip at any time";
    tare_text_format(result->reason, sizeof result->reason, "0 is right for this clock: %s", why);
}

static void warn(struct tare_profile *result)
{
    if (result->origin == TARE_EMULATOR)
        tare_warn(&result->warnings, "an emulator's timing says nothing about silicon");
    if (result->origin == TARE_HOST)
        tare_warn(&result->warnings, "on an operating system the best case also depends on power "
                                     "states and other load: verify under your own");
}

void probe_report(struct probe_study *study)
{
    struct tare_profile *result = study->result;
    enum probe_wait first = probe_first_wait(study);
    for (enum probe_wait wait = first; wait < PROBE_WAITS; wait++) {
        report_before(study, wait, probe_study_wait(study, wait));
        report_after(study, wait, probe_study_wait(study, wait));
        report_shortest(study, wait, probe_study_wait(study, wait));
    }
    report_overheads(study, result);
    summarise(study, "until", &result->absolute);
    summarise(study, "sleep", &result->relative);
    report_periods(study, result);

    if (study->job->kind == TARE_CALIBRATE) {
        result->board_time_ms.derive = (study->derive_ns + 999999) / 1000000;
        if (result->status == TARE_VERIFIED && probe_same_adjust(result->adjust, PROBE_NO_ADJUST))
            explain_zero(study, result);
    }
    result->board_time_ms.verify = (study->verify_ns + 999999) / 1000000;
    warn(result);
}
