#include "active_run.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "log.h"

#define REPORT_EVERY_MS 250
#define FIRST_RETRY_MS 500 /* Four times as long before each further attempt. */
#define STORE_RETRY_MS 2000

static void on_progress(void *context, const char *stage, double fraction)
{
    struct tare_active_run *active = context;
    struct tare_progress *progress = &active->progress;
    uint64_t now_ms = uv_now(active->timer.loop);
    bool new_stage = strcmp(stage, progress->stage) != 0;
    TARE_TEXT_SET(progress->stage, stage);
    progress->fraction = fraction;

    /* Hooks and the wait for the board say nothing about the pace of the rest. */
    if (active->base_fraction <= 0) {
        active->base_ms = now_ms;
        active->base_fraction = fraction;
    }
    double gained = fraction - active->base_fraction;
    double spent_s = (double)(now_ms - active->base_ms) / 1000;
    progress->eta_s = gained >= 0.02 && fraction < 1 ? spent_s * (1 - fraction) / gained : NAN;

    if (active->stopped || active->release_only ||
        !(new_stage || now_ms - active->reported_ms >= REPORT_EVERY_MS))
        return;
    active->reported_ms = now_ms;
    active->shared->on_progress(active->shared->progress_context, &active->run, progress);
}

static bool will_retry(const struct tare_active_run *active)
{
    return active->result.retryable && active->run.attempts < TARE_ATTEMPTS_MAX;
}

/* For an attempt whose outcome is not stored: its release hook may have failed. */
static void keep_warnings(struct tare_db *db, const struct tare_active_run *active)
{
    if (active->store_error.status == TARE_OK && !active->result.release_owed)
        tare_db_run_warn(db, active->run.id, &active->result.outcome.warnings);
}

static enum tare_status queue_again(struct tare_db *db, const struct tare_active_run *active,
                                    const struct tare_error *cause, uint32_t delay_ms,
                                    struct tare_error *err)
{
    char line[sizeof(err->text) + 32];
    snprintf(line, sizeof(line), "attempt %" PRIu32 ": %s\n", active->run.attempts, cause->text);
    if (tare_db_run_retry(db, active->run.id, cause, delay_ms, err))
        return err->status;
    keep_warnings(db, active);
    return tare_db_run_log(db, active->run.id, line, err);
}

static enum tare_status finish_or_retry(struct tare_db *db, const struct tare_active_run *active,
                                        struct tare_error *err)
{
    const struct tare_attempt_result *result = &active->result;
    const struct tare_error *failure = result->failure.status == TARE_OK ? NULL : &result->failure;
    static const struct tare_error stopped = {TARE_ERR_CANCELLED, TARE_KIND_DAEMON_STOPPED,
                                              "the daemon was stopped"};
    if (failure && failure->status == TARE_ERR_CANCELLED)
        return queue_again(db, active, &stopped, 0, err);
    if (failure && will_retry(active))
        return queue_again(db, active, failure, FIRST_RETRY_MS << 2 * (active->run.attempts - 1),
                           err);
    if (active->store_error.status != TARE_OK)
        return tare_db_run_finish(db, active->run.id, NULL,
                                  failure ? failure : &active->store_error, err);
    return tare_db_run_finish(db, active->run.id, &result->outcome, failure, err);
}

static enum tare_status salvage(struct tare_db *db, void *context, struct tare_error *err)
{
    struct tare_active_run *active = context;
    active->salvaged = !tare_db_run_salvage(db, active->run.id, &active->result.outcome, err);
    return active->salvaged ? TARE_OK : err->status;
}

static void on_salvaged(void *context, const struct tare_error *err)
{
    const struct tare_active_run *active = context;
    if (err)
        tare_log(TARE_LOG_ERROR, "run %" PRId64 ": %s", active->run.id, err->text);
}

static void note_image(struct tare_db *db, const struct tare_active_run *active)
{
    const struct tare_attempt_result *result = &active->result;
    const bool trial = active->run.request.trial;
    if (!trial && result->failure.status == TARE_OK)
        tare_db_image_trust(db, &active->run, &result->stated);
    /* After a fault of the board, it may run other than its file says. */
    if (trial && result->failure.status != TARE_ERR_BOARD)
        tare_db_image_left(db, &active->run, result->flashed ? &result->image.build : NULL);
}

