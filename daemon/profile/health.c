/* What a later result says about a profile. Times are doubles here, and NAN is "not measured": no
 * comparison with it holds, so such a figure is never evidence. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "pool.h"

#define NOISE_TICKS 2
#define NOISE_SHARE 0.05     /* Of the overhead. */
#define HOST_NOISE_SHARE 0.5 /* Caches and idle states move a host's far more. */

/* One way to wait, in ns. */
struct figures {
    const char *name;
    double constant; /* All that is taken off it. */
    double overhead;
    double least_late; /* With the constant. */
    double spread;     /* Of the constant, between units. */
};

static double known(int64_t figure)
{
    return figure == TARE_UNMEASURED ? NAN : (double)figure;
}

static double unit_ns(const struct tare_profile *profile)
{
    return 1e9 / known(profile->clock_hz);
}

static struct figures figures_of(const struct tare_profile *p, bool sleep)
{
    if (sleep)
        return (struct figures){
            "sleep", ((double)tare_or_zero(p->adjust.set) + known(p->adjust.sleep)) * unit_ns(p),
            known(p->overhead_ns.user), known(p->sleep.lateness.min_ns),
            fmax(0, (known(p->spread.total_max) - known(p->spread.total_min)) * unit_ns(p))};
    return (struct figures){
        "set", known(p->adjust.set) * unit_ns(p), known(p->overhead_ns.irq),
        known(p->set.lateness.min_ns),
        fmax(0, (known(p->spread.set_max) - known(p->spread.set_min)) * unit_ns(p))};
}

static bool ran_away(const struct tare_profile *result)
{
    for (size_t i = 0; i < result->periodic_count; i++)
        if (result->periodic[i].adjusted && result->periodic[i].runaway)
            return true;
    return false;
}

#define CONCLUDE(profile, verdict, ...) \
    ((profile)->health = (verdict),     \
     snprintf((profile)->health_reason, sizeof(profile)->health_reason, __VA_ARGS__))

static bool judge_failure(struct tare_profile *profile, const struct tare_profile *later)
{
    if (!tare_adjust_within(later->adjust, profile->adjust))
        return false;
    if (later->verification.early > 0)
        CONCLUDE(profile, TARE_UNSAFE,
                 "%" PRId64 " of %" PRId64 " timers fired early in a later verification",
                 later->verification.early, later->verification.samples);
    else
        CONCLUDE(profile, TARE_UNSAFE, "a periodic timer ran away in a later verification");
    return true;
}

/* The later constant itself is no measure, since its guard may be wider than the profile's. With
 * the guard and the rounding given back, it is the best case over all conditions. */
static bool judge_excess(struct tare_profile *profile, const struct tare_profile *later, bool sleep)
{
    struct figures ours = figures_of(profile, sleep), theirs = figures_of(later, sleep);
    double best_ns =
        fmin(theirs.overhead, theirs.constant + known(later->guard_ns) + unit_ns(later));
    double blind_ns =
        fmax(0, known(later->verification.reference == TARE_PIN ? later->verification.resolution_ns
                                                                : later->tick_ns));
    if (!(ours.constant > fmax(0, best_ns + blind_ns)) || isnan(best_ns))
        return false;
    CONCLUDE(profile, TARE_UNSAFE,
             "the constants take %.1f µs off %s, and a later run found an overhead of only %.1f µs",
             ours.constant / 1e3, ours.name, best_ns / 1e3);
    return true;
}

/* How far the overhead has grown, by the most direct figure that both have. */
static double growth_ns(const struct figures *ours, const struct figures *theirs, bool verifying)
{
    double growth = theirs->overhead - ours->overhead;
    if (isnan(growth))
        growth = theirs->least_late + theirs->constant - ours->least_late - ours->constant;
    return isnan(growth) && !verifying ? theirs->constant - ours->constant : growth;
}

static bool judge_drift(struct tare_profile *profile, const struct tare_profile *later,
                        bool verifying, bool sleep)
{
    struct figures ours = figures_of(profile, sleep), theirs = figures_of(later, sleep);
    double share = profile->origin == TARE_HOST ? HOST_NOISE_SHARE : NOISE_SHARE;
    double noise_ns = fmax(NOISE_TICKS * fmax(known(profile->tick_ns), unit_ns(profile)),
                           share * fmax(ours.overhead, ours.constant));
    double growth = growth_ns(&ours, &theirs, verifying);
    if (!(growth > noise_ns + ours.spread || growth < -noise_ns))
        return false;
    CONCLUDE(profile, TARE_DRIFTED, "a later run found the overhead of %s %.1f µs %s", ours.name,
             fabs(growth) / 1e3, growth > 0 ? "larger" : "smaller");
    return true;
}

bool tare_profile_judge(struct tare_profile *profile, const struct tare_profile *later,
                        bool verifying)
{
    /* An early firing is not undone by a run, perhaps of another unit, that saw none. */
    if (profile->health == TARE_UNSAFE || later->clock_hz != profile->clock_hz)
        return false;
    if (verifying && (later->verification.early > 0 || ran_away(later)))
        return judge_failure(profile, later);
    /* Other people's methods have a bias of their own. */
    if (later->status == TARE_REJECTED || later->status > profile->status)
        return false;
    if (verifying && !tare_adjust_within(profile->adjust, later->adjust))
        return false;
    if (!verifying && (judge_excess(profile, later, false) || judge_excess(profile, later, true)))
        return true;
    if (!judge_drift(profile, later, verifying, false) &&
        !judge_drift(profile, later, verifying, true)) {
        profile->health = TARE_HEALTH_OK;
        profile->health_reason[0] = '\0';
    }
    return true;
}
