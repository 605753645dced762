
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "log.h"
#include "reply.h"

#define BLOCK_BYTES 32768

static void clear_download(void *state)
{
    struct tare_download *download = state;
    free(download->bytes);
}

static enum tare_status hold_part(struct tare_request *request, struct tare_error *err)
{
    (void)err;
    const struct tare_download *download = request->state;
    tare_client_hold(request->client, download->count + BLOCK_BYTES);
    return TARE_OK;
}

static enum tare_status fetch_part(struct tare_request *request, struct tare_error *err)
{
    struct tare_download *download = request->state;
    FILE *out = open_memstream(&download->bytes, &download->count);
    if (!out)
        return tare_fail_memory(err);
    tare_request_then(request, TARE_ON_LOOP, hold_part);
    const enum tare_status status = download->fetch(request, out, err);
    download->parts++;
    const bool whole = !ferror(out);
    return fclose(out) == 0 && whole ? status : tare_fail_memory(err);
}

static ssize_t read_block(void *context, uint64_t position, char *to, size_t room)
{
    (void)position;
    struct tare_request *request = context;
    struct tare_download *download = request->state;
    if (request->suspended)
        return 0;
    if (request->failure.status) /* It is too late to tell the client why. */
        tare_log(TARE_LOG_ERROR, "%s was cut short: %s", request->path, request->failure.text);
    if (request->failure.status || request->api->stopping)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    const size_t left = download->count - download->sent, count = left < room ? left : room;
    if (count) {
        memcpy(to, download->bytes + download->sent, count);
        download->sent += count;
        download->offset += (int64_t)count;
        return (ssize_t)count;
    }
    if (download->ended)
        return MHD_CONTENT_READER_END_OF_STREAM;
    free(download->bytes);
    download->bytes = NULL;
    download->count = download->sent = 0;
    tare_request_then(request, TARE_IN_READ, fetch_part);
    tare_request_proceed(request);
    return 0;
}

enum tare_status tare_reply_download(struct tare_request *request, const char *type,
                                     const char *extension, uint64_t size, tare_fetcher *fetch,
                                     struct tare_error *err)
{
    struct tare_download *download = tare_request_state(request, sizeof *download, clear_download);
    if (!download)
        return tare_fail_memory(err);
    download->fetch = fetch;
    if (tare_reply_with(
            request, type,
            MHD_create_response_from_callback(size, BLOCK_BYTES, read_block, request, NULL), err))
        return err->status;
    if (!extension)
        return TARE_OK;
    char disposition[80];
    snprintf(disposition, sizeof disposition, "attachment; filename=\"run-%lld.%s\"",
             (long long)request->run, extension);
    MHD_add_response_header(request->response, "Content-Disposition", disposition);
    return TARE_OK;
}
