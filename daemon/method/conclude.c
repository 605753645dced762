/* A run's own finding: verified, unverified or rejected, and why. */
#include "steps.h"

#include "ceiling.h"

/* A long wait may find a quicker path than any short one did, but not by more than this. */
#define SHORTFALL_TICKS 3
#define SHORTFALL_DIVISOR 8
/* Constants of this many ticks must show at least a quarter of their gain. */
#define EFFECT_TICKS 4
#define EFFECT_DIVISOR 4
#define SLOW_DIVISOR 100 /* A wait that is 1 % too long. */

static long long us_up(int64_t ns)
{
    return (ns + 999) / 1000;
}

#define REASON(study, ...) tare_text_format((study)->result->reason, TARE_NOTE_SIZE, __VA_ARGS__)

/* Backing off would make the waits that were tried safe, and leave all longer ones early. */
static bool long_waits_fall_short(struct tare_study *study, enum tare_metric wait)
{
    const struct tare_extremes seen = tare_study_extremes(study, wait);
    if (seen.long_most_ns == TARE_UNMEASURED || seen.short_least_ns == TARE_UNMEASURED)
        return false;
    int64_t shortfall_ns = seen.short_least_ns - seen.long_most_ns;
    if (shortfall_ns <= SHORTFALL_TICKS * tare_timebase_step_ns(&study->clock->timebase) +
                            tare_greater(0, seen.short_least_ns) / SHORTFALL_DIVISOR +
                            study->clock->timebase.slack_ns)
        return false;
    REASON(study,
           "long waits fire early: a %s of a second ends %lld µs sooner than short ones do, which "
           "no constant can mend. The service's conversion, or the rate that the port states for "
           "its clock or stopwatch, is wrong",
           tare_metric_names[wait], us_up(shortfall_ns));
    return true;
}

static bool absolute_waits_are_early(struct tare_study *study)
{
    const struct tare_filter until = {TARE_STAGE_COMPARE, TARE_METRIC_UNTIL, TARE_ANY};
    int64_t least_ns = tare_or_zero(tare_study_summary(study, until, false).min_ns);
    int64_t pad_ns = tare_study_ns(study, tare_or_zero(study->result->pad[TARE_SLEEP]));
    if (least_ns + pad_ns >= -study->clock->timebase.watch_tick_ns)
        return false;
    REASON(study, "waits until a set time fire early, by up to %lld µs, with no constants at all",
           us_up(-least_ns));
    return true;
}

static bool periods_gain_by_themselves(struct tare_study *study,
                                       const struct tare_findings *findings)
{
    if (findings->periods_ahead_ns <=
        tare_study_ns(study, tare_adjust_total(study->result->adjust, TARE_SLEEP, false)))
        return false;
    REASON(study,
           "a periodic timer fires early, and came %lld µs ahead of its schedule: more than the "
           "constants can explain",
           us_up(findings->periods_ahead_ns));
    return true;
}

/* The constant for sleep is derived with that for set in force, so it would be too large. A host's
 * lateness moves too much between batches to tell. */
static bool constants_have_no_effect(struct tare_study *study, const struct tare_check *with,
                                     enum tare_metric wait)
{
    int64_t total_ns = tare_study_ns(study, tare_adjust_total(with->adjust, wait, false));
    int64_t without_ns = tare_study_inspect(study, TARE_CHECK_NONE).check.lateness[wait].p50_ns;
    if (study->job->origin == TARE_HOST || study->job->kind != TARE_CALIBRATE ||
        without_ns == TARE_UNMEASURED || with->lateness[wait].p50_ns == TARE_UNMEASURED ||
        total_ns < EFFECT_TICKS * tare_timebase_step_ns(&study->clock->timebase) ||
        without_ns - with->lateness[wait].p50_ns >= total_ns / EFFECT_DIVISOR)
        return false;
    REASON(study,
           "taking %lld µs off a %s made it no less late: the port's tare_port_swap_adjust() does "
           "not reach the timer service",
           us_up(total_ns), tare_metric_names[wait]);
    return true;
}

bool tare_study_finds_service_fault(struct tare_study *study, const struct tare_findings *findings)
{
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        if (long_waits_fall_short(study, wait) ||
            constants_have_no_effect(study, &findings->check, wait))
            return true;
    return absolute_waits_are_early(study) || periods_gain_by_themselves(study, findings);
}

static bool precise_waits_are_early(struct tare_study *study)
{
    const struct tare_precise *precise = &study->result->precise;
    if (precise->early <= 0)
        return false;
    REASON(study,
           "%lld of %lld precise waits fired early: the binding's counter runs faster than the "
           "rate that it states, or jumps",
           (long long)precise->early, (long long)precise->samples);
    return true;
}

static bool failed(const struct tare_check *check)
{
    return check->early > 0 || check->runaway;
}

static void describe(const struct tare_check *check, const char *with, char text[TARE_NOTE_SIZE])
{
    *text = '\0';
    if (check->early)
        tare_text_format(text, TARE_NOTE_SIZE,
                         "%lld of %lld timers fired early, by up to %lld µs%s",
                         (long long)check->early, (long long)check->samples, us_up(check->early_ns),
                         check->runaway ? ", and " : "");
    tare_text_format(text, TARE_NOTE_SIZE, "%s%s%s", text,
                     check->runaway ? "a periodic timer ran away" : "", with);
}

/* Returns whether the firmware as it is fails a verification. Firmware that was built with the lone
 * constants makes no promise about overlapping timers. */
