/* Opens and closes a connection, and its transactions. Gives it our SQL functions. */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "sql.h"

#define BUSY_TIMEOUT_MS 5000 /* Only a tool from outside, such as sqlite3, can make us wait. */

static int64_t checksum(sqlite3_value *value)
{
    const unsigned char *bytes = sqlite3_value_blob(value);
    return (int64_t)crc32(0, bytes, (unsigned)sqlite3_value_bytes(value));
}

static void call_crc32(sqlite3_context *call, int count, sqlite3_value **values)
{
    (void)count;
    sqlite3_result_int64(call, checksum(values[0]));
}

static void call_intact(sqlite3_context *call, int count, sqlite3_value **values)
{
    (void)count;
    if (sqlite3_value_type(values[1]) == SQLITE_NULL ||
        sqlite3_value_int64(values[1]) == checksum(values[0]))
        sqlite3_result_value(call, values[0]);
    else
        sqlite3_result_error(call, "a stored value is damaged, as its checksum shows", -1);
}

static bool has_line(const char *text, const char *line, size_t length)
{
    const char *end = text + strlen(text);
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), line, length)); at++) {
        if ((at == text || at[-1] == '\n') && (at + length == end || at[length] == '\n'))
            return true;
    }
    return false;
}

/* For SQL: has_lines(text, lines) says whether the text has each of those lines. */
static void call_has_lines(sqlite3_context *call, int count, sqlite3_value **values)
{
    (void)count;
    const char *text = (const char *)sqlite3_value_text(values[0]);
    const char *lines = (const char *)sqlite3_value_text(values[1]);
    bool has = text && lines;
    while (has && *(lines += strspn(lines, "\r\n"))) {
        const size_t length = strcspn(lines, "\r\n");
        has = has_line(text, lines, length);
        lines += length;
    }
    sqlite3_result_int(call, has);
}

static void add_function(struct tare_db *db, const char *name, int count,
                         void (*call)(sqlite3_context *, int, sqlite3_value **))
{
    tare_sql_check(db, sqlite3_create_function(db->handle, name, count,
                                               SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, call, NULL,
                                               NULL));
}

enum tare_status tare_sql_open(struct tare_db *db, const char *path, int flags,
                               struct tare_error *err)
{
    *db = (struct tare_db){.last_change = &db->changes};
    tare_sql_check(db, sqlite3_open_v2(path, &db->handle, flags | SQLITE_OPEN_NOMUTEX, NULL));
    if (db->failure.status)
        return tare_sql_status(db, err);
    sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS);
    add_function(db, "crc32", 1, call_crc32);
    add_function(db, "intact", 2, call_intact);
    add_function(db, "has_lines", 2, call_has_lines);
    return tare_sql_status(db, err);
}

void tare_sql_close(struct tare_db *db)
{
    for (sqlite3_stmt *each; db->handle && (each = sqlite3_next_stmt(db->handle, NULL));)
        sqlite3_finalize(each);
    sqlite3_close(db->handle);
    db->handle = NULL;
    free(db->pool_cache);
    db->pool_cache = NULL;
}

void tare_sql_begin(struct tare_db *db, bool write)
{
    tare_sql_exec(db, write ? "BEGIN IMMEDIATE" : "BEGIN", NULL);
}

enum tare_status tare_sql_end(struct tare_db *db, enum tare_status status, struct tare_error *err)
{
    for (sqlite3_stmt *each = NULL; (each = sqlite3_next_stmt(db->handle, each));)
        sqlite3_reset(each);
    if (status == TARE_OK)
        tare_sql_exec(db, "COMMIT", NULL);
    if (db->failure.status)
        status = tare_sql_status(db, err);
    db->failure.status = TARE_OK;
    if (!sqlite3_get_autocommit(db->handle))
        sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
    return status;
}
