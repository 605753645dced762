/* The HTTP API, on the Unix socket and on TCP. */
#ifndef TARE_API_H
#define TARE_API_H

#include "queue.h"
#include "sockets.h"

#define TARE_HOSTS_MAX 16

/** Its strings are borrowed for as long as the API runs. */
struct tare_api_options {
    const char *folder;                /* The state folder. */
    struct sockaddr_un socket;         /* In that folder. */
    const char *listen;                /* HOST:PORT; NULL for no TCP. */
    const char *token;                 /* Of --token-file; NULL for none. */
    const char *tls_cert, *tls_key;    /* In PEM; NULL for plain HTTP. */
    const char *hosts[TARE_HOSTS_MAX]; /* Further names that clients may call us by. */
    size_t host_count;
    unsigned max_connections; /* For each listener. */
    unsigned client_timeout_s;
    unsigned idle_exit_s; /* 0: the daemon stays. */
};

struct tare_api;

/** Binds the sockets; nothing is served until the loop runs. After a failure, *api may be set and
 *  must then still be stopped. */
enum tare_status tare_api_start(uv_loop_t *loop, struct tare_store *store,
                                const struct tare_api_options *options, struct tare_api **api,
                                struct tare_error *err);

/** Call it before the loop runs. */
void tare_api_set_queue(struct tare_api *api, struct tare_queue *queue);

void tare_api_report_progress(struct tare_api *api, const struct tare_run *run,
                              const struct tare_progress *progress);

/** How long no client has been connected. */
uint64_t tare_api_idle_ms(const struct tare_api *api);

/** Refuses new requests and finishes those in hand. Then frees the API and calls on_stopped. */
void tare_api_stop(struct tare_api *api, void (*on_stopped)(void *context), void *context);

#endif
