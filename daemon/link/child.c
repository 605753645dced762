#include "child.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "log.h"
#include "spawn_group.h"

#define GRACE_MS 2000 /* From SIGTERM to SIGKILL, and from there to giving up. */

struct tare_child {
    LIST_ENTRY(tare_child) link;
    struct tare_reaper *reaper;
    struct tare_child_events events;
    struct tare_group group;
    enum {
        RUNNING,
        TERMINATED,
        KILLED,
        CLOSING
    } phase;
    bool shell_reaped, guard_reaped, exit_reported;
    bool group_gone; /* Its id is free for reuse, and must get no signal. */
    int wait_status;
    int open_outputs, open_handles;
    uv_pipe_t stdio[3];
    uv_timer_t timer;
    char buffer[4096];
};

static void signal_group(const struct tare_child *child, int number)
{
    if (!child->group_gone)
        kill(-child->group.guard, number);
}

static void on_handle_closed(uv_handle_t *handle)
{
    struct tare_child *child = handle->data;
    if (--child->open_handles > 0)
        return;
    struct tare_child_events events = child->events;
    free(child);
    events.on_gone(events.context);
}

void tare_child_close_input(struct tare_child *child)
{
    if (!uv_is_closing((uv_handle_t *)&child->stdio[STDIN_FILENO]))
        uv_close((uv_handle_t *)&child->stdio[STDIN_FILENO], on_handle_closed);
}

static void close_child(struct tare_child *child)
{
    LIST_REMOVE(child, link);
    child->phase = CLOSING;
    close(child->group.guard_pipe);
    tare_child_close_input(child);
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        uv_close((uv_handle_t *)&child->stdio[fd], on_handle_closed);
    uv_close((uv_handle_t *)&child->timer, on_handle_closed);
}

static void on_grace_over(uv_timer_t *timer)
{
    struct tare_child *child = timer->data;
    if (child->phase == TERMINATED && !child->group_gone) {
        child->phase = KILLED;
        signal_group(child, SIGKILL);
        uv_timer_start(timer, on_grace_over, GRACE_MS, 0);
        return;
    }
    if (!child->group_gone)
        tare_log(TARE_LOG_WARNING, "process group %d survives SIGKILL", (int)child->group.guard);
    close_child(child);
}

/* Skips the rest of the grace period once the shell has exited and all its output is closed. */
static void end_grace_early(struct tare_child *child)
{
    bool quiet = child->phase == TERMINATED && child->shell_reaped && child->open_outputs == 0;
    if (quiet || (child->phase != RUNNING && child->group_gone))
        uv_timer_start(&child->timer, on_grace_over, 0, 0);
}

static void on_allocate(uv_handle_t *handle, size_t wanted, uv_buf_t *buffer)
{
    (void)wanted;
    struct tare_child *child = handle->data;
    *buffer = uv_buf_init(child->buffer, sizeof(child->buffer));
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer)
{
    struct tare_child *child = stream->data;
    if (count > 0) {
        int fd = (int)((uv_pipe_t *)stream - child->stdio);
        child->events.on_output(child->events.context, fd, buffer->base, count);
    } else if (count < 0) {
        uv_read_stop(stream);
        child->open_outputs--;
        end_grace_early(child);
    }
}

/* Takes what the pipe holds now, and no more: a background process may write for ever. */
static void drain(struct tare_child *child, int fd)
{
    int left = 0;
    ioctl(child->group.stdio[fd], FIONREAD, &left);
    while (left > 0) {
        ssize_t count = read(child->group.stdio[fd], child->buffer, sizeof(child->buffer));
        if (count <= 0)
            break;
        child->events.on_output(child->events.context, fd, child->buffer, count);
        left -= (int)count;
    }
}

