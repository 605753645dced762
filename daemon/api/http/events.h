/* Server-sent events. For the loop alone. */
#ifndef TARE_EVENTS_H
#define TARE_EVENTS_H

#include <sys/queue.h>
#include <uv.h>

#include "json.h"

struct tare_request;

struct tare_events {
    LIST_HEAD(, tare_stream) streams;
    size_t count;
    uint64_t dropped;
    uv_timer_t heartbeat;
};

void tare_events_init(struct tare_events *events, uv_loop_t *loop);
/** Makes the reply a stream that gets every event from now on. */
enum tare_status tare_events_subscribe(struct tare_request *request, struct tare_error *err);
/** Takes the data, which may be NULL. */
void tare_events_send(struct tare_events *events, const char *name, cJSON *data);
/** Lets each stream end once it has sent what it holds. */
void tare_events_close(struct tare_events *events);

#endif
