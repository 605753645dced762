/* What makes revisions and moves their health. Failures stick to the connection. */
#ifndef TARE_PUBLISH_H
#define TARE_PUBLISH_H

#include "sql.h"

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
