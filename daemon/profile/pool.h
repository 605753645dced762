/* One profile from the latest result of each unit.
 *
 * `set` is the least set and `set + sleep` the least total. Pads, leads and floors are the
 * greatest, overheads the least, and lateness spans all the units. Costs are the costliest unit's
 * under the pooled leads, and a histogram the slowest's. */
#ifndef TARE_POOL_H
#define TARE_POOL_H

#include "profile.h"

/* Start, add each other result, lower the constants if need be, and finish. None is rejected. */
void tare_pool_start(struct tare_profile *pooled, const struct tare_profile *newest);
void tare_pool_add(struct tare_profile *pooled, const struct tare_profile *other);
void tare_pool_finish(struct tare_profile *pooled);

/** Has a finished profile promise no better lateness than a verification found. Returns whether
 *  that changed it. */
bool tare_pool_restate(struct tare_profile *profile, const struct tare_profile *verification);
/** Whether an old revision is of the same results as a new pool, and no more cautious. */
bool tare_pool_stands_for(const struct tare_profile *old, const struct tare_profile *pooled);

/** The figures that pooling needs of every result, to keep in memory. A large pool is made of
 *  these, and of a few whole results for the curves and the warnings. */
struct tare_pool_figures {
    unsigned char bytes[1024];
};

struct tare_pool_figures tare_pool_figures_of(const struct tare_profile *result);
/** Overwrites those figures of an initialised profile. */
void tare_pool_figures_put(const struct tare_pool_figures *figures, struct tare_profile *result);
/** Whether a result of which only those figures are known has a histogram that the pool needs. */
bool tare_pool_wants_whole(const struct tare_profile *pooled, const struct tare_profile *other);

#endif
