/* The runs that have not ended, as a queue. */
#include <string.h>
#include <time.h>

#include "catalog.h"
#include "runs.h"

/* The next open run of each unit, where that one is waiting to start. */
#define FROM_STARTABLE                                                            \
    " FROM runs INDEXED BY runs_startable WHERE status = 'queued' AND NOT behind" \
    " AND NOT release_owed"

/* When the last run of a kind ended; 0 if there was none, or if the wall clock (?1, in ms) has
 * since been set back to before it. Trials count for nothing here. */
#define LAST_ENDED(kind)                                          \
    "coalesce((SELECT iif(finished_s * 1000 > ?1, 0, finished_s)" \
    " FROM runs INDEXED BY runs_for_schedule"                     \
    " WHERE unit = units.name AND kind = '" kind "' AND NOT trial ORDER BY id DESC), 0)"
#define LAST_CALIBRATED LAST_ENDED("calibrate")
#define LAST_VERIFIED LAST_ENDED("verify")
#define WAITS_FOR_NO_RUN                                  \
    "NOT EXISTS (SELECT 1 FROM runs INDEXED BY runs_open" \
    " WHERE unit = units.name AND (finished_s = 0 OR release_owed) AND NOT trial)"

/* The next run of each schedule. A verification needs something to verify. */
#define FROM_SCHEDULED                                                                          \
    " FROM (SELECT name, 'calibrate' AS kind, " LAST_CALIBRATED " + calibrate_every_s AS due_s" \
    " FROM units WHERE calibrate_every_s AND " WAITS_FOR_NO_RUN                                 \
    " UNION ALL SELECT name, 'verify', max(" LAST_CALIBRATED ", " LAST_VERIFIED                 \
    ") + verify_every_s"                                                                        \
    " FROM units WHERE verify_every_s AND " WAITS_FOR_NO_RUN                                    \
    " AND EXISTS (SELECT 1 FROM pool WHERE unit = units.name))"

#define IS_OPEN "status IN ('queued', 'running')"

#define WAITING_IMAGES_MAX (INT64_C(1) << 30) /* For trials, and as much for other runs. */
#define TOKEN_TRIALS_MAX 32

/* Schedules go by the wall clock. A retry's due_ms is monotonic, and a restart clears it. */
static int64_t now_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000) + now.tv_nsec / 1000000;
}

static enum tare_status get_with_unit(struct tare_db *db, int64_t id, struct tare_run *run,
                                      struct tare_unit *unit, struct tare_error *err)
{
    run->id = 0;
    if (!id)
        return tare_sql_status(db, err);
    const enum tare_status status = tare_db_run_get(db, id, run, err);
    return status == TARE_OK ? tare_db_unit_get(db, run->unit, unit, err) : status;
}

enum tare_status tare_db_run_add(struct tare_db *db, struct tare_run *run, struct tare_error *err)
{
    struct tare_unit unit;
    const enum tare_status status = tare_db_unit_get(db, run->unit, &unit, err);
    if (status != TARE_OK)
        return status;
    if (run->request.upload_bytes &&
        tare_sql_int(db, "SELECT sum(upload_bytes) FROM runs WHERE " IS_OPEN " AND trial = ?",
                     VALUES(INT(run->request.trial))) >
            WAITING_IMAGES_MAX - run->request.upload_bytes)
        return tare_fail(err, TARE_ERR_BUSY, "1 GiB of images waits to be flashed: try again");
    TARE_TEXT_SET(run->board, unit.board);
    run->origin = unit.origin;
    const int64_t id = tare_run_insert(db, run);
    tare_note_run(db, TARE_CHANGED_RUN, id);
    return tare_db_run_get(db, id, run, err);
}

/* Our own probe is checked once it has said what it is. Other firmware says too little. */
static enum tare_status choose_image(struct tare_db *db, struct tare_run *run,
                                     const struct tare_unit *unit, struct tare_error *err)
{
    struct tare_run_request *request = &run->request;
    if (request->trial && *request->flash)
        tare_trial_image_add(db, run->id, unit);
    if (request->trial || *request->flash)
        return TARE_OK;
    const enum tare_status status = tare_db_image_check(db, unit->name, unit->board, NULL, err);
    if (*unit->probe && (status != TARE_OK || request->scheduled))
        TARE_TEXT_SET(request->flash, unit->probe);
    return *unit->probe || strcmp(unit->dialect, "tare") == 0 ? TARE_OK : status;
}

