/* One libmicrohttpd daemon, driven from the loop, and the deadlines of its clients. */
#ifndef TARE_LISTENER_H
#define TARE_LISTENER_H

#include <microhttpd.h>
#include <sys/queue.h>

#include "api.h"

/** libmicrohttpd's callbacks for a request. Its socket context is a struct tare_client. */
struct tare_http_handler {
    void *(*begin)(void *context, const char *uri, struct MHD_Connection *connection);
    MHD_AccessHandlerCallback advance;
    MHD_RequestCompletedCallback end;
};

struct tare_client {
    struct tare_listener *listener;
    struct MHD_Connection *connection;
    int socket;
    bool has_asked;    /* Its first request has begun, so any TLS handshake is over. */
    uv_poll_t *parked; /* Not NULL while it is suspended, until it sends more of its handshake. */
    uint64_t deadline_ms; /* 0 while the client waits for us. */
    size_t held_bytes;
    LIST_ENTRY(tare_client) link;
    TAILQ_ENTRY(tare_client) holder_link;
};

struct tare_listener {
    struct tare_api *api;
    bool local, secure;
    unsigned max_connections;
    struct MHD_Daemon *daemon;
    uv_poll_t poll;
    uv_idle_t again;
    uv_timer_t sweeper;
    unsigned open_handles;
    LIST_HEAD(, tare_client) clients;
    TAILQ_HEAD(, tare_client) holders; /* Those with held_bytes, longest waiting first. */
    size_t held_bytes;
};

/** Takes the socket. After a failure, *listener may be set and must still be closed. */
enum tare_status tare_listener_start(struct tare_api *api, int socket, bool local,
                                     const struct tare_http_handler *handler,
                                     struct tare_listener **listener, struct tare_error *err);
/** Has the daemon look at its connections soon: it does not notice one that was resumed. */
void tare_listener_wake(struct tare_listener *listener);
/** No connection may be suspended. Takes NULL. */
void tare_listener_close(struct tare_listener *listener);

/** Gives a client one timeout from now to get on with its request. */
void tare_client_expect(struct tare_client *client);
/** Notes how much memory now waits on a client: a part of its request, or a reply that it has yet
 *  to take. If its listener then holds too much, the clients that have waited longest go. */
void tare_client_hold(struct tare_client *client, size_t bytes);
void tare_client_drop(struct tare_client *client);

#endif
