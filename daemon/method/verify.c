/* Closed loop: puts constants in force on the board, and looks for anything early. */
#include "steps.h"

#define SAMPLES_WANTED 3200
#define ATTEMPTS_MAX 5

void tare_step_take_constants(struct tare_study *study)
{
    struct tare_adjust *adjust = &study->result->adjust;
    if (study->job->adjust_given)
        *adjust = study->job->adjust;
    else if (study->stored)
        *adjust = study->stored->adjust;
    study->result->adjust_lone = TARE_NO_ADJUST;

    for (int64_t *part = adjust->parts; part < adjust->parts + TARE_ADJUST_PARTS; part++) {
        *part = tare_or_zero(*part);
        if (*part < 0 || *part > TARE_ADJUST_MAX)
            tare_fail(&study->fault, TARE_ERR_INVALID, "a constant must be from 0 to %d",
                      TARE_ADJUST_MAX);
    }
}

/* Every condition gets its share, and what the clock cannot do goes to the lone timer. */
static void queue_conditions(struct tare_study *study, enum tare_metric wait, uint32_t count)
{
    const struct tare_adjust adjust = study->result->adjust;
    int64_t left = count;
    for (const struct tare_setup *setup = tare_setups; setup < tare_setups + TARE_SETUPS; setup++) {
        int64_t share = count / 8 * (int64_t)setup->verify_eighths;
        if (setup->condition == TARE_LONE)
            share = tare_greater(share, left);
        else if (setup->condition == TARE_OVERLAPPING && tare_study_lone_differs(study))
            share = tare_greater(share, tare_study_gap_count(study));
        size_t queued = study->batch_count;
        tare_study_queue_wait(study, TARE_STAGE_VERIFY, wait, setup->flag, (uint32_t)share, adjust);
        if (study->batch_count > queued)
            left -= share;
    }
    if (tare_profile_has_lone(study->result))
        tare_study_queue_wait(study, TARE_STAGE_VERIFY_LONE, wait, 0, count / 4,
                              study->result->adjust_lone);
}

void tare_step_verify(struct tare_study *study)
{
    const struct tare_adjust adjust = study->result->adjust;
    bool full = study->job->kind == TARE_CALIBRATE && !study->job->quick;
    /* A coarse clock's waits are long, and its constant is most often 0: a quarter will do. */
    uint32_t count = tare_study_ns(study, study->base) > 2 * TARE_NS_PER_MS || study->job->marker
                         ? SAMPLES_WANTED / 4
                         : SAMPLES_WANTED;
    study->attempts++;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        queue_conditions(study, wait, tare_study_can(study, TARE_CAN_SET) ? count / 2 : count);
    tare_study_queue_ladder(study, TARE_STAGE_VERIFY_SWEEP, (full ? 37 : 5) * TARE_NS_PER_MS, 0,
                            full ? 4 : 2, adjust);
    if (full)
        tare_study_queue_periods(study, TARE_STAGE_VERIFY, adjust);

    /* An early callback can read as a late one, for ever. Only an empty one is quick enough. */
    const struct tare_plan periods = {.op = TARE_OP_EVERY_EMPTY,
                                      .count = 1,
                                      .base =
                                          (uint32_t)tare_study_units(study, TARE_EMPTY_PERIOD_NS),
                                      .span = study->job->quick ? 20 : 100};
    tare_study_queue(study, TARE_STAGE_VERIFY, periods, adjust);
}

/* The own clock cannot see within a tick, so it would wrongly fail constants that a pin proved,
 * and a prompt timer that has nothing taken off. */
static int64_t tolerance_ns(const struct tare_study *study, const struct tare_series *series)
{
    const struct tare_profile *stored = study->stored;
    const struct tare_adjust *adjust = &study->result->adjust;
    bool proved = study->job->kind == TARE_VERIFY && stored &&
                  stored->verification.reference == TARE_PIN && adjust->set <= stored->adjust.set &&
                  adjust->set + adjust->sleep <= stored->adjust.set + stored->adjust.sleep;
    return proved || study->job->marker || tare_series_taken_off(series) == 0
               ? study->clock->timebase.watch_tick_ns
               : 0;
}

struct findings {
    int64_t samples, early;
    unsigned conditions;
    int64_t worst_ns[TARE_WAITS], worst_cold_ns; /* How early, as positive figures. */
    bool runaway;
};

static void inspect_wait(const struct tare_study *study, const struct tare_series *series,
                         enum tare_metric wait, struct findings *findings)
{
    enum tare_condition condition = series->labels.condition;
    int64_t *worst_ns =
        condition == TARE_COLD ? &findings->worst_cold_ns : &findings->worst_ns[wait];
    findings->conditions |= 1U << condition;
    for (size_t i = 0; i < series->count; i++) {
        const struct tare_sample *sample = &series->samples[i];
        bool early = sample->late_ns < -tolerance_ns(study, series);
        findings->early += early;
        findings->samples += early || sample->request_ns >= study->result->waits[wait].floor_ns;
        if (early && -sample->late_ns > *worst_ns)
            *worst_ns = -sample->late_ns;
    }
}

