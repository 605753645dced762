/* Turns a study's samples into the rest of its result: distributions, model, costs, warnings. */
#include "steps.h"

#include <stdlib.h>

#define NONE TARE_UNMEASURED
/* A periodic timer may lag by 0.1 % unremarked, and by 5 % on a host, which has other work. */
#define LAG_DIVISOR 1000
#define HOST_LAG_DIVISOR 20

/* The stage whose samples say what the overhead is. */
static enum tare_stage overhead_stage(const struct tare_study *study)
{
    return study->job->kind == TARE_CALIBRATE || study->job->marker ? TARE_STAGE_DERIVE
                                                                    : TARE_STAGE_VERIFY;
}

static void add(struct tare_study *study, enum tare_stage stage, enum tare_metric wait,
                struct tare_series *samples)
{
    tare_study_gather(study, (struct tare_filter){stage, wait, TARE_LONE},
                      stage == TARE_STAGE_DERIVE, samples);
}

static void report_before(struct tare_study *study, enum tare_metric which, struct tare_wait *wait)
{
    struct tare_series before = {0};
    add(study, TARE_STAGE_SWEEP, which, &before);
    add(study, TARE_STAGE_SWEEP_LONG, which, &before);
    tare_study_note_status(study, tare_curve_make(before.samples, before.count, &wait->before));
    if (study->job->kind == TARE_CALIBRATE && !study->job->quick) {
        add(study, TARE_STAGE_DERIVE, which, &before);
        tare_study_note_status(study,
                               tare_model_fit(before.samples, before.count,
                                              study->clock->timebase.watch_tick_ns, &wait->model));
    }
    free(before.samples);
    if (wait->model.fitted && !wait->model.good)
        tare_warn(&study->result->warnings,
                  "the model fits %s badly: go by the curve. The constants do not rest on it",
                  tare_metric_names[which]);
}

static void report_after(struct tare_study *study, enum tare_metric which, struct tare_wait *wait)
{
    struct tare_series after = {0};
    add(study, TARE_STAGE_VERIFY_SWEEP, which, &after);
    tare_study_note_status(study, tare_curve_make(after.samples, after.count, &wait->after));
    size_t kept = 0;
    for (size_t i = 0; i < after.count; i++)
        if (after.samples[i].request_ns >= study->result->floor_ns[which])
            after.samples[kept++] = after.samples[i];
    after.count = kept;
    add(study, TARE_STAGE_VERIFY, which, &after);
    tare_study_note_status(study, tare_summary_make(after.samples, after.count, &wait->lateness));
    int64_t unit_ns = tare_study_ns(study, 1), tick_ns = study->clock->timebase.watch_tick_ns;
    tare_study_note_status(study, tare_histogram_make(after.samples, after.count,
                                                      unit_ns < tick_ns ? unit_ns : tick_ns,
                                                      &wait->histogram));
    free(after.samples);
}

static void report_shortest(struct tare_study *study, enum tare_metric which)
{
    int64_t *floor_ns = &study->result->floor_ns[which];
    int64_t taken_off = tare_adjust_total(study->result->adjust, which, true);
    const int64_t shortest_ns =
        study->hang.safe_request ? tare_study_ns(study, study->hang.safe_request + taken_off) : 0;
    study->result->shortest_safe_ns[which] = shortest_ns;
    *floor_ns = tare_greater(*floor_ns, shortest_ns);
    if (study->hang.state == TARE_HANGS_IF_SHORT)
        tare_alert(study->result,
                   "a %s of less than %lld µs can hang the board: spin below the floor",
                   tare_metric_names[which], (long long)(shortest_ns + 999) / 1000);
}

/* A figure below the stopwatch's tick is the tick's doing, and no measurement. */
static int64_t resolved(const struct tare_study *study, int64_t ns)
{
    return ns >= study->clock->timebase.watch_tick_ns ? ns : NONE;
}

static int64_t overhead_ns(struct tare_study *study, enum tare_metric wait, int condition)
{
    return resolved(
        study, tare_study_best_case(study, overhead_stage(study), wait, condition).overhead_ns);
}

