#include "catalog.h"
#include "sql.h"

enum tare_status tare_db_count_units(struct tare_db *db, int64_t *count, struct tare_error *err)
{
    *count = tare_sql_int(db, "SELECT count(*) FROM units", NULL);
    return tare_sql_status(db, err);
}

enum tare_status tare_db_count_boards(struct tare_db *db, int64_t *count, struct tare_error *err)
{
    *count = tare_sql_int(db, "SELECT count(DISTINCT board) FROM heads", NULL);
    return tare_sql_status(db, err);
}

enum tare_status tare_db_count_runs(struct tare_db *db, enum tare_run_status status, int64_t *count,
                                    struct tare_error *err)
{
    *count = tare_sql_int(db, "SELECT count(*) FROM runs WHERE status = ?",
                          VALUES(TEXT(tare_run_status_name(status))));
    return tare_sql_status(db, err);
}

enum tare_status tare_db_count_bytes(struct tare_db *db, int64_t *count, struct tare_error *err)
{
    *count =
        tare_sql_int(db, "PRAGMA page_count", NULL) * tare_sql_int(db, "PRAGMA page_size", NULL);
    return tare_sql_status(db, err);
}
