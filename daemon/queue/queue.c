#include "queue.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "active_run.h"
#include "address.h"
#include "descriptors.h"
#include "dialect.h"
#include "log.h"

#define ACTIVE_MAX 256     /* Each holds its samples in memory. */
#define POLL_RETRY_MS 2000 /* After the store has failed. */
#define SHORTEST_SLEEP_MS 20
#define SCAN_EVERY_MS 250 /* At most, since a look at the schedules reads every unit. */
/* Schedules go by the wall clock, which may be set meanwhile. */
#define LONGEST_SLEEP_MS 3600000

/* The task that looks for work in the store. */
struct poll {
    struct tare_task task;
    bool recovered;                 /* An earlier daemon's runs are back in the queue. */
    bool released;                  /* Each release hook that it left has been started. */
    int64_t last_released;          /* The run of the latest. */
    struct tare_active_run *active; /* The answer; its run's id is 0 if there is nothing. */
    int64_t sleep_ms, next_scan_ms;
};

struct tare_queue {
    struct tare_run_context shared; /* First, so that a pointer to it is one to the queue. */
    TAILQ_HEAD(, tare_active_run) active_runs; /* Oldest first. */
    unsigned active_count;
    uv_timer_t timer;
    struct poll poll;
    bool polling, woken, store_failing, stopping, closing;
    void (*on_stopped)(void *context);
    void *stop_context;
};

static enum tare_status scan_schedules(struct tare_db *db, struct poll *poll,
                                       struct tare_error *err)
{
    const int64_t now_ms = (int64_t)(uv_hrtime() / 1000000);
    poll->sleep_ms = poll->next_scan_ms - now_ms;
    if (poll->sleep_ms > 0)
        return TARE_OK;
    poll->next_scan_ms = now_ms + SCAN_EVERY_MS;
    return tare_db_schedule(db, err) ? err->status : tare_db_next_due(db, &poll->sleep_ms, err);
}

static enum tare_status find_work(struct tare_db *db, void *context, struct tare_error *err)
{
    struct poll *poll = &((struct tare_queue *)context)->poll;
    struct tare_active_run *active = poll->active = calloc(1, sizeof(*active));
    if (!active)
        return tare_fail_memory(err);
    if ((!poll->recovered && tare_db_recover(db, TARE_ATTEMPTS_MAX, err)) ||
        (!poll->released &&
         tare_db_release_next(db, poll->last_released, &active->run, &active->unit, err)))
        return err->status;
    active->release_only = active->run.id != 0;
    if (active->release_only)
        return TARE_OK;
    if (scan_schedules(db, poll, err) || tare_db_run_claim(db, &active->run, &active->unit, err))
        return err->status;
    /* Record that release must run before calling acquire, so that a crash cannot skip it. */
    if (active->run.id && active->unit.hooks[TARE_HOOK_RELEASE][0])
        return tare_db_release_set_pending(db, active->run.id, true, err);
    return TARE_OK;
}

/* The store frees a cancelled run's unit at once, while its attempt may still hold the port. */
static void start_next_on(struct tare_queue *queue, const char *unit)
{
    struct tare_active_run *active = TAILQ_FIRST(&queue->active_runs);
    while (active && strcmp(active->unit.name, unit) != 0)
        active = TAILQ_NEXT(active, link);
    if (active && !active->shared)
        tare_active_run_start(active, &queue->shared);
}

static void add_active(struct tare_queue *queue, struct tare_active_run *active)
{
    TAILQ_INSERT_TAIL(&queue->active_runs, active, link);
    queue->active_count++;
    if (queue->stopping)
        tare_active_run_stop(active, true);
    start_next_on(queue, active->unit.name);
}

static void on_timer_closed(uv_handle_t *timer)
{
    struct tare_queue *queue = timer->data;
    queue->on_stopped(queue->stop_context);
    free(queue);
}

/* Further runs stay queued until one ends. */
static bool is_full(const struct tare_queue *queue)
{
    return queue->active_count >= ACTIVE_MAX || queue->active_count >= tare_descriptors_for_runs();
}

void tare_queue_wake(struct tare_queue *queue)
{
    if (queue->polling) {
        queue->woken = true;
    } else if (!queue->stopping && !is_full(queue)) {
        queue->polling = true;
        queue->woken = false;
        uv_timer_stop(&queue->timer);
        tare_store_write(queue->shared.store, &queue->poll.task);
    } else if (!queue->active_count && !queue->closing) {
        queue->closing = true;
        uv_close((uv_handle_t *)&queue->timer, on_timer_closed);
    }
}

