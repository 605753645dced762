#include <inttypes.h>

#include "commands.h"
#include "show.h"

static void show_accepted(const struct tare_value *reply)
{
    if (tare_value_count(reply, "accepted") == 0)
        cli_print("Nothing has drifted.\n");
    TARE_EACH (profile, reply, "accepted")
        cli_say(CLI_PLAIN, "%s %s, build %s: accepted the drift of revision %" PRId64 ".",
                cli_text(profile, "board"), cli_text(profile, "clock"),
                cli_text(profile, "build.id"), cli_int(profile, "revision"));
}

static void run_accept(struct cli_call *call)
{
    cli_must(tare_value_set_text(call->settings, "clock", call->clock));
    const enum tare_status status =
        tare_board_accept_some(call->client, call->board, call->settings, &call->reply);

    if (status == TARE_ERR_CONFLICT) /* Several builds have drifted. */
        cli_fail(CLI_USAGE, "%s", tare_client_error(call->client));
    else
        cli_check_board(call, status);
}

const struct cli_command cli_command_accept = {
    .name = "accept",
    .arguments = "BOARD [CLOCK]",
    .summary = "say that a drift is intended",
    .details = "A profile whose overhead has moved stays drifted until it is accepted. If a "
               "verification found the drift, a new revision states the lateness that it found. "
               "An unsafe profile cannot be accepted: calibrate again.",
    .options = CLI_OPTIONS(
        {"clock", "CLOCK", "only this clock (default: each of them)"},
        {"build", "BUILD", "this build, where several have drifted", .key = "build"},
        {"all", NULL, "every build that has drifted", .key = "all", .excludes = "build"}),
    .examples = CLI_EXAMPLES(
        {"tare accept atmega2560", "after a change that was meant to move the overhead"},
        {"tare accept atmega2560 usec --build ead2358a", NULL}),
    .run = run_accept,
    .show = show_accepted,
};
