/* The leads of precise waits, from how late the waits behind them are. */
#ifndef TARE_LEADS_H
#define TARE_LEADS_H

#include "profile.h"
#include "tally.h"

/** For each share in enum tare_cover, sets the wait's lead to the least that covers that share of
 *  every distribution. The first is the usual one; empty ones are passed over. A host's leads are
 *  capped. The profile needs its origin and its clock_hz. */
void tare_leads_derive(struct tare_profile *profile, enum tare_metric wait,
                       const struct tare_tally *lateness, size_t count);

#endif
