#include <inttypes.h>

#include "choice.h"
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
    struct cli_choice choice;

    if (cli_choose(call, 0, &choice))
        cli_check_board(call,
                        tare_board_accept(call->client, choice.board, choice.clock, &call->reply));
}

static const struct cli_option options[] = {
    {"clock", "CLOCK", "only this clock (default: each of them)"},
    {0},
};

const struct cli_command cli_command_accept = {
    .name = "accept",
    .arguments = "BOARD [CLOCK]",
    .summary = "say that a drift is intended",
    .details = "A profile whose overhead has moved stays drifted until it is accepted. An unsafe "
               "one cannot be accepted: calibrate again.",
    .options = options,
    .examples = CLI_EXAMPLES(
        {"tare accept atmega2560", "after a change that was meant to move the overhead"}),
    .run = run_accept,
    .show = show_accepted,
};
