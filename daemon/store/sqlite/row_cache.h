/* Rows of many units, kept in memory so that a change to one unit rereads only its own.
 *
 * Triggers report each change with the SQL function rows_changed(key, unit). A connection that has
 * no such triggers reads all the rows every time. */
#ifndef TARE_ROW_CACHE_H
#define TARE_ROW_CACHE_H

#include "sql.h"

/** How rows become items. Each item starts with the name of its unit. */
struct tare_row_reader {
    size_t item_size;
    /** The rows of the units from `first` to `last`, sorted by unit. */
    struct tare_row (*query)(struct tare_db *db, const void *context, const char *first,
                             const char *last);
    void (*read)(struct tare_row *row, void *item);
};

/** The items are borrowed until the next call of a function here. Failures stick, and give none. */
void *tare_row_cache_get(struct tare_db *db, const char *key, const struct tare_row_reader *reader,
                         const void *context, size_t *count);
/** Runs a script that makes the triggers, and keeps rows from then on. */
void tare_row_cache_enable(struct tare_db *db, const char *triggers);
/** At the end of a transaction: forgets what is too large to keep, or all if it was undone. */
void tare_row_cache_trim(struct tare_db *db, bool undone);
void tare_row_cache_free(struct tare_db *db);

#endif
