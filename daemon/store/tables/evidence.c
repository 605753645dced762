#include "evidence.h"

#include <stdio.h>

#include "body.h"
#include "pool.h"
#include "row_cache.h"

/* Raise it when tare_verdict_figures_of() or tare_pool_figures_of() comes to give other bytes. */
#define DERIVED_VERSION 2
/* A pool takes its curves and warnings from this many results, and only figures from the rest. */
#define WHOLE_RESULTS 4

static void put_figures(struct tare_db *db, int64_t id, const struct tare_profile *result,
                        bool derived)
{
    const struct tare_verdict_figures figures = tare_verdict_figures_of(result, derived);
    tare_sql_exec(db, "UPDATE evidence SET figures = ?2, crc32 = crc32(?2) WHERE result = ?1",
                  VALUES(INT(id), BLOB(&figures, sizeof figures)));
}

bool tare_evidence_add(struct tare_db *db, const struct tare_run *run, int64_t id,
                       const struct tare_profile *result)
{
    const int64_t paired_run = run->request.paired_run;
    const bool derived = run->kind != TARE_RUN_VERIFY;
    if (!tare_sql_exec(db,
                       "INSERT INTO evidence (board, clock, build, origin, result, run, derived,"
                       " status, unit, present, measured) SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8,"
                       " unit, EXISTS (SELECT 1 FROM units WHERE name = unit AND board IN ('', ?1)"
                       " AND origin = ?4), iif(id = ?6, ?5, (SELECT min(id) FROM results"
                       " WHERE run = ?9)) FROM runs WHERE id = ?9 AND unit <> ''",
                       VALUES(LINE_VALUES(result), INT(id), INT(run->id), INT(derived),
                              TEXT(tare_standing_name(result->status)),
                              INT(paired_run ? paired_run : run->id))))
        return false;
    put_figures(db, id, result, derived);
    /* A schedule's passes would pile up, and only the last says anything. */
    if (!derived && result->status == TARE_VERIFIED)
        tare_sql_exec(db,
                      "UPDATE evidence SET counts = 0 WHERE " OF_LINE
                      " AND unit = ?5 AND counts = 1 AND result <> ?6"
                      " AND NOT derived AND status = 'verified' AND NOT accepted_s AND "
                      "substr(figures, ?7, length(?8)) = ?8",
                      VALUES(LINE_VALUES(result), TEXT(run->unit), INT(id),
                             INT(1 + offsetof(struct tare_verdict_figures, early)),
                             BLOB(&tare_never_early, sizeof tare_never_early)));
    return true;
}

/* The cache's key for a line's evidence; that for a pool has the status in place of "evidence". */
#define KEY_OF(row, last)                                                                         \
    "printf('%s %s %s %s %s', " row ".board, " row ".clock, " row ".build, " row ".origin, " last \
    ")"
#define REPORT(table, change, row, last)                                           \
    "CREATE TEMP TRIGGER " table "_" change " AFTER " change " ON " table " BEGIN" \
    " SELECT rows_changed(" KEY_OF(row, last) ", " row ".unit); END;"

void tare_evidence_cache(struct tare_db *db)
{
    // clang-format off
    tare_row_cache_enable(db, REPORT("evidence", "insert", "new", "'evidence'")
                              REPORT("evidence", "update", "new", "'evidence'")
                              REPORT("evidence", "delete", "old", "'evidence'")
                              REPORT("pool", "insert", "new", "new.status")
                              REPORT("pool", "update", "new", "new.status")
                              REPORT("pool", "delete", "old", "old.status"));
    // clang-format on
}

static void *get_cached(struct tare_db *db, const struct tare_profile *line, const char *last,
                        const struct tare_row_reader *reader, size_t *count)
{
    char key[4 * TARE_NAME_SIZE];
    snprintf(key, sizeof key, "%s %s %s %s %s", line->board, line->clock, line->build.id,
             tare_origin_name(line->origin), last);
    return tare_row_cache_get(db, key, reader, line, count);
}

