#include "drift.h"

#include <stdlib.h>

#include "best_case.h"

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

int64_t tare_best_overhead_ns(const struct tare_profile *profile, enum tare_metric wait)
{
    return wait == TARE_SET ? tare_lesser(profile->overhead_ns.irq, profile->overhead_ns.kernel)
                            : profile->overhead_ns.user;
}

/* A lone timer's overhead is an average, so it repeats best. Else the most direct figure. */
int64_t tare_steady_overhead_ns(const struct tare_profile *result, enum tare_metric wait,
                                bool derived)
{
    /* A capture's result borrows these figures from the profile that it checked. */
    if (result->verification.reference == TARE_PIN || result->status == TARE_REJECTED)
        return NONE;
    int64_t lone_ns = result->condition_ns[TARE_LONE], wake_ns = result->breakdown_ns.wake;
    bool lone_is_set = result->set.lateness.count != 0;
    if (lone_ns != NONE && lone_is_set == (wait == TARE_SET))
        return lone_ns;
    if (lone_ns != NONE && wake_ns != NONE)
        return lone_ns + wake_ns;
    if (tare_best_overhead_ns(result, wait) != NONE)
        return tare_best_overhead_ns(result, wait);
    int64_t net_ns = tare_net_ns(result, result->adjust, wait, false);
    if (result->waits[wait].lateness.min_ns != NONE)
        return result->waits[wait].lateness.min_ns + net_ns;
    return derived && result->adjust.parts[wait] != NONE ? net_ns : NONE;
}

static int64_t spread_ns(const struct tare_profile *profile, enum tare_metric wait)
{
    int64_t least = wait == TARE_SET ? profile->spread.set_min : profile->spread.total_min;
    int64_t most = wait == TARE_SET ? profile->spread.set_max : profile->spread.total_max;
    return least == NONE ? 0 : tare_units_to_ns(most - least, profile->clock_hz);
}

bool tare_has_drifted(const struct tare_watch *watch, const struct tare_profile *profile,
                      char how[TARE_NOTE_SIZE])
{
    const bool own = tare_waits_known(watch->baseline_ns);
    *how = '\0';
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        int64_t before_ns =
            own ? watch->baseline_ns[wait] : tare_steady_overhead_ns(profile, wait, true);
        if (before_ns == NONE || watch->latest_ns[wait] == NONE)
            continue;
        int64_t growth_ns = watch->latest_ns[wait] - before_ns;
        int64_t noise_ns = tare_noise_ns(profile, tare_lesser(before_ns, watch->latest_ns[wait]));
        if (growth_ns < -noise_ns || growth_ns > noise_ns + (own ? 0 : spread_ns(profile, wait)))
            tare_text_format(how, TARE_NOTE_SIZE,
                             *how ? "%s, and that of %s %.1f µs %s"
                                  : "%sthe overhead of %s is %.1f µs %s than it was",
                             how, tare_metric_names[wait], (double)llabs(growth_ns) / 1e3,
                             growth_ns > 0 ? "larger" : "smaller");
    }
    return *how;
}

static bool apart(int64_t a, int64_t b, int64_t tolerance)
{
    return a != NONE && b != NONE && llabs(a - b) > tolerance;
}

bool tare_constants_differ(const struct tare_profile *old, const struct tare_profile *current)
{
    bool has_adjust = !tare_adjust_equal(old->adjust, TARE_NO_ADJUST), differ = false;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        int64_t noise_ns = tare_greater(
            tare_noise_ns(current, tare_best_overhead_ns(current, wait)), current->guard_ns);
        for (int cold = 0; cold < 2 && has_adjust; cold++)
            differ |=
                apart(tare_net_ns(old, old->adjust, wait, cold),
                      tare_net_ns(current, current->adjust, wait, cold), noise_ns) ||
                apart(tare_net_ns(old, tare_constants_lone(&old->constants), wait, cold),
                      tare_net_ns(current, tare_constants_lone(&current->constants), wait, cold),
                      noise_ns);
        differ |= has_adjust ? tare_or_zero(old->pad[wait]) != tare_or_zero(current->pad[wait])
                             : apart(tare_best_overhead_ns(old, wait),
                                     tare_best_overhead_ns(current, wait), noise_ns);

        /* A lock may hold any cover's lead, so only one outside them all has moved. */
        int64_t lead = old->covers[TARE_USUAL_COVER].lead[wait];
        int64_t least = tare_lesser(current->covers[TARE_COVER_P50].lead[wait],
                                    current->TARE_LEAD(wait)),
                most = current->covers[TARE_COVER_MAX].lead[wait];
        if (lead != NONE && least != NONE)
            differ |=
                apart(lead, tare_greater(least, tare_lesser(lead, most)),
                      lead / LEAD_NOISE_DIVISOR + noise_ns / tare_greater(1, unit_ns(current)));
    }
    return differ;
}
