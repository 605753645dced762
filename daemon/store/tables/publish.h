/* Failures stick to the connection. */
#ifndef TARE_PUBLISH_H
#define TARE_PUBLISH_H

#include "sql.h"

/** Stores one result of a run that is ending. Unless the run is a trial, the result is evidence on
 *  its profiles, and unless it only verified, it makes the next revision. */
void tare_result_publish(struct tare_db *db, const struct tare_run *run,
                         const struct tare_profile *found);
/** Call it once a unit has been changed or removed. It leaves the lines that it is no longer of. */
void tare_unit_withdraw(struct tare_db *db, const char *name);

#endif
