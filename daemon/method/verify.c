/* Closed loop: puts constants in force on the board, and looks for anything early. */
#include "steps.h"

#include <stdlib.h>
#include <string.h>

#define SAMPLES_WANTED 3200
#define ATTEMPTS_MAX 5
#define CANDIDATES 10

static int64_t given_or(int64_t given, int64_t other)
{
    return given != TARE_UNMEASURED ? given : other != TARE_UNMEASURED ? other : 0;
}

static struct tare_adjust merged(struct tare_adjust given, struct tare_adjust other)
{
    return (struct tare_adjust){given_or(given.set, other.set), given_or(given.sleep, other.sleep),
                                given_or(given.clock_start, other.clock_start)};
}

void probe_take_constants(struct probe_study *study)
{
    struct tare_profile *result = study->result;
    const struct tare_adjust none = {TARE_UNMEASURED, TARE_UNMEASURED, TARE_UNMEASURED};
    if (study->job->adjust_given)
        result->adjust = merged(study->job->adjust, none);
    else if (study->stored)
        result->adjust = merged(study->stored->adjust, none);
    result->adjust_lone = none;

    const struct tare_adjust *adjust = &result->adjust;
    if (adjust->set > TARE_ADJUST_MAX || adjust->sleep > TARE_ADJUST_MAX ||
        adjust->clock_start > TARE_ADJUST_MAX || adjust->set < 0 || adjust->sleep < 0 ||
        adjust->clock_start < 0)
        tare_fail(&study->fault, TARE_ERR_INVALID, "a constant must be from 0 to %d",
                  TARE_ADJUST_MAX);
}

/* Every condition gets its share, and what the clock cannot do goes to the lone timer. */
static void queue_conditions(struct probe_study *study, enum probe_wait wait, uint32_t count)
{
    const struct tare_adjust adjust = study->result->adjust;
    uint32_t overlapping = probe_lone_differs(study) ? probe_gap_count(study) : count / 4;
    const struct {
        uint32_t flag, count;
    } shares[] = {{TARE_PLAN_OVERLAP, overlapping > count / 4 ? overlapping : count / 4},
                  {TARE_PLAN_PENDING, count / 8},
                  {TARE_PLAN_LOAD, count / 8},
                  {TARE_PLAN_COLD, count / 8}};
    uint32_t lone = count;
    for (size_t i = 0; i < TARE_COUNT(shares); i++) {
        size_t queued = study->batch_count;
        probe_queue_wait(study, "verify", wait, shares[i].flag, shares[i].count, adjust);
        if (study->batch_count > queued)
            lone -= shares[i].count < lone ? shares[i].count : lone;
    }
    probe_queue_wait(study, "verify", wait, 0, lone > count / 4 ? lone : count / 4, adjust);
    if (tare_profile_has_lone(study->result))
        probe_queue_wait(study, "verify-lone", wait, 0, count / 4, study->result->adjust_lone);
}

void probe_verify(struct probe_study *study)
{
    const struct tare_adjust adjust = study->result->adjust;
    bool full = study->job->kind == TARE_CALIBRATE && !study->job->quick;
    /* A coarse clock's waits are long, and its constant is most often 0: a quarter will do. */
    uint32_t count = probe_study_ns(study, study->base) > 2 * NS_PER_MS || study->job->marker
                         ? SAMPLES_WANTED / 4
                         : SAMPLES_WANTED;
    study->attempts++;
    for (enum probe_wait wait = 0; wait < PROBE_WAITS; wait++)
        queue_conditions(study, wait, probe_study_can(study, TARE_CAN_SET) ? count / 2 : count);
    probe_queue_ladder(study, "verify-sweep", (full ? 37 : 5) * NS_PER_MS, 0, full ? 4 : 2, adjust);
    if (full)
        probe_queue_periods(study, "verify", adjust);

    /* An early callback can read as a late one, for ever. Only an empty one is quick enough. */
    const struct tare_plan periods = {.op = TARE_OP_EVERY_EMPTY,
                                      .count = 1,
                                      .base =
                                          (uint32_t)probe_study_units(study, PROBE_EMPTY_PERIOD_NS),
                                      .span = study->job->quick ? 20 : 100};
    probe_study_queue(study, "verify", periods, adjust);
}

/* The own clock cannot see within a tick, so it would cry wolf over constants that a pin proved,
 * and over a prompt timer that has nothing taken off. */
static int64_t tolerance_ns(const struct probe_study *study, const struct tare_series *series)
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
    int64_t worst_ns[PROBE_WAITS], worst_cold_ns; /* How early, as positive figures. */
    bool runaway;
};

static void inspect_wait(const struct probe_study *study, const struct tare_series *series,
                         enum probe_wait wait, struct findings *findings)
{
    enum tare_condition condition = tare_condition_of(series);
    int64_t *worst_ns =
        condition == TARE_COLD ? &findings->worst_cold_ns : &findings->worst_ns[wait];
    findings->conditions |= condition;
    for (size_t i = 0; i < series->count; i++) {
        const struct tare_sample *sample = &series->samples[i];
        bool early = sample->late_ns < -tolerance_ns(study, series);
        findings->early += early;
        findings->samples += early || sample->request_ns >= probe_study_wait(study, wait)->floor_ns;
        if (early && -sample->late_ns > *worst_ns)
            *worst_ns = -sample->late_ns;
    }
}