static void on_timer(uv_timer_t *timer)
{
    tare_queue_wake(timer->data);
}

static void on_work_found(void *context, const struct tare_error *err)
{
    struct tare_queue *queue = context;
    struct poll *poll = &queue->poll;
    struct tare_active_run *active = poll->active;
    bool found = !err && active->run.id;
    poll->active = NULL;
    queue->polling = false;
    if (err && !queue->store_failing)
        tare_log(TARE_LOG_ERROR, "runs cannot start: %s", err->text);
    queue->store_failing = err != NULL;
    if (!err) {
        poll->recovered = true;
        poll->released = !active->release_only;
        poll->last_released = active->run.id;
    }
    if (found)
        add_active(queue, active);
    else
        free(active);

    int64_t sleep_ms = err ? POLL_RETRY_MS : poll->sleep_ms;
    if (found || queue->woken || queue->stopping)
        tare_queue_wake(queue);
    else if (sleep_ms >= 0)
        uv_timer_start(&queue->timer, on_timer,
                       MIN(MAX(sleep_ms, SHORTEST_SLEEP_MS), LONGEST_SLEEP_MS), 0);
}

static void on_run_end(struct tare_run_context *shared, struct tare_active_run *active)
{
    struct tare_queue *queue = (struct tare_queue *)shared;
    TAILQ_REMOVE(&queue->active_runs, active, link);
    queue->active_count--;
    start_next_on(queue, active->unit.name);
    free(active);
    if (!queue->active_count)
        malloc_trim(0); /* Give back what the runs used. */
    tare_queue_wake(queue);
}

struct tare_queue *tare_queue_start(struct tare_reaper *reaper, struct tare_store *store,
                                    tare_progress_callback *on_progress, void *context)
{
    struct tare_queue *queue = calloc(1, sizeof(*queue));
    if (!queue)
        return NULL;
    queue->shared = (struct tare_run_context){.reaper = reaper,
                                              .store = store,
                                              .on_progress = on_progress,
                                              .progress_context = context,
                                              .on_end = on_run_end};
    queue->poll.task =
        (struct tare_task){.work = find_work, .done = on_work_found, .context = queue};
    TAILQ_INIT(&queue->active_runs);
    queue->timer.data = queue;
    uv_timer_init(reaper->signal.loop, &queue->timer);
    tare_queue_wake(queue);
    return queue;
}

void tare_queue_cancel(struct tare_queue *queue, int64_t id)
{
    struct tare_active_run *active;
    TAILQ_FOREACH (active, &queue->active_runs, link)
        if (active->run.id == id)
            tare_active_run_stop(active, false);
    tare_queue_wake(queue);
}

const struct tare_progress *tare_queue_progress(const struct tare_queue *queue, int64_t id)
{
    const struct tare_active_run *active;
    TAILQ_FOREACH (active, &queue->active_runs, link)
        if (active->run.id == id && active->attempt && !active->stopped && !active->release_only)
            return &active->progress;
    return NULL;
}

void tare_queue_stop(struct tare_queue *queue, void (*on_stopped)(void *context), void *context)
{
    queue->stopping = true;
    queue->on_stopped = on_stopped;
    queue->stop_context = context;
    struct tare_active_run *active;
    TAILQ_FOREACH (active, &queue->active_runs, link)
        tare_active_run_stop(active, true);
    tare_queue_wake(queue);
}

enum tare_status tare_unit_check(const struct tare_unit *unit, struct tare_error *err)
{
    const struct tare_dialect *dialect = tare_dialect_find(unit->dialect, err);
    if (!dialect)
        return TARE_ERR_INVALID;
    if (unit->verify_every_s && !dialect->on_profiles)
        return tare_fail(err, TARE_ERR_INVALID,
                         "the %s dialect cannot verify constants, so no schedule can be set",
                         dialect->name);
    if (*unit->probe && *unit->probe != '/')
        return tare_fail(err, TARE_ERR_INVALID, "\"probe\" must be an absolute path");
    if ((*unit->probe || unit->allow_upload) && !*unit->hooks[TARE_HOOK_FLASH])
        return tare_fail(err, TARE_ERR_INVALID, "%s, so the unit needs a flash hook",
                         *unit->probe ? "a probe is to be flashed" : "uploads are allowed");
    if (!unit->link[0] && unit->hooks[TARE_HOOK_ACQUIRE][0])
        return TARE_OK;
    struct tare_address address;
    return tare_address_parse(unit->link, &address, err);
}
