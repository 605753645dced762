/* exec: links. A command's standard input and output are the board's console. */
#include <limits.h>
#include <unistd.h>

#include "tail.h"
#include "text.h"
#include "transport.h"

struct exec_link {
    struct tare_link link;
    struct tare_child *child;
    struct tare_tail errors;
    bool has_printed; /* On its standard output. */
};

static void on_output(void *context, int fd, const char *bytes, size_t count)
{
    struct exec_link *self = context;
    self->has_printed |= fd == STDOUT_FILENO;
    if (fd == STDOUT_FILENO)
        tare_link_deliver(&self->link, bytes, count);
    else
        tare_tail_add(&self->errors, bytes, count);
}

static void on_command_exit(void *context, bool succeeded, const char *how)
{
    struct exec_link *self = context;
    char line[200], folder[PATH_MAX], hint[200] = "";
    tare_tail_last_line(&self->errors, line, sizeof(line));
    /* A command that fails to start often has a path that was meant for the user's own folder. */
    if (!succeeded && !self->has_printed && getcwd(folder, sizeof(folder)))
        snprintf(hint, sizeof(hint), " (it ran in the daemon's working folder, %.150s)", folder);
    tare_link_fail(&self->link, TARE_ERR_LINK, "the command %s%s%s%s", how, line[0] ? ": " : "",
                   line, hint);
}

static void on_gone(void *context)
{
    tare_link_release(context);
}

static void exec_open(struct tare_link *link)
{
    struct exec_link *self = (struct exec_link *)link;
    const struct tare_child_events events = {self, on_output, on_command_exit, on_gone};
    struct tare_error err;
    TARE_TEXT_SET(link->name, "the command");
    if (tare_child_start(link->reaper, link->address.target, (char *[]){NULL}, true, &events,
                         &self->child, &err) != TARE_OK) {
        tare_link_fail(link, err.status, "%s", err.text);
        return;
    }
    link->references++;
    link->stream = tare_child_input(self->child);
    tare_link_opened(link);
}

static void exec_close(struct tare_link *link)
{
    struct exec_link *self = (struct exec_link *)link;
    if (self->child)
        tare_child_stop(self->child);
}

static void exec_remark(const struct tare_link *link, char *text, size_t size)
{
    char line[200];
    tare_tail_last_line(&((const struct exec_link *)link)->errors, line, sizeof(line));
    if (line[0] && link->state == TARE_LINK_OPEN)
        snprintf(text, size, "the command's last message was \"%s\"", line);
}

const struct tare_transport tare_transport_exec = {
    .size = sizeof(struct exec_link),
    .kind = TARE_KIND_COMMAND,
    .open = exec_open,
    .close = exec_close,
    .remark = exec_remark,
};