static void report_exit(struct tare_child *child)
{
    child->exit_reported = true;
    drain(child, STDERR_FILENO);
    drain(child, STDOUT_FILENO);
    int status = child->wait_status;
    char how[96];
    if (WIFEXITED(status))
        snprintf(how, sizeof(how), "exited with status %d", WEXITSTATUS(status));
    else
        snprintf(how, sizeof(how), "died of signal %d (%s)", WTERMSIG(status),
                 strsignal(WTERMSIG(status)));
    if (child->phase == RUNNING)
        child->events.on_exit(child->events.context, status == 0, how);
}

static void record_exit(struct tare_child *child, pid_t pid, int status)
{
    if (pid == child->group.guard)
        child->guard_reaped = true;
    if (pid == child->group.shell && !child->shell_reaped) {
        child->shell_reaped = true;
        child->wait_status = status;
    }
}

static void on_sigchld(uv_signal_t *signal, int number)
{
    (void)number;
    struct tare_reaper *reaper = signal->data;
    struct tare_child *child;
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;)
        LIST_FOREACH (child, &reaper->children, link)
            record_exit(child, pid, status);
    /* No callback unlinks a child: only its timer does. */
    LIST_FOREACH (child, &reaper->children, link) {
        if (child->guard_reaped && kill(-child->group.guard, 0) != 0)
            child->group_gone = true;
        if (child->shell_reaped && !child->exit_reported)
            report_exit(child);
        end_grace_early(child);
    }
}

void tare_reaper_start(struct tare_reaper *reaper, uv_loop_t *loop)
{
    /* Adopt a killed shell's children, to know when they have exited and closed the port. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    *reaper = (struct tare_reaper){.signal.data = reaper};
    uv_signal_init(loop, &reaper->signal);
    uv_signal_start(&reaper->signal, on_sigchld, SIGCHLD);
}

void tare_reaper_close(struct tare_reaper *reaper, uv_close_cb on_closed, void *context)
{
    reaper->signal.data = context;
    uv_close((uv_handle_t *)&reaper->signal, on_closed);
}

static void init_handles(struct tare_child *child, uv_loop_t *loop)
{
    child->open_handles = 4;
    uv_timer_init(loop, &child->timer);
    child->timer.data = child;
    for (int fd = 0; fd < 3; fd++) {
        uv_pipe_init(loop, &child->stdio[fd], false);
        child->stdio[fd].data = child;
        if (child->group.stdio[fd] >= 0)
            uv_pipe_open(&child->stdio[fd], child->group.stdio[fd]);
        if (fd != STDIN_FILENO &&
            uv_read_start((uv_stream_t *)&child->stdio[fd], on_allocate, on_read) == 0)
            child->open_outputs++;
    }
}

enum tare_status tare_child_start(struct tare_reaper *reaper, const char *command,
                                  char *const *settings, bool input,
                                  const struct tare_child_events *events, struct tare_child **child,
                                  struct tare_error *err)
{
    struct tare_child *self = calloc(1, sizeof(*self));
    if (!self)
        return tare_fail_memory(err);
    int error = tare_group_spawn(command, settings, input, &self->group);
    if (error) {
        free(self);
        bool may_pass = error == EMFILE || error == ENFILE || error == EAGAIN || error == ENOMEM;
        return tare_fail(err, may_pass ? TARE_ERR_BUSY : TARE_ERR_SYSTEM,
                         "cannot start /bin/sh: %s", strerror(error));
    }
    self->reaper = reaper;
    self->events = *events;
    LIST_INSERT_HEAD(&reaper->children, self, link);
    *child = self;
    init_handles(self, reaper->signal.loop);
    return TARE_OK;
}

uv_stream_t *tare_child_input(struct tare_child *child)
{
    return (uv_stream_t *)&child->stdio[STDIN_FILENO];
}

void tare_child_stop(struct tare_child *child)
{
    if (child->phase != RUNNING)
        return;
    child->phase = TERMINATED;
    signal_group(child, SIGTERM);
    uv_timer_start(&child->timer, on_grace_over, GRACE_MS, 0);
    end_grace_early(child);
}
