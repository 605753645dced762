#include <string.h>

#include "catalog.h"
#include "runs.h"
#include "sql.h"

enum tare_status tare_db_gate_keep(struct tare_db *db, int64_t run, const char *outcome,
                                   const char *report, struct tare_error *err)
{
    tare_sql_exec(db, "REPLACE INTO gates (run, outcome, report) VALUES (?, ?, ?)",
                  VALUES(INT(run), TEXT(outcome), TEXT(report)));
    tare_note_run(db, TARE_CHANGED_RUN, run);
    return tare_sql_status(db, err);
}

cJSON *tare_db_gate_report(struct tare_db *db, int64_t run)
{
    struct tare_row row =
        tare_sql_query(db, "SELECT report FROM gates WHERE run = ?", VALUES(INT(run)));
    const char *report = tare_row_next(&row) ? tare_row_text(&row) : "";
    return tare_json_parse(report, strlen(report), NULL);
}
