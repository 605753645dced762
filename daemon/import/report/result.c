#include "result.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The usable readings of one metric, taken together. */
struct pool {
    size_t readings;
    bool untallied; /* One of them lacks its distribution. */
    struct tare_summary lateness;
    double sum_ns;
    int64_t resolution_ns, baked_ns;
    const char *mode;
    struct tare_tally tally;
    struct tare_series samples; /* Those with a request. */
};

int64_t tare_clock_unit_ns(const char *clock)
{
    int64_t unit_ns = tare_unit_ns((struct tare_span){clock, clock + strcspn(clock, "-")});
    return unit_ns ? unit_ns : TARE_NS_PER_US;
}

static int64_t lesser(int64_t a, int64_t b)
{
    return a == TARE_UNMEASURED || (b != TARE_UNMEASURED && b < a) ? b : a;
}

/* A count or a maximum that one reading lacks is not known of the whole. */
static void add_summary(struct pool *pool, const struct tare_summary *part)
{
    struct tare_summary *whole = &pool->lateness;
    bool first = pool->readings == 1;
    if (whole->count == TARE_UNMEASURED || part->count == TARE_UNMEASURED ||
        __builtin_add_overflow(whole->count, part->count, &whole->count))
        whole->count = TARE_UNMEASURED;
    whole->min_ns = lesser(whole->min_ns, part->min_ns);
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
                               const char *metric, struct pool *pool)
{
    *pool = (struct pool){
        .lateness = TARE_NO_SUMMARY, .resolution_ns = 1, .baked_ns = TARE_UNMEASURED, .mode = ""};
    enum tare_status status = TARE_OK;
    for (size_t i = 0; i < count && status == TARE_OK; i++)
        if (readings[i] && strcmp(readings[i]->metric, metric) == 0)
            status = add_reading(pool, readings[i]);
    if (!pool->readings)
        return status;
    double mean_ns = pool->sum_ns / (double)pool->lateness.count;
    if (fabs(mean_ns) <= (double)TARE_FIGURE_MAX_NS)
        pool->lateness.mean_ns = llround(mean_ns);
    if (!pool->untallied) {
        struct tare_summary tallied = tare_tally_summary(&pool->tally);
        pool->lateness.p50_ns = tallied.p50_ns;
        pool->lateness.p99_ns = tallied.p99_ns;
    }
    return status;
}

static void free_pool(struct pool *pool)
{
    tare_tally_free(&pool->tally);
    free(pool->samples.samples);
}

static enum tare_status describe_wait(const struct pool *pool, struct tare_wait *wait)
{
    if (!pool->readings)
        return TARE_OK;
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

/* Early in itself, a timer has no overhead to take off. */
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

enum metric {
    SET,
    SLEEP,
    CLOCK_START,
    IRQ,
    KERNEL,
    USER,
    METRICS
};

static void derive(const struct pool pools[METRICS], struct tare_profile *profile)
{
    const int64_t unit_ns = tare_clock_unit_ns(profile->clock);
    profile->clock_hz = TARE_NS_PER_S / unit_ns;
    profile->overhead_ns.irq =
        lesser(overhead_ns(&pools[SET], profile), overhead_ns(&pools[IRQ], profile));
    profile->overhead_ns.kernel = overhead_ns(&pools[KERNEL], profile);
    profile->overhead_ns.user =
        lesser(overhead_ns(&pools[SLEEP], profile), overhead_ns(&pools[USER], profile));

    /* A sleep takes off set too, so set must not exceed the total. */
    struct tare_adjust *adjust = &profile->adjust;
    int64_t total = to_units(pools[SLEEP].lateness.min_ns, unit_ns);
    adjust->set = to_units(pools[SET].lateness.min_ns, unit_ns);
    if (adjust->set != TARE_UNMEASURED)
        adjust->set = lesser(adjust->set, total);
    adjust->sleep =
        total != TARE_UNMEASURED && adjust->set != TARE_UNMEASURED ? total - adjust->set : total;
    adjust->clock_start = to_units(pools[CLOCK_START].lateness.min_ns, unit_ns);
    profile->baked.set = to_units(pools[SET].baked_ns, unit_ns);
    profile->baked.sleep = to_units(pools[SLEEP].baked_ns, unit_ns);

    if (strcmp(pools[SLEEP].mode, "absolute") == 0)
        profile->absolute = pools[SLEEP].lateness;
    else if (strcmp(pools[SLEEP].mode, "relative") == 0)
        profile->relative = pools[SLEEP].lateness;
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
    static const char *const names[METRICS] = {"set", "sleep",  "clock_start",
                                               "irq", "kernel", "user"};
    const char *reason = remove_rejected(readings, count);
    struct pool pools[METRICS] = {0};
    enum tare_status status = TARE_OK;
    bool has_least = false;
    for (enum metric i = 0; i < METRICS && status == TARE_OK; i++) {
        status = gather(readings, count, names[i], &pools[i]);
        has_least |= pools[i].lateness.min_ns != TARE_UNMEASURED;
    }
    if (status == TARE_OK)
        status = describe_wait(&pools[SET], &profile->set);
    if (status == TARE_OK)
        status = describe_wait(&pools[SLEEP], &profile->sleep);
    if (status == TARE_OK)
        derive(pools, profile);
    if (!has_least) {
        profile->status = TARE_REJECTED;
        TARE_TEXT_SET(profile->reason,
                      reason ? reason : "the file does not give the least lateness");
    }
    for (enum metric i = 0; i < METRICS; i++)
        free_pool(&pools[i]);
    return status;
}
