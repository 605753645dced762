#include "parser.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "leads.h"

/* The usable readings of one metric, taken together. */
struct pool {
    size_t readings;
    enum tare_condition mode;
    bool untallied; /* One of them lacks its distribution. */
    struct tare_summary lateness;
    double sum_ns;
    int64_t resolution_ns, baked_ns;
    struct tare_tally tally;
    struct tare_series samples; /* Those with a request. */
};

/* The length of one unit of the clock's API, going by its name. */
static int64_t clock_unit_ns(const char *clock)
{
    int64_t unit_ns = tare_unit_ns((struct tare_span){clock, clock + strcspn(clock, "-")});
    return unit_ns ? unit_ns : TARE_NS_PER_US;
}

/* A count or a maximum that one reading lacks is not known of the whole. */
static void add_summary(struct pool *pool, const struct tare_summary *part)
{
    struct tare_summary *whole = &pool->lateness;
    bool first = pool->readings == 1;
    if (whole->count == TARE_UNMEASURED || part->count == TARE_UNMEASURED ||
        __builtin_add_overflow(whole->count, part->count, &whole->count))
        whole->count = TARE_UNMEASURED;
    whole->min_ns = tare_lesser(whole->min_ns, part->min_ns);
    if (first || part->max_ns == TARE_UNMEASURED ||
        (whole->max_ns != TARE_UNMEASURED && part->max_ns > whole->max_ns))
        whole->max_ns = part->max_ns;
    bool has_mean = part->mean_ns != TARE_UNMEASURED && whole->count != TARE_UNMEASURED;
    pool->sum_ns += has_mean ? (double)part->mean_ns * (double)part->count : NAN;
}

static enum tare_status add_reading(struct pool *pool, const struct tare_reading *reading)
{
    pool->readings++;
    pool->mode = reading->mode;
    pool->baked_ns = reading->baked_ns;
    if (reading->resolution_ns > pool->resolution_ns)
        pool->resolution_ns = reading->resolution_ns;
    add_summary(pool, &reading->lateness);
    enum tare_status status = tare_tally_merge(&pool->tally, &reading->tally);
    pool->untallied |= reading->tally.count != reading->lateness.count || status != TARE_OK;
    if (status == TARE_ERR_SYSTEM)
        return status;
    for (size_t i = 0; i < reading->samples.count; i++)
        if (reading->samples.samples[i].request_ns != TARE_UNMEASURED &&
            tare_series_append(&pool->samples, reading->samples.samples[i]) != TARE_OK)
            return TARE_ERR_SYSTEM;
    return TARE_OK;
}

static enum tare_status gather(const struct tare_reading *const *readings, size_t count,
                               enum tare_metric metric, enum tare_figures left_out,
                               struct pool *pool)
{
    *pool =
        (struct pool){.lateness = TARE_NO_SUMMARY, .resolution_ns = 1, .baked_ns = TARE_UNMEASURED};
    enum tare_status status = TARE_OK;
    for (size_t i = 0; i < count && status == TARE_OK; i++)
        if (readings[i] && readings[i]->metric == metric && readings[i]->figures != left_out)
            status = add_reading(pool, readings[i]);
    if (!pool->readings)
        return status;
    double mean_ns = pool->sum_ns / (double)pool->lateness.count;
    if (fabs(mean_ns) <= (double)TARE_FIGURE_MAX_NS)
        pool->lateness.mean_ns = llround(mean_ns);
    if (!pool->untallied)
        tare_take_percentiles(&pool->lateness, &pool->tally);
    return status;
}

static void free_pool(struct pool *pool)
{
    tare_tally_free(&pool->tally);
    free(pool->samples.samples);
}

static enum tare_status describe_wait(const struct pool *pool, struct tare_wait *wait)
{
    wait->lateness = pool->lateness;
    if (!pool->untallied)
        tare_tally_histogram(&pool->tally, pool->resolution_ns, &wait->histogram);
    const struct tare_series *samples = &pool->samples;
    if (!samples->count)
        return TARE_OK;
    enum tare_status status = tare_curve_make(samples->samples, samples->count, &wait->before);
    if (status == TARE_OK)
        status =
            tare_model_fit(samples->samples, samples->count, pool->resolution_ns, &wait->model);
    return status == TARE_ERR_SYSTEM ? status : TARE_OK;
}

/* A figure or a bin of 20 us stands for anything short of 21, and a lead has to cover that. */
static enum tare_status derive_leads(const struct pool *pool, enum tare_metric wait,
                                     struct tare_profile *profile)
{
    struct tare_tally upper = {0};
    const enum tare_status status =
        tare_tally_merge_raised(&upper, &pool->tally, pool->resolution_ns - 1);
    if (status == TARE_OK)
        tare_leads_derive(profile, wait, &upper, 1, TARE_UNMEASURED);
    tare_tally_free(&upper);
    return status;
}

/* A kernel's tools time its contexts. An interrupt is what a callback runs in, and a sleep ends in
 * a thread. */
