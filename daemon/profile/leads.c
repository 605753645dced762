#include "leads.h"

#include <math.h>

#include "best_case.h"

/* A host's tail is other processes' time, and reaches milliseconds. To cover it, every wait would
 * spin that long. So its typical spin is held to twice its typical lateness, within these. */
#define HOST_SPIN_LEAST_NS 20000
#define HOST_SPIN_MOST_NS 200000

static int64_t cap_ns(const struct tare_profile *profile, const struct tare_tally *usual)
{
    if (profile->origin != TARE_HOST)
        return INT64_MAX;
    int64_t typical_ns = tare_greater(0, tare_tally_percentile_ns(usual, 50));
    return typical_ns +
           tare_lesser(tare_greater(2 * typical_ns, HOST_SPIN_LEAST_NS), HOST_SPIN_MOST_NS);
}

void tare_leads_derive(struct tare_profile *profile, enum tare_metric wait,
                       const struct tare_tally *lateness, size_t count)
{
    static const int percents[TARE_COVERS] = {50, 90, 99, 100};
    for (enum tare_cover cover = 0; lateness->count && cover < TARE_COVERS; cover++) {
        struct tare_leads *leads = &profile->precise.covers[cover];
        int64_t lead_ns = 0;
        for (size_t i = 0; i < count; i++)
            if (lateness[i].count)
                lead_ns =
                    tare_greater(lead_ns, tare_tally_percentile_ns(&lateness[i], percents[cover]));
        leads->lead[wait] =
            tare_ns_to_units(tare_lesser(lead_ns, cap_ns(profile, lateness)), profile->clock_hz);

        lead_ns = tare_units_to_ns(leads->lead[wait], profile->clock_hz);
        for (size_t i = 0; i < count; i++)
            if (lateness[i].count)
                leads->share =
                    fmin(leads->share,
                         floor(1000 * tare_tally_share_within(&lateness[i], lead_ns)) / 1000);
    }
}