enum tare_status tare_db_run_claim(struct tare_db *db, struct tare_run *run, struct tare_unit *unit,
                                   struct tare_error *err)
{
    for (;;) {
        const int64_t id =
            tare_sql_int(db, "SELECT id" FROM_STARTABLE " AND due_ms <= ? ORDER BY trial, id",
                         VALUES(INT(now_ms(CLOCK_MONOTONIC))));
        enum tare_status status = get_with_unit(db, id, run, unit, err);
        struct tare_error refusal;
        if (status != TARE_OK || !id)
            return status;
        if (choose_image(db, run, unit, &refusal) == TARE_OK)
            break;
        if ((status = tare_db_run_finish(db, id, NULL, &refusal, err)) != TARE_OK)
            return status;
    }
    /* The unit may have been changed while the run waited. */
    TARE_TEXT_SET(run->board, unit->board);
    run->origin = unit->origin;
    run->status = TARE_RUN_RUNNING;
    run->started_s = time(NULL);
    run->attempts++;
    tare_sql_exec(db,
                  "UPDATE runs SET status = 'running', error = '', attempts = ?2, started_s = ?3,"
                  " board = ?4, origin = ?5, flash = ?6 WHERE id = ?1",
                  VALUES(INT(run->id), INT(run->attempts), INT(run->started_s), TEXT(run->board),
                         TEXT(tare_origin_name(run->origin)), TEXT(run->request.flash)));
    tare_note_run(db, TARE_CHANGED_RUN, run->id);
    return tare_sql_status(db, err);
}

enum tare_status tare_db_run_retry(struct tare_db *db, int64_t id, const struct tare_error *cause,
                                   uint32_t delay_ms, struct tare_error *err)
{
    if (!tare_sql_exec(db,
                       "UPDATE runs SET status = 'queued', error = ?2, error_kind = ?3, due_ms = ?4"
                       " WHERE id = ?1 AND status = 'running'",
                       VALUES(INT(id), TEXT(cause->text), TEXT(tare_kinds[cause->kind].name),
                              INT(now_ms(CLOCK_MONOTONIC) + delay_ms))))
        return db->failure.status
                   ? tare_sql_status(db, err)
                   : tare_fail(err, TARE_ERR_CONFLICT, "run %lld is not running", (long long)id);
    tare_note_run(db, TARE_CHANGED_RUN, id);
    return tare_sql_status(db, err);
}

static void cancel_all(struct tare_db *db, const char *sql, const char *value, const char *why)
{
    struct tare_error cancelled;
    tare_fail_as(&cancelled, TARE_KIND_CANCELLED, TARE_ERR_CANCELLED, "cancelled, as %s", why);
    for (int64_t id; (id = tare_sql_int(db, sql, value ? VALUES(TEXT(value)) : NULL));)
        tare_db_run_finish(db, id, NULL, &cancelled, &db->failure);
}

void tare_db_cancel_revoked(struct tare_db *db)
{
    cancel_all(db,
               "SELECT id FROM runs WHERE " IS_OPEN " AND requested_by GLOB 'token:*'"
               " AND substr(requested_by, 7) NOT IN (SELECT name FROM tokens)",
               NULL, "its token was revoked");
}

void tare_db_cancel_trials(struct tare_db *db, const char *unit)
{
    cancel_all(db,
               "SELECT id FROM runs WHERE " IS_OPEN " AND unit = ?1 AND NOT EXISTS ("
               "SELECT 1 FROM runs WHERE " IS_OPEN " AND unit = ?1 AND NOT trial)",
               unit, "its unit is being removed");
}

