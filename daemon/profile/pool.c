#include "pool.h"

#include <math.h>
#include <string.h>

#include "best_case.h"

#define NONE TARE_UNMEASURED

static void lower(int64_t *figure, int64_t other)
{
    *figure = tare_lesser(*figure, other);
}

static void lift(int64_t *figure, int64_t other)
{
    *figure = tare_greater(*figure, other);
}

static void shift(int64_t *figure, int64_t by)
{
    if (*figure != NONE)
        *figure += by;
}

/* While the pool is being made, lateness is kept as it would be with no constants. An unverified
 * result's was measured so. */
static int64_t in_force_ns(const struct tare_profile *profile, enum tare_metric wait)
{
    return profile->verification.samples ? tare_net_ns(profile, profile->adjust, wait, false) : 0;
}

static void shift_curve(struct tare_curve *curve, int64_t by_ns)
{
    for (size_t i = 0; i < curve->count; i++)
        curve->points[i].lateness = tare_summary_shifted(curve->points[i].lateness, by_ns);
}

static void shift_lateness(struct tare_profile *profile, int sign)
{
    for (enum tare_metric which = 0; which < TARE_WAITS; which++) {
        struct tare_wait *wait = &profile->waits[which];
        int64_t by_ns = sign * in_force_ns(profile, which);
        wait->lateness = tare_summary_shifted(wait->lateness, by_ns);
        wait->histogram.start_ns += by_ns;
        shift_curve(&wait->after, by_ns);
    }
    shift(&profile->verification.latest_ns, sign * in_force_ns(profile, TARE_SLEEP));
}

/* The least is the quickest unit's, and the rest the slowest's. */
static void pool_lateness(struct tare_summary *pooled, struct tare_summary other)
{
    if (pooled->count == NONE || other.count == NONE)
        pooled->count = NONE;
    else
        pooled->count += other.count;
    lower(&pooled->min_ns, other.min_ns);
    lift(&pooled->p50_ns, other.p50_ns);
    lift(&pooled->p99_ns, other.p99_ns);
    lift(&pooled->max_ns, other.max_ns);
    lift(&pooled->mean_ns, other.mean_ns);
}

/* A longer lead is more time spent spinning, in each period. A callback's spin is masked, unless
 * its handler lets interrupts in: then they wait for less than the lead. */
static void lengthen_lead(struct tare_precise *precise, struct tare_load *load,
                          enum tare_metric wait, int64_t lead_ns, int64_t by_ns)
{
    precise->spin[wait] = tare_summary_shifted(precise->spin[wait], by_ns);
    load->cpu_share[wait] += (double)by_ns / TARE_LOAD_PERIOD_NS;
    if (load->cpu_share[wait] > 1)
        load->cpu_share[wait] = 1;
    if (wait == TARE_SET) {
        shift(&load->shortest_period_ns[wait], by_ns);
        shift(&load->masked_ns[wait], load->masked_ns[wait] > lead_ns ? by_ns : 0);
    }
}

/* Takes the costliest unit's figures, under the leads that the pool is about to get. */
static void pool_precise(struct tare_profile *pooled, const struct tare_profile *other)
{
    struct tare_precise precise = other->precise;
    struct tare_load load[TARE_CALLS] = {other->load[TARE_STOCK], other->load[TARE_PRECISE]};
    shift(&pooled->precise.samples, tare_or_zero(precise.samples));
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        if (pooled->TARE_LEAD(wait) != NONE && other->TARE_LEAD(wait) != NONE &&
            pooled->clock_hz > 0) {
            const int64_t ours_ns = tare_units_to_ns(pooled->TARE_LEAD(wait), pooled->clock_hz),
                          others_ns = tare_units_to_ns(other->TARE_LEAD(wait), pooled->clock_hz);
            if (ours_ns < others_ns)
                lengthen_lead(&pooled->precise, &pooled->load[TARE_PRECISE], wait, ours_ns,
                              others_ns - ours_ns);
            else
                lengthen_lead(&precise, &load[TARE_PRECISE], wait, others_ns, ours_ns - others_ns);
        }
        pool_lateness(&pooled->precise.lateness[wait], precise.lateness[wait]);
        pool_lateness(&pooled->precise.spin[wait], precise.spin[wait]);
        for (enum tare_calls calls = 0; calls < TARE_CALLS; calls++) {
            struct tare_load *most = &pooled->load[calls];
            most->cpu_share[wait] = fmax(most->cpu_share[wait], load[calls].cpu_share[wait]);
            lift(&most->masked_ns[wait], load[calls].masked_ns[wait]);
            lift(&most->shortest_period_ns[wait], load[calls].shortest_period_ns[wait]);
        }
    }
}

