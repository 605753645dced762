
#include <stdlib.h>

#include "body.h"
#include "evidence.h"
#include "pool.h"

/* A pool takes its curves and warnings from this many results, and only figures from the rest. */
#define WHOLE_RESULTS 4
#define CACHE_SLOTS 8192

/* Saves decoding every unit's result for each calibration. A result never changes, and one that
 * is not committed yet is its pool's newest, which is not kept here. */
struct tare_pool_cache {
    int64_t result;
    struct tare_pool_figures figures;
};

bool tare_pool_join(struct tare_db *db, int64_t id, const struct tare_profile *result)
{
    return tare_sql_exec(
        db,
        "INSERT INTO pool (board, clock, build, origin, status, unit, result, measured, detail)"
        " SELECT board, clock, build, origin, status, unit, result, measured, ?2 FROM evidence"
        " WHERE result = ?1 ON CONFLICT DO UPDATE SET result = ?1, measured = excluded.measured,"
        " detail = ?2 WHERE excluded.measured >= measured",
        VALUES(INT(id), INT(2 * (result->alerts.count > 0) + result->sleep.model.fitted)));
}

/* Overwrites only those figures of *brief. */
static void load_figures(struct tare_db *db, int64_t member, int64_t id, struct tare_profile *brief)
{
    if (!db->pool_cache && !(db->pool_cache = calloc(CACHE_SLOTS, sizeof *db->pool_cache))) {
        tare_fail_memory(&db->failure);
        return;
    }
    struct tare_pool_cache *slot = &db->pool_cache[member % CACHE_SLOTS];
    if (slot->result != id) {
        struct tare_profile result;
        tare_result_load(db, id, &result);
        *slot =
            (struct tare_pool_cache){db->failure.status ? 0 : id, tare_pool_figures_of(&result)};
    }
    tare_pool_figures_put(&slot->figures, brief);
}

bool tare_pool_load(struct tare_db *db, struct tare_profile *line, bool lower)
{
    const int64_t newest =
        tare_sql_int(db, "SELECT max(result) FROM pool WHERE " OF_LINE " AND status = ?5",
                     VALUES(LINE_VALUES(line), TEXT(tare_standing_names[line->status])));
    struct tare_profile first, other;
    if (!newest)
        return false;
    tare_result_load(db, newest, &first);
    tare_pool_start(line, &first);
    struct tare_row row = tare_sql_query(
        db,
        "SELECT id, result FROM pool WHERE " OF_LINE " AND status = ?5 AND result <> ?6"
        " ORDER BY detail DESC, result DESC",
        VALUES(LINE_VALUES(&first), TEXT(tare_standing_names[first.status]), INT(newest)));
    for (size_t place = 1; tare_row_next(&row); place++) {
        const int64_t member = tare_row_int(&row), id = tare_row_int(&row);
        if (place == WHOLE_RESULTS)
            tare_profile_init(&other);
        if (place >= WHOLE_RESULTS)
            load_figures(db, member, id, &other);
        if (place < WHOLE_RESULTS || tare_pool_wants_whole(line, &other))
            tare_result_load(db, id, &other);
        tare_pool_add(line, &other);
    }
    const struct tare_evidence evidence = tare_ceilings_load(db, &first);
    if (lower)
        tare_keep_under(line, &evidence);
    tare_pool_finish(line);
    return true;
}