/* On a noisy host, the many samples of the verification find a better case than the first few. */
static int64_t least_overhead_ns(struct tare_study *study, enum tare_metric wait)
{
    int64_t derived_ns = overhead_ns(study, wait, TARE_ANY);
    if (derived_ns == NONE || study->result->waits[wait].lateness.count == 0)
        return derived_ns;
    int64_t seen_ns = study->result->waits[wait].lateness.min_ns +
                      tare_net_ns(study->result, study->result->adjust, wait, false);
    return resolved(study, tare_lesser(seen_ns, derived_ns));
}

static int64_t difference(int64_t whole, int64_t part)
{
    return whole == NONE || part == NONE ? NONE : whole > part ? whole - part : 0;
}

static void report_overheads(struct tare_study *study, struct tare_profile *result)
{
    enum tare_metric primary = tare_study_first_wait(study);
    bool in_task = tare_study_can(study, TARE_CAN_TASK_CALLBACKS);
    *(in_task ? &result->overhead_ns.kernel : &result->overhead_ns.irq) =
        least_overhead_ns(study, TARE_SET);
    result->overhead_ns.user = least_overhead_ns(study, TARE_SLEEP);
    for (enum tare_condition condition = 0; condition < TARE_CONDITIONS; condition++)
        if (condition != TARE_OVERLAPPING || tare_study_lone_differs(study))
            result->condition_ns[condition] = overhead_ns(study, primary, condition);

    /* These are averages over random phase, which resolve less than a tick. */
    result->cost_ns.read = study->read_ns[false] > 0 ? study->read_ns[false] : NONE;
    result->cost_ns.set =
        tare_study_typical_ns(study, TARE_STAGE_COST, TARE_METRIC_SET_CALL, TARE_ANY);
    result->cost_ns.cancel =
        tare_study_typical_ns(study, TARE_STAGE_COST, TARE_METRIC_CANCEL_CALL, TARE_ANY);
    result->cost_ns.expiry =
        tare_study_typical_ns(study, TARE_STAGE_COST, TARE_METRIC_EXPIRY, TARE_ANY);

    int64_t set_ns = overhead_ns(study, TARE_SET, TARE_LONE);
    int64_t entry_ns = tare_study_typical_ns(study, TARE_STAGE_COST, TARE_METRIC_ENTRY, TARE_ANY);
    if (set_ns != NONE && entry_ns != NONE) {
        result->breakdown_ns.arm = difference(set_ns, entry_ns);
        result->breakdown_ns.entry = set_ns - result->breakdown_ns.arm;
    }
    result->breakdown_ns.wake = difference(overhead_ns(study, TARE_SLEEP, TARE_LONE), set_ns);
}

/* Another interrupt may hold up any one callback. So this compares the least late of the first
 * few with the least late of the last few. */
static int64_t drift_ns(const struct tare_series *series)
{
    const size_t few = series->count < 6 ? series->count / 2 : 3, apart = series->count - few;
    int64_t late_ns = 0, first_ns = NONE, last_ns = NONE;
    for (size_t i = 0; i < series->count; i++) {
        late_ns += series->samples[i].late_ns;
        if (i < few)
            first_ns = tare_lesser(first_ns, late_ns);
        if (i >= apart)
            last_ns = tare_lesser(last_ns, late_ns);
    }
    return (last_ns - first_ns) / (int64_t)apart;
}

static struct tare_periodic periodic_of(const struct tare_study *study,
                                        const struct tare_series *series)
{
    const struct tare_sample *samples = series->samples;
    struct tare_periodic periodic = {.adjusted = series->labels.stage == TARE_STAGE_VERIFY,
                                     .runaway = tare_periods_ran_away(series),
                                     .periods = (int64_t)series->count,
                                     .period_ns = samples[0].request_ns,
                                     .elapsed_ns = samples[0].request_ns + samples[0].late_ns,
                                     .drift_ns = NONE,
                                     .jitter_ns = NONE};
    if (tare_study_has_schedule(study, series->labels.metric))
        periodic.mode = TARE_REARM_ABSOLUTE;
    if (series->count < 2) {
        periodic.period_ns = tare_study_ns(study, tare_study_units(study, TARE_EMPTY_PERIOD_NS));
        periodic.periods = samples[0].request_ns / periodic.period_ns;
        return periodic;
    }
    /* The first period holds the timer's start, so it has no say in jitter. */
    int64_t late_ns = 0, least_ns = INT64_MAX, most_ns = INT64_MIN;
    for (size_t i = 1; i < series->count; i++) {
        late_ns += samples[i].late_ns;
        least_ns = samples[i].late_ns < least_ns ? samples[i].late_ns : least_ns;
        most_ns = samples[i].late_ns > most_ns ? samples[i].late_ns : most_ns;
    }
    periodic.elapsed_ns += (periodic.periods - 1) * periodic.period_ns + late_ns;
    periodic.drift_ns = drift_ns(series);
    periodic.jitter_ns = most_ns - least_ns;
    return periodic;
}