static struct tare_row query_evidence(struct tare_db *db, const void *context, const char *first,
                                      const char *last)
{
    const struct tare_profile *line = context;
    return tare_sql_query(db,
                          "SELECT unit, present, gone_at, run, result, measured, accepted_s,"
                          " intact(figures, crc32) FROM evidence INDEXED BY evidence_in_order"
                          " WHERE counts AND " OF_LINE " AND unit BETWEEN ?5 AND ?6"
                          " ORDER BY unit, present, measured, result",
                          VALUES(LINE_VALUES(line), TEXT(first), TEXT(last)));
}

static void read_evidence(struct tare_row *row, void *item)
{
    struct tare_evidence *evidence = item;
    TARE_ROW_COPY(row, evidence->unit);
    evidence->present = tare_row_int(row);
    evidence->gone_at = tare_row_int(row);
    evidence->run = tare_row_int(row);
    evidence->stored = tare_row_int(row);
    evidence->measured = tare_row_int(row);
    evidence->accepted = tare_row_int(row) != 0;
    tare_row_struct(row, &evidence->figures, sizeof evidence->figures);
}

struct tare_history tare_evidence_load(struct tare_db *db, const struct tare_profile *line)
{
    _Static_assert(offsetof(struct tare_evidence, unit) == 0, "the cache needs it first");
    static const struct tare_row_reader reader = {sizeof(struct tare_evidence), query_evidence,
                                                  read_evidence};
    struct tare_history history;
    history.items = get_cached(db, line, "evidence", &reader, &history.count);
    return history;
}

void tare_evidence_note_acceptance(struct tare_db *db, struct tare_profile *line)
{
    struct tare_row row =
        tare_sql_query(db,
                       "SELECT accepted_s, accepted_by FROM evidence INDEXED BY evidence_accepted"
                       " WHERE counts AND accepted_by <> '' AND " OF_LINE " AND accepted_s > ?5"
                       " ORDER BY accepted_s DESC LIMIT 1",
                       VALUES(LINE_VALUES(line), INT(line->accepted_s)));
    if (tare_row_next(&row)) {
        line->accepted_s = tare_row_int(&row);
        TARE_ROW_COPY(&row, line->accepted_by);
    }
}

bool tare_pool_join(struct tare_db *db, int64_t id, const struct tare_profile *result)
{
    const struct tare_pool_figures figures = tare_pool_figures_of(result);
    return tare_sql_exec(
        db,
        "INSERT INTO pool (board, clock, build, origin, status, unit, result,"
        " measured, detail, figures, crc32) SELECT board, clock, build, origin,"
        " status, unit, result, measured, ?2, ?3, crc32(?3) FROM evidence"
        " WHERE result = ?1 AND present AND status <> 'rejected' AND NOT EXISTS"
        " (SELECT 1 FROM pool WHERE (board, clock, build, origin, status,"
        " unit) = (evidence.board, evidence.clock, evidence.build, evidence.origin,"
        " evidence.status, evidence.unit) AND measured > evidence.measured)"
        " ON CONFLICT DO UPDATE SET result = ?1, measured = excluded.measured,"
        " detail = ?2, figures = ?3, crc32 = crc32(?3)",
        VALUES(INT(id), INT(2 * (result->alerts.count > 0) + result->sleep.model.fitted),
               BLOB(&figures, sizeof figures)));
}

/* A unit's part of a pool. */
struct member {
    char unit[TARE_NAME_SIZE];
    int64_t result, detail;
    struct tare_pool_figures figures;
};

static struct tare_row query_members(struct tare_db *db, const void *context, const char *first,
                                     const char *last)
{
    const struct tare_profile *line = context;
    return tare_sql_query(
        db,
        "SELECT unit, result, detail, intact(figures, crc32) FROM pool WHERE " OF_LINE
        " AND status = ?5 AND unit BETWEEN ?6 AND ?7 ORDER BY unit",
        VALUES(LINE_VALUES(line), TEXT(tare_standing_name(line->status)), TEXT(first), TEXT(last)));
}

