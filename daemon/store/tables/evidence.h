/* The results that are evidence, and the fold of them into ceilings, faults, watches and pools.
 * Failures stick to the connection. */
#ifndef TARE_EVIDENCE_H
#define TARE_EVIDENCE_H

#include "sql.h"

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

#endif
