/* Shell commands that end with the daemon. Each has a process group of its own, with a guard
 * process that kills the group if the daemon dies. */
#ifndef TARE_CHILD_H
#define TARE_CHILD_H

#include <stdbool.h>
#include <sys/queue.h>
#include <uv.h>

#include "status.h"

struct tare_child;

/** Reaps every child of this process, adopted ones too. The caller owns it. */
struct tare_reaper {
    uv_signal_t signal;
    LIST_HEAD(, tare_child) children;
};

void tare_reaper_start(struct tare_reaper *reaper, uv_loop_t *loop);
/** Call it once every child is gone. on_closed gets a handle whose data is `context`. */
void tare_reaper_close(struct tare_reaper *reaper, uv_close_cb on_closed, void *context);

struct tare_child_events {
    void *context;
    /** fd is STDOUT_FILENO or STDERR_FILENO. */
    void (*on_output)(void *context, int fd, const char *bytes, size_t count);
    /** The shell has ended, and its output was delivered. `how` reads "exited with status 2".
     *  What it started in the background lives until the stop. */
    void (*on_exit)(void *context, bool succeeded, const char *how);
    /** Last, after a stop: the whole group has gone, and the child is freed. */
    void (*on_gone)(void *context);
};

/** `settings` are "NAME=value", up to a NULL. Without `input`, the command reads /dev/null.
 *  Fails with TARE_ERR_BUSY for lack of descriptors or processes. */
enum tare_status tare_child_start(struct tare_reaper *reaper, const char *command,
                                  char *const *settings, bool input,
                                  const struct tare_child_events *events, struct tare_child **child,
                                  struct tare_error *err);

uv_stream_t *tare_child_input(struct tare_child *child);
/** Lets the command read the end of its input. */
void tare_child_close_input(struct tare_child *child);

/** SIGTERM to the group, then SIGKILL. No on_exit follows. Safe to call twice. */
void tare_child_stop(struct tare_child *child);

#endif
