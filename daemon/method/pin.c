/* A marker-mode run pulses the pin under the constants being checked (stage "marker"), then under
 * a row of candidates around the overhead. So whichever is chosen here has itself been tried. */
#include "pin.h"

#include <stdlib.h>
#include <string.h>

#include "best_case.h"
#include "gather.h"
#include "pulses.h"

struct evidence {
    const struct tare_series_list *truth;
    int64_t clock_hz, tick_ns, resolution_ns, guard_ns;
};

/* Selects the series of one metric under one total of constants. */
struct trial {
    struct tare_filter filter;
    int64_t taken_off;
    int64_t clock_start; /* In force with it. */
};

static int64_t warm_total(const struct tare_series *series)
{
    bool cold = tare_condition_of(series) == TARE_COLD;
    return tare_series_taken_off(series) - (cold ? series->adjust.clock_start : 0);
}

static bool in_trial(const struct trial *trial, const struct tare_series *series)
{
    return tare_filter_matches(&trial->filter, series) && warm_total(series) == trial->taken_off;
}

static int64_t least_ns(const struct evidence *evidence, const struct trial *trial)
{
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < evidence->truth->count; i++) {
        const struct tare_series *series = &evidence->truth->items[i];
        for (size_t j = 0; in_trial(trial, series) && j < series->count; j++)
            least = series->samples[j].late_ns < least ? series->samples[j].late_ns : least;
    }
    return least;
}

/* Climbs the candidates while they keep the guard; `checked` stands if none does. */
static struct trial tightest(const struct evidence *evidence, struct trial checked)
{
    struct trial best = checked;
    struct trial next = {{.stage = "candidate", .metric = checked.filter.metric}, 0, 0};
    for (size_t i = 0; i < evidence->truth->count; i++) {
        if (!tare_filter_matches(&next.filter, &evidence->truth->items[i]))
            continue;
        next.taken_off = warm_total(&evidence->truth->items[i]);
        next.clock_start = evidence->truth->items[i].adjust.clock_start;
        if (least_ns(evidence, &next) < evidence->guard_ns)
            break;
        best = next;
    }
    return best;
}

static bool any_series(const struct tare_series_list *list, struct tare_filter filter)
{
    for (size_t i = 0; i < list->count; i++)
        if (tare_filter_matches(&filter, &list->items[i]))
            return true;
    return false;
}

/* Counts the trial's pulses, and describes those of a lone timer. */
static enum tare_status describe(const struct evidence *evidence, const struct trial *trial,
                                 struct tare_wait *wait, struct tare_verification *verification)
{
    struct tare_series lone = {0};
    enum tare_status status = TARE_OK;
    for (size_t i = 0; i < evidence->truth->count; i++) {
        const struct tare_series *series = &evidence->truth->items[i];
        if (!in_trial(trial, series))
            continue;
        verification->conditions |= tare_condition_of(series);
        verification->samples += (int64_t)series->count;
        for (size_t j = 0; j < series->count && status == TARE_OK; j++) {
            verification->early += series->samples[j].late_ns < -evidence->resolution_ns;
            if (tare_condition_of(series) == TARE_LONE)
                status = tare_series_append(&lone, series->samples[j]);
        }
    }
    if (status == TARE_OK)
        status = tare_summary_make(lone.samples, lone.count, &wait->lateness);
    if (status == TARE_OK)
        status = tare_histogram_make(lone.samples, lone.count, evidence->tick_ns / 8 + 1,
                                     &wait->histogram);
    if (status == TARE_OK)
        status = tare_curve_make(lone.samples, lone.count, &wait->after);
    free(lone.samples);
    return status;
}

static enum tare_status judge(const struct evidence *evidence, const struct trial *set,
                              const struct trial *sleep, struct tare_profile *result)
{
    struct tare_verification *verification = &result->verification;
    verification->samples = verification->early = verification->conditions = 0;
    if (describe(evidence, set, &result->set, verification) != TARE_OK ||
        describe(evidence, sleep, &result->sleep, verification) != TARE_OK)
        return TARE_ERR_SYSTEM;
    verification->early_rate_bound =
        tare_early_rate_bound(verification->early, verification->samples);
    return TARE_OK;
}