static enum tare_status write_record(struct tare_db *db, void *context, struct tare_error *err)
{
    struct tare_active_run *active = context;
    const char *log = active->result.log;
    struct tare_run stored;
    const int64_t id = active->run.id;
    const bool storable = active->store_error.status == TARE_OK;
    if (tare_db_run_get(db, id, &stored, err) ||
        (log && log[0] && storable && tare_db_run_log(db, id, log, err)) ||
        tare_db_release_set_pending(db, id, active->result.release_owed, err))
        return err->status;
    if (!active->release_only)
        note_image(db, active);
    const bool cut_short =
        stored.status != TARE_RUN_RUNNING || active->result.failure.status != TARE_OK || !storable;
    if (cut_short && !active->salvaged && tare_db_run_salvage(db, id, &active->result.outcome, err))
        return err->status;
    /* A cancellation is stored when it is asked for, so the run may have ended already. */
    if (!active->release_only && stored.status == TARE_RUN_RUNNING)
        return finish_or_retry(db, active, err);
    keep_warnings(db, active);
    return TARE_OK;
}

static void on_timer_closed(uv_handle_t *timer)
{
    struct tare_active_run *active = timer->data;
    tare_outcome_free(&active->result.outcome);
    free(active->result.log);
    active->shared->on_end(active->shared, active);
}

static void record(uv_timer_t *timer)
{
    struct tare_active_run *active = timer->data;
    tare_store_write(active->shared->store, &active->task);
}

/* If the samples do not fit on the disk, store the run as failed. If that does not fit either,
 * wait, and start again with the samples. */
static void on_recorded(void *context, const struct tare_error *err)
{
    struct tare_active_run *active = context;
    if (err && active->store_error.status == TARE_OK) {
        tare_fail_as(&active->store_error, TARE_KIND_NOT_STORED, TARE_ERR_SYSTEM,
                     "the result could not be stored: %s", err->text);
        record(&active->timer);
    } else if (err && !active->shutting_down) {
        if (!active->waiting)
            tare_log(TARE_LOG_ERROR, "run %" PRId64 " waits to be stored: %s", active->run.id,
                     err->text);
        active->waiting = true;
        active->store_error.status = TARE_OK;
        uv_timer_start(&active->timer, record, STORE_RETRY_MS, 0);
    } else {
        uv_close((uv_handle_t *)&active->timer, on_timer_closed);
    }
}

/* The last attempt's cause may be a mere consequence of the one before. */
static void add_earlier_failure(struct tare_active_run *active)
{
    struct tare_error *failure = &active->result.failure;
    const char *before = active->run.error;
    if (!before[0] || will_retry(active) || strcmp(before, failure->text) == 0)
        return;
    if (failure->status == TARE_OK)
        tare_warn_as(&active->result.outcome.warnings, TARE_KIND_RETRIED,
                     "an earlier attempt failed: %s", before);
    else
        tare_error_add(failure, "; before that, %s", before);
}

static void on_attempt_end(void *context)
{
    struct tare_active_run *active = context;
    const struct tare_error *failure = &active->result.failure;
    active->attempt = NULL;
    bool failed = failure->status != TARE_OK && failure->status != TARE_ERR_CANCELLED;
    const char *success = active->release_only ? "released after a crash" : "carried out";
    tare_log(failed ? TARE_LOG_WARNING : TARE_LOG_INFO,
             "run %" PRId64 " on %s, attempt %" PRIu32 ": %s", active->run.id, active->unit.name,
             active->run.attempts, failure->status == TARE_OK ? success : failure->text);
    add_earlier_failure(active);
    record(&active->timer);
}

void tare_active_run_start(struct tare_active_run *active, struct tare_run_context *shared)
{
    active->shared = shared;
    active->task = (struct tare_task){.work = write_record, .done = on_recorded, .context = active};
    active->progress = (struct tare_progress){"start", 0, NAN};
    active->timer.data = active;
    uv_timer_init(shared->reaper->signal.loop, &active->timer);
    active->attempt = tare_attempt_start(&(struct tare_attempt_params){
        .reaper = shared->reaper,
        .store = shared->store,
        .unit = &active->unit,
        .run = &active->run,
        .release_only = active->release_only,
        .shutting_down = &active->shutting_down,
        .result = &active->result,
        .context = active,
        .on_progress = on_progress,
        .on_end = on_attempt_end,
    });
    if (!active->attempt) {
        tare_fail_memory(&active->result.failure);
        on_attempt_end(active);
    } else if (active->stopped) {
        tare_attempt_stop(active->attempt);
    }
}

void tare_active_run_stop(struct tare_active_run *active, bool shutting_down)
{
    const bool cancelled_now = !active->stopped && !shutting_down;
    active->stopped = true;
    active->shutting_down |= shutting_down;
    if (!active->attempt)
        return;
    tare_attempt_stop(active->attempt);
    /* What it has seen counts by the time that it shows as cancelled, however slow its release. */
    if (cancelled_now && active->result.outcome.result_count) {
        active->salvage =
            (struct tare_task){.work = salvage, .done = on_salvaged, .context = active};
        tare_store_write(active->shared->store, &active->salvage);
    }
}
