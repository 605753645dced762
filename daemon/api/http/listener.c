#include "listener.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "descriptors.h"
#include "log.h"
#include "server.h"

#define SWEEP_MS 1000
/* The most that a request's head may take. The library clears it all for each request. */
#define CONNECTION_BYTES ((size_t)16 << 10)
#define HELD_BYTES_MAX ((size_t)32 << 20)

static void free_handle(uv_handle_t *handle)
{
    free(handle);
}

static void unpark(struct tare_client *client)
{
    uv_close((uv_handle_t *)client->parked, free_handle);
    client->parked = NULL;
    MHD_resume_connection(client->connection);
    tare_listener_wake(client->listener);
}

static void on_parked_ready(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    unpark(poll->data);
}

/* In a TLS handshake the library takes a socket to be readable for ever, and would spin on it. */
static void park_if_silent(struct tare_client *client)
{
    char byte;
    if (client->has_asked || client->parked ||
        recv(client->socket, &byte, 1, MSG_PEEK | MSG_DONTWAIT) >= 0 || errno != EAGAIN)
        return;
    uv_poll_t *poll = malloc(sizeof *poll);
    if (!poll || uv_poll_init(client->listener->api->loop, poll, client->socket) != 0) {
        free(poll);
        return;
    }
    poll->data = client;
    client->parked = poll;
    uv_poll_start(poll, UV_READABLE, on_parked_ready);
    MHD_suspend_connection(client->connection);
}

static void run(struct tare_listener *listener)
{
    uv_idle_stop(&listener->again);
    MHD_run(listener->daemon);
    MHD_UNSIGNED_LONG_LONG timeout_ms;
    if (MHD_get_timeout(listener->daemon, &timeout_ms) != MHD_YES || timeout_ms > 0)
        return;
    for (struct tare_client *client = LIST_FIRST(&listener->clients); client && listener->secure;
         client = LIST_NEXT(client, link))
        park_if_silent(client);
    tare_listener_wake(listener);
}

static void on_again(uv_idle_t *again)
{
    run(again->data);
}

static void on_ready(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    run(poll->data);
}

void tare_listener_wake(struct tare_listener *listener)
{
    uv_idle_start(&listener->again, on_again);
}

void tare_client_expect(struct tare_client *client)
{
    const struct tare_api *api = client->listener->api;
    client->deadline_ms = uv_now(api->loop) + api->options.client_timeout_s * UINT64_C(1000);
}

static void set_held(struct tare_client *client, size_t bytes)
{
    struct tare_listener *listener = client->listener;
    if (client->held_bytes)
        TAILQ_REMOVE(&listener->holders, client, holder_link);
    if (bytes)
        TAILQ_INSERT_TAIL(&listener->holders, client, holder_link);
    listener->held_bytes += bytes - client->held_bytes;
    client->held_bytes = bytes;
}

void tare_client_hold(struct tare_client *client, size_t bytes)
{
    struct tare_listener *listener = client->listener;
    set_held(client, bytes);
    while (bytes && listener->held_bytes > HELD_BYTES_MAX &&
           TAILQ_FIRST(&listener->holders) != client) {
        tare_log(TARE_LOG_WARNING, "dropped a slow client, to make room for other replies");
        tare_client_drop(TAILQ_FIRST(&listener->holders));
    }
}

void tare_client_drop(struct tare_client *client)
{
    set_held(client, 0);
    client->deadline_ms = 0;
    shutdown(client->socket, SHUT_RDWR); /* The daemon sees the end, and closes it. */
}

/* The library misses a hang-up that arrives with the last bytes; this makes epoll tell it again. */
static void repeat_hangup(const struct tare_client *client)
{
    char byte;
    if (recv(client->socket, &byte, 1, MSG_PEEK | MSG_DONTWAIT) == 0)
        shutdown(client->socket, SHUT_RD);
}

/* The library's own timeout counts silence alone, so a byte now and then would get past it. */
static void sweep(uv_timer_t *sweeper)
{
    struct tare_listener *listener = sweeper->data;
    run(listener);
    struct tare_client *client;
    LIST_FOREACH (client, &listener->clients, link) {
        if (client->deadline_ms && client->deadline_ms <= uv_now(sweeper->loop))
            tare_client_drop(client);
        else if (client->deadline_ms)
            repeat_hangup(client);
    }
    if (LIST_EMPTY(&listener->clients))
        uv_timer_stop(sweeper);
}

static struct tare_client *add_client(struct tare_listener *listener,
                                      struct MHD_Connection *connection)
{
    struct tare_client *client = calloc(1, sizeof *client);
    if (!client)
        return NULL;
    client->listener = listener;
    client->connection = connection;
    client->socket =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    LIST_INSERT_HEAD(&listener->clients, client, link);
    listener->api->clients++;
    tare_client_expect(client);
    if (!uv_is_active((uv_handle_t *)&listener->sweeper))
        uv_timer_start(&listener->sweeper, sweep, SWEEP_MS, SWEEP_MS);
    return client;
}

