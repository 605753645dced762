#include "transport.h"

#include <stdlib.h>
#include <string.h>

#define OPEN_TIMEOUT_MS 5000
#define BACKLOG_BYTES 65536

static const struct tare_transport *const transports[] = {
    [TARE_SCHEME_SERIAL] = &tare_transport_serial, [TARE_SCHEME_USB] = &tare_transport_serial,
    [TARE_SCHEME_TCP] = &tare_transport_tcp,       [TARE_SCHEME_RFC2217] = &tare_transport_rfc2217,
    [TARE_SCHEME_EXEC] = &tare_transport_exec,
};

static bool is_alive(const struct tare_link *link)
{
    return link->state == TARE_LINK_OPENING || link->state == TARE_LINK_OPEN;
}

static void report_down(uv_timer_t *timer)
{
    struct tare_link *link = timer->data;
    link->events.on_down(link->events.context, &link->error);
}

void tare_link_fail(struct tare_link *link, enum tare_status status, const char *format, ...)
{
    if (!is_alive(link))
        return;
    TARE_FORMAT_ARGS(link->error.text, sizeof link->error.text, format);
    link->error.status = status;
    link->error.kind = link->transport->kind;
    link->state = TARE_LINK_DOWN;
    uv_timer_start(&link->timer, report_down, 0, 0);
}

static void on_open_timeout(uv_timer_t *timer)
{
    struct tare_link *link = timer->data;
    tare_link_fail(link, TARE_ERR_LINK, "%s did not answer within %d s", link->name,
                   OPEN_TIMEOUT_MS / 1000);
}

static void begin_open(uv_timer_t *timer)
{
    struct tare_link *link = timer->data;
    uv_timer_start(timer, on_open_timeout, OPEN_TIMEOUT_MS, 0);
    link->transport->open(link);
}

struct tare_link *tare_link_open(struct tare_reaper *reaper, const struct tare_address *address,
                                 uint32_t baud, const struct tare_link_events *events)
{
    struct tare_link *link = calloc(1, transports[address->scheme]->size);
    if (!link)
        return NULL;
    link->transport = transports[address->scheme];
    link->events = *events;
    link->address = *address;
    link->baud = baud;
    link->loop = reaper->signal.loop;
    link->reaper = reaper;
    link->references = 1;
    link->timer.data = link;
    uv_timer_init(link->loop, &link->timer);
    uv_timer_start(&link->timer, begin_open, 0, 0);
    return link;
}

void tare_link_opened(struct tare_link *link)
{
    if (link->state != TARE_LINK_OPENING)
        return;
    link->state = TARE_LINK_OPEN;
    link->was_open = true;
    uv_timer_stop(&link->timer);
    link->events.on_open(link->events.context);
}

void tare_link_deliver(struct tare_link *link, const char *bytes, size_t count)
{
    if (link->state == TARE_LINK_OPEN)
        link->events.on_bytes(link->events.context, bytes, count);
}

static void on_allocate(uv_handle_t *handle, size_t wanted, uv_buf_t *buffer)
{
    (void)wanted;
    struct tare_link *link = handle->data;
    *buffer = uv_buf_init(link->buffer, sizeof(link->buffer));
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer)
{
    struct tare_link *link = stream->data;
    if (count > 0 && is_alive(link) && link->transport->receive)
        link->transport->receive(link, buffer->base, count);
    else if (count > 0)
        tare_link_deliver(link, buffer->base, count);
    if (count >= 0)
        return;
    uv_read_stop(stream);
    if (stream->type != UV_TCP)
        tare_link_fail(link, TARE_ERR_LINK, "%s went away (was it unplugged?)", link->name);
    else if (count == UV_EOF)
        tare_link_fail(link, TARE_ERR_LINK, "%s closed the connection", link->name);
    else
        tare_link_fail(link, TARE_ERR_LINK, "lost %s: %s", link->name, uv_strerror((int)count));
}

void tare_link_attach(struct tare_link *link, uv_stream_t *stream)
{
    link->stream = stream;
    stream->data = link;
    int error = uv_read_start(stream, on_allocate, on_read);
    if (error)
        tare_link_fail(link, TARE_ERR_LINK, "cannot read %s: %s", link->name, uv_strerror(error));
}

/* A write fails only when the other end has gone, and on_read reports that with its cause. */
static void on_written(uv_write_t *request, int error)
{
    (void)error;
    free(request);
}

void tare_link_write(struct tare_link *link, const char *bytes, size_t count)
{
    if (!is_alive(link))
        return;
    if (uv_stream_get_write_queue_size(link->stream) > BACKLOG_BYTES) {
        tare_link_fail(link, TARE_ERR_LINK, "%s takes no input", link->name);
        return;
    }
    uv_write_t *request = malloc(sizeof(*request) + count);
    if (!request) {
        tare_link_fail(link, TARE_ERR_SYSTEM, "out of memory");
        return;
    }
    uv_buf_t copy = uv_buf_init(memcpy(request + 1, bytes, count), count);
    if (uv_write(request, link->stream, &copy, 1, on_written) != 0)
        free(request);
}

void tare_link_send(struct tare_link *link, const char *bytes, size_t count)
{
    if (link->state != TARE_LINK_OPEN)
        return;
    if (link->transport->send)
        link->transport->send(link, bytes, count);
    else
        tare_link_write(link, bytes, count);
}

void tare_link_remark(const struct tare_link *link, char *text, size_t size)
{
    text[0] = '\0';
    if (link->transport->remark)
        link->transport->remark(link, text, size);
}

void tare_link_release(struct tare_link *link)
{
    if (--link->references > 0)
        return;
    struct tare_link_events events = link->events;
    if (link->transport->destroy)
        link->transport->destroy(link);
    free(link);
    events.on_closed(events.context);
}

static void on_timer_closed(uv_handle_t *handle)
{
    tare_link_release(handle->data);
}

void tare_link_close(struct tare_link *link)
{
    if (link->state == TARE_LINK_CLOSING)
        return;
    link->state = TARE_LINK_CLOSING;
    link->transport->close(link);
    uv_close((uv_handle_t *)&link->timer, on_timer_closed);
}
