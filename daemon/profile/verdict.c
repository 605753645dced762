#include "verdict.h"

#include <stdlib.h>
#include <string.h>

#include "best_case.h"

#define NONE TARE_UNMEASURED

/* Takes the next unit's evidence off the history. */
static struct tare_history next_unit(struct tare_history *history)
{
    struct tare_history unit = {history->items, 1};
    while (unit.count < history->count &&
           history->items[unit.count].present == unit.items->present &&
           strcmp(history->items[unit.count].unit, unit.items->unit) == 0)
        unit.count++;
    history->items += unit.count;
    history->count -= unit.count;
    return unit;
}

#define EACH(evidence, history)                                    \
    for (const struct tare_evidence *(evidence) = (history).items; \
         (evidence) < (history).items + (history).count; (evidence)++)

/* An unverified result, such as another test's, has a bias of its own. */
static bool is_comparable(const struct tare_evidence *evidence, const struct tare_profile *profile)
{
    return evidence->figures.status != TARE_UNVERIFIED || profile->status != TARE_VERIFIED;
}

static bool is_calibration(const struct tare_evidence *evidence)
{
    return evidence->figures.derived && evidence->figures.status != TARE_REJECTED;
}

/* Evidence that was measured before this is outdated for the profile: the profile rests on a later
 * calibration of that unit, or was made when the unit had gone. */
static int64_t outdated_before(struct tare_history unit, const struct tare_profile *profile,
                               int64_t as_of)
{
    int64_t measured = 0;
    EACH (evidence, unit)
        if (!evidence->present && evidence->gone_at < as_of)
            measured = evidence->measured + 1;
        else if (evidence->stored <= as_of && is_comparable(evidence, profile) &&
                 is_calibration(evidence))
            measured = evidence->measured;
    return measured;
}

/* Constants that fired early once may do so again, whatever passed in between. A service that was
 * early by itself has been mended if it passes. */
static bool is_due_to_constants(const struct tare_evidence *evidence, int64_t as_of)
{
    bool early = false;
    for (unsigned i = 0; i < TARE_CASES; i++) {
        if (evidence->figures.early.from_ns[i] <= 0)
            return false;
        early |= evidence->figures.early.from_ns[i] != TARE_NEVER_EARLY;
    }
    return early && (evidence->present || evidence->gone_at >= as_of);
}

#define CONCLUDE(profile, verdict, evidence, format, ...)                                 \
    ((profile)->health = (verdict),                                                       \
     tare_text_format((profile)->health_reason, TARE_NOTE_SIZE,                           \
                      "on unit %s, " format " (run %lld)", (evidence)->unit, __VA_ARGS__, \
                      (long long)(evidence)->run))

static bool fired_early(struct tare_profile *profile, const struct tare_evidence *evidence)
{
    const struct tare_verdict_figures *figures = &evidence->figures;
    const enum tare_early early = tare_early_under(&figures->early, profile);
    const char *which =
        early == TARE_LONE_EARLY ? ", which rules out the constants for a lone timer" : "";
    if (early == TARE_NOT_EARLY)
        return false;
    if (figures->early_count > 0)
        CONCLUDE(profile, TARE_UNSAFE, evidence, "%lld of %lld timers fired early%s",
                 (long long)figures->early_count, (long long)figures->samples, which);
    else if (figures->early.from_ns[0] == TARE_ALWAYS_EARLY)
        CONCLUDE(profile, TARE_UNSAFE, evidence, "%s",
                 "a run was rejected for a fault that makes waits early");
    else
        CONCLUDE(profile, TARE_UNSAFE, evidence, "a periodic timer ran away%s", which);
    return true;
}

static bool exceeds_overhead(struct tare_profile *profile, const struct tare_evidence *evidence)
{
    const enum tare_early early = tare_early_under(&evidence->figures.excess, profile);
    if (early != TARE_NOT_EARLY)
        CONCLUDE(profile, TARE_UNSAFE, evidence,
                 "a calibration found less overhead than the constants%s take off",
                 early == TARE_LONE_EARLY ? " for a lone timer" : "");
    return early != TARE_NOT_EARLY;
}

static bool is_unsafe(struct tare_profile *profile, int64_t as_of, struct tare_history unit)
{
    const int64_t outdated = outdated_before(unit, profile, as_of);
    EACH (evidence, unit) {
        /* A capture that is paired late is news, however old the run that it recorded. */
        bool stands = evidence->measured >= outdated || evidence->stored > as_of;

        if (is_comparable(evidence, profile) &&
            (((stands || is_due_to_constants(evidence, as_of)) && fired_early(profile, evidence)) ||
             (evidence->measured >= outdated && exceeds_overhead(profile, evidence))))
            return true;
    }
    return false;
}