static void on_connection(void *context, struct MHD_Connection *connection, void **slot,
                          enum MHD_ConnectionNotificationCode code)
{
    struct tare_client *client = *slot;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        *slot = add_client(context, connection);
    } else if (client) {
        set_held(client, 0);
        LIST_REMOVE(client, link);
        struct tare_api *api = client->listener->api;
        api->clients--;
        api->last_client_ms = uv_now(api->loop);
        tare_listener_wake(context); /* At its limit the daemon has stopped listening. */
        free(client);
    }
}

static void on_library_log(void *context, const char *format, va_list arguments)
{
    (void)context;
    char text[256];
    vsnprintf(text, sizeof text, format, arguments);
    tare_log(TARE_LOG_DEBUG, "http: %.*s", (int)strcspn(text, "\n"), text);
}

static struct MHD_Daemon *start_daemon(struct tare_listener *listener, int socket,
                                       const struct tare_http_handler *handler)
{
    const struct tare_api_options *options = &listener->api->options;
    struct MHD_OptionItem tls[] = {
        {MHD_OPTION_HTTPS_MEM_CERT, 0, (void *)options->tls_cert},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, (void *)options->tls_key},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, (void *)"NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
        {MHD_OPTION_END, 0, NULL},
    };
    if (!listener->secure)
        tls[0].option = MHD_OPTION_END;
    // clang-format off
    return MHD_start_daemon(
        MHD_USE_EPOLL | MHD_USE_TURBO | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_ERROR_LOG |
            (listener->secure ? MHD_USE_TLS : 0),
        0, NULL, NULL, handler->advance, NULL,
        MHD_OPTION_EXTERNAL_LOGGER, on_library_log, NULL,
        MHD_OPTION_LISTEN_SOCKET, socket,
        MHD_OPTION_CONNECTION_LIMIT, listener->max_connections,
        MHD_OPTION_CONNECTION_TIMEOUT, options->client_timeout_s,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, listener,
        MHD_OPTION_URI_LOG_CALLBACK, handler->begin, NULL,
        MHD_OPTION_NOTIFY_COMPLETED, handler->end, NULL,
        MHD_OPTION_ARRAY, tls,
        MHD_OPTION_END);
    // clang-format on
}

enum tare_status tare_listener_start(struct tare_api *api, int socket, bool local,
                                     const struct tare_http_handler *handler,
                                     struct tare_listener **started, struct tare_error *err)
{
    struct tare_listener *listener = *started = calloc(1, sizeof *listener);
    if (!listener) {
        close(socket);
        return tare_fail_memory(err);
    }
    listener->api = api;
    listener->local = local;
    listener->secure = !local && api->options.tls_cert;
    listener->max_connections =
        MIN(api->options.max_connections, tare_descriptors_for_connections());
    if (listener->max_connections < api->options.max_connections)
        tare_log(TARE_LOG_WARNING, "the limit on open files leaves room for only %u connections",
                 listener->max_connections);
    TAILQ_INIT(&listener->holders);
    uv_idle_init(api->loop, &listener->again);
    uv_timer_init(api->loop, &listener->sweeper);
    listener->poll.data = listener->again.data = listener->sweeper.data = listener;
    listener->daemon = start_daemon(listener, socket, handler);
    if (!listener->daemon)
        return tare_fail(err, TARE_ERR_SYSTEM, "cannot start the HTTP server%s",
                         listener->secure ? ": --tls-cert must be a certificate in PEM, and "
                                            "--tls-key its own key, with no passphrase"
                                          : "");
    const int epoll = MHD_get_daemon_info(listener->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    int code = uv_poll_init(api->loop, &listener->poll, epoll);
    if (code == 0)
        code = uv_poll_start(&listener->poll, UV_READABLE, on_ready);
    tare_listener_wake(listener);
    return code ? tare_fail_errno(err, -code, "cannot start the HTTP server") : TARE_OK;
}

static void on_closed(uv_handle_t *handle)
{
    struct tare_listener *listener = handle->data;
    if (--listener->open_handles == 0)
        free(listener);
}

static void close_handle(struct tare_listener *listener, void *handle)
{
    if (uv_handle_get_loop(handle)) {
        listener->open_handles++;
        uv_close(handle, on_closed);
    }
}

void tare_listener_close(struct tare_listener *listener)
{
    if (!listener)
        return;
    close_handle(listener, &listener->poll);
    struct tare_client *client;
    LIST_FOREACH (client, &listener->clients, link) {
        if (client->parked)
            unpark(client);
    }
    if (listener->daemon) {
        /* A resumed connection takes one turn to get its reply, and one to send it. */
        for (int turn = 0; turn < 3; turn++)
            MHD_run(listener->daemon);
        MHD_stop_daemon(listener->daemon);
    }
    close_handle(listener, &listener->again);
    close_handle(listener, &listener->sweeper);
}
