#include "evidence.h"

#include "body.h"

/* Returns whether the result joined its pool. */
static bool fold(struct tare_db *db, int64_t id, const struct tare_profile *result)
{
    struct tare_row row = tare_sql_query(
        db, "SELECT unit, derived, present, accepted_s FROM evidence WHERE result = ?",
        VALUES(INT(id)));
    char unit[TARE_NAME_SIZE];
    if (!tare_row_next(&row))
        return false;
    TARE_ROW_COPY(&row, unit);
    const struct tare_witness witness = {unit, tare_row_int(&row)};
    const bool present = tare_row_int(&row), accepted = tare_row_int(&row);

    tare_ceilings_fold(db, id, result, witness);
    if (present)
        tare_watches_fold(db, id, result, witness, accepted);
    return present && witness.derived && result->status != TARE_REJECTED &&
           tare_pool_join(db, id, result);
}

static void fold_rows(struct tare_row row)
{
    for (struct tare_profile result; tare_row_next(&row);) {
        const int64_t id = tare_row_int(&row);
        tare_result_load(row.db, id, &result);
        fold(row.db, id, &result);
    }
}

bool tare_evidence_add(struct tare_db *db, const struct tare_run *run, int64_t id,
                       const struct tare_profile *result, bool whole)
{
    const int64_t paired_run = run->request.paired_run;
    tare_sql_exec(
        db,
        "INSERT INTO evidence (board, clock, build, origin, result, run, derived, status,"
        " folded, unit, present, measured) SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, 1, unit,"
        " ?11 AND EXISTS (SELECT 1 FROM units WHERE name = unit AND board IN ('', ?1)"
        " AND origin = ?4), iif(id = ?6, ?5, (SELECT min(id) FROM results"
        " WHERE run = ?9)) FROM runs WHERE id = ?9 AND (unit <> '' OR ?10 <> '')",
        VALUES(LINE_VALUES(result), INT(id), INT(run->id), INT(run->kind != TARE_RUN_VERIFY),
               TEXT(tare_standing_names[result->status]), INT(paired_run ? paired_run : run->id),
               TEXT(result->source.lab), INT(whole || result->status == TARE_REJECTED)));
    return fold(db, id, result);
}

void tare_evidence_accept(struct tare_db *db, const struct tare_profile *line, const char *by)
{
    fold_rows(tare_sql_query(db,
                             "UPDATE evidence SET accepted_s = strftime('%s') + 0, accepted_by = ?5"
                             " WHERE result IN (SELECT result FROM watches WHERE suspect"
                             " AND " OF_LINE ") RETURNING result",
                             VALUES(LINE_VALUES(line), TEXT(by))));
}

void tare_evidence_withdraw(struct tare_db *db, const struct tare_profile *line, const char *unit)
{
    const struct tare_value *values = VALUES(LINE_VALUES(line), TEXT(unit));
    tare_sql_exec(db, "UPDATE evidence SET present = 0 WHERE " OF_LINE " AND unit = ?5", values);
    tare_sql_exec(db, "DELETE FROM pool WHERE " OF_LINE " AND unit = ?5", values);
    tare_sql_exec(db, "DELETE FROM watches WHERE " OF_LINE " AND unit = ?5", values);
    /* Its fault is ended by any later calibration now, and there may have been one. */
    if (tare_sql_int(db, "SELECT 1 FROM faults WHERE " OF_LINE, VALUES(LINE_VALUES(line))))
        tare_evidence_refold(db, line);
}

void tare_evidence_refold(struct tare_db *db, const struct tare_profile *line)
{
    const struct tare_value *values = VALUES(LINE_VALUES(line));
    tare_sql_exec(db,
                  "UPDATE evidence SET folded = 1, counts = NOT EXISTS (SELECT 1 FROM runs"
                  " WHERE retracted_s AND id IN (evidence.run, (SELECT run FROM results"
                  " WHERE id = measured))) WHERE " OF_LINE,
                  values);
    tare_sql_exec(db, "DELETE FROM ceilings WHERE " OF_LINE, values);
    tare_sql_exec(db, "DELETE FROM faults WHERE " OF_LINE, values);
    tare_sql_exec(db, "DELETE FROM watches WHERE " OF_LINE, values);
    tare_sql_exec(db, "DELETE FROM pool WHERE " OF_LINE, values);
    fold_rows(tare_sql_query(
        db, "SELECT result FROM evidence WHERE counts AND " OF_LINE " ORDER BY result", values));
}

enum tare_status tare_evidence_refresh(struct tare_db *db, struct tare_error *err)
{
    struct tare_profile line;
    tare_sql_begin(db, false); /* It becomes a write only if there is something to do. */
    for (int64_t id;
         (id = tare_sql_int(db, "SELECT min(result) FROM evidence WHERE NOT folded", NULL));) {
        tare_result_load(db, id, &line);
        tare_sql_exec(db, "UPDATE evidence SET folded = 1 WHERE result = ?", VALUES(INT(id)));
        tare_evidence_refold(db, &line);
    }
    return tare_sql_end(db, TARE_OK, err);
}