static struct findings inspect(const struct probe_study *study, bool lone_constants)
{
    struct findings findings = {0};
    for (size_t i = 0; i < study->series->count; i++) {
        const struct tare_series *series = &study->series->items[i];
        if (strcmp(series->clock, study->clock->name) != 0 ||
            strncmp(series->stage, "verify", 6) != 0 ||
            (strcmp(series->stage, "verify-lone") == 0) != lone_constants)
            continue;
        if (tare_condition_of(series) == TARE_PERIODIC) {
            findings.conditions |= TARE_PERIODIC;
            findings.runaway |= probe_ran_away(series);
        } else {
            enum probe_wait wait = strcmp(series->metric, "set") == 0 ? PROBE_SET : PROBE_SLEEP;
            inspect_wait(study, series, wait, &findings);
        }
    }
    return findings;
}

static int64_t backed_off(const struct probe_study *study, int64_t constant, int64_t early_ns)
{
    if (early_ns > 0)
        constant -= probe_study_units(study, early_ns + study->result->guard_ns);
    return constant > 0 ? constant : 0;
}

/* Returns whether it changed anything. */
static bool retreat(const struct probe_study *study, struct findings findings,
                    struct tare_adjust *adjust)
{
    const struct tare_adjust was = *adjust;
    for (enum probe_wait wait = 0; wait < PROBE_WAITS; wait++) {
        if (was.clock_start == 0 && findings.worst_cold_ns > findings.worst_ns[wait])
            findings.worst_ns[wait] = findings.worst_cold_ns;
        if (findings.runaway && findings.worst_ns[wait] == 0)
            findings.worst_ns[wait] = study->result->guard_ns;
    }
    *adjust = tare_adjust_of_totals(
        backed_off(study, was.set, findings.worst_ns[PROBE_SET]),
        backed_off(study, was.set + was.sleep, findings.worst_ns[PROBE_SLEEP]),
        backed_off(study, was.clock_start, findings.worst_cold_ns));
    return !probe_same_adjust(*adjust, was);
}

void probe_back_off(struct probe_study *study)
{
    struct tare_profile *result = study->result;
    if (study->attempts == ATTEMPTS_MAX)
        return;
    bool changed = retreat(study, inspect(study, false), &result->adjust);
    if (tare_profile_has_lone(result))
        changed |= retreat(study, inspect(study, true), &result->adjust_lone);
    if (!changed)
        return;
    probe_study_relabel(study, "verify", "backed-off");
    probe_study_relabel(study, "verify-sweep", "backed-off");
    probe_study_relabel(study, "verify-lone", "backed-off");
    probe_verify(study);
    study->repeat_step = true;
}

static void queue_pulses(struct probe_study *study, const char *stage, struct tare_adjust adjust,
                         uint32_t overlapping)
{
    for (enum probe_wait wait = 0; wait < PROBE_WAITS; wait++) {
        probe_queue_wait(study, stage, wait, TARE_PLAN_MARK, 150, adjust);
        probe_queue_wait(study, stage, wait, TARE_PLAN_MARK | TARE_PLAN_OVERLAP, overlapping,
                         adjust);
        probe_queue_wait(study, stage, wait, TARE_PLAN_MARK | TARE_PLAN_PENDING, 50, adjust);
        probe_queue_wait(study, stage, wait, TARE_PLAN_MARK | TARE_PLAN_LOAD, 50, adjust);
        probe_queue_wait(study, stage, wait, TARE_PLAN_MARK | TARE_PLAN_COLD, 100, adjust);
    }
}

void probe_pulse_marker(struct probe_study *study)
{
    const struct tare_plan empty = {.op = TARE_OP_READ, .flags = TARE_PLAN_MARK, .count = 100};
    const struct tare_plan ruler = {.op = TARE_OP_SLEEP,
                                    .flags = TARE_PLAN_MARK,
                                    .count = 4,
                                    .base = (uint32_t)probe_study_units(study, 100 * NS_PER_MS)};
    probe_study_queue(study, "ruler", empty, PROBE_NO_ADJUST);
    probe_study_queue(study, "ruler", ruler, PROBE_NO_ADJUST);
    queue_pulses(study, "marker", study->result->adjust, probe_gap_count(study));

    /* The guard is a tick, and the estimate may be a tick too low: the candidates span both. */
    const struct tare_adjust lone = probe_lone_constants(study);
    int64_t guard_ns = probe_lone_differs(study)
                           ? probe_best_case(study, "derive", PROBE_SLEEP, "lone").guard_ns
                           : study->result->guard_ns;
    int64_t span = 2 * probe_study_units(study, guard_ns);
    int64_t step = (span + CANDIDATES - 1) / CANDIDATES;
    for (int64_t shift = -step; shift < span; shift += step) {
        int64_t set = lone.set + shift, total = set + lone.sleep;
        queue_pulses(
            study, "candidate",
            tare_adjust_of_totals(set > 0 ? set : 0, total > 0 ? total : 0, lone.clock_start),
            probe_lone_differs(study) ? 0 : 150);
    }
}

static void explain(struct probe_study *study, const struct findings *findings)
{
    struct tare_profile *result = study->result;
    int64_t worst_ns = findings->worst_cold_ns;
    for (enum probe_wait wait = 0; wait < PROBE_WAITS; wait++)
        worst_ns = findings->worst_ns[wait] > worst_ns ? findings->worst_ns[wait] : worst_ns;

    char early[160] = "";
    if (findings->early)
        tare_text_format(early, sizeof early, "%lld of %lld timers fired early, by up to %lld µs%s",
                         (long long)findings->early, (long long)findings->samples,
                         (long long)(worst_ns + 999) / 1000, findings->runaway ? ", and " : "");
    bool unadjusted = result->adjust.set + result->adjust.sleep + result->adjust.clock_start == 0;
    tare_text_format(result->reason, sizeof result->reason, "%s%s%s", early,
                     findings->runaway ? "a periodic timer ran away" : "",
                     unadjusted ? ", with no adjustment at all: the timer service itself does that"
                                : "");
}

void probe_give_verdict(struct probe_study *study)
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
