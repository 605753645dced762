#include "runs.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "body.h"
#include "catalog.h"
#include "revisions.h"

#define SELECT_RUN                                                                            \
    "SELECT id, kind, status, unit, board, build, origin, clock, quick, marker, scheduled,"   \
    " rate_seconds, adjust_given, adjust_set, adjust_sleep, adjust_clock_start, flash, name," \
    " paired_run, trial, requested_by, upload_bytes, upload_sha256, created_s, started_s,"    \
    " finished_s, attempts, error, error_kind, samples_pruned, retracted_s, retracted_by,"    \
    " coalesce((SELECT outcome FROM gates WHERE run = id), '') AS gate FROM runs "

static void read_request(struct tare_row *row, struct tare_run_request *request)
{
    TARE_ROW_COPY(row, request->clock);
    request->quick = tare_row_int(row);
    request->marker = tare_row_int(row);
    request->scheduled = tare_row_int(row);
    request->rate_seconds = (uint32_t)tare_row_int(row);
    request->adjust_given = tare_row_int(row);
    request->adjust.set = tare_row_int(row);
    request->adjust.sleep = tare_row_int(row);
    request->adjust.clock_start = tare_row_int(row);
    TARE_ROW_COPY(row, request->flash);
    TARE_ROW_COPY(row, request->name);
    request->paired_run = tare_row_int(row);
    request->trial = tare_row_int(row);
    TARE_ROW_COPY(row, request->by);
    request->upload_bytes = tare_row_int(row);
    TARE_ROW_COPY(row, request->upload_sha256);
}

static enum tare_status read_run(struct tare_row row, int64_t id, struct tare_run *run,
                                 struct tare_error *err)
{
    if (!tare_row_next(&row))
        return tare_sql_missing(row.db, err, "there is no run %lld", (long long)id);
    *run = (struct tare_run){.id = tare_row_int(&row)};
    TARE_NAME_PARSE(tare_run_kind_names, tare_row_text(&row), &run->kind);
    TARE_NAME_PARSE(tare_run_status_names, tare_row_text(&row), &run->status);
    TARE_ROW_COPY(&row, run->unit);
    TARE_ROW_COPY(&row, run->board);
    TARE_ROW_COPY(&row, run->build);
    TARE_NAME_PARSE(tare_origin_names, tare_row_text(&row), &run->origin);
    read_request(&row, &run->request);
    run->created_s = tare_row_int(&row);
    run->started_s = tare_row_int(&row);
    run->finished_s = tare_row_int(&row);
    run->attempts = (uint32_t)tare_row_int(&row);
    TARE_ROW_COPY(&row, run->error);
    run->error_kind = tare_kind_named(tare_row_text(&row));
    run->samples_pruned = tare_row_int(&row);
    run->retracted_s = tare_row_int(&row);
    TARE_ROW_COPY(&row, run->retracted_by);
    TARE_ROW_COPY(&row, run->gate);
    return TARE_OK;
}

enum tare_status tare_db_run_get(struct tare_db *db, int64_t id, struct tare_run *run,
                                 struct tare_error *err)
{
    return read_run(tare_sql_query(db, SELECT_RUN "WHERE id = ?", VALUES(INT(id))), id, run, err);
}

void tare_note_run(struct tare_db *db, enum tare_change_kind kind, int64_t id)
{
    struct tare_run *copy = tare_change_add(db, kind, sizeof *copy);
    if (copy)
        tare_db_run_get(db, id, copy, &db->failure);
}

#define OF_BOARD                                                                                  \
    "(?3 IN ('', board) OR kind = 'import' AND EXISTS (SELECT 1 FROM results WHERE run = runs.id" \
    " AND json_valid(body) AND json_extract(body, '$.board') = ?3))"
#define HAS_FAILED                                                                            \
    "(status IN ('failed', 'rejected') OR status = 'done' AND error <> '' OR gate = 'failed'" \
    " OR EXISTS (SELECT 1 FROM warnings WHERE run = runs.id AND kind = 'release_hook'))"

/* SQLite uses no index for a term that may be switched off, so the narrowest one is spelled out. */
#define SELECT_BEFORE(term)                                                           \
    SELECT_RUN "WHERE " term " AND id < ?1 AND ?2 IN ('', unit) AND " OF_BOARD        \
               " AND ?4 IN ('', status) AND ?5 IN ('', requested_by) AND trial >= ?6" \
               " AND (NOT ?7 OR " HAS_FAILED ") ORDER BY id DESC LIMIT 1"

enum tare_status tare_db_run_next(struct tare_db *db, const struct tare_run_filter *filter,
                                  int64_t before, struct tare_run *run, struct tare_error *err)
{
    const char *sql = *filter->unit     ? SELECT_BEFORE("unit = ?2")
                      : *filter->status ? SELECT_BEFORE("status = ?4")
                                        : SELECT_BEFORE("1");
    const struct tare_value *values =
        VALUES(INT(before), TEXT(filter->unit), TEXT(filter->board), TEXT(filter->status),
               TEXT(filter->by), INT(filter->trial), INT(filter->failed));
    return read_run(tare_sql_query(db, sql, values), before, run, err);
}

