/* Units' results as the verdict and the pool read them. Failures stick to the connection. A `line`
 * is any profile or result of the board, clock, build and origin that are meant. */
#ifndef TARE_EVIDENCE_H
#define TARE_EVIDENCE_H

#include "sql.h"
#include "verdict.h"

/** The values ?1 to ?4 that name a line, and what they are compared with. */
#define LINE_VALUES(profile)                                                   \
    TEXT((profile)->board), TEXT((profile)->clock), TEXT((profile)->build.id), \
        TEXT(tare_origin_name((profile)->origin))
#define OF_LINE "board = ?1 AND clock = ?2 AND build = ?3 AND origin = ?4"

/** Adds result number `id` of a run. False if no unit measured it. */
bool tare_evidence_add(struct tare_db *db, const struct tare_run *run, int64_t id,
                       const struct tare_profile *result);
/** Its items are borrowed until the next call of a function here. */
struct tare_history tare_evidence_load(struct tare_db *db, const struct tare_profile *line);
/** Notes in *line who last accepted a drift. */
void tare_evidence_note_acceptance(struct tare_db *db, struct tare_profile *line);
/** For the one connection that writes: keeps the latest lines' evidence and pools in memory. */
void tare_evidence_cache(struct tare_db *db);
/** Makes the result its unit's part of the pool. False if the unit has gone, or has a later one. */
bool tare_pool_join(struct tare_db *db, int64_t id, const struct tare_profile *result);
/** Replaces *line by the pool of its status. Returns the number of units. */
int64_t tare_pool_load(struct tare_db *db, struct tare_profile *line);
/** After a retraction or its undoing: what counts of the line's evidence, and its pool. */
void tare_evidence_recount(struct tare_db *db, const struct tare_profile *line);
/** At the start: calls tare_evidence_cache(), and fills in what is derived from the results,
 *  unless this build of the daemon has. */
enum tare_status tare_evidence_refresh(struct tare_db *db, struct tare_error *err);

#endif
