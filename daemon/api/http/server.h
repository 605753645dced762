/* What the parts of the API share. */
#ifndef TARE_SERVER_H
#define TARE_SERVER_H

#include "access.h"
#include "api.h"
#include "cache.h"
#include "events.h"
#include "listener.h"

struct tare_api {
    uv_loop_t *loop;
    struct tare_store *store;
    struct tare_queue *queue;
    struct tare_api_options options;
    const struct tare_route *routes;
    struct tare_policy policy;
    struct tare_listener *local, *remote;
    struct tare_watcher watcher;
    struct tare_cache cache;
    struct tare_events events;

    uint64_t started_ns;
    unsigned clients;
    uint64_t last_client_ms; /* When one last left, by the loop's clock. */
    uint64_t replies[6];     /* By the first digit of the status. */
    unsigned uploads;        /* Under way. */
    unsigned deferred;       /* Requests whose work is off the loop, or that await a turn. */
    unsigned turns;          /* Uploads that have one. */
    STAILQ_HEAD(, tare_request) awaiting_turn;

    _Atomic bool stopping;
    uv_async_t closer; /* Closes the API if nothing is deferred any more. */
    void (*on_stopped)(void *context);
    void *stopper;
};

#endif
