/* Profiles and results as rows. Failures stick to the connection. */
#ifndef TARE_REVISIONS_H
#define TARE_REVISIONS_H

#include "body.h"
#include "catalog.h"
#include "sql.h"

#define FILTER_VALUES(filter) \
    TEXT((filter)->board), TEXT((filter)->clock), TEXT((filter)->build), TEXT((filter)->origin)

/** Whether a row of `profiles` rests on a run that is retracted. Its pin then lies dormant. */
#define RETRACTED                                              \
    "EXISTS (SELECT 1 FROM sources JOIN runs ON runs.id = run" \
    " WHERE profile = profiles.id AND retracted_s)"

/** Loads a row of `profiles`, with its pin and its health. */
void tare_revision_load(struct tare_db *db, int64_t id, struct tare_profile *profile);
/** The same for a row that a filter has found; with an id of 0, says that there is none. */
enum tare_status tare_revision_found(struct tare_db *db, int64_t id,
                                     const struct tare_profile_filter *filter,
                                     struct tare_profile *profile, struct tare_error *err);
/** Reports the profile, as it is now, to the watcher. */
void tare_note_profile(struct tare_db *db, int64_t id);
/** Makes `best` the line's best profile, and its current one unless another is pinned. */
void tare_revision_elect(struct tare_db *db, const struct tare_profile *line, int64_t best);

/** False if the line has no current profile. */
bool tare_line_current(struct tare_db *db, const struct tare_profile *line,
                       struct tare_profile *current);
/** Of the line's current profile. Take it before a change, and hand it to the next call after. */
enum tare_health tare_line_health(struct tare_db *db, const struct tare_profile *line);
void tare_line_note_health(struct tare_db *db, const struct tare_profile *line,
                           enum tare_health was);

/** A build that the first release stored under another id keeps that id. */
void tare_build_adopt_id(struct tare_db *db, const char *board, struct tare_build *build);

/* What makes revisions and moves their health. */

/** Stores one result of a run that is ending. Unless the run is a trial, the result is evidence on
 *  its profiles, and unless it only verified, it makes the next revision. */
void tare_result_publish(struct tare_db *db, const struct tare_run *run,
                         const struct tare_profile *found);
/** Stores a result of an attempt that was cut short, if it speaks against any constants. */
void tare_result_salvage(struct tare_db *db, const struct tare_run *run,
                         const struct tare_profile *found);
/** After a retraction or its undoing: folds the line again, and chooses its current profile. */
void tare_line_republish(struct tare_db *db, const struct tare_profile *line);
/** Call it once a unit has been changed or removed. It leaves the lines that it is no longer of. */
void tare_unit_withdraw(struct tare_db *db, const char *name);

#endif
