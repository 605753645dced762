/* A marker-mode run pulses the pin under the constants being checked (the marker stage), then under
 * a row of candidates around the overhead. So whichever is chosen here has itself been tried. */
#include "pin.h"

#include <stdlib.h>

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

/* Counts the candidate's pulses into the check, and appends those of a lone timer to *lone. */
static enum tare_status inspect(const struct capture *capture, const struct candidate *candidate,
                                struct tare_check *check, struct tare_verification *verification,
                                struct tare_series *lone)
{
    for (size_t i = 0; i < capture->truth->count; i++) {
        const struct tare_series *series = &capture->truth->items[i];
        for (size_t j = 0; is_under(candidate, series) && j < series->count; j++) {
            int64_t late_ns = series->samples[j].late_ns;
            tare_check_count(check, series->labels.metric, series->labels.condition, late_ns,
                             capture->resolution_ns);
            verification->conditions |= 1U << series->labels.condition;
            verification->latest_ns = tare_greater(verification->latest_ns, late_ns);
            if (series->labels.condition == TARE_LONE &&
                tare_series_append(lone, series->samples[j]) != TARE_OK)
                return TARE_ERR_SYSTEM;
        }
    }
    return TARE_OK;
}

static enum tare_status describe(const struct capture *capture, const struct tare_series *lone,
                                 struct tare_wait *wait)
{
    if (tare_summary_make(lone->samples, lone->count, &wait->lateness) != TARE_OK ||
        tare_histogram_make(lone->samples, lone->count, capture->tick_ns / 8 + 1,
                            &wait->histogram) != TARE_OK)
        return TARE_ERR_SYSTEM;
    return tare_curve_make(lone->samples, lone->count, &wait->after);
}

/* Makes the pulses under the result's constants its verification. */
static enum tare_status verify(const struct capture *capture,
                               const struct candidate waits[TARE_WAITS],
                               struct tare_profile *result, struct tare_check *check)
{
    struct tare_verification *verification = &result->verification;
    enum tare_status status = TARE_OK;
    *check =
        tare_check_start(TARE_CHECK_ADJUST, result->adjust, result->pad, capture->resolution_ns);
    verification->conditions = 0;
    verification->latest_ns = TARE_UNMEASURED;
    for (enum tare_metric wait = 0; wait < TARE_WAITS && status == TARE_OK; wait++) {
        struct tare_series lone = {0};
        status = inspect(capture, &waits[wait], check, verification, &lone);
        if (status == TARE_OK)
            status = describe(capture, &lone, &result->waits[wait]);
        check->lateness[wait] = result->waits[wait].lateness;
        free(lone.samples);
    }
    verification->samples = check->samples;
    verification->early = check->early;
    verification->early_rate_bound = tare_early_rate_bound(check->early, check->samples);
    return status;
}

static enum tare_status verify_precise(const struct capture *capture, struct tare_profile *result)
{
    struct tare_check check = tare_check_start(TARE_CHECK_NONE, TARE_ZERO_ADJUST, result->pad, 0);
    struct tare_verification unused = {0};
    enum tare_status status = TARE_OK;
    for (enum tare_metric wait = 0; wait < TARE_WAITS && status == TARE_OK; wait++) {
        const struct candidate precise = {{TARE_STAGE_PRECISE_MARKER, wait, TARE_ANY}, 0, 0};
        struct tare_series lone = {0};
        status = inspect(capture, &precise, &check, &unused, &lone);
        if (status == TARE_OK)
            status = tare_summary_make(lone.samples, lone.count, &result->precise.lateness[wait]);
        free(lone.samples);
    }
    if (check.samples) {
        result->precise.samples = check.samples;
        result->precise.early = check.early;
    }
    if (check.early) {
        result->status = TARE_REJECTED;
        result->verification.service_fault = true;
        tare_text_format(result->reason, sizeof result->reason,
                         "by the pin, %lld of %lld precise waits fired early",
                         (long long)check.early, (long long)check.samples);
    }
    return status;
}

