#include "pool.h"

#define NONE TARE_UNMEASURED

/* A figure that was not measured has no say. */
static void lower(int64_t *figure, int64_t other)
{
    if (other != NONE && (*figure == NONE || other < *figure))
        *figure = other;
}

static void lift(int64_t *figure, int64_t other)
{
    if (other > *figure)
        *figure = other;
}

static int64_t or_zero(int64_t figure)
{
    return figure == NONE ? 0 : figure;
}

/* Constants add up, so what must be safe is each sum that a wait can have taken off. */
struct sums {
    int64_t set, total, cold_set, cold_total;
};

static struct sums sums_of(const struct tare_adjust *adjust)
{
    struct sums sums = {adjust->set, NONE, NONE, NONE};
    if (adjust->sleep != NONE)
        sums.total = or_zero(adjust->set) + adjust->sleep;
    if (adjust->clock_start != NONE) {
        sums.cold_set = or_zero(sums.set) + adjust->clock_start;
        sums.cold_total = sums.total == NONE ? NONE : sums.total + adjust->clock_start;
    }
    return sums;
}

static void lower_adjust(struct tare_adjust *pooled, const struct tare_adjust *other)
{
    struct sums least = sums_of(pooled), theirs = sums_of(other);
    lower(&least.set, theirs.set);
    lower(&least.total, theirs.total);
    lower(&least.cold_set, theirs.cold_set);
    lower(&least.cold_total, theirs.cold_total);
    if (least.set != NONE)
        lower(&least.set, least.total);

    *pooled = (struct tare_adjust){least.set, NONE, NONE};
    if (least.total != NONE)
        pooled->sleep = least.total - or_zero(least.set);
    if (least.cold_set != NONE) {
        pooled->clock_start = least.cold_set - or_zero(least.set);
        if (least.cold_total != NONE)
            lower(&pooled->clock_start, least.cold_total - least.total);
        lift(&pooled->clock_start, 0);
    }
}

static void pool_constants(struct tare_profile *pooled, const struct tare_profile *other)
{
    if (tare_profile_has_lone(pooled) || tare_profile_has_lone(other)) {
        if (!tare_profile_has_lone(pooled))
            pooled->adjust_lone = pooled->adjust;
        lower_adjust(&pooled->adjust_lone,
                     tare_profile_has_lone(other) ? &other->adjust_lone : &other->adjust);
    }
    lower_adjust(&pooled->adjust, &other->adjust);
    lift(&pooled->guard_ns, other->guard_ns);
}

static void take_lateness(struct tare_wait *pooled, const struct tare_wait *other)
{
    pooled->lateness = other->lateness;
    pooled->histogram = other->histogram;
    pooled->after = other->after;
}

/* Lateness with the constants must come from a unit that ran with them. */
static void pool_lateness(struct tare_profile *pooled, const struct tare_profile *other)
{
    struct sums ours = sums_of(&pooled->adjust), theirs = sums_of(&other->adjust);
    if (theirs.set != NONE && (ours.set == NONE || theirs.set < ours.set))
        take_lateness(&pooled->set, &other->set);
    if (theirs.total != NONE && (ours.total == NONE || theirs.total < ours.total))
        take_lateness(&pooled->sleep, &other->sleep);
}

static void pool_limits(struct tare_profile *pooled, const struct tare_profile *other)
{
    lower(&pooled->overhead_ns.irq, other->overhead_ns.irq);
    lower(&pooled->overhead_ns.kernel, other->overhead_ns.kernel);
    lower(&pooled->overhead_ns.user, other->overhead_ns.user);
    lower(&pooled->condition_ns.lone, other->condition_ns.lone);
    lower(&pooled->condition_ns.overlapping, other->condition_ns.overlapping);
    lower(&pooled->condition_ns.pending, other->condition_ns.pending);
    lower(&pooled->condition_ns.loaded, other->condition_ns.loaded);
    lower(&pooled->condition_ns.cold, other->condition_ns.cold);
    lift(&pooled->set.floor_ns, other->set.floor_ns);
    lift(&pooled->sleep.floor_ns, other->sleep.floor_ns);
    lift(&pooled->set.shortest_safe_ns, other->set.shortest_safe_ns);
    lift(&pooled->sleep.shortest_safe_ns, other->sleep.shortest_safe_ns);
}

