#include "catalog.h"
#include "database.h"

struct tare_totals tare_db_totals(struct tare_db *db)
{
    return (struct tare_totals){
        .units = tare_sql_int(db, "SELECT count(*) FROM units", NULL),
        .boards = tare_sql_int(db, "SELECT count(DISTINCT board) FROM heads", NULL),
        .bytes = tare_database_size(db)};
}

int64_t tare_db_count_runs(struct tare_db *db, enum tare_run_status status)
{
    return tare_sql_int(db, "SELECT count(*) FROM runs WHERE status = ?",
                        VALUES(TEXT(tare_run_status_names[status])));
}