static bool rules_out(const struct tare_evidence *evidence, const struct tare_evidence *calibration)
{
    for (unsigned i = 0; i < TARE_CASES; i++)
        if (calibration->figures.net_ns[i / TARE_CASES_PER_WAIT] >=
            evidence->figures.early.from_ns[i])
            return true;
    return false;
}

/* A unit is held to its first calibration, so that a slow creep adds up. An acceptance starts
 * afresh, and so does the calibration that mends early firings. */
static void find_span(struct tare_history unit, const struct tare_profile *profile,
                      const struct tare_evidence **baseline, const struct tare_evidence **latest)
{
    const struct tare_evidence *calibration = NULL;
    bool wants_baseline = true;
    EACH (evidence, unit) {
        if (!is_comparable(evidence, profile))
            continue;
        wants_baseline |= calibration && evidence->figures.status == TARE_REJECTED &&
                          rules_out(evidence, calibration);
        if (evidence->figures.overhead_ns[TARE_SET] == NONE &&
            evidence->figures.overhead_ns[TARE_SLEEP] == NONE)
            continue;
        if (evidence->accepted || (is_calibration(evidence) && wants_baseline))
            *baseline = evidence;
        if (is_calibration(evidence)) {
            calibration = evidence;
            wants_baseline = false;
        }
        *latest = evidence;
    }
}

static int64_t spread_ns(const struct tare_profile *profile, enum tare_metric wait)
{
    int64_t least = wait == TARE_SET ? profile->spread.set_min : profile->spread.total_min;
    int64_t most = wait == TARE_SET ? profile->spread.set_max : profile->spread.total_max;
    return least == NONE ? 0 : tare_units_to_ns(most - least, profile->clock_hz);
}

static bool has_drifted(struct tare_profile *profile, const struct tare_verdict_figures *own,
                        struct tare_history unit)
{
    const struct tare_evidence *baseline = NULL, *latest = NULL;
    find_span(unit, profile, &baseline, &latest);
    /* A unit that was never calibrated has only the profile to be compared with. */
    const struct tare_verdict_figures *before = baseline ? &baseline->figures : own;
    for (enum tare_metric wait = 0; wait < TARE_WAITS && latest && latest->present; wait++) {
        if (before->overhead_ns[wait] == NONE || latest->figures.overhead_ns[wait] == NONE)
            continue;
        int64_t growth_ns = latest->figures.overhead_ns[wait] - before->overhead_ns[wait];
        int64_t noise_ns = tare_lesser(before->noise_ns[wait], latest->figures.noise_ns[wait]);
        if (growth_ns < -noise_ns ||
            growth_ns > noise_ns + (baseline ? 0 : spread_ns(profile, wait))) {
            CONCLUDE(profile, TARE_DRIFTED, latest, "the overhead of %s is %.1f µs %s than it was",
                     tare_metric_names[wait], (double)llabs(growth_ns) / 1e3,
                     growth_ns > 0 ? "larger" : "smaller");
            return true;
        }
    }
    return false;
}

void tare_judge(struct tare_profile *profile, int64_t as_of, struct tare_history history)
{
    profile->health = TARE_HEALTH_OK;
    profile->health_reason[0] = '\0';
    for (struct tare_history rest = history; rest.count;)
        if (is_unsafe(profile, as_of, next_unit(&rest)))
            return;
    const struct tare_verdict_figures own = tare_verdict_figures_of(profile, true);
    for (struct tare_history rest = history; rest.count;)
        if (has_drifted(profile, &own, next_unit(&rest)))
            return;
}

void tare_limit_by_history(struct tare_profile *profile, struct tare_history history)
{
    while (history.count) {
        const struct tare_history unit = next_unit(&history);
        const int64_t outdated = outdated_before(unit, profile, INT64_MAX);
        EACH (evidence, unit) {
            if (evidence->measured >= outdated || !is_comparable(evidence, profile) ||
                !is_due_to_constants(evidence, INT64_MAX) ||
                tare_early_under(&evidence->figures.early, profile) == TARE_NOT_EARLY)
                continue;
            tare_early_avoid(&evidence->figures.early, profile);
            tare_alert(profile,
                       "the constants are kept below those that fired early on unit %s in run "
                       "%lld. If that run no longer applies, retract it",
                       evidence->unit, (long long)evidence->run);
        }
    }
}
