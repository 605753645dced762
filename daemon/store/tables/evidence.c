#include "evidence.h"

#include <stdlib.h>
#include <string.h>

#include "body.h"
#include "pool.h"

/* Raise it when tare_testimony_of() or tare_pool_figures_of() comes to give other bytes. */
#define DERIVED_VERSION 1
/* A pool takes its curves and warnings from this many results, and only figures from the rest. */
#define WHOLE_RESULTS 4

static void put_testimony(struct tare_db *db, int64_t id, const struct tare_profile *result,
                          bool derived)
{
    const struct tare_testimony says = tare_testimony_of(result, derived);
    tare_sql_exec(db, "UPDATE evidence SET testimony = ?2, crc32 = crc32(?2) WHERE result = ?1",
                  VALUES(INT(id), BLOB(&says, sizeof says)));
}

bool tare_evidence_add(struct tare_db *db, const struct tare_run *run, int64_t id,
                       const struct tare_profile *result)
{
    const int64_t paired_run = run->request.paired_run;
    const bool derived = run->kind != TARE_RUN_VERIFY;
    if (!tare_sql_exec(db,
                       "INSERT INTO evidence (board, clock, build, origin, result, run, derived, "
                       "status, unit, present, measured)"
                       " SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, unit, EXISTS (SELECT 1 FROM units "
                       "WHERE name = unit AND board IN ('', ?1) AND origin = ?4),"
                       " iif(id = ?6, ?5, (SELECT min(id) FROM results WHERE run = ?9)) FROM runs "
                       "WHERE id = ?9 AND unit <> ''",
                       VALUES(LINE_VALUES(result), INT(id), INT(run->id), INT(derived),
                              TEXT(tare_standing_name(result->status)),
                              INT(paired_run ? paired_run : run->id))))
        return false;
    put_testimony(db, id, result, derived);
    /* A schedule's passes would pile up, and only the last says anything. */
    if (!derived && result->status == TARE_VERIFIED)
        tare_sql_exec(db,
                      "UPDATE evidence SET counts = 0 WHERE " OF_LINE
                      " AND unit = ?5 AND counts = 1 AND result <> ?6"
                      " AND NOT derived AND status = 'verified' AND NOT accepted_s AND "
                      "substr(testimony, ?7, length(?8)) = ?8",
                      VALUES(LINE_VALUES(result), TEXT(run->unit), INT(id),
                             INT(1 + offsetof(struct tare_testimony, early)),
                             BLOB(&tare_never_early, sizeof tare_never_early)));
    return true;
}

struct tare_history tare_evidence_load(struct tare_db *db, struct tare_profile *line)
{
    struct tare_history history = {0};
    size_t capacity = 0;
    struct tare_row row = tare_sql_query(
        db,
        "SELECT unit, present, gone_at, run, result, measured, accepted_s, accepted_by, "
        "testimony FROM evidence INDEXED BY evidence_in_order"
        " WHERE counts AND " OF_LINE " ORDER BY present, unit, measured, result",
        VALUES(LINE_VALUES(line)));
    while (tare_row_next(&row)) {
        if (history.count == capacity) {
            capacity = 2 * capacity + 8;
            struct tare_evidence *grown = reallocarray(history.items, capacity, sizeof *grown);
            if (!grown) {
                tare_fail_memory(&db->failure);
                break;
            }
            history.items = grown;
        }
        struct tare_evidence *evidence = &history.items[history.count];
        TARE_ROW_COPY(&row, evidence->unit);
        evidence->present = tare_row_int(&row);
        evidence->gone_at = tare_row_int(&row);
        evidence->run = tare_row_int(&row);
        evidence->stored = tare_row_int(&row);
        evidence->measured = tare_row_int(&row);
        const int64_t accepted_s = tare_row_int(&row);
        const char *accepted_by = tare_row_text(&row);
        evidence->accepted = accepted_s != 0;
        if (*accepted_by && accepted_s > line->accepted_s) {
            line->accepted_s = accepted_s;
            TARE_TEXT_SET(line->accepted_by, accepted_by);
        }
        history.count += tare_row_struct(&row, &evidence->says, sizeof evidence->says);
    }
    return history;
}

bool tare_pool_join(struct tare_db *db, int64_t id, const struct tare_profile *result)
{
    const struct tare_pool_figures figures = tare_pool_figures_of(result);
    return tare_sql_exec(
        db,
        "INSERT INTO pool (board, clock, build, origin, status, unit, result, measured, detail, "
        "figures, crc32)"
        " SELECT board, clock, build, origin, status, unit, result, measured, ?2, ?3, crc32(?3) "
        "FROM evidence"
        " WHERE result = ?1 AND present AND status <> 'rejected' AND NOT EXISTS (SELECT 1 FROM "
        "pool WHERE"
        " (board, clock, build, origin, status, unit) = (evidence.board, evidence.clock, "
        "evidence.build, evidence.origin, evidence.status, evidence.unit)"
        " AND measured > evidence.measured)"
        " ON CONFLICT DO UPDATE SET result = ?1, measured = excluded.measured, detail = ?2, "
        "figures = ?3, crc32 = crc32(?3)",
        VALUES(INT(id), INT(2 * (result->alerts.count > 0) + result->sleep.model.fitted),
               BLOB(&figures, sizeof figures)));
}

