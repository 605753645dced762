#include "notifier.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "log.h"
#include "record_json.h"

#define FIRST_PAUSE_MS INT64_C(1000) /* It doubles with each failure of an event. */
#define DOUBLINGS_MAX 12             /* To a little over an hour. */
#define STORE_RETRY_MS 2000

/* Which changes are events. */

static bool is_event(const struct tare_change *change)
{
    return change->kind == TARE_CHANGED_HEALTH ||
           (change->kind == TARE_ENDED_RUN &&
            (change->run->status == TARE_RUN_FAILED || change->run->status == TARE_RUN_REJECTED));
}

static void describe_health(const struct tare_profile *profile, struct tare_notice *notice)
{
    notice->rank = TARE_NOTICE_OF_HEALTH;
    tare_text_format(notice->subject, sizeof notice->subject, "%s %s %s %s", profile->board,
                     profile->clock, profile->build.id, tare_origin_name(profile->origin));
    tare_health_describe(profile, notice->summary, sizeof notice->summary);
}

static void describe_run(const struct tare_run *run, struct tare_notice *notice)
{
    notice->rank = run->request.trial ? TARE_NOTICE_OF_TRIAL : TARE_NOTICE_OF_RUN;
    tare_text_format(notice->subject, sizeof notice->subject, "%s %lld",
                     run->request.trial ? "trial" : "run", (long long)run->id);
    tare_text_format(notice->summary, sizeof notice->summary, "%s on %s %s: %s", notice->subject,
                     *run->unit ? run->unit : run->board,
                     run->status == TARE_RUN_FAILED ? "failed" : "was rejected", run->error);
}

static void record(struct tare_db *db, const struct tare_change *change)
{
    if (!is_event(change))
        return;
    struct tare_notice notice = {.data = tare_json_print(tare_change_to_json(change))};
    TARE_TEXT_SET(notice.event, tare_change_name(change));
    if (change->kind == TARE_CHANGED_HEALTH)
        describe_health(change->profile, &notice);
    else
        describe_run(change->run, &notice);
    tare_db_notice_add(db, &notice);
    free(notice.data);
}

/* Running the command. */

static void start_fetch(struct tare_notifier *self);

static void log_failure(const struct tare_notifier *self, const char *how)
{
    char line[240];
    tare_tail_last_line(&self->output, line, sizeof line);
    tare_log(TARE_LOG_WARNING, "the --on-event command %s%s%s; the event was: %s", how,
             *line ? ": " : "", line, self->last.summary);
}

static void on_output(void *context, int fd, const char *bytes, size_t count)
{
    (void)fd;
    struct tare_notifier *self = context;
    tare_tail_add(&self->output, bytes, count);
}

static void on_command_exit(void *context, bool succeeded, const char *how)
{
    struct tare_notifier *self = context;
    self->delivered = succeeded;
    if (!succeeded)
        log_failure(self, how);
    uv_timer_stop(&self->timer);
    tare_child_stop(self->child);
}

static void on_timeout(uv_timer_t *timer)
{
    on_command_exit(timer->data, false, "timed out");
}

static void end_delivery(void *context)
{
    struct tare_notifier *self = context;
    free(self->line);
    if (self->give_up_ms && !self->delivered)
        self->give_up_ms = uv_now(self->timer.loop);
    start_fetch(self);
}

static void on_written(uv_write_t *write, int status)
{
    struct tare_notifier *self = write->data;
    if (status != UV_ECANCELED)
        tare_child_close_input(self->child);
}

static enum tare_status run_command(struct tare_notifier *self, struct tare_error *err)
{
    const struct tare_notice *notice = &self->last;
    char event[32], summary[sizeof notice->summary + 16];
    snprintf(event, sizeof event, "TARE_EVENT=%s", notice->event);
    snprintf(summary, sizeof summary, "TARE_SUMMARY=%s", notice->summary);
    const struct tare_child_events events = {self, on_output, on_command_exit, end_delivery};
    if (tare_child_start(self->reaper, self->command, (char *[]){event, summary, NULL}, true,
                         &events, &self->child, err))
        return err->status;
    const uv_buf_t line[] = {uv_buf_init(self->line, (unsigned)strlen(self->line)),
                             uv_buf_init((char *)"\n", 1)};
    uv_write(&self->write, tare_child_input(self->child), line, TARE_COUNT(line), on_written);
    uv_timer_start(&self->timer, on_timeout,
                   self->give_up_ms ? self->give_up_ms - uv_now(self->timer.loop)
                                    : self->timeout_s * UINT64_C(1000),
                   0);
    return TARE_OK;
}

