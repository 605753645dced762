#include "profile.h"

#include <math.h>

#include "best_case.h"

#define NONE TARE_UNMEASURED

const char *const tare_case_names[] = {"set",   "set_cold",   "set_overlapping",
                                       "sleep", "sleep_cold", "sleep_overlapping"};

void tare_profile_init(struct tare_profile *profile)
{
    *profile = (struct tare_profile){
        .status = TARE_UNVERIFIED,
        .revision = NONE,
        .run = NONE,
        .created_s = NONE,
        .ceiling = TARE_NO_CEILING,
        .accepted_s = NONE,
        .spread = {NONE, NONE, NONE, NONE, NONE},
        .source = {"", NONE, NONE},
        .baked = TARE_NO_ADJUST,
        .noise_ns = NONE,
        .precise = {.counter_hz = NONE,
                    .samples = NONE,
                    .early = NONE,
                    .lateness = {TARE_NO_SUMMARY, TARE_NO_SUMMARY},
                    .spin = {TARE_NO_SUMMARY, TARE_NO_SUMMARY}},
        .set = {.lateness = TARE_NO_SUMMARY, .model = TARE_NO_MODEL},
        .verification = {.early_rate_bound = NAN,
                         .resolution_ns = NONE,
                         .own_clock_bias_ns = NONE,
                         .longest_ns = NONE,
                         .latest_ns = NONE},
        .rate = {NAN, NAN, NAN, NAN},
        .breakdown_ns = {NONE, NONE, NONE},
        .cost_ns = {NONE, NONE, NONE, NONE},
        .absolute = TARE_NO_SUMMARY,
        .relative = TARE_NO_SUMMARY,
        .board_time_ms = {NONE, NONE, NONE, NONE},
    };
    profile->sleep = profile->set;
    for (enum tare_calls calls = 0; calls < TARE_CALLS; calls++)
        profile->load[calls] = (struct tare_load){{NAN, NAN}, {NONE, NONE}, {NONE, NONE}};
    for (enum tare_condition condition = 0; condition < TARE_CONDITIONS; condition++)
        profile->condition_ns[condition] = NONE;
    tare_constants_init(&profile->constants);
    tare_build_init(&profile->build);
}

void tare_profile_make_result(struct tare_profile *profile)
{
    profile->revision = profile->run = profile->created_s = profile->accepted_s = NONE;
    profile->health = TARE_HEALTH_OK;
    profile->health_reason[0] = profile->pinned_by[0] = profile->accepted_by[0] = '\0';
    profile->ceiling = TARE_NO_CEILING;
    profile->fault = profile->retracted = profile->pinned = false;
}

int64_t tare_net_ns(const struct tare_profile *profile, struct tare_adjusts adjust,
                    enum tare_metric wait, bool cold)
{
    int64_t net = tare_adjust_total(adjust, wait, cold) - tare_or_zero(profile->pad[wait]);
    return profile->clock_hz > 0 ? tare_units_to_ns(net, profile->clock_hz) : 0;
}

void tare_alert(struct tare_profile *profile, const char *format, ...)
{
    char note[TARE_NOTE_SIZE];
    TARE_FORMAT_ARGS(note, sizeof note, format);
    tare_warn(&profile->alerts, "%s", note);
    tare_warn(&profile->warnings, "%s", note);
}

unsigned tare_case_of(enum tare_metric wait, enum tare_condition condition)
{
    return wait * TARE_CASES_PER_WAIT + (condition == TARE_COLD          ? TARE_CASE_COLD
                                         : condition == TARE_OVERLAPPING ? TARE_CASE_OVERLAPPING
                                                                         : TARE_CASE_ALONE);
}

struct tare_check tare_check_start(enum tare_check_of of, struct tare_adjusts adjust,
                                   const int64_t pad[TARE_WAITS], int64_t resolution_ns)
{
    struct tare_check check = {.of = of,
                               .adjust = adjust,
                               .pad = {pad[TARE_SET], pad[TARE_SLEEP]},
                               .resolution_ns = resolution_ns,
                               .early_ns = NONE,
                               .lateness = {TARE_NO_SUMMARY, TARE_NO_SUMMARY}};
    for (unsigned i = 0; i < TARE_CASES; i++)
        check.early_by_ns[i] = NONE;
    return check;
}

void tare_check_count(struct tare_check *check, enum tare_metric wait,
                      enum tare_condition condition, int64_t late_ns, int64_t tolerance_ns)
{
    check->samples++;
    if (late_ns >= -tolerance_ns)
        return;
    int64_t *worst_ns = &check->early_by_ns[tare_case_of(wait, condition)];
    *worst_ns = tare_greater(*worst_ns, -late_ns);
    check->early_ns = tare_greater(check->early_ns, -late_ns);
    check->early++;
}

void tare_profile_add_check(struct tare_profile *profile, const struct tare_check *check)
{
    if (check->samples > 0 && profile->check_count < TARE_CHECKS_MAX)
        profile->checks[profile->check_count++] = *check;
}

void tare_health_describe(const struct tare_profile *profile, char *to, size_t size)
{

    tare_text_format(to, size, "%s %s, revision %lld, is %s%s%s", profile->board, profile->clock,
                     (long long)profile->revision, tare_health_names[profile->health],
                     *profile->health_reason ? ": " : "", profile->health_reason);
}

/* The chance of at most k in n at a rate above k / n, where the terms fall away from the k-th. */
static double binomial_tail(double k, double n, double rate)
{
    int sign;
    double term = exp(lgamma_r(n + 1, &sign) - lgamma_r(k + 1, &sign) - lgamma_r(n - k + 1, &sign) +
                      k * log(rate) + (n - k) * log1p(-rate));
    double sum = term;
    for (int64_t i = (int64_t)k; i > 0 && term > sum * 1e-12; i--) {
        term *= (double)i / (n - (double)i + 1) * (1 - rate) / rate;
        sum += term;
    }
    return sum;
}

/* Clopper and Pearson's exact bound, one-sided. */
double tare_early_rate_bound(int64_t early, int64_t samples)
{
    if (early >= samples)
        return 1;
    double low = (double)early / (double)samples, high = 1;
    for (int step = 0; step < 60; step++) {
        double middle = (low + high) / 2;
        if (binomial_tail((double)early, (double)samples, middle) > 0.05)
            low = middle;
        else
            high = middle;
    }
    return high;
}
