/* Each unit's overheads, and the drift that they show. Failures stick to the connection. */
#ifndef TARE_WATCHES_H
#define TARE_WATCHES_H

#include "sql.h"
#include "verdict.h"

/** Makes result number `id` its unit's latest. */
void tare_watches_fold(struct tare_db *db, int64_t id, const struct tare_profile *result,
                       struct tare_witness witness, bool accepted);
/** Marks a profile that is ok as drifted if a unit has, and notes who last accepted a drift. */
void tare_watches_judge(struct tare_db *db, struct tare_profile *profile);
/** Has a new profile promise no more than the accepted verifications found. Returns the run of the
 *  last that changed it, or 0. */
int64_t tare_watches_restate(struct tare_db *db, struct tare_profile *profile);

#endif