static bool judge_baked(struct tare_study *study, const struct tare_check *baked,
                        char text[TARE_NOTE_SIZE])
{
    struct tare_profile *result = study->result;
    if (!failed(baked))
        return false;
    bool lone_is_safe = tare_adjusts_known(result->adjust_lone) &&
                        tare_adjust_within(baked->adjust, result->adjust_lone);
    describe(baked,
             lone_is_safe
                 ? ", with the constants that this firmware has baked in: they are safe only "
                   "for a lone timer"
                 : ", with the constants that this firmware has baked in: they exceed the overhead",
             text);
    tare_alert(result, "%s", text);
    return study->job->kind == TARE_VERIFY && !study->job->adjust_given && !study->job->marker &&
           !lone_is_safe;
}

static void alert_if_slow(struct tare_study *study)
{
    for (enum tare_metric wait = 0; wait < TARE_WAITS && study->job->origin != TARE_HOST; wait++) {
        const struct tare_extremes seen = tare_study_extremes(study, wait);
        int64_t excess_ns = tare_or_zero(seen.long_least_ns) - tare_or_zero(seen.short_least_ns);
        if (excess_ns > TARE_LONG_WAIT_NS / SLOW_DIVISOR +
                            SHORTFALL_TICKS * tare_timebase_step_ns(&study->clock->timebase))
            tare_alert(study->result,
                       "a %s of a second takes %.1f %% too long: check the rate that the port "
                       "states for its clock and its stopwatch",
                       tare_metric_names[wait], 100.0 * (double)excess_ns / TARE_LONG_WAIT_NS);
    }
}

static void record_verification(struct tare_study *study, const struct tare_findings *findings)
{
    struct tare_verification *verification = &study->result->verification;
    verification->samples = findings->check.samples;
    verification->early = findings->check.early;
    verification->early_rate_bound =
        tare_early_rate_bound(verification->early, verification->samples);
    verification->conditions = findings->conditions;
    verification->reference = TARE_OWN_CLOCK;
    verification->resolution_ns = study->clock->timebase.watch_tick_ns;
    verification->longest_ns = findings->longest_ns;
    verification->latest_ns = findings->latest_ns;
}

void tare_step_conclude(struct tare_study *study)
{
    struct tare_profile *result = study->result;
    const struct tare_findings findings = tare_study_inspect(study, TARE_CHECK_ADJUST);
    const struct tare_check none = tare_study_inspect(study, TARE_CHECK_NONE).check;
    const struct tare_check baked = tare_study_inspect(study, TARE_CHECK_BAKED).check;
    const struct tare_check lone = tare_study_inspect(study, TARE_CHECK_LONE).check;
    record_verification(study, &findings);
    tare_profile_add_check(result, &none);
    tare_profile_add_check(result, &baked);
    tare_profile_add_check(result, &findings.check);
    tare_profile_add_check(result, &lone);
    const struct tare_ceiling ceiling = tare_ceiling_of_firings(result);
    const bool early = tare_ceiling_reached(&ceiling, result) >= 0;
    if (study->job->kind == TARE_CALIBRATE && !early &&
        tare_ceiling_reached_lone(&ceiling, result) >= 0)
        result->adjust_lone = TARE_NO_ADJUST; /* The default constants serve a lone timer too. */
    alert_if_slow(study);

    char about_baked[TARE_NOTE_SIZE];
    bool baked_fail = judge_baked(study, &baked, about_baked);
    const bool lone_early = tare_ceiling_reached_lone(&ceiling, result) >= 0;
    result->status = TARE_REJECTED;
    if (tare_study_finds_service_fault(study, &findings) || precise_waits_are_early(study))
        result->verification.service_fault = true;
    else if (failed(&findings.check))
        describe(&findings.check,
                 tare_adjust_equal(result->adjust, TARE_ZERO_ADJUST)
                     ? ", with no adjustment at all: the timer service itself does that"
                     : "",
                 result->reason);
    else if (failed(&lone) && lone_early && !early)
        describe(&lone, ", with the constants for a lone timer", result->reason);
    else if (early || lone_early)
        REASON(study, "timers fired early in another part of the run, by more than these constants "
                      "leave room for");
    else if (baked_fail)
        TARE_TEXT_SET(result->reason, about_baked);
    else if (findings.unproven == 0)
        result->status = TARE_VERIFIED;
    else {
        result->status = TARE_UNVERIFIED;
        REASON(study,
               "the stopwatch is too coarse to tell: its tick is %g µs, and %lld waits ended "
               "within one of their deadline, perhaps before it. Give the probe a finer stopwatch, "
               "or verify by the pin",
               (double)study->clock->timebase.watch_tick_ns / 1000, (long long)findings.unproven);
    }
    /* It found no constants that are safe, so no others can be trusted. */
    if (result->status == TARE_REJECTED && study->job->kind == TARE_CALIBRATE)
        result->verification.service_fault = true;
}

void tare_study_abandon(struct tare_study *study)
{
    struct tare_profile *result = study->result;
    result->status = TARE_REJECTED;
    tare_alert(result, "this attempt was cut short: its result is what it had seen by then");
    for (enum tare_check_of of = TARE_CHECK_NONE; of < TARE_CHECK_BACKED_OFF; of++) {
        const struct tare_findings findings = tare_study_inspect(study, of);
        tare_profile_add_check(result, &findings.check);
        if (findings.check.samples && (of == TARE_CHECK_NONE || of == TARE_CHECK_ADJUST))
            record_verification(study, &findings);
        if (!failed(&findings.check) || result->verification.service_fault)
            continue;
        describe(&findings.check, "", result->reason);
        result->verification.service_fault = tare_study_finds_service_fault(study, &findings);
    }
}
