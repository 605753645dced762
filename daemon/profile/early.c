#include "early.h"

#include "best_case.h"

const struct tare_early_limits tare_never_early = {{TARE_NEVER_EARLY, TARE_NEVER_EARLY,
                                                    TARE_NEVER_EARLY, TARE_NEVER_EARLY,
                                                    TARE_NEVER_EARLY, TARE_NEVER_EARLY}};

int64_t tare_net_ns(const struct tare_profile *profile, struct tare_adjusts adjust,
                    enum tare_metric wait, bool cold)
{
    int64_t net = tare_adjust_total(adjust, wait, cold) - tare_or_zero(profile->pad[wait]);
    return profile->clock_hz > 0 ? tare_units_to_ns(net, profile->clock_hz) : 0;
}

/* If a wait was early by some time, taking off that much less would have been just on time. */
static void add_check(struct tare_early_limits *limits, const struct tare_check *check,
                      int64_t clock_hz)
{
    for (unsigned i = 0; i < TARE_CASES; i++) {
        if (check->early_by_ns[i] == TARE_UNMEASURED)
            continue;
        enum tare_metric wait = i / TARE_CASES_PER_WAIT;
        int64_t net =
            tare_adjust_total(check->adjust, wait, i % TARE_CASES_PER_WAIT == TARE_CASE_COLD) -
            tare_or_zero(check->pad[wait]);
        int64_t certain_ns = tare_greater(0, check->early_by_ns[i] - check->resolution_ns - 1);
        limits->from_ns[i] =
            tare_lesser(limits->from_ns[i], tare_units_to_ns(net, clock_hz) - certain_ns);
    }
}

/* A result of the first release has no checks, and shows only a lone timer's lateness. */
static struct tare_check implied_check(const struct tare_profile *result)
{
    struct tare_check check = tare_check_start(TARE_CHECK_ADJUST, result->adjust, result->pad,
                                               tare_or_zero(result->verification.resolution_ns));
    bool failed = result->verification.early > 0, shown = false;
    for (size_t i = 0; i < result->periodic_count; i++)
        failed |= result->periodic[i].adjusted && result->periodic[i].runaway;
    for (enum tare_metric wait = 0; failed && wait < TARE_WAITS; wait++) {
        int64_t least_ns = tare_or_zero(result->waits[wait].lateness.min_ns);
        if (least_ns < 0)
            check.early_by_ns[tare_case_of(wait, TARE_LONE)] = -least_ns;
        shown |= least_ns < 0;
    }
    for (enum tare_metric wait = 0; failed && !shown && wait < TARE_WAITS; wait++)
        check.early_by_ns[tare_case_of(wait, TARE_OVERLAPPING)] = 0;
    return check;
}

struct tare_early_limits tare_early_limits_of(const struct tare_profile *result)
{
    struct tare_early_limits limits = tare_never_early;
    for (unsigned i = 0; i < TARE_CASES && result->verification.service_fault; i++)
        limits.from_ns[i] = TARE_ALWAYS_EARLY;
    if (result->clock_hz <= 0)
        return limits;
    for (size_t i = 0; i < result->check_count; i++)
        add_check(&limits, &result->checks[i], result->clock_hz);
    if (result->check_count == 0) {
        const struct tare_check check = implied_check(result);
        add_check(&limits, &check, result->clock_hz);
    }
    return limits;
}

static bool reaches(const struct tare_early_limits *limits, const struct tare_profile *profile,
                    struct tare_adjusts adjust, bool lone)
{
    for (unsigned i = 0; i < TARE_CASES; i++) {
        unsigned kind = i % TARE_CASES_PER_WAIT;
        if (!(lone && kind == TARE_CASE_OVERLAPPING) &&
            tare_net_ns(profile, adjust, i / TARE_CASES_PER_WAIT, kind == TARE_CASE_COLD) >=
                limits->from_ns[i])
            return true;
    }
    return false;
}

enum tare_early tare_early_under(const struct tare_early_limits *limits,
                                 const struct tare_profile *profile)
{
    if (reaches(limits, profile, profile->adjust, false))
        return TARE_EARLY;
    return tare_adjusts_known(profile->adjust_lone) &&
                   reaches(limits, profile, profile->adjust_lone, true)
               ? TARE_LONE_EARLY
               : TARE_NOT_EARLY;
}

static void lower(const struct tare_early_limits *limits, const struct tare_profile *profile,
                  struct tare_adjusts *adjust, bool lone)
{
    if (!reaches(limits, profile, *adjust, lone))
        return;
    int64_t totals[TARE_WAITS] = {TARE_ADJUST_MAX, 2 * (int64_t)TARE_ADJUST_MAX};
    for (unsigned i = 0; i < TARE_CASES; i++) {
        if (limits->from_ns[i] == TARE_NEVER_EARLY ||
            (lone && i % TARE_CASES_PER_WAIT == TARE_CASE_OVERLAPPING))
            continue;
        const struct tare_best_case best = {limits->from_ns[i], tare_greater(1, profile->guard_ns)};
        int64_t *total = &totals[i / TARE_CASES_PER_WAIT];
        *total = tare_lesser(*total, tare_best_constant(best, profile->clock_hz));
    }
    *adjust =
        tare_adjust_least(*adjust, tare_adjust_of_totals(totals[TARE_SET], totals[TARE_SLEEP], 0));
}

void tare_early_avoid(const struct tare_early_limits *limits, struct tare_profile *profile)
{
    lower(limits, profile, &profile->adjust, false);
    if (tare_adjusts_known(profile->adjust_lone))
        lower(limits, profile, &profile->adjust_lone, true);
}
