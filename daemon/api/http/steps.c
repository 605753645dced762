/* Runs the steps of a request, each on its thread. The connection is suspended meanwhile. */
#include "reply.h"

static enum tare_status perform(struct tare_db *db, void *context, struct tare_error *err)
{
    struct tare_request *request = context;
    request->db = db;
    const enum tare_status status = request->current(request, err);
    if (status != TARE_OK || request->next || !request->json)
        return status;
    return tare_reply_print(request, err);
}

static void take_failure(struct tare_request *request, const struct tare_error *err)
{
    if (!request->failure.status)
        request->failure = *err;
    tare_request_then(request, TARE_IN_WRITE, request->undo);
    request->undo = NULL;
}

static void on_done(void *context, const struct tare_error *err)
{
    struct tare_request *request = context;
    request->api->deferred--;
    if (err)
        take_failure(request, err);
    tare_request_proceed(request);
    if (request->api->stopping)
        uv_async_send(&request->api->closer);
}

static void on_pool(uv_work_t *work)
{
    struct tare_request *request = work->data;
    struct tare_error *err = &request->work_error;
    err->status = perform(NULL, request, err);
}

static void after_pool(uv_work_t *work, int status)
{
    (void)status;
    struct tare_request *request = work->data;
    on_done(request, request->work_error.status ? &request->work_error : NULL);
}

static void defer(struct tare_request *request)
{
    struct tare_api *api = request->api;
    tare_request_suspend(request);
    api->deferred++;
    request->task = (struct tare_task){.work = perform, .done = on_done, .context = request};
    request->work.data = request;
    if (request->place == TARE_IN_READ)
        tare_store_read(api->store, &request->task);
    else if (request->place == TARE_IN_WRITE)
        tare_store_write(api->store, &request->task);
    else
        uv_queue_work(api->loop, &request->work, on_pool, after_pool);
}

void tare_request_proceed(struct tare_request *request)
{
    while (request->next) {
        request->current = request->next;
        request->next = NULL;
        if (request->place != TARE_ON_LOOP) {
            defer(request);
            return;
        }
        struct tare_error err;
        if ((err.status = perform(NULL, request, &err)) != TARE_OK)
            take_failure(request, &err);
    }
    tare_request_resume(request);
}
