/* tare history, pin and unpin. */
#include <inttypes.h>

#include "cli.h"
#include "commands.h"
#include "show.h"

static void show_history(const struct tare_value *summaries)
{
    struct cli_table *table = cli_profile_table();

    TARE_EACH (summary, summaries, NULL)
        cli_profile_row(table, summary, CLI_NAME_NEITHER);
    if (cli_table_is_empty(table))
        cli_print("No revisions.\n");
    else
        cli_styled(CLI_BOLD, "%s %s\n", cli_text(summaries, "0.board"),
                   cli_text(summaries, "0.clock"));
    cli_table_finish(table, 2);
}

static void run_history(struct cli_call *call)
{
    cli_check_board(call, tare_profile_history(call->client, call->board, call->clock,
                                               call->settings, &call->reply));
}

static void show_current(const struct tare_value *profile)
{
    cli_say(CLI_PLAIN, "%s %s, build %s: revision %" PRId64 " is %s.", cli_text(profile, "board"),
            cli_text(profile, "clock"), cli_text(profile, "build.id"), cli_int(profile, "revision"),
            tare_value_flag(profile, "pinned") ? "pinned, and stays current whatever is measured"
                                               : "current, until a run makes a later one");
}

static void run_pin(struct cli_call *call)
{
    CLI_PROFILE *profile = NULL;

    if (cli_fetch_profile(call, call->versions[0], &profile))
        cli_check(call, tare_profile_pin(call->client, call->board, tare_profile_clock(profile),
                                         tare_profile_revision(profile), &call->reply));
}

static void run_unpin(struct cli_call *call)
{
    cli_check_board(call, tare_profile_unpin(call->client, call->board, call->clock,
                                             cli_value(call, "build"), &call->reply));
}

const struct cli_command cli_command_history = {
    .name = "history",
    .arguments = "BOARD [CLOCK]",
    .summary = "list a profile's revisions, newest first",
    .options = CLI_OPTIONS(
        {CLI_CLOCK_OPTION}, {"build", "BUILD", "only this build's", .key = "build"},
        {"limit", "N", "how many (default: all)", .key = "limit", .least = 1, .most = CLI_ID_MAX}),
    .examples = CLI_EXAMPLES({"tare history atmega2560", NULL}),
    .run = run_history,
    .show = show_history,
};

const struct cli_command cli_command_pin = {
    .name = "pin",
    .arguments = "BOARD [CLOCK] [REVISION]",
    .summary = "keep a revision current, whatever is measured later",
    .details = "Later runs still judge its health, and gen refuses it if it becomes unsafe.",
    .options =
        CLI_OPTIONS({CLI_CLOCK_OPTION},
                    {"revision", "N", "the revision (default: the current one)", .key = "revision",
                     .least = 1, .most = CLI_ID_MAX},
                    {"build", "BUILD", "the current revision of this build", .key = "build"}),
    .examples = CLI_EXAMPLES({"tare pin atmega2560", "hold what is current now"},
                             {"tare pin atmega2560 3", "go back to revision 3"}),
    .run = run_pin,
    .show = show_current,
};

const struct cli_command cli_command_unpin = {
    .name = "unpin",
    .arguments = "BOARD [CLOCK]",
    .summary = "let the latest revision be current again",
    .options = CLI_OPTIONS(
        {CLI_CLOCK_OPTION},
        {"build", "BUILD", "only this build's pin (default: every build's)", .key = "build"}),
    .examples = CLI_EXAMPLES({"tare unpin atmega2560", NULL}),
    .run = run_unpin,
    .show = show_current,
};
