#include "upkeep.h"

#include <malloc.h>
#include <signal.h>
#include <systemd/sd-daemon.h>
#include <time.h>

#include "catalog.h"
#include "log.h"

#define HOUR_MS 3600000
#define DAY_S 86400
#define TRIM_AFTER_MS 3000

static enum tare_status discard_uploads(struct tare_db *db, void *context, struct tare_error *err)
{
    (void)context, (void)err;
    tare_db_original_discard(db, 0);
    return TARE_OK;
}

static void after_discard(void *context, const struct tare_error *err)
{
    (void)context;
    if (err)
        tare_log(TARE_LOG_WARNING, "cannot clear away unfinished imports: %s", err->text);
}

static enum tare_status prune(struct tare_db *db, void *context, struct tare_error *err)
{
    struct tare_upkeep *upkeep = context;
    const int64_t before_s = time(NULL) - (int64_t)upkeep->keep_samples_days * DAY_S;
    return tare_db_samples_prune(db, before_s, &upkeep->pruned, err);
}

static void start_pruning(uv_timer_t *timer)
{
    struct tare_upkeep *upkeep = timer->data;
    if (upkeep->pruning || upkeep->stopped)
        return;
    upkeep->pruning = true;
    tare_store_write(upkeep->store, &upkeep->prune);
}

static void after_prune(void *context, const struct tare_error *err)
{
    struct tare_upkeep *upkeep = context;
    upkeep->pruning = false;
    if (err) {
        tare_log(TARE_LOG_WARNING, "cannot drop old samples: %s", err->text);
    } else if (upkeep->pruned) {
        tare_log(TARE_LOG_INFO, "dropped the samples of %lld old runs", (long long)upkeep->pruned);
        start_pruning(&upkeep->retention);
    }
}

/* glibc keeps what a burst of work has freed, in an arena for each thread. */
static void trim_memory(uv_timer_t *timer)
{
    (void)timer;
    malloc_trim(0);
}

/* Runs when something else has woken the loop, so an idle daemon sleeps on. */
static void on_activity(uv_check_t *activity)
{
    struct tare_upkeep *upkeep = activity->data;
    if (!uv_is_active((uv_handle_t *)&upkeep->trim))
        uv_timer_start(&upkeep->trim, trim_memory, TRIM_AFTER_MS, 0);
}

static void report_alive(uv_timer_t *timer)
{
    (void)timer;
    sd_notify(0, "WATCHDOG=1");
}

static enum tare_status look_for_work(struct tare_db *db, void *context, struct tare_error *err)
{
    (void)err;
    struct tare_upkeep *upkeep = context;
    upkeep->has_work = tare_db_has_work(db);
    return TARE_OK;
}

static void start_looking(uv_timer_t *timer)
{
    struct tare_upkeep *upkeep = timer->data;
    tare_store_read(upkeep->store, &upkeep->look_for_work);
}

static void after_looking(void *context, const struct tare_error *err)
{
    struct tare_upkeep *upkeep = context;
    if (!upkeep->api)
        return;
    const uint64_t idle_ms = err || upkeep->has_work ? 0 : tare_api_idle_ms(upkeep->api);
    if (idle_ms < upkeep->idle_exit_ms) {
        uv_timer_start(&upkeep->idle, start_looking, upkeep->idle_exit_ms - idle_ms, 0);
    } else {
        tare_log(TARE_LOG_INFO, "there is nothing to do");
        raise(SIGTERM);
    }
}

void tare_upkeep_exit_when_idle(struct tare_upkeep *upkeep, struct tare_api *api, unsigned seconds)
{
    upkeep->api = api;
    upkeep->idle_exit_ms = 1000ULL * seconds;
    uv_timer_start(&upkeep->idle, start_looking, upkeep->idle_exit_ms, 0);
}

void tare_upkeep_forget_api(struct tare_upkeep *upkeep)
{
    upkeep->api = NULL;
}

void tare_upkeep_start(struct tare_upkeep *upkeep, uv_loop_t *loop, struct tare_store *store,
                       unsigned keep_samples_days)
{
    *upkeep = (struct tare_upkeep){
        .store = store,
        .keep_samples_days = keep_samples_days,
        .discard_uploads = {.work = discard_uploads, .done = after_discard},
        .prune = {.work = prune, .done = after_prune, .context = upkeep},
        .look_for_work = {.work = look_for_work, .done = after_looking, .context = upkeep},
    };
    tare_store_write(store, &upkeep->discard_uploads);

    uv_timer_init(loop, &upkeep->retention);
    upkeep->retention.data = upkeep;
    if (keep_samples_days)
        uv_timer_start(&upkeep->retention, start_pruning, 0, HOUR_MS);

    uv_timer_init(loop, &upkeep->idle);
    upkeep->idle.data = upkeep;

    uv_timer_init(loop, &upkeep->trim);
    uv_check_init(loop, &upkeep->activity);
    upkeep->activity.data = upkeep;
    uv_check_start(&upkeep->activity, on_activity);

    uv_timer_init(loop, &upkeep->watchdog);
    uint64_t limit_us;
    if (sd_watchdog_enabled(0, &limit_us) > 0)
        uv_timer_start(&upkeep->watchdog, report_alive, 0, limit_us / 3000 + 1);
}

void tare_upkeep_stop(struct tare_upkeep *upkeep)
{
    upkeep->stopped = true;
    uv_close((uv_handle_t *)&upkeep->retention, NULL);
    uv_close((uv_handle_t *)&upkeep->idle, NULL);
    uv_close((uv_handle_t *)&upkeep->trim, NULL);
    uv_close((uv_handle_t *)&upkeep->activity, NULL);
    uv_close((uv_handle_t *)&upkeep->watchdog, NULL);
}
