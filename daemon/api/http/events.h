/* Server-sent events. For the loop alone. */
#ifndef TARE_EVENTS_H
#define TARE_EVENTS_H

#include <sys/queue.h>
#include <uv.h>

#include "json.h"

struct tare_request;

/** Starts zeroed. */
struct tare_events {
    LIST_HEAD(, tare_stream) streams;
    size_t count;
    uint64_t dropped;
    uv_timer_t heartbeat;
    uint64_t written;      /* Bytes, since the start. */
    char backlog[1 << 20]; /* The last of them, in a ring that all streams read. */
};

void tare_events_init(struct tare_events *events, uv_loop_t *loop);
/** Makes the reply a stream that gets every event from now on. */
enum tare_status tare_events_subscribe(struct tare_request *request, struct tare_error *err);
/** Takes the data, which may be NULL. */
void tare_events_send(struct tare_events *events, const char *name, cJSON *data);
/** Lets each stream end once it has sent what it holds. */
void tare_events_end(struct tare_events *events);
/** Call it once no stream is left. on_closed gets a handle whose data is `context`. */
void tare_events_close(struct tare_events *events, uv_close_cb on_closed, void *context);

#endif