static int64_t overhead_ns(const struct evidence *evidence, const struct trial *trial)
{
    int64_t least = least_ns(evidence, trial);
    return least == INT64_MAX ? TARE_UNMEASURED
                              : least + tare_units_to_ns(trial->taken_off, evidence->clock_hz);
}

static enum tare_status tighten(const struct evidence *evidence, struct tare_profile *result)
{
    const struct tare_adjust checked = result->adjust;
    struct trial set = {{.stage = "marker", .metric = "set"}, checked.set, checked.clock_start};
    struct trial sleep = {
        {.stage = "marker", .metric = "sleep"}, checked.set + checked.sleep, checked.clock_start};
    if (judge(evidence, &set, &sleep, result) != TARE_OK)
        return TARE_ERR_SYSTEM;

    if (result->verification.early > 0) {
        result->status = TARE_REJECTED;
        tare_text_format(
            result->reason, sizeof result->reason, "by the pin, %lld of %lld timers fired early",
            (long long)result->verification.early, (long long)result->verification.samples);
    } else if (result->status != TARE_REJECTED) {
        struct trial tight_set = tightest(evidence, set), tight_sleep = tightest(evidence, sleep);
        struct tare_adjust tight = tare_adjust_of_totals(
            tight_set.taken_off, tight_sleep.taken_off,
            tight_set.clock_start < tight_sleep.clock_start ? tight_set.clock_start
                                                            : tight_sleep.clock_start);
        /* Candidates that were tried only on a lone timer are good for nothing more. */
        if (any_series(evidence->truth,
                       (struct tare_filter){.stage = "marker", .condition = "overlapping"}) &&
            !any_series(evidence->truth,
                        (struct tare_filter){.stage = "candidate", .condition = "overlapping"})) {
            result->adjust_lone = tight;
        } else {
            result->adjust = tight;
            result->guard_ns = evidence->guard_ns;
            set = tight_set;
            sleep = tight_sleep;
        }
    }
    result->overhead_ns.irq = overhead_ns(evidence, &set);
    result->overhead_ns.user = overhead_ns(evidence, &sleep);
    return judge(evidence, &set, &sleep, result);
}

/* Keeps what the calibration found out besides, and takes the rest from the marker run. */
static void inherit(const struct tare_profile *base, const struct tare_profile *stored,
                    struct tare_profile *result)
{
    struct tare_profile fresh;
    tare_profile_init(&fresh);
    *result = stored ? *stored : *base;
    result->status = base->status;
    memcpy(result->reason, base->reason, sizeof result->reason);
    result->adjust = base->adjust;
    result->baked = base->baked;
    result->board_time_ms = base->board_time_ms;
    result->revision = fresh.revision;
    result->run = fresh.run;
    result->created_s = fresh.created_s;
    result->health = fresh.health;
    result->health_reason[0] = '\0';
    result->pinned = false;
    result->spread = fresh.spread;
}

enum tare_status tare_pin_refine(const struct tare_profile *base, const struct tare_profile *stored,
                                 const struct tare_series_list *run, const int64_t *widths_ns,
                                 size_t count, struct tare_outcome *outcome, struct tare_error *err)
{
    struct tare_pairing pairing;
    enum tare_status status =
        tare_pulses_pair(base, run, widths_ns, count, &outcome->series, &pairing, err);
    if (status != TARE_OK)
        return status;
    struct tare_profile *result = tare_outcome_add(outcome);
    if (!result)
        return tare_fail_memory(err);

    inherit(base, stored, result);
    result->verification.reference = TARE_PIN;
    result->verification.resolution_ns = pairing.resolution_ns;
    result->verification.own_clock_bias_ns = pairing.own_clock_bias_ns;
    /* Another caller may reach the service a few instructions sooner. */
    int64_t margin_ns = base->tick_ns / 4;
    if (base->cost_ns.read / 16 > margin_ns)
        margin_ns = base->cost_ns.read / 16;
    const struct evidence evidence = {&outcome->series, base->clock_hz, base->tick_ns,
                                      pairing.resolution_ns, pairing.resolution_ns + margin_ns};
    return tighten(&evidence, result) == TARE_OK ? TARE_OK : tare_fail_memory(err);
}
