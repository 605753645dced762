/* The list of what a write changed, for tare_store_watch(). */
#ifndef TARE_CHANGES_H
#define TARE_CHANGES_H

#include "sql.h"

/** Adds a change, and returns room for a copy of its record. NULL if the connection has failed. */
void *tare_change_add(struct tare_db *db, enum tare_change_kind kind, size_t size);

/** Hands over the changes so far. */
struct tare_change *tare_changes_take(struct tare_db *db);
bool tare_changes_touch_profiles(const struct tare_change *changes);
void tare_changes_free(struct tare_change *changes);

#endif
