#include "sql.h"

#include <zlib.h>

#define FIRST_CHECKED_VERSION 3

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

void tare_checksum_register(struct tare_db *db)
{
    const int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    tare_sql_check(
        db, sqlite3_create_function(db->handle, "crc32", 1, flags, NULL, call_crc32, NULL, NULL));
    tare_sql_check(
        db, sqlite3_create_function(db->handle, "intact", 2, flags, NULL, call_intact, NULL, NULL));
}

bool tare_checksum_bodies_intact(struct tare_db *db)
{
    if (tare_sql_int(db, "PRAGMA user_version", NULL) < FIRST_CHECKED_VERSION)
        return !db->failure.status;
    return tare_sql_int(db,
                        "SELECT NOT EXISTS (SELECT 1 FROM profiles WHERE crc32 <> crc32(body)"
                        " UNION ALL SELECT 1 FROM results WHERE crc32 <> crc32(body))",
                        NULL);
}
