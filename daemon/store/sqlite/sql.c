#include "sql.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

void tare_sql_check(struct tare_db *db, int code)
{
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE || db->failure.status)
        return;
    const bool from_system = code == SQLITE_IOERR || code == SQLITE_CANTOPEN;
    const int cause = from_system ? errno : 0; /* sqlite3_system_errno() misses a failed commit. */
    if (code == SQLITE_FULL)
        tare_fail_errno(&db->failure, ENOSPC, "the database");
    else if (cause)
        tare_fail_errno(&db->failure, cause, "the database");
    else
        tare_fail(&db->failure, TARE_ERR_SYSTEM, "the database: %s", sqlite3_errmsg(db->handle));
}

enum tare_status tare_sql_status(const struct tare_db *db, struct tare_error *err)
{
    if (db->failure.status && err)
        *err = db->failure;
    return db->failure.status;
}

enum tare_status tare_sql_missing(const struct tare_db *db, struct tare_error *err,
                                  const char *format, ...)
{
    if (db->failure.status)
        return tare_sql_status(db, err);
    char text[TARE_TEXT_MAX];
    TARE_FORMAT_ARGS(text, sizeof text, format);
    return tare_fail(err, TARE_ERR_NOT_FOUND, "%s", text);
}

/* Statements stay prepared until the close, in SQLite's own list. */
static sqlite3_stmt *prepare(struct tare_db *db, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    while ((statement = sqlite3_next_stmt(db->handle, statement))) {
        if (strcmp(sqlite3_sql(statement), sql) == 0) {
            sqlite3_reset(statement);
            return statement;
        }
    }
    errno = 0;
    tare_sql_check(
        db, sqlite3_prepare_v3(db->handle, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL));
    return statement;
}

static int bind_value(sqlite3_stmt *statement, int index, const struct tare_value *value)
{
    if (value->type == SQLITE_INTEGER)
        return sqlite3_bind_int64(statement, index, value->number);
    if (value->type == SQLITE_TEXT)
        return sqlite3_bind_text(statement, index, value->bytes, -1, SQLITE_STATIC);
    return sqlite3_bind_blob64(statement, index, value->bytes, (sqlite3_uint64)value->number,
                               SQLITE_STATIC);
}

struct tare_row tare_sql_query(struct tare_db *db, const char *sql, const struct tare_value *values)
{
    struct tare_row row = {.db = db, .statement = db->failure.status ? NULL : prepare(db, sql)};
    for (int i = 0; row.statement && values && values[i].type; i++)
        tare_sql_check(db, bind_value(row.statement, i + 1, &values[i]));
    return row;
}

int64_t tare_sql_exec(struct tare_db *db, const char *sql, const struct tare_value *values)
{
    struct tare_row row = tare_sql_query(db, sql, values);
    tare_row_next(&row);
    return db->failure.status ? 0 : sqlite3_changes(db->handle);
}

int64_t tare_sql_int(struct tare_db *db, const char *sql, const struct tare_value *values)
{
    struct tare_row row = tare_sql_query(db, sql, values);
    const int64_t value = tare_row_next(&row) ? tare_row_int(&row) : 0;
    tare_sql_check(db, sqlite3_reset(row.statement));
    return value;
}

void tare_sql_script(struct tare_db *db, const char *sql)
{
    errno = 0;
    if (!db->failure.status)
        tare_sql_check(db, sqlite3_exec(db->handle, sql, NULL, NULL, NULL));
}

bool tare_row_next(struct tare_row *row)
{
    if (row->db->failure.status)
        return false;
    errno = 0;
    const int code = sqlite3_step(row->statement);
    tare_sql_check(row->db, code);
    row->column = 0;
    return code == SQLITE_ROW;
}

int64_t tare_row_int(struct tare_row *row)
{
    return sqlite3_column_int64(row->statement, row->column++);
}

const char *tare_row_text(struct tare_row *row)
{
    const unsigned char *text = sqlite3_column_text(row->statement, row->column++);
    return text ? (const char *)text : "";
}

const void *tare_row_blob(struct tare_row *row, size_t *size)
{
    const void *bytes = sqlite3_column_blob(row->statement, row->column);
    *size = bytes ? (size_t)sqlite3_column_bytes(row->statement, row->column) : 0;
    row->column++;
    return bytes ? bytes : "";
}

void tare_row_copy(struct tare_row *row, char *to, size_t size)
{
    snprintf(to, size, "%s", tare_row_text(row));
}
