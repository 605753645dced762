/* Notes of what a write changed, for the watcher. Private to the store. */
#ifndef TARE_CHANGES_H
#define TARE_CHANGES_H

#include "sql.h"

/* Each copies the record as it is now. A failure sticks to the connection. */
void tare_note_unit(struct tare_db *db, enum tare_change_kind kind, const char *name);
void tare_note_run(struct tare_db *db, int64_t id);
void tare_note_profile(struct tare_db *db, enum tare_change_kind kind, int64_t id);

/** Hands over the notes made so far. */
struct tare_change *tare_changes_take(struct tare_db *db);
bool tare_changes_touch_profiles(const struct tare_change *changes);
void tare_changes_free(struct tare_change *changes);

#endif
