/* The results that are evidence, and the fold of them into ceilings, faults, watches and pools.
 * Failures stick to the connection. */
#ifndef TARE_EVIDENCE_H
#define TARE_EVIDENCE_H

#include "sql.h"
#include "verdict.h"

/** Lists result number `id` of a run and folds it in, unless it is of a plain import. Unless the
 *  run is `whole`, it can only speak against constants. Returns whether it joined its pool. */
bool tare_evidence_add(struct tare_db *db, const struct tare_run *run, int64_t id,
                       const struct tare_profile *result, bool whole);
/** Holds each unit of the line that has drifted to its latest overhead. */
void tare_evidence_accept(struct tare_db *db, const struct tare_profile *line, const char *by);
/** The unit leaves the line's pool, and is no longer watched. What it saw stays. */
void tare_evidence_withdraw(struct tare_db *db, const struct tare_profile *line, const char *unit);
/** Folds the line's evidence from its start, without the runs that are retracted. */
void tare_evidence_refold(struct tare_db *db, const struct tare_profile *line);
/** At the start: folds what a migration has left to do. */
enum tare_status tare_evidence_refresh(struct tare_db *db, struct tare_error *err);

/* The ceiling and the faults of each line. */

/** Lowers the ceiling by result number `id`, and starts or ends faults. */
void tare_ceilings_fold(struct tare_db *db, int64_t id, const struct tare_profile *result,
                        struct tare_witness witness);
/** All that bears on the profiles of this one's line and status. */
struct tare_evidence tare_ceilings_load(struct tare_db *db, const struct tare_profile *profile);

/* The latest calibration of each unit, and the profile that they make together. */

/** Makes result number `id` its unit's part of the pool. False if the unit has a later one. */
bool tare_pool_join(struct tare_db *db, int64_t id, const struct tare_profile *result);
/** Replaces *line by the pool of its status, and with `lower` keeps that under the ceiling. False
 *  if the pool is empty. */
bool tare_pool_load(struct tare_db *db, struct tare_profile *line, bool lower);

/* Each unit's overheads, and the drift that they show. */

/** Makes result number `id` its unit's latest. */
void tare_watches_fold(struct tare_db *db, int64_t id, const struct tare_profile *result,
                       struct tare_witness witness, bool accepted);
/** Marks a profile that is ok as drifted if a unit has, and notes who last accepted a drift. */
void tare_watches_judge(struct tare_db *db, struct tare_profile *profile);
/** Has a new profile promise no more than the accepted verifications found. Returns the run of the
 *  last that changed it, or 0. */
int64_t tare_watches_restate(struct tare_db *db, struct tare_profile *profile);

#endif
