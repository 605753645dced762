#include "catalog.h"
#include "database.h"

struct tare_totals tare_db_totals(struct tare_db *db)
{
    return (struct tare_totals){
        .units = tare_sql_int(db, "SELECT count(*) FROM units", NULL),
        .boards = tare_sql_int(db, "SELECT count(DISTINCT board) FROM heads", NULL),
        .bytes = tare_database_size(db)};
}

bool tare_db_has_work(struct tare_db *db)
{
    return tare_sql_int(
        db,
        "SELECT EXISTS (SELECT 1 FROM runs WHERE finished_s = 0 OR release_owed)"
        " OR EXISTS (SELECT 1 FROM units WHERE verify_every_s OR calibrate_every_s)",
        NULL);
}

int64_t tare_db_count_runs(struct tare_db *db, enum tare_run_status status)
{
    return tare_sql_int(db, "SELECT count(*) FROM runs WHERE status = ?",
                        VALUES(TEXT(tare_run_status_names[status])));
}
