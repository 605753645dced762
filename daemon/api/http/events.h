/* Server-sent events. For the loop alone. */
#ifndef TARE_EVENTS_H
#define TARE_EVENTS_H

#include <sys/queue.h>
#include <uv.h>

#include "json.h"

struct tare_request;

/** The last bytes of a stream, in a ring that all its readers share. */
struct tare_backlog {
    size_t readers;
    uint64_t written; /* Since the start. */
    char bytes[1 << 20];
};

/** Starts zeroed. */
struct tare_events {
    LIST_HEAD(, tare_stream) streams;
    size_t count;
    uint64_t dropped;
    uv_timer_t heartbeat;
    struct tare_backlog whole, public;
};

void tare_events_init(struct tare_events *events, uv_loop_t *loop);
/** Makes the reply a stream that gets every event from now on. */
enum tare_status tare_events_subscribe(struct tare_request *request, struct tare_error *err);
/** Takes the data. NULL stands for events that could not be made: their readers are disconnected.
 */
void tare_events_send(struct tare_events *events, const char *name, cJSON *data);
/** Disconnects those who read with a token that is now revoked. */
void tare_events_revoke(struct tare_events *events, const char *caller);
/** Lets each stream end once it has sent what it holds. */
void tare_events_end(struct tare_events *events);
/** Call it once no stream is left. on_closed gets a handle whose data is `context`. */
void tare_events_close(struct tare_events *events, uv_close_cb on_closed, void *context);

#endif
