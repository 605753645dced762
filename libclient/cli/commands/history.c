/* tare history, pin and unpin. */
#include <inttypes.h>

#include "choice.h"
#include "commands.h"
#include "settings.h"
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

static enum cli_exit run_history(struct cli_call *call)
{
    struct tare_value *filter = tare_value_new(), *summaries = NULL;
    struct cli_choice choice;

    cli_copy_text(call, "build", filter, "build");
    enum cli_exit status = cli_copy_int(call, "limit", 1, CLI_ID_MAX, filter, "limit");
    if (status == CLI_DONE)
        status = cli_choose(call, 0, &choice);
    if (status == CLI_DONE)
        status = cli_check_board(
            call,
            tare_profile_history(call->client, choice.board, choice.clock, filter, &summaries),
            choice.board);
    cli_present(call, summaries, show_history);
    tare_value_free(filter);
    return status;
}

static void show_current(const struct tare_value *profile)
{
    cli_say(CLI_PLAIN, "%s %s, build %s: revision %" PRId64 " is %s.", cli_text(profile, "board"),
            cli_text(profile, "clock"), cli_text(profile, "build.id"), cli_int(profile, "revision"),
            tare_value_flag(profile, "pinned") ? "pinned, and stays current whatever is measured"
                                               : "current, until a run makes a later one");
}

static enum cli_exit run_pin(struct cli_call *call)
{
    struct tare_profile *profile = NULL;
    struct tare_value *pinned = NULL;
    struct cli_choice choice;

    enum cli_exit status = cli_choose(call, 1, &choice);
    if (status == CLI_DONE)
        status = cli_fetch_profile(call, &choice, choice.versions[0], &profile);
    if (status == CLI_DONE)
        status = cli_check(call,
                           tare_profile_pin(call->client, choice.board, tare_profile_clock(profile),
                                            tare_profile_revision(profile), &pinned));
    cli_present(call, pinned, show_current);
    tare_profile_free(profile);
    return status;
}

static enum cli_exit run_unpin(struct cli_call *call)
{
    const char *build = cli_value(call, "build");
    struct tare_value *current = NULL;
    struct cli_choice choice;

    enum cli_exit status = cli_choose(call, 0, &choice);
    if (status == CLI_DONE)
        status = cli_check_board(
            call, tare_profile_unpin(call->client, choice.board, choice.clock, build, &current),
            choice.board);
    cli_present(call, current, show_current);
    return status;
}

static const struct cli_option history_options[] = {
    {CLI_CLOCK_OPTION},
    {.name = "build", .value = "BUILD", .help = "only this build's"},
    {.name = "limit", .value = "N", .help = "how many (default: all)"},
    {0},
};

const struct cli_command cli_command_history = {
    .name = "history",
    .arguments = "BOARD [CLOCK]",
    .summary = "list a profile's revisions, newest first",
    .options = history_options,
    .examples = CLI_EXAMPLES({"tare history atmega2560", NULL}),
    .run = run_history,
};

static const struct cli_option pin_options[] = {
    {CLI_CLOCK_OPTION},
    {.name = "revision", .value = "N", .help = "the revision (default: the current one)"},
    {.name = "build", .value = "BUILD", .help = "the current revision of this build"},
    {0},
};

const struct cli_command cli_command_pin = {
    .name = "pin",
    .arguments = "BOARD [CLOCK] [REVISION]",
    .summary = "keep a revision current, whatever is measured later",
    .details = "Later runs still judge its health, and gen refuses it if it becomes unsafe.",
    .options = pin_options,
    .examples = CLI_EXAMPLES({"tare pin atmega2560", "hold what is current now"},
                             {"tare pin atmega2560 3", "go back to revision 3"}),
    .run = run_pin,
};

static const struct cli_option unpin_options[] = {
    {CLI_CLOCK_OPTION},
    {.name = "build", .value = "BUILD", .help = "only this build's pin (default: every build's)"},
    {0},
};

const struct cli_command cli_command_unpin = {
    .name = "unpin",
    .arguments = "BOARD [CLOCK]",
    .summary = "let the latest revision be current again",
    .options = unpin_options,
    .examples = CLI_EXAMPLES({"tare unpin atmega2560", NULL}),
    .run = run_unpin,
};