static enum tare_status describe_waits(const struct tare_reading *const *readings, size_t count,
                                       struct tare_profile *profile)
{
    static const struct {
        enum tare_metric metric, wait;
    } sources[] = {{TARE_SET, TARE_SET},
                   {TARE_METRIC_IRQ, TARE_SET},
                   {TARE_SLEEP, TARE_SLEEP},
                   {TARE_METRIC_USER, TARE_SLEEP},
                   {TARE_METRIC_KERNEL, TARE_SLEEP}};
    bool described[TARE_WAITS] = {false};
    enum tare_status status = TARE_OK;
    for (size_t i = 0; i < TARE_COUNT(sources) && status == TARE_OK; i++) {
        const enum tare_metric wait = sources[i].wait;
        struct pool pool;
        if (described[wait])
            continue;
        status = gather(readings, count, sources[i].metric, TARE_GRAVITY, &pool);
        described[wait] = pool.readings > 0;
        if (status == TARE_OK && pool.readings)
            status = describe_wait(&pool, &profile->waits[wait]);
        if (status == TARE_OK && !pool.untallied)
            status = derive_leads(&pool, wait, profile);
        free_pool(&pool);
    }
    return status;
}

/* A timer that fires early with no adjust has no overhead to take off. */
static int64_t overhead_ns(const struct pool *pool, struct tare_profile *profile)
{
    int64_t least_ns = pool->lateness.min_ns;
    if (least_ns == TARE_UNMEASURED || least_ns >= 0)
        return least_ns;
    TARE_TEXT_SET(profile->reason, "a timer fired early, so nothing can be taken off");
    tare_warn(&profile->warnings,
              "a timer fired %" PRId64 " ns early: an adjustment that was in "
              "force is too large, or the request was another",
              -least_ns);
    return TARE_UNMEASURED;
}

static int64_t to_units(int64_t ns, int64_t unit_ns)
{
    return ns == TARE_UNMEASURED ? ns : ns < 0 ? 0 : ns / unit_ns;
}

static void derive(const struct pool pools[TARE_METRICS], struct tare_profile *profile)
{
    const int64_t unit_ns = clock_unit_ns(profile->clock);
    profile->overhead_ns.irq = tare_lesser(overhead_ns(&pools[TARE_SET], profile),
                                           overhead_ns(&pools[TARE_METRIC_IRQ], profile));
    profile->overhead_ns.kernel = overhead_ns(&pools[TARE_METRIC_KERNEL], profile);
    profile->overhead_ns.user = tare_lesser(overhead_ns(&pools[TARE_SLEEP], profile),
                                            overhead_ns(&pools[TARE_METRIC_USER], profile));

    profile->adjust =
        tare_adjust_of_totals(to_units(pools[TARE_SET].lateness.min_ns, unit_ns),
                              to_units(pools[TARE_SLEEP].lateness.min_ns, unit_ns),
                              to_units(pools[TARE_METRIC_CLOCK_START].lateness.min_ns, unit_ns));
    profile->baked.set = to_units(pools[TARE_SET].baked_ns, unit_ns);
    profile->baked.sleep = to_units(pools[TARE_SLEEP].baked_ns, unit_ns);

    if (pools[TARE_SLEEP].mode == TARE_ABSOLUTE)
        profile->absolute = pools[TARE_SLEEP].lateness;
    else if (pools[TARE_SLEEP].mode == TARE_RELATIVE)
        profile->relative = pools[TARE_SLEEP].lateness;
}

/* One rejected reading spoils its run. Returns the last reason, or NULL. */
static const char *remove_rejected(const struct tare_reading **readings, size_t count)
{
    const char *reason = NULL;
    for (size_t start = 0, end; start < count; start = end) {
        const char *found = NULL;
        for (end = start; end < count && readings[end]->run == readings[start]->run; end++)
            found = found ? found : readings[end]->rejection;
        for (size_t i = start; found && i < end; i++)
            readings[i] = NULL;
        reason = found ? found : reason;
    }
    return reason;
}

enum tare_status tare_result_make(const struct tare_reading **readings, size_t count,
                                  struct tare_profile *profile)
{
    const char *reason = remove_rejected(readings, count);
    profile->clock_hz = TARE_NS_PER_S / clock_unit_ns(profile->clock);
    struct pool pools[TARE_METRICS] = {0};
    enum tare_status status = TARE_OK;
    bool has_least = false;
    for (enum tare_metric i = 0; i < TARE_METRICS && status == TARE_OK; i++) {
        status = gather(readings, count, i, TARE_AFTER_GRAVITY, &pools[i]);
        has_least |= pools[i].lateness.min_ns != TARE_UNMEASURED;
    }
    if (status == TARE_OK)
        status = describe_waits(readings, count, profile);
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        has_least |= profile->waits[wait].lateness.min_ns != TARE_UNMEASURED;
    if (status == TARE_OK)
        derive(pools, profile);
    if (!has_least) {
        profile->status = TARE_REJECTED;
        TARE_TEXT_SET(profile->reason,
                      reason ? reason : "the file does not give the least lateness");
    }
    for (enum tare_metric i = 0; i < TARE_METRICS; i++)
        free_pool(&pools[i]);
    return status;
}
