/* A marker-mode run pulses the pin under the constants being checked (the marker stage), then under
 * a row of candidates around the overhead. So whichever is chosen here has itself been tried. */
#include "pin.h"

#include <stdlib.h>
#include <string.h>

#include "best_case.h"
#include "pulses.h"

/* Another caller may reach the service a few instructions sooner. The pin resolves far finer than
 * the board's own clock, so these shares are the whole guard, beside the capture's resolution. */
#define TICK_GUARD_DIVISOR 4
#define READ_GUARD_DIVISOR 16

struct capture {
    const struct tare_series_list *truth;
    int64_t clock_hz, tick_ns, resolution_ns, guard_ns;
};

/* Selects the series of one metric under one total of constants. */
struct candidate {
    struct tare_filter filter;
    int64_t taken_off;
    int64_t clock_start; /* In force with it. */
};

static int64_t warm_total(const struct tare_series *series)
{
    return tare_adjust_total(series->adjust, series->labels.metric, false);
}

static bool is_under(const struct candidate *candidate, const struct tare_series *series)
{
    return tare_series_matches(series, candidate->filter) &&
           warm_total(series) == candidate->taken_off;
}

static int64_t least_ns(const struct capture *capture, const struct candidate *candidate)
{
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < capture->truth->count; i++) {
        const struct tare_series *series = &capture->truth->items[i];
        for (size_t j = 0; is_under(candidate, series) && j < series->count; j++)
            least = series->samples[j].late_ns < least ? series->samples[j].late_ns : least;
    }
    return least;
}

/* Climbs the candidates while they keep the guard; `checked` stands if none does. */
static struct candidate tightest(const struct capture *capture, struct candidate checked)
{
    struct candidate best = checked;
    struct candidate next = {{TARE_STAGE_CANDIDATE, checked.filter.metric, TARE_ANY}, 0, 0};
    for (size_t i = 0; i < capture->truth->count; i++) {
        if (!tare_series_matches(&capture->truth->items[i], next.filter))
            continue;
        next.taken_off = warm_total(&capture->truth->items[i]);
        next.clock_start = capture->truth->items[i].adjust.clock_start;
        if (least_ns(capture, &next) < capture->guard_ns)
            break;
        best = next;
    }
    return best;
}

static bool any_series(const struct tare_series_list *list, struct tare_filter filter)
{
    for (size_t i = 0; i < list->count; i++)
        if (tare_series_matches(&list->items[i], filter))
            return true;
    return false;
}

/* Counts the candidate's pulses, and describes those of a lone timer. */
static enum tare_status describe(const struct capture *capture, const struct candidate *candidate,
                                 struct tare_wait *wait, struct tare_verification *verification)
{
    struct tare_series lone = {0};
    enum tare_status status = TARE_OK;
    for (size_t i = 0; i < capture->truth->count; i++) {
        const struct tare_series *series = &capture->truth->items[i];
        if (!is_under(candidate, series))
            continue;
        verification->conditions |= 1U << series->labels.condition;
        verification->samples += (int64_t)series->count;
        for (size_t j = 0; j < series->count && status == TARE_OK; j++) {
            verification->early += series->samples[j].late_ns < -capture->resolution_ns;
            if (series->labels.condition == TARE_LONE)
                status = tare_series_append(&lone, series->samples[j]);
        }
    }
    if (status == TARE_OK)
        status = tare_summary_make(lone.samples, lone.count, &wait->lateness);
    if (status == TARE_OK)
        status = tare_histogram_make(lone.samples, lone.count, capture->tick_ns / 8 + 1,
                                     &wait->histogram);
    if (status == TARE_OK)
        status = tare_curve_make(lone.samples, lone.count, &wait->after);
    free(lone.samples);
    return status;
}

static enum tare_status judge(const struct capture *capture, const struct candidate *set,
                              const struct candidate *sleep, struct tare_profile *result)
{
    struct tare_verification *verification = &result->verification;
    verification->samples = verification->early = verification->conditions = 0;
    if (describe(capture, set, &result->set, verification) != TARE_OK ||
        describe(capture, sleep, &result->sleep, verification) != TARE_OK)
        return TARE_ERR_SYSTEM;
    verification->early_rate_bound =
        tare_early_rate_bound(verification->early, verification->samples);
    return TARE_OK;
}

static int64_t overhead_ns(const struct capture *capture, const struct candidate *candidate)
{
    int64_t least = least_ns(capture, candidate);
    return least == INT64_MAX ? TARE_UNMEASURED
                              : least + tare_units_to_ns(candidate->taken_off, capture->clock_hz);
}

static enum tare_status tighten(const struct capture *capture, struct tare_profile *result)
{
    const struct tare_adjust checked = result->adjust;
    struct candidate set = {
        {TARE_STAGE_MARKER, TARE_SET, TARE_ANY}, checked.set, checked.clock_start};
    struct candidate sleep = {{TARE_STAGE_MARKER, TARE_SLEEP, TARE_ANY},
                              checked.set + checked.sleep,
                              checked.clock_start};
    if (judge(capture, &set, &sleep, result) != TARE_OK)
        return TARE_ERR_SYSTEM;

    if (result->verification.early > 0) {
        result->status = TARE_REJECTED;
        tare_text_format(
            result->reason, sizeof result->reason, "by the pin, %lld of %lld timers fired early",
            (long long)result->verification.early, (long long)result->verification.samples);
    } else if (result->status != TARE_REJECTED) {
        struct candidate tight_set = tightest(capture, set), tight_sleep = tightest(capture, sleep);
        struct tare_adjust tight = tare_adjust_of_totals(
            tight_set.taken_off, tight_sleep.taken_off,
            tight_set.clock_start < tight_sleep.clock_start ? tight_set.clock_start
                                                            : tight_sleep.clock_start);
        /* Candidates that were tried only on a lone timer are good for nothing more. */
        if (any_series(capture->truth,
                       (struct tare_filter){TARE_STAGE_MARKER, TARE_ANY, TARE_OVERLAPPING}) &&
            !any_series(capture->truth,
                        (struct tare_filter){TARE_STAGE_CANDIDATE, TARE_ANY, TARE_OVERLAPPING})) {
            result->adjust_lone = tight;
        } else {
            result->adjust = tight;
            result->guard_ns = capture->guard_ns;
            set = tight_set;
            sleep = tight_sleep;
        }
    }
    result->overhead_ns.irq = overhead_ns(capture, &set);
    result->overhead_ns.user = overhead_ns(capture, &sleep);
    return judge(capture, &set, &sleep, result);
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
    struct tare_pulse_match match;
    enum tare_status status =
        tare_pulses_pair(base, run, widths_ns, count, &outcome->series, &match, err);
    if (status != TARE_OK)
        return status;
    struct tare_profile *result = tare_outcome_add(outcome);
    if (!result)
        return tare_fail_memory(err);

    inherit(base, stored, result);
    result->verification.reference = TARE_PIN;
    result->verification.resolution_ns = match.resolution_ns;
    result->verification.own_clock_bias_ns = match.own_clock_bias_ns;
    int64_t margin_ns =
        tare_greater(base->tick_ns / TICK_GUARD_DIVISOR, base->cost_ns.read / READ_GUARD_DIVISOR);
    const struct capture capture = {&outcome->series, base->clock_hz, base->tick_ns,
                                    match.resolution_ns, match.resolution_ns + margin_ns};
    return tighten(&capture, result) == TARE_OK ? TARE_OK : tare_fail_memory(err);
}
