#include <endian.h>
#include <string.h>

#include "catalog.h"
#include "runs.h"

#define PRUNE_BATCH 64 /* Runs for each transaction, so that other writes get their turn. */

struct stored_sample {
    uint64_t request_ns, late_ns; /* Little-endian. */
};

static void insert_piece(struct tare_db *db, int64_t run, int64_t position,
                         const struct tare_series *series, size_t first)
{
    struct stored_sample stored[TARE_PIECE_SAMPLES];
    size_t count = 0;
    for (; count < TARE_PIECE_SAMPLES && first + count < series->count; count++) {
        stored[count].request_ns = htole64((uint64_t)series->samples[first + count].request_ns);
        stored[count].late_ns = htole64((uint64_t)series->samples[first + count].late_ns);
    }
    tare_sql_exec(db,
                  "INSERT INTO series (run, position, continued, clock, stage, metric, condition,"
                  " adjust_set, adjust_sleep, adjust_clock_start, samples, crc32)"
                  " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?11, crc32(?11))",
                  VALUES(INT(run), INT(position), INT(first > 0), TEXT(series->clock),
                         TEXT(tare_stage_names[series->labels.stage]),
                         TEXT(tare_metric_names[series->labels.metric]),
                         TEXT(tare_condition_names[series->labels.condition]),
                         INT(series->adjust.set), INT(series->adjust.sleep),
                         INT(series->adjust.clock_start), BLOB(stored, count * sizeof *stored)));
}

void tare_samples_insert(struct tare_db *db, int64_t run, const struct tare_series_list *list)
{
    int64_t position = 0;
    for (size_t i = 0; i < list->count; i++) {
        for (size_t first = 0; first < list->items[i].count; first += TARE_PIECE_SAMPLES)
            insert_piece(db, run, position++, &list->items[i], first);
    }
}

static enum tare_status append_stored(struct tare_series *series, const char *bytes, size_t size)
{
    enum tare_status status = TARE_OK;
    struct stored_sample stored;
    for (size_t at = 0; status == TARE_OK && at + sizeof stored <= size; at += sizeof stored) {
        memcpy(&stored, bytes + at, sizeof stored);
        status =
            tare_series_append(series, (struct tare_sample){(int64_t)le64toh(stored.request_ns),
                                                            (int64_t)le64toh(stored.late_ns)});
    }
    return status;
}

/* With `texts`, the piece is a series of its own, and its labels are passed on as they are. */
enum tare_status tare_db_samples_piece(struct tare_db *db, int64_t run, int64_t position,
                                       struct tare_label_texts *texts,
                                       struct tare_series_list *list, struct tare_error *err)
{
    struct tare_row row =
        tare_sql_query(db,
                       "SELECT continued, clock, stage, metric, condition, adjust_set,"
                       " adjust_sleep, adjust_clock_start, intact(samples, crc32) FROM series"
                       " WHERE run = ? AND position = ?",
                       VALUES(INT(run), INT(position)));
    if (!tare_row_next(&row))
        return tare_sql_missing(db, err, "run %lld has no such samples", (long long)run);
    const bool continued = tare_row_int(&row) && !texts && list->count;
    const char *clock = tare_row_text(&row), *stage = tare_row_text(&row);
    const char *metric = tare_row_text(&row), *condition = tare_row_text(&row);
    struct tare_labels labels = {0};
    if (texts) {
        TARE_TEXT_SET(texts->stage, stage);
        TARE_TEXT_SET(texts->metric, metric);
        TARE_TEXT_SET(texts->condition, condition);
    } else if (!tare_labels_parse(stage, metric, condition, &labels)) {
        return tare_fail(err, TARE_ERR_SYSTEM, "the samples of run %lld are damaged",
                         (long long)run);
    }
    struct tare_series *series =
        continued ? &list->items[list->count - 1] : tare_series_add(list, clock, labels);
    if (!series)
        return tare_fail_memory(err);
    for (size_t part = 0; part < TARE_ADJUST_PARTS; part++)
        series->adjust.parts[part] = tare_row_int(&row);
    size_t size;
    const char *bytes = tare_row_blob(&row, &size);
    return append_stored(series, bytes, size) == TARE_OK ? TARE_OK : tare_fail_memory(err);
}

enum tare_status tare_db_samples_all(struct tare_db *db, int64_t run, struct tare_series_list *list,
                                     struct tare_error *err)
{
    enum tare_status status = TARE_OK;
    for (int64_t position = 0; status == TARE_OK; position++)
        status = tare_db_samples_piece(db, run, position, NULL, list, err);
    return status == TARE_ERR_NOT_FOUND ? TARE_OK : status;
}

enum tare_status tare_db_samples_prune(struct tare_db *db, int64_t before_s, int64_t *pruned,
                                       struct tare_error *err)
{
    struct tare_row row = tare_sql_query(
        db,
        "UPDATE runs SET samples_pruned = 1 WHERE id IN ("
        "SELECT id FROM runs WHERE NOT samples_pruned AND finished_s > 0 AND finished_s < ?"
        " AND id NOT IN (SELECT run FROM heads JOIN sources ON profile IN (best, current)"
        " UNION SELECT run FROM pool JOIN results ON results.id = result"
        /* Each unit's last calibration before a profile was made. */
        " UNION SELECT run FROM (SELECT run, max(result) FROM heads"
        " JOIN profiles ON id IN (best, current)"
        " JOIN evidence AS e ON (e.board, e.clock, e.build, e.origin, e.status)"
        " = (heads.board, heads.clock, heads.build, heads.origin, profiles.status)"
        " WHERE counts AND derived AND unit <> '' AND result <= (SELECT max(results.id)"
        " FROM sources JOIN results USING (run) WHERE profile = profiles.id)"
        " GROUP BY id, unit)) LIMIT ?) RETURNING id",
        VALUES(INT(before_s), INT(PRUNE_BATCH)));
    for (*pruned = 0; tare_row_next(&row); ++*pruned)
        tare_sql_exec(db, "DELETE FROM series WHERE run = ?", VALUES(INT(tare_row_int(&row))));
    return tare_sql_status(db, err);
}
