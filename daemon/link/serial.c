/* serial: and usb: links. Opening and closing a port can take seconds, so threads do both. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "ports.h"
#include "text.h"
#include "transport.h"

struct serial_link {
    struct tare_link link;
    uv_work_t work;
    uv_pipe_t pipe; /* On a copy of fd, since the last close can block the loop. */

    /* Only the worker thread uses these while it runs. */
    char path[PATH_MAX];
    int fd;
    struct tare_error error;
};

static void close_port(uv_work_t *work)
{
    tare_tty_close(((struct serial_link *)work->data)->fd);
}

static void after_close(uv_work_t *work, int error)
{
    (void)error;
    tare_link_release(work->data);
}

static void start_closing(struct serial_link *self)
{
    uv_queue_work(self->link.loop, &self->work, close_port, after_close);
}

static void open_port(uv_work_t *work)
{
    struct serial_link *self = work->data;
    if (tare_tty_find(&self->link.address, self->path, &self->error) == TARE_OK)
        tare_tty_open(self->path, self->link.baud, &self->fd, &self->error);
}

static bool start_reading(struct serial_link *self)
{
    struct tare_link *link = &self->link;
    int copy = fcntl(self->fd, F_DUPFD_CLOEXEC, 0);
    if (copy < 0) {
        tare_link_fail(link, TARE_ERR_SYSTEM, "cannot open %s: %s", self->path, strerror(errno));
        return false;
    }
    TARE_TEXT_SET(link->name, self->path);
    uv_pipe_init(link->loop, &self->pipe, false);
    uv_pipe_open(&self->pipe, copy);
    tare_link_attach(link, (uv_stream_t *)&self->pipe);
    return true;
}

static void after_open(uv_work_t *work, int error)
{
    (void)error;
    struct serial_link *self = work->data;
    if (self->fd < 0) {
        tare_link_fail(&self->link, self->error.status, "%s", self->error.text);
        if (self->error.kind)
            self->link.error.kind = self->error.kind;
        tare_link_release(&self->link);
    } else if (self->link.state == TARE_LINK_OPENING && start_reading(self)) {
        tare_link_opened(&self->link);
    } else {
        start_closing(self);
    }
}

static void serial_open(struct tare_link *link)
{
    struct serial_link *self = (struct serial_link *)link;
    /* No timeout: the open cannot be interrupted, and may only be queued for a thread. */
    uv_timer_stop(&link->timer);
    self->fd = -1;
    self->work.data = self;
    link->references++;
    uv_queue_work(link->loop, &self->work, open_port, after_open);
}

static void on_pipe_closed(uv_handle_t *pipe)
{
    start_closing(pipe->data);
}

static void serial_close(struct tare_link *link)
{
    if (link->stream)
        uv_close((uv_handle_t *)link->stream, on_pipe_closed);
}

const struct tare_transport tare_transport_serial = {
    .size = sizeof(struct serial_link),
    .kind = TARE_KIND_PORT,
    .open = serial_open,
    .close = serial_close,
};
