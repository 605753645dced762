/* The leads of precise waits, from how late the waits behind them are. */
#ifndef TARE_LEADS_H
#define TARE_LEADS_H

#include "profile.h"
#include "tally.h"

/** How much longer a lone wait may spin so that others are on time too: 3 % of the CPU at 1 kHz. */
#define TARE_LEAD_BUDGET_NS 30000

/** For each share in enum tare_cover, sets the wait's lead to the least that covers that share of
 *  every distribution. The first is the usual one; empty ones are passed over. A host's leads are
 *  capped, and none is over most_ns, which may be TARE_UNMEASURED. The profile needs its origin and
 * its clock_hz. */
void tare_leads_derive(struct tare_profile *profile, enum tare_metric wait,
                       const struct tare_tally *lateness, size_t count, int64_t most_ns);

#endif