static bool is_slower(const struct tare_profile *pooled, const struct tare_profile *other,
                      enum tare_metric wait)
{
    return tare_summary_shifted(other->waits[wait].lateness, in_force_ns(other, wait)).p50_ns >
           pooled->waits[wait].lateness.p50_ns;
}

bool tare_pool_wants_whole(const struct tare_profile *pooled, const struct tare_profile *other)
{
    return is_slower(pooled, other, TARE_SET) || is_slower(pooled, other, TARE_SLEEP);
}

static void pool_limits(struct tare_profile *pooled, const struct tare_profile *other)
{
    for (enum tare_condition condition = 0; condition < TARE_CONDITIONS; condition++)
        lower(&pooled->condition_ns[condition], other->condition_ns[condition]);
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        if (is_slower(pooled, other, wait)) {
            pooled->waits[wait].histogram = other->waits[wait].histogram;
            pooled->waits[wait].histogram.start_ns += in_force_ns(other, wait);
        }
        pool_lateness(&pooled->waits[wait].lateness,
                      tare_summary_shifted(other->waits[wait].lateness, in_force_ns(other, wait)));
    }
}

/* Each unit passed with constants no smaller than the pooled ones, so the samples add up. The pool
 * claims only what holds for every unit. */
static void pool_verification(struct tare_verification *pooled, const struct tare_profile *result)
{
    struct tare_verification other = result->verification;
    shift(&other.latest_ns, in_force_ns(result, TARE_SLEEP));
    if (other.samples == 0)
        return;
    if (pooled->samples == 0) {
        *pooled = other;
        return;
    }
    pooled->samples += other.samples;
    pooled->early += other.early;
    pooled->conditions &= other.conditions;
    lift(&pooled->resolution_ns, other.resolution_ns);
    lift(&pooled->latest_ns, other.latest_ns);
    lower(&pooled->longest_ns, other.longest_ns);
    if (other.reference != TARE_PIN)
        pooled->reference = TARE_OWN_CLOCK;
}

static void add_to_spread(struct tare_profile *pooled, const struct tare_profile *result)
{
    int64_t total =
        result->adjust.sleep == NONE ? NONE : tare_adjust_total(result->adjust, TARE_SLEEP, false);
    pooled->spread.units++;
    lower(&pooled->spread.set_min, result->adjust.set);
    lift(&pooled->spread.set_max, result->adjust.set);
    lower(&pooled->spread.total_min, total);
    lift(&pooled->spread.total_max, total);
}

/* A quick run has no survey, and should not hide another unit's. Both curves are of one unit. */
static void pool_survey(struct tare_profile *pooled, const struct tare_profile *other)
{
    if (pooled->sleep.model.fitted || !other->sleep.model.fitted)
        return;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        pooled->waits[wait].model = other->waits[wait].model;
        pooled->waits[wait].before = other->waits[wait].before;
        pooled->waits[wait].after = other->waits[wait].after;
        shift_curve(&pooled->waits[wait].after, in_force_ns(other, wait));
    }
    pooled->breakdown_ns = other->breakdown_ns;
    pooled->cost_ns = other->cost_ns;
    pooled->absolute = other->absolute;
    pooled->relative = other->relative;
    for (size_t i = 0; i < other->periodic_count; i++)
        if (!other->periodic[i].adjusted && pooled->periodic_count < TARE_PERIODICS_MAX)
            pooled->periodic[pooled->periodic_count++] = other->periodic[i];
}

void tare_pool_start(struct tare_profile *pooled, const struct tare_profile *newest)
{
    *pooled = *newest;
    pooled->spread.units = 0;
    pooled->spread.set_min = pooled->spread.set_max = NONE;
    pooled->spread.total_min = pooled->spread.total_max = NONE;
    add_to_spread(pooled, newest);
    shift_lateness(pooled, 1);
}