static void report_periods(struct tare_study *study, struct tare_profile *result)
{
    TARE_EACH_SERIES (series, study, TARE_ANY, TARE_ANY, TARE_PERIODIC) {
        enum tare_stage stage = series->labels.stage;
        if ((stage == TARE_STAGE_COMPARE || stage == TARE_STAGE_VERIFY) &&
            result->periodic_count < TARE_PERIODICS_MAX)
            result->periodic[result->periodic_count++] = periodic_of(study, series);
    }
}

/* A schedule ends as late as one wait does. Waits in a row add up their lateness. */
static void alert_if_periods_lag(struct tare_profile *result, const struct tare_periodic *periodic)
{
    int64_t due_ns = periodic->periods * periodic->period_ns,
            late_ns = periodic->elapsed_ns - due_ns;
    int64_t waits = periodic->mode == TARE_REARM_ABSOLUTE ? 2 : periodic->periods;
    int64_t noise_ns = due_ns / (result->origin == TARE_HOST ? HOST_LAG_DIVISOR : LAG_DIVISOR);
    if (periodic->adjusted &&
        late_ns > waits * tare_or_zero(result->verification.latest_ns) + noise_ns)
        tare_alert(result, "a periodic timer runs %.1f %% slow: %lld periods of %g ms took %.1f ms",
                   100.0 * (double)late_ns / (double)due_ns, (long long)periodic->periods,
                   (double)periodic->period_ns / TARE_NS_PER_MS,
                   (double)periodic->elapsed_ns / TARE_NS_PER_MS);
}

static void explain_zero(struct tare_study *study, struct tare_profile *result)
{
    const struct tare_timebase *timebase = &study->clock->timebase;
    int64_t lone_ns =
        tare_study_best_case(study, TARE_STAGE_DERIVE, TARE_SLEEP, TARE_LONE).overhead_ns;
    int64_t unit_ns = tare_study_ns(study, 1), step_ns = tare_timebase_step_ns(timebase);
    const char *why = "its best case is too uncertain to take anything off";
    if (result->pad[TARE_SLEEP] != NONE || result->pad[TARE_SET] != NONE)
        why = "its waits end early by design, so round each request up and add the pad";
    else if (lone_ns < unit_ns + step_ns)
        why = "the overhead is less than one of its units and a tick, so taking off even 1 could "
              "make timers early";
    else if (timebase->slack_ns > lone_ns / 2)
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

void tare_step_report(struct tare_study *study)
{
    struct tare_profile *result = study->result;
    enum tare_metric first = tare_study_first_wait(study);
    for (enum tare_metric wait = first; wait < TARE_WAITS; wait++) {
        report_before(study, wait, &result->waits[wait]);
        report_after(study, wait, &result->waits[wait]);
        report_shortest(study, wait);
    }
    report_overheads(study, result);
    result->absolute = tare_study_summary(
        study, (struct tare_filter){TARE_STAGE_COMPARE, TARE_METRIC_UNTIL, TARE_ANY}, false);
    result->relative = tare_study_summary(
        study, (struct tare_filter){TARE_STAGE_COMPARE, TARE_SLEEP, TARE_ANY}, false);
    report_periods(study, result);
    for (size_t i = 0; i < result->periodic_count; i++)
        alert_if_periods_lag(result, &result->periodic[i]);

    if (study->job->kind == TARE_CALIBRATE) {
        result->board_time_ms.derive = (study->derive_ns + 999999) / 1000000;
        if (result->status == TARE_VERIFIED && tare_adjust_equal(result->adjust, TARE_ZERO_ADJUST))
            explain_zero(study, result);
    }
    result->board_time_ms.verify = (study->verify_ns + 999999) / 1000000;
    if (result->leads_tried)
        result->board_time_ms.precise = (study->precise_ns + 999999) / 1000000;
    if (study->load_ns)
        result->board_time_ms.load = (study->load_ns + 999999) / 1000000;
    warn(result);
}
