/* One profile from the results of several units, and what later runs say about it. */
#ifndef TARE_POOL_H
#define TARE_POOL_H

#include "profile.h"

/** Pools the latest result of each unit; results[0] is the newest, and count is at least 1.
 *  `set` is the least set and `set + sleep` the least total. Floors are the greatest, overheads
 *  the least, and lateness that of the unit whose constant is taken. Passes over rejected results.
 * Fills in `spread`. */
void tare_profile_pool(const struct tare_profile *results, size_t count,
                       struct tare_profile *pooled);

/** Judges a profile by a later result for the same board, clock, build and origin. `verifying`
 *  says that later->adjust was checked, not derived. Returns false if the result says nothing
 *  about the profile; else sets its health and health_reason. An unsafe profile stays so. */
bool tare_profile_judge(struct tare_profile *profile, const struct tare_profile *later,
                        bool verifying);

#endif
