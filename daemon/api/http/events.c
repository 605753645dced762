#include "events.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "access.h"
#include "log.h"
#include "reply.h"

#define HEARTBEAT_MS 10000 /* Also how we learn that a quiet reader has gone. */
#define BLOCK_BYTES 4096
#define GREETING "retry: 2000\n\n"

struct tare_stream {
    struct tare_request *request;
    struct tare_backlog *backlog;
    uint64_t sent; /* Counted as its `written` is. */
    bool dropped;
    LIST_ENTRY(tare_stream) link;
};

static uint64_t unsent(const struct tare_stream *stream)
{
    return stream->backlog->written - stream->sent;
}

/* The reader is disconnected, so that it knows that it has missed events. */
static void drop(struct tare_stream *stream, const char *why)
{
    tare_log(TARE_LOG_WARNING, "dropped an event reader %s", why);
    stream->dropped = true;
    stream->request->api->events.dropped++;
    tare_client_drop(stream->request->client);
    tare_request_resume(stream->request);
}

static void broadcast(struct tare_events *events, struct tare_backlog *backlog, const char *text)
{
    for (const char *at = text; at && *at; at++)
        backlog->bytes[backlog->written++ % sizeof backlog->bytes] = *at;
    struct tare_stream *stream;
    LIST_FOREACH (stream, &events->streams, link) {
        if (stream->backlog != backlog)
            continue;
        if (text && unsent(stream) <= sizeof backlog->bytes)
            tare_request_resume(stream->request);
        else if (!stream->dropped)
            drop(stream, "that had fallen behind");
    }
}

static void send_to(struct tare_events *events, struct tare_backlog *backlog, const char *name,
                    const cJSON *data)
{
    if (!backlog->readers)
        return;
    char *json = cJSON_PrintUnformatted(data), *text;
    if (!json || asprintf(&text, "event: %s\ndata: %s\n\n", name, json) < 0)
        text = NULL;
    broadcast(events, backlog, text);
    free(text);
    free(json);
}

void tare_events_send(struct tare_events *events, const char *name, cJSON *data)
{
    static const struct tare_grant anyone = {.rights = TARE_MAY_READ};
    send_to(events, &events->whole, name, data);
    send_to(events, &events->public, name, tare_public_filter(data, &anyone));
    cJSON_Delete(data);
}

void tare_events_revoke(struct tare_events *events, const char *caller)
{
    struct tare_stream *stream;
    LIST_FOREACH (stream, &events->streams, link) {
        if (!stream->dropped && strcmp(stream->request->grant.name, caller) == 0)
            drop(stream, "whose token was revoked");
    }
}

static void beat(uv_timer_t *heartbeat)
{
    struct tare_events *events = heartbeat->data;
    broadcast(events, &events->whole, ":\n\n");
    broadcast(events, &events->public, ":\n\n");
    if (!events->count)
        uv_timer_stop(heartbeat);
}

static ssize_t read_block(void *context, uint64_t position, char *to, size_t room)
{
    struct tare_stream *stream = context;
    const struct tare_backlog *backlog = stream->backlog;
    if (stream->dropped)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    if (position < strlen(GREETING))
        return stpncpy(to, &GREETING[position], room) - to;
    const size_t start = stream->sent % sizeof backlog->bytes;
    const size_t count = MIN(unsent(stream), MIN(room, sizeof backlog->bytes - start));
    if (count) {
        memcpy(to, backlog->bytes + start, count);
        stream->sent += count;
        return (ssize_t)count;
    }
    if (stream->request->api->stopping)
        return MHD_CONTENT_READER_END_OF_STREAM;
    tare_request_suspend(stream->request);
    return 0;
}

static void clear_stream(void *state)
{
    struct tare_stream *stream = state;
    LIST_REMOVE(stream, link);
    stream->backlog->readers--;
    stream->request->api->events.count--;
}

/* A stream has no deadline, so streams must not take all of a listener's connections. The reader
 * that is furthest behind goes, or else the oldest. */
static void make_room(struct tare_events *events, const struct tare_listener *listener)
{
    struct tare_stream *stream, *slowest = NULL;
    unsigned count = 0;
    LIST_FOREACH (stream, &events->streams, link) {
        if (stream->dropped || stream->request->client->listener != listener)
            continue;
        count++;
        if (!slowest || unsent(stream) >= unsent(slowest))
            slowest = stream;
    }
    if (slowest && count >= listener->max_connections * 7 / 8)
        drop(slowest, "to make room for another");
}

enum tare_status tare_events_subscribe(struct tare_request *request, struct tare_error *err)
{
    struct tare_events *events = &request->api->events;
    struct tare_stream *stream = tare_request_state(request, sizeof *stream, clear_stream);
    if (!stream)
        return tare_fail_memory(err);
    make_room(events, request->client->listener);
    stream->request = request;
    stream->backlog = tare_grant_sees_all(&request->grant) ? &events->whole : &events->public;
    stream->backlog->readers++;
    stream->sent = stream->backlog->written;
    LIST_INSERT_HEAD(&events->streams, stream, link);
    if (events->count++ == 0)
        uv_timer_start(&events->heartbeat, beat, HEARTBEAT_MS, HEARTBEAT_MS);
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
    uv_timer_init(loop, &events->heartbeat);
    events->heartbeat.data = events;
}

void tare_events_end(struct tare_events *events)
{
    struct tare_stream *stream;
    LIST_FOREACH (stream, &events->streams, link)
        tare_request_resume(stream->request);
}

void tare_events_close(struct tare_events *events, uv_close_cb on_closed, void *context)
{
    events->heartbeat.data = context;
    uv_close((uv_handle_t *)&events->heartbeat, on_closed);
}