enum tare_status tare_db_token_admit(struct tare_db *db, const char *caller, struct tare_error *err)
{
    struct tare_row row = tare_sql_query(
        db,
        "SELECT role NOT NULL, iif(role = 'trial',"
        " (SELECT count(*) FROM runs WHERE " IS_OPEN " AND requested_by = ?1), 0)"
        " FROM (SELECT 1) LEFT JOIN tokens ON name = substr(?1, 7) WHERE ?1 GLOB 'token:*'",
        VALUES(TEXT(caller)));
    if (!tare_row_next(&row))
        return tare_sql_status(db, err);
    if (!tare_row_int(&row))
        return tare_fail(err, TARE_ERR_REFUSED, "the token was revoked");
    if (tare_row_int(&row) >= TOKEN_TRIALS_MAX)
        return tare_fail(err, TARE_ERR_BUSY,
                         "this token has %d trials that have not ended: wait, or cancel one",
                         TOKEN_TRIALS_MAX);
    return TARE_OK;
}

enum tare_status tare_db_recover(struct tare_db *db, uint32_t max_attempts, struct tare_error *err)
{
    static const struct tare_error stopped = {TARE_ERR_SYSTEM, TARE_KIND_DAEMON_STOPPED,
                                              "the daemon stopped during the run"};
    tare_db_cancel_revoked(db);
    int64_t id;
    while ((id = tare_sql_int(db, "SELECT min(id) FROM runs WHERE status = 'running'", NULL))) {
        if (tare_sql_int(db, "SELECT attempts FROM runs WHERE id = ?", VALUES(INT(id))) <
            max_attempts)
            tare_db_run_retry(db, id, &stopped, 0, &db->failure);
        else
            tare_db_run_finish(db, id, NULL, &stopped, &db->failure);
    }
    tare_sql_exec(db, "UPDATE runs SET due_ms = 0 WHERE status = 'queued' AND due_ms", NULL);
    return tare_sql_status(db, err);
}

enum tare_status tare_db_schedule(struct tare_db *db, struct tare_error *err)
{
    /* A calibration that is due takes the place of a verification. */
    struct tare_row row = tare_sql_query(
        db, "SELECT name, min(kind)" FROM_SCHEDULED " WHERE due_s * 1000 <= ?1 GROUP BY name",
        VALUES(INT(now_ms(CLOCK_REALTIME))));
    while (tare_row_next(&row)) {
        struct tare_run run = {.request = {.scheduled = true, .by = "schedule"}};
        TARE_ROW_COPY(&row, run.unit);
        TARE_NAME_PARSE(tare_run_kind_names, tare_row_text(&row), &run.kind);
        tare_db_run_add(db, &run, &db->failure);
    }
    return tare_sql_status(db, err);
}

enum tare_status tare_db_next_due(struct tare_db *db, int64_t *after_ms, struct tare_error *err)
{
    *after_ms = tare_sql_int(db,
                             "SELECT coalesce(max(min(after_ms), 0), -1) FROM ("
                             "SELECT due_ms - ?2 AS after_ms" FROM_STARTABLE " UNION ALL "
                             "SELECT due_s * 1000 - ?1" FROM_SCHEDULED ")",
                             VALUES(INT(now_ms(CLOCK_REALTIME)), INT(now_ms(CLOCK_MONOTONIC))));
    return tare_sql_status(db, err);
}

enum tare_status tare_db_release_set_pending(struct tare_db *db, int64_t id, bool owed,
                                             struct tare_error *err)
{
    if (!tare_sql_exec(db, "UPDATE runs SET release_owed = ?2 WHERE id = ?1",
                       VALUES(INT(id), INT(owed))))
        return tare_sql_missing(db, err, "there is no run %lld", (long long)id);
    return TARE_OK;
}

enum tare_status tare_db_release_next(struct tare_db *db, int64_t after, struct tare_run *run,
                                      struct tare_unit *unit, struct tare_error *err)
{
    const int64_t id = tare_sql_int(db,
                                    "SELECT min(id) FROM runs INDEXED BY runs_open"
                                    " WHERE (finished_s = 0 OR release_owed) AND release_owed"
                                    " AND id > ?",
                                    VALUES(INT(after)));
    return get_with_unit(db, id, run, unit, err);
}
