/* Taking runs out of the evidence and the profiles, and putting them back. */
#include <stdio.h>

#include "revisions.h"
#include "runs.h"

/* Sets or clears the mark, and logs who did. `ids` is a JSON list. */
static enum tare_status mark(struct tare_db *db, const char *ids, bool retracted, bool with_unit,
                             const char *by, struct tare_error *err)
{
    char line[TARE_CALLER_SIZE + 32];
    snprintf(line, sizeof line, "%s by %s\n", retracted ? "retracted" : "retraction undone", by);
    struct tare_row row =
        tare_sql_query(db,
                       "UPDATE runs SET retracted_s = iif(?2, strftime('%s') + 0, 0),"
                       " retracted_by = iif(?2, ?4, ''), retracted_with_unit = ?2 AND ?3"
                       " WHERE id IN (SELECT value FROM json_each(?1)) RETURNING id",
                       VALUES(TEXT(ids), INT(retracted), INT(with_unit), TEXT(by)));
    while (tare_row_next(&row)) {
        const int64_t id = tare_row_int(&row);
        tare_db_run_log(db, id, line, &db->failure);
        tare_note_run(db, TARE_CHANGED_RUN, id);
    }

    row = tare_sql_query(db,
                         "SELECT min(results.id) FROM json_each(?) JOIN results ON run = value"
                         " GROUP BY json_extract(body, '$.board', '$.clock', '$.build.id',"
                         " '$.origin')",
                         VALUES(TEXT(ids)));
    for (struct tare_profile result; tare_row_next(&row);) {
        tare_result_load(db, tare_row_int(&row), &result);
        tare_line_republish(db, &result);
    }
    return tare_sql_status(db, err);
}

enum tare_status tare_db_run_retract(struct tare_db *db, int64_t id, bool retracted, const char *by,
                                     struct tare_error *err)
{
    struct tare_run run;
    char ids[32];
    if (tare_db_run_get(db, id, &run, err))
        return err->status;
    if (!run.finished_s)
        return tare_fail(err, TARE_ERR_CONFLICT, "run %lld has not ended: cancel it instead",
                         (long long)id);
    if (run.request.trial ||
        !tare_sql_int(db, "SELECT 1 FROM results WHERE run = ?", VALUES(INT(id))))
        return tare_fail(err, TARE_ERR_CONFLICT, "run %lld has no part in any profile",
                         (long long)id);
    tare_text_format(ids, sizeof ids, "[%lld]", (long long)id);
    return retracted == (run.retracted_s != 0) ? TARE_OK : mark(db, ids, retracted, false, by, err);
}

enum tare_status tare_db_unit_retract(struct tare_db *db, const char *unit, bool retracted,
                                      const char *by, cJSON **ids, struct tare_error *err)
{
    *ids = NULL;
    const struct tare_value *name = VALUES(TEXT(unit));
    if (!tare_sql_int(
            db, "SELECT 1 FROM runs WHERE unit = ?1 UNION SELECT 1 FROM units WHERE name = ?1",
            name))
        return tare_sql_missing(db, err, "there is no unit named %s, and no run of one", unit);
    if (tare_sql_int(
            db, "SELECT 1 FROM runs WHERE unit = ? AND NOT finished_s AND attempts AND NOT trial",
            name))
        return tare_fail(err, TARE_ERR_CONFLICT,
                         "unit %s has a run under way: wait for it, or cancel it", unit);
    struct tare_row row =
        tare_sql_query(db,
                       "SELECT json_group_array(id) FROM runs INDEXED BY runs_by_unit"
                       " WHERE unit = ?1 AND NOT trial"
                       " AND iif(?2, NOT retracted_s, retracted_with_unit)"
                       " AND EXISTS (SELECT 1 FROM results WHERE run = runs.id)",
                       VALUES(TEXT(unit), INT(retracted)));
    const char *list = tare_row_next(&row) ? tare_row_text(&row) : "[]";
    if (mark(db, list, retracted, true, by, err))
        return err->status;
    return (*ids = cJSON_Parse(list)) ? TARE_OK : tare_fail_memory(err);
}
