#include "notifier.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "log.h"
#include "record_json.h"

#define WAITING_MAX 1000

struct tare_notice {
    STAILQ_ENTRY(tare_notice) link;
    const char *event;
    char summary[768];
    char *json;
};

static void deliver_next(struct tare_notifier *self);

static void drop_first(struct tare_notifier *self)
{
    struct tare_notice *notice = STAILQ_FIRST(&self->waiting);
    STAILQ_REMOVE_HEAD(&self->waiting, link);
    self->count--;
    free(notice->json);
    free(notice);
}

static void log_failure(const struct tare_notifier *self, const char *how)
{
    char line[240];
    tare_tail_last_line(&self->output, line, sizeof line);
    tare_log(TARE_LOG_WARNING, "the --on-event command %s%s%s; the event was: %s", how,
             *line ? ": " : "", line, STAILQ_FIRST(&self->waiting)->summary);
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
    if (!succeeded)
        log_failure(self, how);
    uv_timer_stop(&self->timer);
    tare_child_stop(self->child);
}

static void on_timeout(uv_timer_t *timer)
{
    on_command_exit(timer->data, false, "timed out");
}

static void on_command_gone(void *context)
{
    struct tare_notifier *self = context;
    self->child = NULL;
    drop_first(self);
    deliver_next(self);
}

static void on_written(uv_write_t *write, int status)
{
    struct tare_notifier *self = write->data;
    if (status != UV_ECANCELED)
        tare_child_close_input(self->child);
}

static enum tare_status run_command(struct tare_notifier *self, struct tare_notice *notice,
                                    struct tare_error *err)
{
    const uint64_t now_ms = uv_now(self->timer.loop);
    if (self->give_up_ms && now_ms >= self->give_up_ms)
        return tare_fail(err, TARE_ERR_CANCELLED, "the daemon is stopping");
    char event[32], summary[sizeof notice->summary + 16];
    snprintf(event, sizeof event, "TARE_EVENT=%s", notice->event);
    snprintf(summary, sizeof summary, "TARE_SUMMARY=%s", notice->summary);
    const struct tare_child_events events = {self, on_output, on_command_exit, on_command_gone};
    if (tare_child_start(self->reaper, self->command, (char *[]){event, summary, NULL}, true,
                         &events, &self->child, err))
        return err->status;
    const uv_buf_t line[] = {uv_buf_init(notice->json, (unsigned)strlen(notice->json)),
                             uv_buf_init((char *)"\n", 1)};
    uv_write(&self->write, tare_child_input(self->child), line, TARE_COUNT(line), on_written);
    uv_timer_start(&self->timer, on_timeout,
                   self->give_up_ms ? self->give_up_ms - now_ms : self->timeout_s * UINT64_C(1000),
                   0);
    return TARE_OK;
}

static void deliver_next(struct tare_notifier *self)
{
    while (!self->child && self->count) {
        struct tare_error err;
        self->output = (struct tare_tail){0};
        if (run_command(self, STAILQ_FIRST(&self->waiting), &err) == TARE_OK)
            return;
        tare_fail(&err, err.status, "was not run: %s", err.text);
        log_failure(self, err.text);
        drop_first(self);
    }
    if (!self->child && self->on_stopped) {
        uv_close((uv_handle_t *)&self->timer, NULL);
        self->on_stopped(self->stop_context);
    }
}

/* False for a change that is not worth an event. */
static bool summarise(const struct tare_change *change, char *to, size_t size)
{
    if (change->kind == TARE_CHANGED_HEALTH) {
        tare_health_describe(change->profile, to, size);
        return true;
    }
    const struct tare_run *run = change->run;
    if (change->kind != TARE_ENDED_RUN ||
        (run->status != TARE_RUN_FAILED && run->status != TARE_RUN_REJECTED))
        return false;
    tare_text_format(to, size, "%s %lld on %s %s: %s", run->request.trial ? "trial" : "run",
                     (long long)run->id, *run->unit ? run->unit : run->board,
                     run->status == TARE_RUN_FAILED ? "failed" : "was rejected", run->error);
    return true;
}

static char *print_event(const struct tare_change *change, const char *summary)
{
    cJSON *json = cJSON_CreateObject();
    const bool complete = tare_json_add_text(json, "event", tare_change_name(change)) &&
                          tare_json_add_text(json, "text", summary) &&
                          tare_json_add(json, "data", tare_change_to_json(change));
    char *text = complete ? cJSON_PrintUnformatted(json) : NULL;
    cJSON_Delete(json);
    return text;
}

static void on_change(void *context, const struct tare_change *change)
{
    struct tare_notifier *self = context;
    struct tare_notice made = {0};
    if (!summarise(change, made.summary, sizeof made.summary))
        return;
    made.event = tare_change_name(change);
    made.json = self->count < WAITING_MAX ? print_event(change, made.summary) : NULL;
    struct tare_notice *notice = made.json ? malloc(sizeof *notice) : NULL;
    if (!notice) {
        free(made.json);
        tare_log(TARE_LOG_WARNING, "no room for one more --on-event: %s", made.summary);
        return;
    }
    *notice = made;
    STAILQ_INSERT_TAIL(&self->waiting, notice, link);
    self->count++;
    deliver_next(self);
}

void tare_notifier_start(struct tare_notifier *notifier, struct tare_reaper *reaper,
                         struct tare_store *store, const char *command, unsigned timeout_s)
{
    *notifier = (struct tare_notifier){.command = command,
                                       .timeout_s = timeout_s,
                                       .reaper = reaper,
                                       .watcher = {.on_change = on_change, .context = notifier},
                                       .write.data = notifier,
                                       .timer.data = notifier};
    STAILQ_INIT(&notifier->waiting);
    uv_timer_init(reaper->signal.loop, &notifier->timer);
    tare_store_watch(store, &notifier->watcher);
}

void tare_notifier_stop(struct tare_notifier *notifier, void (*on_stopped)(void *context),
                        void *context)
{
    tare_store_unwatch(&notifier->watcher);
    notifier->on_stopped = on_stopped;
    notifier->stop_context = context;
    notifier->give_up_ms = uv_now(notifier->timer.loop) + notifier->timeout_s * UINT64_C(1000);
    deliver_next(notifier);
}