static void read_member(struct tare_row *row, void *item)
{
    struct member *member = item;
    TARE_ROW_COPY(row, member->unit);
    member->result = tare_row_int(row);
    member->detail = tare_row_int(row);
    tare_row_struct(row, &member->figures, sizeof member->figures);
}

static bool is_among(const struct member *member, const struct member *const *chosen, size_t count)
{
    while (count && chosen[count - 1] != member)
        count--;
    return count > 0;
}

/* The newest comes first. Each further one is that with the most detail, and then the newest. */
static const struct member *choose_whole(const struct member *members, size_t count,
                                         const struct member *const *chosen, size_t chosen_count)
{
    const struct member *best = NULL;
    for (const struct member *each = members; each < members + count; each++) {
        const int64_t more_detail = best && chosen_count ? each->detail - best->detail : 0;
        if ((!best || (more_detail ? more_detail > 0 : each->result > best->result)) &&
            !is_among(each, chosen, chosen_count))
            best = each;
    }
    return best;
}

int64_t tare_pool_load(struct tare_db *db, struct tare_profile *line)
{
    static const struct tare_row_reader reader = {sizeof(struct member), query_members,
                                                  read_member};
    const struct tare_profile key = *line;
    size_t count, whole_count = 0;
    const struct member *members =
        get_cached(db, &key, tare_standing_name(key.status), &reader, &count);
    if (!count)
        return 0;

    const struct member *whole[WHOLE_RESULTS];
    struct tare_profile other;
    for (; whole_count < WHOLE_RESULTS && whole_count < count; whole_count++) {
        whole[whole_count] = choose_whole(members, count, whole, whole_count);
        tare_result_load(db, whole[whole_count]->result, &other);
        (whole_count ? tare_pool_add : tare_pool_start)(line, &other);
    }
    tare_profile_init(&other);
    for (const struct member *member = members; member < members + count; member++) {
        if (is_among(member, whole, whole_count))
            continue;
        tare_pool_figures_put(&member->figures, &other);
        tare_pool_add(line, &other);
    }
    tare_limit_by_history(line, tare_evidence_load(db, &key));
    tare_pool_finish(line);
    return line->spread.units;
}

void tare_evidence_recount(struct tare_db *db, const struct tare_profile *line)
{
    const struct tare_value *values = VALUES(LINE_VALUES(line));
    tare_sql_exec(db,
                  "UPDATE evidence SET counts = NOT EXISTS (SELECT 1 FROM runs"
                  " WHERE retracted_s AND id IN (evidence.run, (SELECT run FROM results"
                  " WHERE id = measured))) WHERE " OF_LINE,
                  values);
    tare_sql_exec(db,
                  "DELETE FROM pool WHERE " OF_LINE
                  " AND NOT (SELECT counts FROM evidence WHERE result = pool.result)",
                  values);
    struct tare_row row =
        tare_sql_query(db,
                       "SELECT result FROM (SELECT result, row_number() OVER (PARTITION BY unit,"
                       " status ORDER BY measured DESC, result DESC) AS place FROM evidence"
                       " WHERE counts AND present AND derived AND " OF_LINE ") WHERE place = 1",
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
    const int64_t layout[] = {DERIVED_VERSION, sizeof(struct tare_verdict_figures),
                              sizeof(struct tare_profile)};
    const struct tare_value *ours = VALUES(BLOB(layout, sizeof layout));
    tare_evidence_cache(db);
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
        put_figures(
            db, id, &result,
            tare_sql_int(db, "SELECT derived FROM evidence WHERE result = ?", VALUES(INT(id))));
        if (tare_sql_int(db,
                         "SELECT count(*) FROM evidence JOIN pool USING (board, clock, build,"
                         " origin, status, unit, result) WHERE result = ?",
                         VALUES(INT(id))))
            tare_pool_join(db, id, &result);
    }
    tare_sql_script(db, "DELETE FROM derived_layout");
    tare_sql_exec(db, "INSERT INTO derived_layout VALUES (?)", ours);
    return tare_sql_end(db, TARE_OK, err);
}