int64_t tare_db_run_conclusive(struct tare_db *db, const char *unit)
{
    return tare_sql_int(
        db,
        "SELECT id FROM units JOIN runs INDEXED BY runs_by_unit ON unit = units.name"
        " WHERE units.name = ? AND id > added_after_run AND finished_s AND NOT trial"
        " AND status <> 'cancelled' AND NOT retracted_s ORDER BY id DESC LIMIT 1",
        VALUES(TEXT(unit)));
}

int64_t tare_run_insert(struct tare_db *db, const struct tare_run *run)
{
    const struct tare_run_request *request = &run->request;
    return tare_sql_int(
        db,
        "INSERT INTO runs (kind, unit, board, origin, clock, quick, marker, scheduled,"
        " rate_seconds, adjust_given, adjust_set, adjust_sleep, adjust_clock_start, flash, name,"
        " paired_run, trial, requested_by, upload_bytes, upload_sha256, created_s)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        " RETURNING id",
        VALUES(TEXT(tare_run_kind_names[run->kind]), TEXT(run->unit), TEXT(run->board),
               TEXT(tare_origin_name(run->origin)), TEXT(request->clock), INT(request->quick),
               INT(request->marker), INT(request->scheduled), INT(request->rate_seconds),
               INT(request->adjust_given), INT(request->adjust.set), INT(request->adjust.sleep),
               INT(request->adjust.clock_start), TEXT(request->flash), TEXT(request->name),
               INT(request->paired_run), INT(request->trial), TEXT(request->by),
               INT(request->upload_bytes), TEXT(request->upload_sha256), INT(time(NULL))));
}

/* Decides how a run that was carried out has ended. */
static void conclude(struct tare_run *run, const struct tare_outcome *outcome)
{
    const size_t count = outcome ? outcome->result_count : 0;
    const struct tare_profile *rejected = NULL;
    bool all_rejected = true;
    for (size_t i = 0; i < count; i++) {
        if (outcome->results[i].status != TARE_REJECTED)
            all_rejected = false;
        else if (!rejected)
            rejected = &outcome->results[i];
    }
    run->status = TARE_RUN_DONE;
    run->error[0] = '\0';
    if (count) {
        TARE_TEXT_SET(run->board, outcome->results[0].board);
        TARE_TEXT_SET(run->build, outcome->results[0].build.id);
    }
    if (!rejected || (run->kind == TARE_RUN_IMPORT && !all_rejected))
        return;
    /* A verification that finds early timers has done its job. */
    if (run->kind != TARE_RUN_VERIFY)
        run->status = TARE_RUN_REJECTED;
    tare_text_format(run->error, sizeof run->error, "%s%s%s", count > 1 ? rejected->clock : "",
                     count > 1 ? ": " : "", rejected->reason);
}

static void insert_warnings(struct tare_db *db, int64_t id, const struct tare_warnings *warnings)
{
    for (size_t i = 0; i < warnings->count; i++)
        tare_sql_exec(
            db, "INSERT INTO warnings (run, kind, text) VALUES (?, ?, ?)",
            VALUES(INT(id), TEXT(tare_kinds[warnings->kinds[i]].name), TEXT(warnings->items[i])));
}

void tare_db_run_warn(struct tare_db *db, int64_t id, const struct tare_warnings *warnings)
{
    insert_warnings(db, id, warnings);
    if (warnings->count)
        tare_note_run(db, TARE_CHANGED_RUN, id);
}

enum tare_status tare_db_run_salvage(struct tare_db *db, int64_t id,
                                     const struct tare_outcome *outcome, struct tare_error *err)
{
    struct tare_run run = {0};
    if (tare_db_run_get(db, id, &run, err))
        return err->status;
    run.finished_s = time(NULL);
    for (size_t i = 0; i < outcome->result_count; i++)
        tare_result_salvage(db, &run, &outcome->results[i]);
    return tare_sql_status(db, err);
}

enum tare_status tare_db_run_finish(struct tare_db *db, int64_t id,
                                    const struct tare_outcome *outcome,
                                    const struct tare_error *failure, struct tare_error *err)
{
    struct tare_run run = {0};
    const enum tare_status status = tare_db_run_get(db, id, &run, err);
    if (status != TARE_OK)
        return status;
    if (run.finished_s)
        return tare_fail(err, TARE_ERR_CONFLICT, "run %lld has ended already (%s)", (long long)id,
                         tare_run_status_names[run.status]);
    const time_t now_s = time(NULL);
    run.finished_s = now_s > 0 ? now_s : 1; /* A host without a clock may start at 0. */
    if (failure) {
        run.status = failure->status == TARE_ERR_CANCELLED ? TARE_RUN_CANCELLED : TARE_RUN_FAILED;
        TARE_TEXT_SET(run.error, failure->text);
    } else {
        conclude(&run, outcome);
    }
    if (outcome) {
        tare_samples_insert(db, id, &outcome->series);
        insert_warnings(db, id, &outcome->warnings);
        for (size_t i = 0; !failure && i < outcome->result_count; i++)
            tare_result_publish(db, &run, &outcome->results[i]);
    }
    tare_sql_exec(db,
                  "UPDATE runs SET status = ?2, board = ?3, build = ?4, error = ?5,"
                  " finished_s = ?6, error_kind = ?7 WHERE id = ?1",
                  VALUES(INT(id), TEXT(tare_run_status_names[run.status]), TEXT(run.board),
                         TEXT(run.build), TEXT(run.error), INT(run.finished_s),
                         TEXT(tare_kinds[failure ? failure->kind : TARE_KIND_OTHER].name)));
    if (*run.board && !run.request.trial &&
        tare_sql_exec(db, "UPDATE units SET board = ?2 WHERE name = ?1 AND board = ''",
                      VALUES(TEXT(run.unit), TEXT(run.board))))
        tare_note_unit(db, TARE_CHANGED_UNIT, run.unit);
    tare_note_run(db, TARE_ENDED_RUN, id);
    return tare_sql_status(db, err);
}

