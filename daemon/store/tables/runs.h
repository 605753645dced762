/* The steps of a run's life that live runs and imports share. Private to the store. */
#ifndef TARE_RUNS_H
#define TARE_RUNS_H

#include "sql.h"

/** Stores a queued run from its kind, unit, board, origin and request, and returns its id. */
int64_t tare_run_insert(struct tare_db *db, const struct tare_run *run);

/** Stores a run's samples. */
void tare_samples_insert(struct tare_db *db, int64_t run, const struct tare_series_list *list);

#endif