int64_t tare_pool_load(struct tare_db *db, struct tare_profile *line)
{
    const struct tare_profile key = *line;
    const struct tare_value *values =
        VALUES(LINE_VALUES(&key), TEXT(tare_standing_name(key.status)));
    int64_t whole[WHOLE_RESULTS] = {
        tare_sql_int(db, "SELECT max(result) FROM pool WHERE " OF_LINE " AND status = ?5", values)};
    if (!whole[0])
        return 0;
    struct tare_row row =
        tare_sql_query(db,
                       "SELECT result FROM pool WHERE " OF_LINE
                       " AND status = ?5 ORDER BY detail DESC, result DESC LIMIT 4",
                       values);
    for (size_t count = 1; count < WHOLE_RESULTS && tare_row_next(&row);) {
        int64_t id = tare_row_int(&row);
        if (id != whole[0])
            whole[count++] = id;
    }

    struct tare_profile other;
    tare_result_load(db, whole[0], &other);
    tare_pool_start(line, &other);
    for (size_t i = 1; i < WHOLE_RESULTS && whole[i]; i++) {
        tare_result_load(db, whole[i], &other);
        tare_pool_add(line, &other);
    }
    tare_profile_init(&other);
    row = tare_sql_query(db,
                         "SELECT intact(figures, crc32) FROM pool WHERE " OF_LINE
                         " AND status = ?5 AND result NOT IN (?6, ?7, ?8, ?9)",
                         VALUES(LINE_VALUES(&key), TEXT(tare_standing_name(key.status)),
                                INT(whole[0]), INT(whole[1]), INT(whole[2]), INT(whole[3])));
    for (struct tare_pool_figures figures;
         tare_row_next(&row) && tare_row_struct(&row, &figures, sizeof figures);) {
        tare_pool_figures_put(&figures, &other);
        tare_pool_add(line, &other);
    }

    other = key; /* Loading writes to it. */
    const struct tare_history history = tare_evidence_load(db, &other);
    tare_heed_history(line, history);
    free(history.items);
    tare_pool_finish(line);
    return line->spread.units;
}

void tare_evidence_recount(struct tare_db *db, const struct tare_profile *line)
{
    const struct tare_value *values = VALUES(LINE_VALUES(line));
    tare_sql_exec(db,
                  "UPDATE evidence SET counts = NOT EXISTS (SELECT 1 FROM runs WHERE retracted_s "
                  "AND id IN (evidence.run,"
                  " (SELECT run FROM results WHERE id = measured))) WHERE " OF_LINE,
                  values);
    tare_sql_exec(db,
                  "DELETE FROM pool WHERE " OF_LINE
                  " AND NOT (SELECT counts FROM evidence WHERE result = pool.result)",
                  values);
    struct tare_row row = tare_sql_query(
        db,
        "SELECT result FROM (SELECT result, row_number() OVER (PARTITION BY unit, status ORDER BY "
        "measured DESC, result DESC) AS place"
        " FROM evidence WHERE counts AND present AND derived AND " OF_LINE ") WHERE place = 1",
        values);
    for (struct tare_profile result; tare_row_next(&row);) {
        const int64_t id = tare_row_int(&row);
        if (tare_sql_int(db, "SELECT count(*) FROM pool WHERE " OF_LINE " AND result = ?5",
                         VALUES(LINE_VALUES(line), INT(id))))
            continue;
        tare_result_load(db, id, &result);
        tare_pool_join(db, id, &result);
    }
}

enum tare_status tare_evidence_refresh(struct tare_db *db, struct tare_error *err)
{
    const int64_t layout[] = {DERIVED_VERSION, sizeof(struct tare_testimony),
                              sizeof(struct tare_profile)};
    const struct tare_value *ours = VALUES(BLOB(layout, sizeof layout));
    tare_sql_begin(db, false);
    const bool fresh =
        tare_sql_int(db, "SELECT count(*) FROM derived_layout WHERE layout = ?", ours);
    if (tare_sql_end(db, TARE_OK, err) || fresh)
        return fresh ? TARE_OK : err->status;

    tare_sql_begin(db, true);
    struct tare_profile result;
    for (int64_t id = 0; (id = tare_sql_int(db, "SELECT min(result) FROM evidence WHERE result > ?",
                                            VALUES(INT(id))));) {
        tare_result_load(db, id, &result);
        put_testimony(
            db, id, &result,
            tare_sql_int(db, "SELECT derived FROM evidence WHERE result = ?", VALUES(INT(id))));
        if (tare_sql_int(db,
                         "SELECT count(*) FROM evidence JOIN pool USING (board, clock, build, "
                         "origin, status, unit, result) WHERE result = ?",
                         VALUES(INT(id))))
            tare_pool_join(db, id, &result);
    }
    tare_sql_script(db, "DELETE FROM derived_layout");
    tare_sql_exec(db, "INSERT INTO derived_layout VALUES (?)", ours);
    return tare_sql_end(db, TARE_OK, err);
}