/* Takes the notice's data. */
static void deliver(struct tare_notifier *self, const struct tare_notice *notice)
{
    self->state = TARE_NOTIFIER_DELIVERING;
    self->delivered = false;
    self->output = (struct tare_tail){0};
    self->last = *notice;
    self->last.data = NULL;
    self->line = notice->data;
    struct tare_error err;
    if (run_command(self, &err) == TARE_OK)
        return;
    tare_fail(&err, err.status, "was not run: %s", err.text);
    log_failure(self, err.text);
    end_delivery(self);
}

/* Taking turns with the store. */

static enum tare_status fetch(struct tare_db *db, void *context, struct tare_error *err)
{
    struct tare_notifier *self = context;
    const int64_t now_ms = (int64_t)(uv_hrtime() / 1000000);
    if (!self->recovered)
        tare_db_notices_recover(db);
    if (self->last.id && self->delivered)
        tare_db_notice_delivered(db, self->last.id);
    else if (self->last.id)
        tare_db_notice_failed(db, &self->last,
                              now_ms + (FIRST_PAUSE_MS << MIN(self->last.failures, DOUBLINGS_MAX)));
    return tare_db_notice_next(db, now_ms, &self->next, &self->after_ms, err);
}

static void start_fetch(struct tare_notifier *self)
{
    self->state = TARE_NOTIFIER_FETCHING;
    self->woken = false;
    uv_timer_stop(&self->timer);
    tare_store_write(self->store, &self->fetch);
}

static void on_due(uv_timer_t *timer)
{
    start_fetch(timer->data);
}

static void on_fetched(void *context, const struct tare_error *err)
{
    struct tare_notifier *self = context;
    if (err && !self->store_failing)
        tare_log(TARE_LOG_ERROR, "events wait for the store: %s", err->text);
    self->store_failing = err != NULL;
    if (!err) {
        self->recovered = true;
        self->last.id = 0;
    }
    struct tare_notice next = self->next;
    self->next = (struct tare_notice){0};
    const bool may_go_on =
        !err && (!self->give_up_ms || uv_now(self->timer.loop) < self->give_up_ms);
    self->state = TARE_NOTIFIER_IDLE;
    if (may_go_on && next.id) {
        deliver(self, &next);
        next.data = NULL;
    } else if (may_go_on && self->woken) {
        start_fetch(self);
    } else if (self->on_stopped) {
        uv_close((uv_handle_t *)&self->timer, NULL);
        self->on_stopped(self->stop_context);
    } else if (err || self->after_ms >= 0) {
        uv_timer_start(&self->timer, on_due, err ? STORE_RETRY_MS : (uint64_t)self->after_ms, 0);
    }
    free(next.data);
}

static void wake(struct tare_notifier *self)
{
    self->woken = true;
    if (self->state == TARE_NOTIFIER_IDLE)
        start_fetch(self);
}

static void on_change(void *context, const struct tare_change *change)
{
    if (is_event(change))
        wake(context);
}

void tare_notifier_start(struct tare_notifier *notifier, struct tare_reaper *reaper,
                         struct tare_store *store, const char *command, unsigned timeout_s)
{
    *notifier =
        (struct tare_notifier){.command = command,
                               .timeout_s = timeout_s,
                               .reaper = reaper,
                               .store = store,
                               .watcher = {.on_change = on_change, .context = notifier},
                               .fetch = {.work = fetch, .done = on_fetched, .context = notifier},
                               .write.data = notifier,
                               .timer.data = notifier};
    uv_timer_init(reaper->signal.loop, &notifier->timer);
    tare_store_record(store, record);
    tare_store_watch(store, &notifier->watcher);
    wake(notifier);
}

void tare_notifier_stop(struct tare_notifier *notifier, void (*on_stopped)(void *context),
                        void *context)
{
    tare_store_unwatch(&notifier->watcher);
    notifier->on_stopped = on_stopped;
    notifier->stop_context = context;
    notifier->give_up_ms = uv_now(notifier->timer.loop) + notifier->timeout_s * UINT64_C(1000);
    wake(notifier);
}
