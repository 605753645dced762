/* Private to this folder: what each kind of link provides, and what they share. */
#ifndef TARE_TRANSPORT_H
#define TARE_TRANSPORT_H

#include "kinds.h"
#include "link.h"

struct tare_transport {
    size_t size;         /* Of its own struct, which starts with a struct tare_link. */
    enum tare_kind kind; /* Of its failures. */
    void (*open)(struct tare_link *link);
    void (*close)(struct tare_link *link);
    /* Optional: encode and decode the bytes, answer tare_link_remark, free the private state. */
    void (*send)(struct tare_link *link, const char *bytes, size_t count);
    void (*receive)(struct tare_link *link, const char *bytes, size_t count);
    void (*remark)(const struct tare_link *link, char *text, size_t size);
    void (*destroy)(struct tare_link *link);
};

extern const struct tare_transport tare_transport_serial, tare_transport_tcp,
    tare_transport_rfc2217, tare_transport_exec;

struct tare_link {
    const struct tare_transport *transport;
    struct tare_link_events events;
    struct tare_address address;
    uint32_t baud;
    uv_loop_t *loop;
    struct tare_reaper *reaper;
    enum {
        TARE_LINK_OPENING,
        TARE_LINK_OPEN,
        TARE_LINK_DOWN,
        TARE_LINK_CLOSING
    } state;
    bool was_open;
    char name[320];      /* The other end, for messages. */
    uv_stream_t *stream; /* Where writes go. */
    int references;      /* Handles and requests that still point here. */
    uv_timer_t timer;    /* Starts the open, times it out, and reports a failure. */
    struct tare_error error;
    char buffer[4096];
};

/** Drops a reference. The last one frees the link. */
void tare_link_release(struct tare_link *link);

/** Reads from the stream, and makes it the one to write to. */
void tare_link_attach(struct tare_link *link, uv_stream_t *stream);
void tare_link_write(struct tare_link *link, const char *bytes, size_t count);

void tare_link_opened(struct tare_link *link);
void tare_link_deliver(struct tare_link *link, const char *bytes, size_t count);
/** Keeps the first cause, and reports it from the loop. */
void tare_link_fail(struct tare_link *link, enum tare_status status, const char *format, ...)
    TARE_PRINTF(3);

/* The connection under tcp: and rfc2217: links. */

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
