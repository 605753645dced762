#include "turn.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "log.h"

#define TELL_EVERY_MS 250
#define FIRST_RETRY_MS 500 /* Four times as long before each further attempt. */
#define STORE_AGAIN_MS 2000

static void on_progress(void *context, const char *stage, double fraction)
{
    struct tare_turn *turn = context;
    struct tare_progress *progress = &turn->progress;
    uint64_t now_ms = uv_now(turn->timer.loop);
    bool new_stage = strcmp(stage, progress->stage) != 0;
    TARE_TEXT_SET(progress->stage, stage);
    progress->fraction = fraction;

    /* Hooks and the wait for the board say nothing about the pace of the rest. */
    if (turn->base_fraction <= 0) {
        turn->base_ms = now_ms;
        turn->base_fraction = fraction;
    }
    double gained = fraction - turn->base_fraction;
    double spent_s = (double)(now_ms - turn->base_ms) / 1000;
    progress->eta_s = gained >= 0.02 && fraction < 1 ? spent_s * (1 - fraction) / gained : NAN;

    if (turn->stopped || turn->release_only ||
        !(new_stage || now_ms - turn->told_ms >= TELL_EVERY_MS))
        return;
    turn->told_ms = now_ms;
    turn->host->on_progress(turn->host->progress_context, &turn->run, progress);
}

static bool will_retry(const struct tare_turn *turn)
{
    return turn->report.worth_retry && turn->run.attempts < TARE_ATTEMPTS_MAX;
}

static enum tare_status queue_again(struct tare_db *db, const struct tare_turn *turn,
                                    const char *cause, uint32_t delay_ms, struct tare_error *err)
{
    char line[sizeof(err->text) + 32];
    snprintf(line, sizeof(line), "attempt %" PRIu32 ": %s\n", turn->run.attempts, cause);
    enum tare_status status = tare_db_run_retry(db, turn->run.id, cause, delay_ms, err);
    return status == TARE_OK ? tare_db_run_log(db, turn->run.id, line, err) : status;
}

static enum tare_status settle_run(struct tare_db *db, const struct tare_turn *turn,
                                   struct tare_error *err)
{
    const struct tare_attempt_report *report = &turn->report;
    const struct tare_error *failure = report->failure.status == TARE_OK ? NULL : &report->failure;
    if (failure && failure->status == TARE_ERR_CANCELLED)
        return queue_again(db, turn, "the daemon was stopped", 0, err);
    if (failure && will_retry(turn))
        return queue_again(db, turn, failure->text, FIRST_RETRY_MS << 2 * (turn->run.attempts - 1),
                           err);
    if (turn->unstorable.status != TARE_OK)
        return tare_db_run_finish(db, turn->run.id, NULL, failure ? failure : &turn->unstorable,
                                  err);
    return tare_db_run_finish(db, turn->run.id, &report->outcome, failure, err);
}

static enum tare_status write_record(struct tare_db *db, void *context, struct tare_error *err)
{
    struct tare_turn *turn = context;
    const char *log = turn->report.log;
    struct tare_run stored;
    enum tare_status status = tare_db_run_get(db, turn->run.id, &stored, err);
    if (status == TARE_OK && log && log[0] && turn->unstorable.status == TARE_OK)
        status = tare_db_run_log(db, turn->run.id, log, err);
    if (status == TARE_OK)
        status = tare_db_release_owe(db, turn->run.id, false, err);
    /* A cancellation is stored when it is asked for, so the run may have ended already. */
    if (status == TARE_OK && !turn->release_only && stored.status == TARE_RUN_RUNNING)
        status = settle_run(db, turn, err);
    return status;
}

static void on_timer_closed(uv_handle_t *timer)
{
    struct tare_turn *turn = timer->data;
    tare_outcome_free(&turn->report.outcome);
    free(turn->report.log);
    turn->host->on_over(turn->host, turn);
}

static void record(uv_timer_t *timer)
{
    struct tare_turn *turn = timer->data;
    tare_store_write(turn->host->store, &turn->task);
}

/* On a full disk, a bare failure may fit where the samples did not. If not even that does, the
 * samples are kept, and get the first chance at whatever room is made. */
static void on_recorded(void *context, const struct tare_error *err)
{
    struct tare_turn *turn = context;
    if (err && turn->unstorable.status == TARE_OK) {
        tare_fail(&turn->unstorable, TARE_ERR_SYSTEM, "the result could not be stored: %s",
                  err->text);
        record(&turn->timer);
    } else if (err && !turn->last_call) {
        if (!turn->waiting)
            tare_log(TARE_LOG_ERROR, "run %" PRId64 " waits to be stored: %s", turn->run.id,
                     err->text);
        turn->waiting = true;
        turn->unstorable.status = TARE_OK;
        uv_timer_start(&turn->timer, record, STORE_AGAIN_MS, 0);
    } else {
        uv_close((uv_handle_t *)&turn->timer, on_timer_closed);
    }
}

/* The last attempt's cause may be a mere consequence of the one before. */
static void recall_last_attempt(struct tare_turn *turn)
{
    struct tare_error *failure = &turn->report.failure;
    const char *before = turn->run.error;
    if (!before[0] || will_retry(turn) || strcmp(before, failure->text) == 0)
        return;
    if (failure->status == TARE_OK)
        tare_warn(&turn->report.outcome.warnings, "an earlier attempt failed: %s", before);
    else
        tare_fail(failure, failure->status, "%s; before that, %s", failure->text, before);
}

static void on_attempt_end(void *context)
{
    struct tare_turn *turn = context;
    const struct tare_error *failure = &turn->report.failure;
    turn->attempt = NULL;
    bool failed = failure->status != TARE_OK && failure->status != TARE_ERR_CANCELLED;
    const char *success = turn->release_only ? "released after a crash" : "carried out";
    tare_log(failed ? TARE_LOG_WARNING : TARE_LOG_INFO,
             "run %" PRId64 " on %s, attempt %" PRIu32 ": %s", turn->run.id, turn->unit.name,
             turn->run.attempts, failure->status == TARE_OK ? success : failure->text);
    recall_last_attempt(turn);
    record(&turn->timer);
}

void tare_turn_start(struct tare_turn *turn, struct tare_turn_host *host)
{
    turn->host = host;
    turn->task = (struct tare_task){.work = write_record, .done = on_recorded, .context = turn};
    turn->progress = (struct tare_progress){"start", 0, NAN};
    turn->timer.data = turn;
    uv_timer_init(host->reaper.signal.loop, &turn->timer);
    turn->attempt = tare_attempt_start(&(struct tare_attempt_plan){
        .reaper = &host->reaper,
        .store = host->store,
        .unit = &turn->unit,
        .run = &turn->run,
        .release_only = turn->release_only,
        .report = &turn->report,
        .context = turn,
        .on_progress = on_progress,
        .on_end = on_attempt_end,
    });
    if (!turn->attempt) {
        tare_fail_memory(&turn->report.failure);
        on_attempt_end(turn);
    } else if (turn->stopped) {
        tare_attempt_stop(turn->attempt);
    }
}

void tare_turn_stop(struct tare_turn *turn, bool last_call)
{
    turn->stopped = true;
    turn->last_call |= last_call;
    if (turn->attempt)
        tare_attempt_stop(turn->attempt);
}
