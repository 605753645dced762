#include "receive.h"

#include <stdlib.h>

#define UPLOADS_MAX 16
#define TURNS_MAX 2

static enum tare_status check_size(const struct tare_upload *upload, uint64_t size,
                                   struct tare_error *err)
{
    if (size <= upload->bytes_max)
        return TARE_OK;
    return tare_fail(err, TARE_ERR_TOO_LARGE, "the file is over the limit of %s", upload->limit);
}

enum tare_status tare_upload_open(struct tare_request *request, uint64_t length,
                                  struct tare_error *err)
{
    struct tare_api *api = request->api;
    if (check_size(request->route->upload, length, err))
        return err->status;
    if (api->uploads == UPLOADS_MAX)
        return tare_fail(err, TARE_ERR_BUSY, "%d uploads are under way: try again", UPLOADS_MAX);
    request->spool = malloc(sizeof *request->spool);
    if (!request->spool)
        return tare_fail_memory(err);
    api->uploads++;
    if (tare_spool_open(request->spool, api->options.folder, length, err))
        return err->status;
    return request->route->upload->check(request, err);
}

static enum tare_status flush(struct tare_request *request, struct tare_error *err)
{
    if (tare_spool_flush(request->spool, err) == TARE_OK)
        return TARE_OK;
    tare_spool_close(request->spool); /* Others need the space while the rest is received. */
    return err->status;
}

enum tare_status tare_upload_take(struct tare_request *request, const char *bytes, size_t *count,
                                  struct tare_error *err)
{
    if (check_size(request->route->upload, tare_spool_size(request->spool) + *count, err))
        return err->status;
    *count -= tare_spool_take(request->spool, bytes, *count);
    if (*count)
        tare_request_then(request, TARE_IN_POOL, flush);
    return TARE_OK;
}

static void hand_out_turns(struct tare_api *api)
{
    struct tare_request *request;
    while (api->turns < TURNS_MAX && (request = STAILQ_FIRST(&api->awaiting_turn))) {
        STAILQ_REMOVE_HEAD(&api->awaiting_turn, turn_link);
        api->deferred--;
        api->turns++;
        request->has_turn = true;
        tare_request_proceed(request);
    }
}

void tare_upload_proceed(struct tare_request *request)
{
    struct tare_api *api = request->api;
    if (!request->route->upload->takes_turns) {
        tare_request_proceed(request);
        return;
    }
    tare_request_suspend(request);
    api->deferred++;
    STAILQ_INSERT_TAIL(&api->awaiting_turn, request, turn_link);
    hand_out_turns(api);
}

void tare_upload_close(struct tare_request *request)
{
    if (!request->spool)
        return;
    request->api->uploads--;
    tare_spool_abandon(request->spool, request->api->loop);
    free(request->spool);
    request->spool = NULL;
    request->api->turns -= request->has_turn;
    hand_out_turns(request->api);
}
