#include "events.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "log.h"
#include "reply.h"

#define HEARTBEAT_MS 10000 /* Also how we learn that a quiet reader has gone. */
#define BACKLOG_MAX ((size_t)1 << 20)
#define BLOCK_BYTES 16384

struct tare_stream {
    struct tare_request *request;
    char *backlog;
    size_t count, sent;
    bool dropped;
    LIST_ENTRY(tare_stream) link;
};

static void forget_backlog(struct tare_stream *stream)
{
    free(stream->backlog);
    stream->backlog = NULL;
    stream->count = stream->sent = 0;
}

/* A slow reader is disconnected, so that it knows that it has missed events. */
static void drop(struct tare_stream *stream)
{
    tare_log(TARE_LOG_WARNING, "dropped an event reader that had fallen behind");
    stream->dropped = true;
    stream->request->api->events.dropped++;
    forget_backlog(stream);
    tare_client_drop(stream->request->client);
}

static void append(struct tare_stream *stream, const char *text)
{
    if (stream->dropped)
        return;
    if (stream->sent) {
        stream->count -= stream->sent;
        memmove(stream->backlog, stream->backlog + stream->sent, stream->count);
        stream->sent = 0;
    }
    const size_t size = text ? stream->count + strlen(text) : SIZE_MAX;
    char *grown = size <= BACKLOG_MAX ? realloc(stream->backlog, size + 1) : NULL;
    if (grown) {
        memcpy(grown + stream->count, text, size - stream->count + 1);
        stream->backlog = grown;
        stream->count = size;
    } else {
        drop(stream);
    }
    tare_request_resume(stream->request);
}

static void broadcast(struct tare_events *events, const char *text)
{
    struct tare_stream *stream;
    LIST_FOREACH(stream, &events->streams, link)
    append(stream, text);
}

void tare_events_send(struct tare_events *events, const char *name, cJSON *data)
{
    char *json = cJSON_PrintUnformatted(data), *text;
    if (!json || asprintf(&text, "event: %s\ndata: %s\n\n", name, json) < 0)
        text = NULL;
    broadcast(events, text);
    free(text);
    free(json);
    cJSON_Delete(data);
}

static void beat(uv_timer_t *heartbeat)
{
    struct tare_events *events = heartbeat->data;
    broadcast(events, ":\n\n");
    if (!events->count)
        uv_timer_stop(heartbeat);
}

static ssize_t read_block(void *context, uint64_t position, char *to, size_t room)
{
    (void)position;
    struct tare_stream *stream = context;
    if (stream->dropped)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    const size_t left = stream->count - stream->sent, count = left < room ? left : room;
    if (count) {
        memcpy(to, stream->backlog + stream->sent, count);
        stream->sent += count;
        return (ssize_t)count;
    }
    forget_backlog(stream);
    if (stream->request->api->stopping)
        return MHD_CONTENT_READER_END_OF_STREAM;
    tare_request_suspend(stream->request);
    return 0;
}

static void clear_stream(void *state)
{
    struct tare_stream *stream = state;
    LIST_REMOVE(stream, link);
    stream->request->api->events.count--;
    free(stream->backlog);
}

enum tare_status tare_events_subscribe(struct tare_request *request, struct tare_error *err)
{
    struct tare_events *events = &request->api->events;
    struct tare_stream *stream = tare_request_state(request, sizeof *stream, clear_stream);
    if (!stream)
        return tare_fail_memory(err);
    stream->request = request;
    LIST_INSERT_HEAD(&events->streams, stream, link);
    if (events->count++ == 0)
        uv_timer_start(&events->heartbeat, beat, HEARTBEAT_MS, HEARTBEAT_MS);
    append(stream, "retry: 2000\n\n");
    if (tare_reply_with(request, "text/event-stream",
                        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES, read_block,
                                                          stream, NULL),
                        err))
        return err->status;
    MHD_add_response_header(request->response, "X-Accel-Buffering", "no"); /* For nginx. */
    return TARE_OK;
}

void tare_events_init(struct tare_events *events, uv_loop_t *loop)
{
    *events = (struct tare_events){0};
    uv_timer_init(loop, &events->heartbeat);
    events->heartbeat.data = events;
}

void tare_events_close(struct tare_events *events)
{
    uv_close((uv_handle_t *)&events->heartbeat, NULL);
    struct tare_stream *stream;
    LIST_FOREACH(stream, &events->streams, link)
    tare_request_resume(stream->request);
}
