#include "catalog.h"
#include "database.h"

enum tare_status tare_db_totals(struct tare_db *db, struct tare_totals *totals,
                                struct tare_error *err)
{
    totals->units = tare_sql_int(db, "SELECT count(*) FROM units", NULL);
    totals->boards = tare_sql_int(db, "SELECT count(DISTINCT board) FROM heads", NULL);
    totals->bytes = tare_database_size(db);
    return tare_sql_status(db, err);
}

enum tare_status tare_db_count_runs(struct tare_db *db, enum tare_run_status status, int64_t *count,
                                    struct tare_error *err)
{
    *count = tare_sql_int(db, "SELECT count(*) FROM runs WHERE status = ?",
                          VALUES(TEXT(tare_run_status_names[status])));
    return tare_sql_status(db, err);
}
