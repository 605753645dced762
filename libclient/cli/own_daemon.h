/* The user's own daemon, which a command starts when there is no other. */
#ifndef TARE_OWN_DAEMON_H
#define TARE_OWN_DAEMON_H

#include <sys/types.h>

#include "cli.h"

/** Starts it and points the call's client at it, unless a daemon is named or running, or the
 *  machine has a lab of its own. */
bool cli_ensure_daemon(struct cli_call *call);

/** The process that listens at the client's socket; 0, with the cause in errno, if none does. */
pid_t cli_daemon_process(const struct cli_call *call);

#endif