static struct findings inspect(const struct tare_study *study, bool lone_constants)
{
    struct findings findings = {0};
    TARE_EACH_SERIES (series, study, TARE_ANY, TARE_ANY, TARE_ANY) {
        enum tare_stage stage = series->labels.stage;
        if (lone_constants ? stage != TARE_STAGE_VERIFY_LONE
                           : stage != TARE_STAGE_VERIFY && stage != TARE_STAGE_VERIFY_SWEEP)
            continue;
        if (series->labels.condition == TARE_PERIODIC) {
            findings.conditions |= 1U << TARE_PERIODIC;
            findings.runaway |= tare_periods_ran_away(series);
        } else {
            inspect_wait(study, series, series->labels.metric, &findings);
        }
    }
    return findings;
}

static int64_t backed_off(const struct tare_study *study, int64_t constant, int64_t early_ns)
{
    if (early_ns > 0)
        constant -= tare_study_units(study, early_ns + study->result->guard_ns);
    return constant > 0 ? constant : 0;
}

/* Returns whether it changed anything. */
static bool retreat(const struct tare_study *study, struct findings findings,
                    struct tare_adjust *adjust)
{
    const struct tare_adjust was = *adjust;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        if (was.clock_start == 0 && findings.worst_cold_ns > findings.worst_ns[wait])
            findings.worst_ns[wait] = findings.worst_cold_ns;
        if (findings.runaway && findings.worst_ns[wait] == 0)
            findings.worst_ns[wait] = study->result->guard_ns;
    }
    *adjust =
        tare_adjust_of_totals(backed_off(study, was.set, findings.worst_ns[TARE_SET]),
                              backed_off(study, was.set + was.sleep, findings.worst_ns[TARE_SLEEP]),
                              backed_off(study, was.clock_start, findings.worst_cold_ns));
    return !tare_adjust_equal(*adjust, was);
}

void tare_step_back_off(struct tare_study *study)
{
    struct tare_profile *result = study->result;
    if (study->attempts == ATTEMPTS_MAX)
        return;
    bool changed = retreat(study, inspect(study, false), &result->adjust);
    if (tare_profile_has_lone(result))
        changed |= retreat(study, inspect(study, true), &result->adjust_lone);
    if (!changed)
        return;
    tare_study_relabel(study, TARE_STAGE_VERIFY, TARE_STAGE_BACKED_OFF);
    tare_study_relabel(study, TARE_STAGE_VERIFY_SWEEP, TARE_STAGE_BACKED_OFF);
    tare_study_relabel(study, TARE_STAGE_VERIFY_LONE, TARE_STAGE_BACKED_OFF);
    tare_step_verify(study);
    study->repeat_step = true;
}

static void explain(struct tare_study *study, const struct findings *findings)
{
    struct tare_profile *result = study->result;
    int64_t worst_ns = findings->worst_cold_ns;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        worst_ns = findings->worst_ns[wait] > worst_ns ? findings->worst_ns[wait] : worst_ns;

    char early[160] = "";
    if (findings->early)
        tare_text_format(early, sizeof early, "%lld of %lld timers fired early, by up to %lld µs%s",
                         (long long)findings->early, (long long)findings->samples,
                         (long long)(worst_ns + 999) / 1000, findings->runaway ? ", and " : "");
    bool unadjusted = tare_adjust_equal(result->adjust, TARE_ZERO_ADJUST);
    tare_text_format(result->reason, sizeof result->reason, "%s%s%s", early,
                     findings->runaway ? "a periodic timer ran away" : "",
                     unadjusted ? ", with no adjustment at all: the timer service itself does that"
                                : "");
}

void tare_step_conclude(struct tare_study *study)
{
    struct tare_profile *result = study->result;
    struct findings findings = inspect(study, false);
    result->verification.samples = findings.samples;
    result->verification.early = findings.early;
    result->verification.early_rate_bound = tare_early_rate_bound(findings.early, findings.samples);
    result->verification.conditions = findings.conditions;
    result->verification.reference = TARE_OWN_CLOCK;
    result->verification.resolution_ns = study->clock->timebase.watch_tick_ns;
    result->status = findings.early || findings.runaway ? TARE_REJECTED : TARE_VERIFIED;
    if (result->status == TARE_REJECTED)
        explain(study, &findings);
    if (tare_profile_has_lone(result) && inspect(study, true).early)
        result->adjust_lone = result->adjust;
}
