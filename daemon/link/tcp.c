#include "transport.h"

#include <string.h>

static void try_next(struct tare_tcp_link *self);

static void on_socket_closed(uv_handle_t *socket)
{
    struct tare_tcp_link *self = socket->data;
    if (self->link.state == TARE_LINK_OPENING)
        try_next(self);
    tare_link_release(&self->link);
}

static void close_socket(struct tare_tcp_link *self)
{
    if (self->has_socket)
        uv_close((uv_handle_t *)&self->socket, on_socket_closed);
    self->has_socket = false;
}

static void on_connect(uv_connect_t *request, int error)
{
    struct tare_tcp_link *self = request->handle->data;
    self->last_error = error;
    if (error || self->link.state != TARE_LINK_OPENING) {
        close_socket(self);
        return;
    }
    tare_link_attach(&self->link, request->handle);
    self->on_connected(&self->link);
}

static void try_next(struct tare_tcp_link *self)
{
    struct tare_link *link = &self->link;
    const struct addrinfo *address = self->next_address;
    if (!address) {
        tare_link_fail(link, TARE_ERR_LINK, "cannot connect to %s: %s", link->name,
                       uv_strerror(self->last_error));
        return;
    }
    self->next_address = address->ai_next;
    uv_tcp_init(link->loop, &self->socket);
    self->socket.data = self;
    self->has_socket = true;
    link->references++;
    uv_tcp_nodelay(&self->socket, true); /* The rate estimate needs each line to leave at once. */
    self->last_error = uv_tcp_connect(&self->connect, &self->socket, address->ai_addr, on_connect);
    if (self->last_error)
        close_socket(self);
}

static void on_looked_up(uv_getaddrinfo_t *request, int error, struct addrinfo *addresses)
{
    struct tare_tcp_link *self = request->data;
    struct tare_link *link = &self->link;
    if (error) {
        tare_link_fail(link, TARE_ERR_LINK, "cannot look up %s: %s", link->address.target,
                       uv_strerror(error));
    } else if (link->state == TARE_LINK_OPENING) {
        self->addresses = self->next_address = addresses;
        try_next(self);
    } else {
        uv_freeaddrinfo(addresses);
    }
    tare_link_release(link);
}

void tare_tcp_connect(struct tare_link *link, void (*on_connected)(struct tare_link *link))
{
    struct tare_tcp_link *self = (struct tare_tcp_link *)link;
    const char *host = link->address.target;
    char port[8];
    snprintf(port, sizeof(port), "%u", link->address.port);
    snprintf(link->name, sizeof(link->name), strchr(host, ':') ? "[%.255s]:%s" : "%.255s:%s", host,
             port);
    self->on_connected = on_connected;
    self->look_up.data = self;
    link->references++;
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int error = uv_getaddrinfo(link->loop, &self->look_up, on_looked_up, host, port, &hints);
    if (error)
        on_looked_up(&self->look_up, error, NULL);
}

void tare_tcp_close(struct tare_link *link)
{
    struct tare_tcp_link *self = (struct tare_tcp_link *)link;
    uv_freeaddrinfo(self->addresses);
    close_socket(self);
}

static void tcp_open(struct tare_link *link)
{
    tare_tcp_connect(link, tare_link_opened);
}

const struct tare_transport tare_transport_tcp = {
    .size = sizeof(struct tare_tcp_link),
    .kind = TARE_KIND_SERVER,
    .open = tcp_open,
    .close = tare_tcp_close,
};
