#include "leads.h"

#include <math.h>

#include "best_case.h"

/* A host's tail is other processes' time, and reaches milliseconds. To cover it, every wait would
 * spin that long. Most wakes come within a quarter of the median past it, and each further µs of
 * lead gains few of the rest. So that is the typical spin, or twice the median for the widest
 * cover. */
#define HOST_SPIN_DIVISOR 4
#define HOST_WIDEST_SPIN_FACTOR 2
#define HOST_SPIN_LEAST_NS 5000
#define HOST_SPIN_MOST_NS 200000

static int64_t host_cap_ns(const struct tare_tally *usual, enum tare_cover cover)
{
    int64_t median_ns = tare_greater(0, tare_tally_percentile_ns(usual, 50));
    int64_t spin_ns = cover == TARE_COVER_MAX ? HOST_WIDEST_SPIN_FACTOR * median_ns
                                              : median_ns / HOST_SPIN_DIVISOR;
    return median_ns + tare_lesser(tare_greater(spin_ns, HOST_SPIN_LEAST_NS), HOST_SPIN_MOST_NS);
}

static int64_t cap_ns(const struct tare_profile *profile, const struct tare_tally *usual,
                      enum tare_cover cover)
{
    const int64_t budget_ns =
        cover == TARE_COVER_BUDGET
            ? tare_greater(0, tare_tally_percentile_ns(usual, 99)) + TARE_LEAD_BUDGET_NS
            : INT64_MAX;
    return profile->origin == TARE_HOST ? tare_lesser(budget_ns, host_cap_ns(usual, cover))
                                        : budget_ns;
}

void tare_leads_derive(struct tare_profile *profile, enum tare_metric wait,
                       const struct tare_tally *lateness, size_t count, int64_t most_ns)
{
    for (enum tare_cover cover = 0; lateness->count && cover < TARE_COVERS; cover++) {
        struct tare_leads *leads = &profile->covers[cover];
        const int percent = (int)lround(
            100 * tare_cover_shares[cover == TARE_COVER_BUDGET ? TARE_COVER_P99 : cover]);
        int64_t lead_ns = 0;
        for (size_t i = 0; i < count; i++)
            if (lateness[i].count)
                lead_ns = tare_greater(lead_ns, tare_tally_percentile_ns(&lateness[i], percent));
        lead_ns = tare_lesser(lead_ns, most_ns);
        leads->lead[wait] = tare_ns_to_units(tare_lesser(lead_ns, cap_ns(profile, lateness, cover)),
                                             profile->clock_hz);

        lead_ns = tare_units_to_ns(leads->lead[wait], profile->clock_hz);
        for (size_t i = 0; i < count; i++)
            if (lateness[i].count)
                leads->share =
                    fmin(leads->share,
                         floor(1000 * tare_tally_share_within(&lateness[i], lead_ns)) / 1000);
    }
}
