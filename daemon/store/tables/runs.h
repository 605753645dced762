/* Runs, their samples and their units as rows. Failures stick to the connection. */
#ifndef TARE_RUNS_H
#define TARE_RUNS_H

#include "sql.h"

/** Stores a queued run from its kind, unit, board, origin and request, and returns its id. */
int64_t tare_run_insert(struct tare_db *db, const struct tare_run *run);

/* Each reports the record, as it is now, to the watcher. */
void tare_note_unit(struct tare_db *db, enum tare_change_kind kind, const char *name);
void tare_note_run(struct tare_db *db, enum tare_change_kind kind, int64_t id);

void tare_samples_insert(struct tare_db *db, int64_t run, const struct tare_series_list *list);

/* The images that trials have left on boards. */

/** Call it before a trial may flash its image, which could be any until it is described. */
void tare_trial_image_add(struct tare_db *db, int64_t run, const struct tare_unit *unit);

#endif
