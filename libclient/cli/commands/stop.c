#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "output.h"
#include "own_daemon.h"

/* The daemon holds its folder's lock until it has closed the database. */
static void await_exit(const struct cli_call *call)
{
    const char *folder = dirname(cli_copy(tare_client_url(call->client) + strlen("unix:")));
    const int lock = open(folder, O_RDONLY | O_CLOEXEC);

    if (lock >= 0) {
        flock(lock, LOCK_SH);
        close(lock);
    }
}

static void run(struct cli_call *call)
{
    CLI_VALUE *state = NULL;
    const enum tare_status status = tare_service_status(call->client, &state);
    const bool running = status != TARE_ERR_UNREACHABLE;
    const pid_t process = cli_daemon_process(call);

    if (running && !cli_check(call, status))
        return;
    if (running && !(process && tare_value_get(state, "idle_exit_s"))) {
        cli_fail(CLI_REFUSED, "no command started the daemon at %s: stop it as it was started",
                 tare_client_url(call->client));
        return;
    }
    if (running && kill(process, SIGTERM) != 0) {
        cli_fail(CLI_FAILED, "cannot stop tared: %s", strerror(errno));
        return;
    }
    if (running)
        await_exit(call);
    call->reply = cli_object();
    cli_must(tare_value_set_flag(call->reply, "stopped", running));
}

static void show(const struct tare_value *reply)
{
    cli_say(CLI_PLAIN, "%s",
            tare_value_flag(reply, "stopped") ? "Stopped tared." : "No daemon answers.");
}

const struct cli_command cli_command_stop = {
    .name = "stop",
    .summary = "end the daemon that a command started",
    .details = "Runs that have not ended go on when it next starts.",
    .examples = CLI_EXAMPLES({"tare stop", NULL}),
    .starts_no_daemon = true,
    .run = run,
    .show = show,
};