/* Each unit passed with constants no smaller than the pooled ones, so the samples add up. The pool
 * claims only what holds for every unit. */
static void pool_verification(struct tare_verification *pooled,
                              const struct tare_verification *other)
{
    if (other->samples == 0)
        return;
    if (pooled->samples == 0) {
        *pooled = *other;
        return;
    }
    pooled->samples += other->samples;
    pooled->early += other->early;
    pooled->early_rate_bound = tare_early_rate_bound(pooled->early, pooled->samples);
    pooled->conditions &= other->conditions;
    lift(&pooled->resolution_ns, other->resolution_ns);
    if (other->reference != TARE_PIN)
        pooled->reference = TARE_OWN_CLOCK;
}

static void add_to_spread(struct tare_profile *pooled, const struct tare_profile *result)
{
    struct sums sums = sums_of(&result->adjust);
    pooled->spread.units++;
    lower(&pooled->spread.set_min, sums.set);
    lift(&pooled->spread.set_max, sums.set);
    lower(&pooled->spread.total_min, sums.total);
    lift(&pooled->spread.total_max, sums.total);
}

/* A quick run has no survey, and should not hide that of another unit. */
static void pool_survey(struct tare_profile *pooled, const struct tare_profile *other)
{
    if (pooled->sleep.model.fitted || !other->sleep.model.fitted)
        return;
    pooled->set.model = other->set.model;
    pooled->set.before = other->set.before;
    pooled->sleep.model = other->sleep.model;
    pooled->sleep.before = other->sleep.before;
    pooled->breakdown_ns = other->breakdown_ns;
    pooled->cost_ns = other->cost_ns;
    pooled->absolute = other->absolute;
    pooled->relative = other->relative;
    for (size_t i = 0; i < other->periodic_count; i++)
        if (!other->periodic[i].adjusted && pooled->periodic_count < TARE_PERIODICS_MAX)
            pooled->periodic[pooled->periodic_count++] = other->periodic[i];
}

static void pool_one(struct tare_profile *pooled, const struct tare_profile *other)
{
    if (pooled->clock_hz == NONE)
        pooled->clock_hz = other->clock_hz;
    if (other->clock_hz != NONE && other->clock_hz != pooled->clock_hz) {
        tare_warn(&pooled->warnings,
                  "a unit whose clock has another rate is left out of the constants");
        return;
    }
    if (other->status != TARE_VERIFIED)
        pooled->status = other->status;
    pool_lateness(pooled, other);
    pool_survey(pooled, other);
    pool_constants(pooled, other);
    pool_limits(pooled, other);
    pool_verification(&pooled->verification, &other->verification);
    add_to_spread(pooled, other);
    for (size_t i = 0; i < other->warnings.count; i++)
        tare_warn(&pooled->warnings, "%s", other->warnings.items[i]);
}

void tare_profile_pool(const struct tare_profile *results, size_t count,
                       struct tare_profile *pooled)
{
    size_t newest = 0;
    while (newest + 1 < count && results[newest].status == TARE_REJECTED)
        newest++;
    *pooled = results[newest];
    pooled->spread.units = 0;
    pooled->spread.set_min = pooled->spread.set_max = NONE;
    pooled->spread.total_min = pooled->spread.total_max = NONE;
    add_to_spread(pooled, &results[newest]);
    for (size_t i = newest + 1; i < count; i++)
        if (results[i].status != TARE_REJECTED)
            pool_one(pooled, &results[i]);
}
