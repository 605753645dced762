/* Reduces a result to what the verdict needs of it. */
#include <stdlib.h>

#include "best_case.h"
#include "verdict.h"

#define NONE TARE_UNMEASURED
#define NOISE_TICKS 2
#define NOISE_DIVISOR 20
/* Load and idle states can triple a host's best case from one run to the next. */
#define HOST_NOISE_FACTOR 2
#define HOST_NOISE_NS 20000
/* A lead is a high percentile, which moves more than a best case. */
#define LEAD_NOISE_DIVISOR 4

static int64_t unit_ns(const struct tare_profile *profile)
{
    return profile->clock_hz > 0 ? tare_units_to_ns(1, profile->clock_hz) : 0;
}

int64_t tare_noise_ns(const struct tare_profile *profile, int64_t overhead_ns)
{
    overhead_ns = tare_greater(0, overhead_ns);
    bool shared = profile->origin == TARE_HOST || profile->origin == TARE_EMULATOR;
    return tare_greater(NOISE_TICKS * tare_greater(profile->tick_ns, unit_ns(profile)),
                        shared ? HOST_NOISE_NS + HOST_NOISE_FACTOR * overhead_ns
                               : overhead_ns / NOISE_DIVISOR);
}

static int64_t best_case_ns(const struct tare_profile *profile, enum tare_metric wait)
{
    return wait == TARE_SET ? tare_lesser(profile->overhead_ns.irq, profile->overhead_ns.kernel)
                            : profile->overhead_ns.user;
}

/* A lone timer's overhead is an average, so it repeats best. Else the most direct figure. */
static int64_t steady_overhead_ns(const struct tare_profile *result, enum tare_metric wait,
                                  bool derived)
{
    int64_t lone_ns = result->condition_ns[TARE_LONE], wake_ns = result->breakdown_ns.wake;
    bool lone_is_set = result->set.lateness.count != 0;
    if (lone_ns != NONE && lone_is_set == (wait == TARE_SET))
        return lone_ns;
    if (lone_ns != NONE && wake_ns != NONE)
        return lone_ns + wake_ns;
    if (best_case_ns(result, wait) != NONE)
        return best_case_ns(result, wait);
    int64_t net_ns = tare_net_ns(result, result->adjust, wait, false);
    if (result->waits[wait].lateness.min_ns != NONE)
        return result->waits[wait].lateness.min_ns + net_ns;
    return derived && result->adjust.parts[wait] != NONE ? net_ns : NONE;
}

/* The result's constant is no measure, since its guard may be wider than another's. With the guard
 * and the rounding given back, it is the best case over all conditions. */
static int64_t excess_from_ns(const struct tare_profile *result, struct tare_adjusts adjust,
                              enum tare_metric wait, int64_t overhead_ns)
{
    if (adjust.parts[wait] != NONE && result->guard_ns != NONE)
        overhead_ns = tare_lesser(overhead_ns, tare_net_ns(result, adjust, wait, false) +
                                                   result->guard_ns + unit_ns(result));
    int64_t blind_ns = result->verification.reference == TARE_PIN
                           ? result->verification.resolution_ns
                           : result->tick_ns;
    return overhead_ns == NONE ? TARE_NEVER_EARLY
                               : tare_greater(0, overhead_ns + tare_or_zero(blind_ns)) + 1;
}

struct tare_verdict_figures tare_verdict_figures_of(const struct tare_profile *result, bool derived)
{
    struct tare_verdict_figures figures = {.status = result->status,
                                           .derived = derived,
                                           .early = tare_early_limits_of(result),
                                           .excess = tare_never_early,
                                           .early_count = result->verification.early,
                                           .samples = result->verification.samples};
    for (size_t i = 0; i < result->check_count && figures.early_count == 0; i++) {
        figures.early_count = result->checks[i].early;
        figures.samples = result->checks[i].samples;
    }
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        figures.net_ns[wait] = tare_net_ns(result, result->adjust, wait, false);
        /* A capture's result borrows these figures from the profile that it checked. */
        bool own = result->verification.reference != TARE_PIN && result->status != TARE_REJECTED;
        figures.overhead_ns[wait] = own ? steady_overhead_ns(result, wait, derived) : NONE;
        figures.noise_ns[wait] = tare_noise_ns(result, figures.overhead_ns[wait]);
        if (!derived || result->status == TARE_REJECTED)
            continue;
        int64_t any_ns = excess_from_ns(result, result->adjust, wait, best_case_ns(result, wait));
        figures.excess.from_ns[tare_case_of(wait, TARE_OVERLAPPING)] = any_ns;
        figures.excess.from_ns[tare_case_of(wait, TARE_LONE)] =
            tare_adjusts_known(result->adjust_lone)
                ? excess_from_ns(result, result->adjust_lone, wait, figures.overhead_ns[wait])
                : any_ns;
    }
    return figures;
}

static bool apart(int64_t a, int64_t b, int64_t tolerance)
{
    return a != NONE && b != NONE && llabs(a - b) > tolerance;
}

bool tare_constants_differ(const struct tare_profile *old, const struct tare_profile *current)
{
    bool has_adjust = !tare_adjust_equal(old->adjust, TARE_NO_ADJUST), differ = false;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        int64_t noise_ns =
            tare_greater(tare_noise_ns(current, best_case_ns(current, wait)), current->guard_ns);
        for (int cold = 0; cold < 2 && has_adjust; cold++)
            differ |=
                apart(tare_net_ns(old, old->adjust, wait, cold),
                      tare_net_ns(current, current->adjust, wait, cold), noise_ns) ||
                apart(tare_net_ns(old, tare_constants_lone(&old->constants), wait, cold),
                      tare_net_ns(current, tare_constants_lone(&current->constants), wait, cold),
                      noise_ns);
        differ |= has_adjust
                      ? tare_or_zero(old->pad[wait]) != tare_or_zero(current->pad[wait])
                      : apart(best_case_ns(old, wait), best_case_ns(current, wait), noise_ns);

        /* A lock may hold any cover's lead, so only one outside them all has moved. */
        int64_t lead = old->covers[TARE_USUAL_COVER].lead[wait];
        int64_t least = current->covers[TARE_COVER_P50].lead[wait],
                most = current->covers[TARE_COVER_MAX].lead[wait];
        if (lead != NONE && least != NONE)
            differ |=
                apart(lead, tare_greater(least, tare_lesser(lead, most)),
                      lead / LEAD_NOISE_DIVISOR + noise_ns / tare_greater(1, unit_ns(current)));
    }
    return differ;
}
