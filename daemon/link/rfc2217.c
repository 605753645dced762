/* rfc2217: links. Telnet with the option that sets a remote port's line. */
#include <arpa/inet.h>
#include <stddef.h>
#include <string.h>

#include <libtelnet.h>

#include "tail.h"
#include "transport.h"

enum {
    COM_PORT = 44,
    SET_BAUD = 1,
    SET_DATA_BITS = 2,
    SET_PARITY = 3,
    SET_STOP_BITS = 4,
    SET_CONTROL = 5,
    REPLY = 100, /* Added to a command's code in the server's answer. */
    NONE = 1,    /* Of parity, and of flow control. */
};

struct rfc2217_link {
    struct tare_tcp_link tcp;
    telnet_t *telnet;
    bool settings_requested;
    struct tare_tail greeting; /* What came before the line was set: a refusal, or noise. */
};

static const telnet_telopt_t options[] = {
    {TELNET_TELOPT_BINARY, TELNET_WILL, TELNET_DO},
    {TELNET_TELOPT_SGA, TELNET_WILL, TELNET_DO},
    {COM_PORT, TELNET_WILL, TELNET_DO},
    {-1, 0, 0},
};

static void request_settings(struct rfc2217_link *self)
{
    static const char frame[][2] = {
        {SET_DATA_BITS, 8}, {SET_PARITY, NONE}, {SET_STOP_BITS, 1}, {SET_CONTROL, NONE}};
    self->settings_requested = true;
    for (size_t i = 0; i < TARE_COUNT(frame); i++)
        telnet_subnegotiation(self->telnet, COM_PORT, frame[i], sizeof(frame[i]));
    /* The rate goes last, so its answer says that all is set. */
    uint32_t baud = htonl(self->tcp.link.baud);
    char command[1 + sizeof(baud)] = {SET_BAUD};
    memcpy(command + 1, &baud, sizeof(baud));
    telnet_subnegotiation(self->telnet, COM_PORT, command, sizeof(command));
}

static void check_baud_reply(struct tare_link *link, const char *answer, size_t size)
{
    uint32_t baud;
    if (size != 1 + sizeof(baud) || answer[0] != REPLY + SET_BAUD)
        return;
    memcpy(&baud, answer + 1, sizeof(baud));
    baud = ntohl(baud);
    /* A UART reaches the nearest rate that it can, and a frame survives about 2 % of error. */
    if (baud < link->baud * 0.98 || baud > link->baud * 1.02)
        tare_link_fail(link, TARE_ERR_INVALID, "%s set its port to %u baud, not to %u", link->name,
                       baud, link->baud);
    else
        tare_link_opened(link);
}

static void on_telnet(telnet_t *telnet, telnet_event_t *event, void *context)
{
    (void)telnet;
    struct rfc2217_link *self = context;
    struct tare_link *link = &self->tcp.link;
    if (event->type == TELNET_EV_SEND)
        tare_link_write(link, event->data.buffer, event->data.size);
    else if (event->type == TELNET_EV_DATA && link->state == TARE_LINK_OPENING)
        tare_tail_add(&self->greeting, event->data.buffer, event->data.size);
    else if (event->type == TELNET_EV_DATA)
        tare_link_deliver(link, event->data.buffer, event->data.size);
    else if (event->type == TELNET_EV_DO && event->neg.telopt == COM_PORT &&
             !self->settings_requested)
        request_settings(self);
    else if (event->type == TELNET_EV_SUBNEGOTIATION && event->sub.telopt == COM_PORT)
        check_baud_reply(link, event->sub.buffer, event->sub.size);
    else if (event->type == TELNET_EV_ERROR)
        tare_link_fail(link, TARE_ERR_LINK, "%s: %s", link->name, event->error.msg);
}

static void on_connected(struct tare_link *link)
{
    struct rfc2217_link *self = (struct rfc2217_link *)link;
    self->telnet = telnet_init(options, on_telnet, 0, self);
    if (!self->telnet) {
        tare_link_fail(link, TARE_ERR_SYSTEM, "out of memory");
        return;
    }
    telnet_negotiate(self->telnet, TELNET_WILL, TELNET_TELOPT_BINARY);
    telnet_negotiate(self->telnet, TELNET_DO, TELNET_TELOPT_BINARY);
    telnet_negotiate(self->telnet, TELNET_WILL, COM_PORT);
}

static void rfc2217_open(struct tare_link *link)
{
    tare_tcp_connect(link, on_connected);
}

static void rfc2217_send(struct tare_link *link, const char *bytes, size_t count)
{
    telnet_send(((struct rfc2217_link *)link)->telnet, bytes, count);
}

static void rfc2217_receive(struct tare_link *link, const char *bytes, size_t count)
{
    telnet_recv(((struct rfc2217_link *)link)->telnet, bytes, count);
}

static void rfc2217_remark(const struct tare_link *link, char *text, size_t size)
{
    const struct rfc2217_link *self = (const struct rfc2217_link *)link;
    if (link->was_open || !self->telnet)
        return;
    char line[120];
    tare_tail_last_line(&self->greeting, line, sizeof(line));
    snprintf(text, size, "%s%s%s%s",
             self->settings_requested ? "it did not set its port" : "it did not agree to RFC 2217",
             line[0] ? ", and said \"" : "", line, line[0] ? "\"" : " (for a raw port, use tcp:)");
}

static void rfc2217_destroy(struct tare_link *link)
{
    struct rfc2217_link *self = (struct rfc2217_link *)link;
    if (self->telnet)
        telnet_free(self->telnet);
}

const struct tare_transport tare_transport_rfc2217 = {
    .size = sizeof(struct rfc2217_link),
    .kind = TARE_KIND_SERVER,
    .open = rfc2217_open,
    .close = tare_tcp_close,
    .send = rfc2217_send,
    .receive = rfc2217_receive,
    .remark = rfc2217_remark,
    .destroy = rfc2217_destroy,
};
