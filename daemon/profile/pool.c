#include "pool.h"

#define NONE TARE_UNMEASURED

static void lower(int64_t *figure, int64_t other)
{
    *figure = tare_lesser(*figure, other);
}

static void lift(int64_t *figure, int64_t other)
{
    *figure = tare_greater(*figure, other);
}

static int64_t total_of(const struct tare_profile *profile, enum tare_metric wait)
{
    return profile->adjust.parts[wait] == NONE ? NONE
                                               : tare_adjust_total(profile->adjust, wait, false);
}

static void pool_constants(struct tare_profile *pooled, const struct tare_profile *other)
{
    if (tare_profile_has_lone(pooled) || tare_profile_has_lone(other)) {
        if (!tare_profile_has_lone(pooled))
            pooled->adjust_lone = pooled->adjust;
        pooled->adjust_lone = tare_adjust_least(
            pooled->adjust_lone, tare_profile_has_lone(other) ? other->adjust_lone : other->adjust);
    }
    pooled->adjust = tare_adjust_least(pooled->adjust, other->adjust);
    lift(&pooled->guard_ns, other->guard_ns);
}

/* Lateness with the constants must come from a unit that ran with them. */
static void pool_lateness(struct tare_profile *pooled, const struct tare_profile *other)
{
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        if (tare_lesser(total_of(pooled, wait), total_of(other, wait)) == total_of(pooled, wait))
            continue;
        pooled->waits[wait].lateness = other->waits[wait].lateness;
        pooled->waits[wait].histogram = other->waits[wait].histogram;
        pooled->waits[wait].after = other->waits[wait].after;
    }
}

static void pool_limits(struct tare_profile *pooled, const struct tare_profile *other)
{
    lower(&pooled->overhead_ns.irq, other->overhead_ns.irq);
    lower(&pooled->overhead_ns.kernel, other->overhead_ns.kernel);
    lower(&pooled->overhead_ns.user, other->overhead_ns.user);
    for (enum tare_condition condition = 0; condition < TARE_CONDITIONS; condition++)
        lower(&pooled->condition_ns[condition], other->condition_ns[condition]);
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        lift(&pooled->waits[wait].floor_ns, other->waits[wait].floor_ns);
        lift(&pooled->waits[wait].shortest_safe_ns, other->waits[wait].shortest_safe_ns);
    }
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
    pooled->spread.units++;
    lower(&pooled->spread.set_min, total_of(result, TARE_SET));
    lift(&pooled->spread.set_max, total_of(result, TARE_SET));
    lower(&pooled->spread.total_min, total_of(result, TARE_SLEEP));
    lift(&pooled->spread.total_max, total_of(result, TARE_SLEEP));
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
