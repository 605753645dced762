#include <stdlib.h>
#include <unistd.h>

#include "catalog.h"
#include "log.h"
#include "record_json.h"
#include "routes.h"

static void log_health(const struct tare_profile *profile)
{
    char text[2 * TARE_NOTE_SIZE];
    tare_health_describe(profile, text, sizeof text);
    tare_log(profile->health == TARE_HEALTH_OK ? TARE_LOG_INFO : TARE_LOG_WARNING, "%s", text);
}

static void on_change(void *context, const struct tare_change *change)
{
    struct tare_api *api = context;
    if (change->kind >= TARE_CHANGED_PROFILE)
        tare_cache_invalidate(&api->cache, change->profile->board, change->profile->clock);
    if (change->kind == TARE_CHANGED_HEALTH)
        log_health(change->profile);
    if (change->kind == TARE_ENDED_RUN && change->run->request.upload_bytes)
        unlink(change->run->request.flash);
    if (change->kind == TARE_ENDED_RUN && change->run->status == TARE_RUN_CANCELLED)
        tare_queue_cancel(api->queue, change->run->id);
    if (change->kind == TARE_CHANGED_UNIT || change->kind == TARE_CHANGED_RUN)
        tare_queue_wake(api->queue);
    if (change->kind == TARE_CHANGED_MORE_UNITS)
        tare_events_send(&api->events, "unit", NULL);
    else if (api->events.count && change->kind != TARE_CHANGED_EVIDENCE)
        tare_events_send(&api->events, tare_change_name(change), tare_change_to_json(change));
}

void tare_api_report_progress(struct tare_api *api, const struct tare_run *run,
                              const struct tare_progress *progress)
{
    if (!api->events.count)
        return;
    cJSON *json = tare_run_to_json(run);
    tare_events_send(&api->events, "run",
                     tare_json_finish(json, tare_progress_add_to_json(json, progress)));
}

uint64_t tare_api_idle_ms(const struct tare_api *api)
{
    return api->clients ? 0 : uv_now(api->loop) - api->last_client_ms;
}

static enum tare_status recover(struct tare_db *db, void *context, struct tare_error *err)
{
    (void)err;
    struct tare_api *api = context;
    tare_db_images_sweep(db, api->options.folder);
    api->policy.tokens = tare_db_tokens(db);
    return TARE_OK;
}

static enum tare_status start_listeners(struct tare_api *api, struct tare_error *err)
{
    int socket;
    if (tare_socket_listen_local(&api->options.socket, &socket, err) ||
        tare_listener_start(api, socket, true, &tare_request_handler, &api->local, err))
        return err->status;
    if (api->options.listen &&
        (tare_socket_listen_tcp(api->options.listen, api->options.tls_cert ? "https" : "http",
                                &socket, err) ||
         tare_listener_start(api, socket, false, &tare_request_handler, &api->remote, err)))
        return err->status;
    return TARE_OK;
}

static void on_events_closed(uv_handle_t *handle)
{
    struct tare_api *api = handle->data;
    api->on_stopped(api->stopper);
    free(api);
}

static void on_closer_closed(uv_handle_t *handle)
{
    struct tare_api *api = handle->data;
    tare_events_close(&api->events, on_events_closed, api);
}

static void close_if_idle(uv_async_t *closer)
{
    struct tare_api *api = closer->data;
    if (api->deferred)
        return;
    if (api->local)
        unlink(api->options.socket.sun_path);
    tare_listener_close(api->local);
    tare_listener_close(api->remote);
    tare_store_unwatch(&api->watcher);
    free(api->policy.tokens.items);
    tare_cache_clear(&api->cache);
    uv_close((uv_handle_t *)closer, on_closer_closed);
}

enum tare_status tare_api_start(uv_loop_t *loop, struct tare_store *store,
                                const struct tare_api_options *options, struct tare_api **started,
                                struct tare_error *err)
{
    struct tare_api *api = *started = calloc(1, sizeof *api);
    if (!api)
        return tare_fail_memory(err);
    api->loop = loop;
    api->store = store;
    api->options = *options;
    api->routes = tare_routes;
    api->started_ns = uv_hrtime();
    tare_policy_init(&api->policy, &api->options);
    STAILQ_INIT(&api->awaiting_turn);
    tare_events_init(&api->events, loop);
    uv_async_init(loop, &api->closer, close_if_idle);
    api->closer.data = api;
    api->watcher = (struct tare_watcher){.on_change = on_change, .context = api};
    tare_store_watch(store, &api->watcher);
    if (tare_store_read_now(store, (struct tare_task){.work = recover, .context = api}, err))
        return err->status;
    return start_listeners(api, err);
}

void tare_api_set_queue(struct tare_api *api, struct tare_queue *queue)
{
    api->queue = queue;
}

void tare_api_stop(struct tare_api *api, void (*on_stopped)(void *context), void *context)
{
    api->on_stopped = on_stopped;
    api->stopper = context;
    api->stopping = true;
    tare_events_end(&api->events);
    uv_async_send(&api->closer);
}