/* Line by line, so that only the line ends survive of all control characters. */
static char *printable_copy(const char *text)
{
    const size_t size = strlen(text) + 1;
    char *lines = strdup(text), *copy = lines ? malloc(size) : NULL;
    char *rest = lines, *end = copy;
    while (copy && rest) {
        const char *line = strsep(&rest, "\n");
        tare_text_copy(end, size - (size_t)(end - copy), line);
        end += strlen(end);
        if (rest)
            *end++ = '\n';
    }
    free(lines);
    return copy;
}

enum tare_status tare_db_run_log(struct tare_db *db, int64_t id, const char *text,
                                 struct tare_error *err)
{
    if (!tare_sql_int(db, "SELECT 1 FROM runs WHERE id = ?", VALUES(INT(id))))
        return tare_sql_missing(db, err, "there is no run %lld", (long long)id);
    char *printable = printable_copy(text);
    if (!printable)
        return tare_fail_memory(err);
    if (*printable)
        tare_sql_exec(db,
                      "INSERT INTO logs (run, text) VALUES (?1, substr(?2, -65536))"
                      " ON CONFLICT DO UPDATE SET text = substr(text || ?2, -65536)",
                      VALUES(INT(id), TEXT(printable)));
    free(printable);
    return tare_sql_status(db, err);
}

enum tare_status tare_db_run_notes(struct tare_db *db, int64_t id, char **log,
                                   struct tare_warnings *warnings, struct tare_error *err)
{
    *log = NULL;
    warnings->count = 0;
    struct tare_row row = tare_sql_query(
        db, "SELECT kind, text FROM warnings WHERE run = ? ORDER BY rowid", VALUES(INT(id)));
    while (tare_row_next(&row)) {
        const enum tare_kind kind = tare_kind_named(tare_row_text(&row));
        tare_warn_as(warnings, kind, "%s", tare_row_text(&row));
    }
    row = tare_sql_query(db, "SELECT text FROM logs WHERE run = ?", VALUES(INT(id)));
    if (!tare_row_next(&row))
        return tare_sql_status(db, err);
    *log = strdup(tare_row_text(&row));
    return *log ? TARE_OK : tare_fail_memory(err);
}

enum tare_status tare_db_result_next(struct tare_db *db, int64_t run, int64_t *key,
                                     struct tare_profile *result, struct tare_error *err)
{
    struct tare_row row = tare_sql_query(db,
                                         "SELECT id, intact(body, crc32) FROM results"
                                         " WHERE run = ? AND id > ? ORDER BY id LIMIT 1",
                                         VALUES(INT(run), INT(*key)));
    if (!tare_row_next(&row))
        return tare_sql_missing(db, err, "run %lld has no such result", (long long)run);
    *key = tare_row_int(&row);
    tare_body_decode(db, tare_row_text(&row), result);
    return tare_sql_status(db, err);
}

bool tare_db_result_pooled(struct tare_db *db, const struct tare_profile *profile, const char *unit,
                           struct tare_profile *result)
{
    struct tare_row row = tare_sql_query(
        db,
        "SELECT intact(results.body, results.crc32)"
        " FROM profiles AS p, runs JOIN results ON results.run = runs.id"
        " WHERE (p.board, p.clock, p.build, p.origin, p.revision) = (?1, ?2, ?3, ?4, ?5)"
        " AND json_extract(p.body, '$.spread.units') > 1"
        " AND (runs.board, runs.build, runs.origin) = (?1, ?3, ?4) AND unit = ?6"
        " AND kind = 'calibrate' AND NOT trial AND NOT retracted_s"
        " AND json_extract(results.body, '$.clock') = ?2"
        " AND json_extract(results.body, '$.status') = p.status"
        " AND json_extract(results.body, '$.revision') <= ?5 ORDER BY runs.id DESC",
        VALUES(LINE_VALUES(profile), INT(profile->revision), TEXT(unit)));
    if (!tare_row_next(&row))
        return false;
    tare_body_decode(db, tare_row_text(&row), result);
    return true;
}