static int64_t overhead_ns(const struct capture *capture, const struct candidate *candidate,
                           int64_t pad)
{
    int64_t least = least_ns(capture, candidate);
    return least == INT64_MAX ? TARE_UNMEASURED
                              : least + tare_units_to_ns(candidate->taken_off - tare_or_zero(pad),
                                                         capture->clock_hz);
}

static void tighten(const struct capture *capture, struct candidate waits[TARE_WAITS],
                    struct tare_profile *result)
{
    const struct candidate set = tightest(capture, waits[TARE_SET]),
                           sleep = tightest(capture, waits[TARE_SLEEP]);
    const struct tare_adjusts tight = tare_adjust_of_totals(
        set.taken_off, sleep.taken_off, tare_lesser(set.clock_start, sleep.clock_start));
    if (!any_series(capture->truth, (struct tare_filter){TARE_STAGE_CANDIDATE, TARE_ANY, TARE_ANY}))
        return;
    /* Candidates that were tried only on a lone timer are good for nothing more. */
    if (any_series(capture->truth,
                   (struct tare_filter){TARE_STAGE_MARKER, TARE_ANY, TARE_OVERLAPPING}) &&
        !any_series(capture->truth,
                    (struct tare_filter){TARE_STAGE_CANDIDATE, TARE_ANY, TARE_OVERLAPPING})) {
        result->adjust_lone = tight;
        return;
    }
    result->adjust = tight;
    result->guard_ns = capture->guard_ns;
    waits[TARE_SET] = set;
    waits[TARE_SLEEP] = sleep;
}

static enum tare_status refine(const struct capture *capture, struct tare_profile *result)
{
    struct candidate waits[TARE_WAITS];
    struct tare_check check;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        waits[wait] = (struct candidate){{TARE_STAGE_MARKER, wait, TARE_ANY},
                                         tare_adjust_total(result->adjust, wait, false),
                                         result->adjust.clock_start};
    if (verify(capture, waits, result, &check) != TARE_OK)
        return TARE_ERR_SYSTEM;

    if (check.early > 0) {
        result->status = TARE_REJECTED;
        tare_text_format(result->reason, sizeof result->reason,
                         "by the pin, %lld of %lld timers fired early", (long long)check.early,
                         (long long)check.samples);
    } else if (result->status != TARE_REJECTED) {
        tighten(capture, waits, result);
        if (verify(capture, waits, result, &check) != TARE_OK)
            return TARE_ERR_SYSTEM;
    }
    tare_profile_add_check(result, &check);
    *(result->overhead_ns.kernel == TARE_UNMEASURED ? &result->overhead_ns.irq
                                                    : &result->overhead_ns.kernel) =
        overhead_ns(capture, &waits[TARE_SET], result->pad[TARE_SET]);
    result->overhead_ns.user = overhead_ns(capture, &waits[TARE_SLEEP], result->pad[TARE_SLEEP]);
    return verify_precise(capture, result);
}

/* Keeps what the calibration found out besides, and takes the rest from the marker run. */
static void inherit(const struct tare_profile *base, const struct tare_profile *stored,
                    struct tare_profile *result)
{
    struct tare_profile fresh;
    tare_profile_init(&fresh);
    *result = stored ? *stored : *base;
    /* The pin sees what a coarse stopwatch could not. */
    result->status = base->status == TARE_REJECTED ? TARE_REJECTED : TARE_VERIFIED;
    TARE_TEXT_SET(result->reason, base->status == TARE_REJECTED ? base->reason : "");
    result->check_count = 0;
    for (size_t i = 0; i < base->check_count; i++)
        if (base->checks[i].of != TARE_CHECK_ADJUST)
            tare_profile_add_check(result, &base->checks[i]);
    result->precise = base->precise;
    result->verification = base->verification;
    result->adjust = base->adjust;
    result->baked = base->baked;
    result->board_time_ms = base->board_time_ms;
    tare_profile_make_result(result);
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
    return refine(&capture, result) == TARE_OK ? TARE_OK : tare_fail_memory(err);
}
