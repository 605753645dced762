/* Private to this folder: the connection under tcp: and rfc2217: links. */
#ifndef TARE_TCP_H
#define TARE_TCP_H

#include "transport.h"

struct tare_tcp_link {
    struct tare_link link;
    void (*on_connected)(struct tare_link *link);
    uv_getaddrinfo_t look_up;
    struct addrinfo *addresses, *next_address;
    uv_connect_t connect;
    uv_tcp_t socket;
    bool has_socket;
    int last_error;
};

/** Tries each address of the host in turn. */
void tare_tcp_connect(struct tare_link *link, void (*on_connected)(struct tare_link *link));
void tare_tcp_close(struct tare_link *link);

#endif
