/* A connection, and SQL with bound values.
 *
 * The first failure sticks: later statements do nothing and yield no rows, and the transaction is
 * undone. So a function may run several, and ask tare_sql_status() once. */
#ifndef TARE_SQL_H
#define TARE_SQL_H

#include <sqlite3.h>

#include "store.h"

struct tare_db {
    sqlite3 *handle;
    size_t unit_changes; /* Among `changes`, or left out of them. */
    struct tare_error failure;
    struct tare_change *changes, **last_change;
    struct tare_pool_cache *pool_cache;
};

struct tare_value {
    int type; /* SQLITE_INTEGER, SQLITE_TEXT or SQLITE_BLOB; 0 ends a list. */
    int64_t number;
    const void *bytes;
};

/* Texts and blobs are borrowed until the last row has been read. */
#define INT(value) ((struct tare_value){SQLITE_INTEGER, (int64_t)(value), NULL})
#define TEXT(value) ((struct tare_value){SQLITE_TEXT, 0, value})
#define BLOB(value, size) ((struct tare_value){SQLITE_BLOB, (int64_t)(size), value})
#define VALUES(...) ((const struct tare_value[]){__VA_ARGS__, {0}})

struct tare_row {
    struct tare_db *db;
    sqlite3_stmt *statement;
    int column;
};

/* Each text of `sql` has one statement: running it again ends its rows. `values` may be NULL. */
struct tare_row tare_sql_query(struct tare_db *db, const char *sql,
                               const struct tare_value *values);
/** Returns the number of rows changed. */
int64_t tare_sql_exec(struct tare_db *db, const char *sql, const struct tare_value *values);
/** The first column of the first row; 0 if there is none. */
int64_t tare_sql_int(struct tare_db *db, const char *sql, const struct tare_value *values);
/** Runs several statements that take no values. */
void tare_sql_script(struct tare_db *db, const char *sql);

/** Moves to the next row, or the first. The calls after it each take one column, in order. */
bool tare_row_next(struct tare_row *row);
int64_t tare_row_int(struct tare_row *row);
const char *tare_row_text(struct tare_row *row);
const void *tare_row_blob(struct tare_row *row, size_t *size);
void tare_row_copy(struct tare_row *row, char *to, size_t size);
#define TARE_ROW_COPY(row, array) tare_row_copy(row, array, sizeof(array))

enum tare_status tare_sql_status(const struct tare_db *db, struct tare_error *err);
/** For a query that found no row: the connection's failure if it has one, else not found. */
enum tare_status tare_sql_missing(const struct tare_db *db, struct tare_error *err,
                                  const char *format, ...) TARE_PRINTF(3);
/** Makes the connection's latest result its failure, if it is one. */
void tare_sql_check(struct tare_db *db, int code);

/** Opens a file with sqlite3_open_v2's flags. Close it even if this fails. */
enum tare_status tare_sql_open(struct tare_db *db, const char *path, int flags,
                               struct tare_error *err);
void tare_sql_close(struct tare_db *db);

void tare_sql_begin(struct tare_db *db, bool write);
/** Commits if `status` is TARE_OK and nothing failed, else undoes. Clears the failure. */
enum tare_status tare_sql_end(struct tare_db *db, enum tare_status status, struct tare_error *err);

/* The list of what a write changed, for tare_store_watch(). */

/** Adds a change, and returns room for a copy of its record. NULL if the connection has failed. */
void *tare_change_add(struct tare_db *db, enum tare_change_kind kind, size_t size);

/** Hands over the changes so far. */
struct tare_change *tare_changes_take(struct tare_db *db);
bool tare_changes_touch_profiles(const struct tare_change *changes);
void tare_changes_free(struct tare_change *changes);

/* Checksums of stored values, since SQLite notices damage to its own structure alone.
 *
 * In SQL, crc32(value) is what to store beside a value. intact(value, crc32) gives the value back,
 * or fails the statement. A NULL checksum passes: samples and files of schema 1 have none. */

/** Whether every profile and result, and what is derived from them, matches its checksum. */
bool tare_checksum_bodies_intact(struct tare_db *db);

#endif