void tare_pool_add(struct tare_profile *pooled, const struct tare_profile *other)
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
    pool_survey(pooled, other);
    pool_precise(pooled, other);
    tare_constants_pool(&pooled->constants, &other->constants);
    pool_limits(pooled, other);
    pool_verification(&pooled->verification, other);
    add_to_spread(pooled, other);
    for (size_t i = 0; i < other->alerts.count; i++)
        tare_alert(pooled, "%s", other->alerts.items[i]);
    for (size_t i = 0; i < other->warnings.count; i++)
        tare_warn(&pooled->warnings, "%s", other->warnings.items[i]);
}

void tare_pool_finish(struct tare_profile *pooled)
{
    struct tare_verification *verification = &pooled->verification;
    if (verification->samples)
        verification->early_rate_bound =
            tare_early_rate_bound(verification->early, verification->samples);
    shift_lateness(pooled, -1);
}

/* Precise waits were tried with leads that no longer cover the lateness. */
static void forget_precise_trial(struct tare_profile *profile)
{
    profile->leads_tried = false;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        profile->precise.lateness[wait] = profile->precise.spin[wait] = TARE_NO_SUMMARY;
}

bool tare_pool_restate(struct tare_profile *profile, const struct tare_profile *verification)
{
    bool changed = false;
    for (enum tare_metric which = 0; which < TARE_WAITS; which++) {
        struct tare_wait *wait = &profile->waits[which], found = verification->waits[which];
        const int64_t by_ns = in_force_ns(verification, which) - in_force_ns(profile, which);
        found.lateness = tare_summary_shifted(found.lateness, by_ns);
        if (found.lateness.p99_ns == NONE ||
            found.lateness.p99_ns - tare_or_zero(profile->tick_ns) <= wait->lateness.p99_ns)
            continue;
        pool_lateness(&wait->lateness, found.lateness);
        wait->histogram = found.histogram;
        wait->histogram.start_ns += by_ns;
        wait->after = found.after;
        shift_curve(&wait->after, by_ns);
        int64_t latest_ns = verification->verification.latest_ns;
        shift(&latest_ns, by_ns);
        lift(&profile->verification.latest_ns, latest_ns);
        if (verification->TARE_LEAD(which) > profile->TARE_LEAD(which))
            forget_precise_trial(profile);
        changed = true;
    }
    if (changed)
        tare_warn(&profile->warnings,
                  "the lateness is what run %lld found, whose drift was accepted. The constants "
                  "and the leads are from before it",
                  (long long)verification->run);
    return changed;
}

bool tare_pool_stands_for(const struct tare_profile *old, const struct tare_profile *pooled)
{
    return old->status == pooled->status &&
           memcmp(&old->spread, &pooled->spread, sizeof old->spread) == 0 &&
           old->verification.samples == pooled->verification.samples &&
           tare_adjust_within(pooled->adjust, old->adjust) &&
           tare_adjust_within(tare_constants_lone(&pooled->constants),
                              tare_constants_lone(&old->constants)) &&
           old->pad[TARE_SET] <= pooled->pad[TARE_SET] &&
           old->pad[TARE_SLEEP] <= pooled->pad[TARE_SLEEP];
}

// clang-format off
#define FIGURES(X) \
    X(status) X(constants) X(precise) X(load) X(verification) X(condition_ns) \
    X(set.lateness) X(sleep.lateness)
// clang-format on
#define SIZE_OF(member) sizeof(((struct tare_profile *)0)->member)
#define PLACE(member) {offsetof(struct tare_profile, member), SIZE_OF(member)},
#define PLUS_SIZE(member) +SIZE_OF(member) // NOLINT(bugprone-macro-parentheses)

static const struct {
    size_t offset, size;
} places[] = {FIGURES(PLACE)};
_Static_assert(0 FIGURES(PLUS_SIZE) <= sizeof(struct tare_pool_figures), "make room for them");

struct tare_pool_figures tare_pool_figures_of(const struct tare_profile *result)
{
    struct tare_pool_figures figures = {{0}};
    for (size_t i = 0, at = 0; i < TARE_COUNT(places); at += places[i++].size)
        memcpy(figures.bytes + at, (const char *)result + places[i].offset, places[i].size);
    return figures;
}

void tare_pool_figures_put(const struct tare_pool_figures *figures, struct tare_profile *result)
{
    for (size_t i = 0, at = 0; i < TARE_COUNT(places); at += places[i++].size)
        memcpy((char *)result + places[i].offset, figures->bytes + at, places[i].size);
}
