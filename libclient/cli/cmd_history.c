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

/* Fetches the profile again, as the change has left it. */
static enum cli_exit show_current(struct cli_call *call, struct tare_profile **profile)
{
    enum cli_exit status = cli_check(call, tare_profile_refresh(call->client, profile, NULL));
    const struct tare_value *value = tare_profile_value(*profile);

    if (status == CLI_DONE && call->json)
        cli_print_json(value);
    else if (status == CLI_DONE)
        cli_say(CLI_PLAIN, "%s %s, build %s: revision %" PRId64 " is %s.", cli_text(value, "board"),
                cli_text(value, "clock"), cli_text(value, "build.id"), cli_int(value, "revision"),
                tare_value_flag(value, "pinned")
                    ? "pinned, and stays current whatever is measured later"
                    : "current, until a run makes a later one");
    return status;
}

static enum cli_exit change_pin(struct cli_call *call, bool pinning)
{
    struct tare_profile *profile = NULL;
    struct cli_choice choice;

    enum cli_exit status = cli_choose(call, pinning, &choice);
    if (status == CLI_DONE)
        status = cli_fetch_profile(call, &choice, choice.versions[0], &profile);
    if (status != CLI_DONE)
        return status;
    const char *clock = tare_profile_clock(profile);
    status = cli_check(call, pinning ? tare_profile_pin(call->client, choice.board, clock,
                                                        tare_profile_revision(profile))
                                     : tare_profile_unpin(call->client, choice.board, clock,
                                                          cli_value(call, "build")));
    if (status == CLI_DONE)
        status = show_current(call, &profile);
    tare_profile_free(profile);
    return status;
}

static enum cli_exit run_pin(struct cli_call *call)
{
    return change_pin(call, true);
}

static enum cli_exit run_unpin(struct cli_call *call)
{
    return change_pin(call, false);
}

const struct cli_command cli_command_history = {
    .name = "history",
    .arguments = "BOARD [CLOCK]",
    .summary = "list a profile's revisions, newest first",
    .options =
        (const struct cli_option[]){
            CLI_CLOCK_OPTION,
            {.name = "build", .value = "BUILD", .help = "only this build's"},
            {.name = "limit", .value = "N", .help = "how many (default: all)"},
            {0},
        },
    .examples = (const struct cli_example[]){{"tare history atmega2560", NULL}, {0}},
    .run = run_history,
};

const struct cli_command cli_command_pin = {
    .name = "pin",
    .arguments = "BOARD [CLOCK] [REVISION]",
    .summary = "keep a revision current, whatever is measured later",
    .details = "Later runs still judge its health, and gen refuses it if it becomes unsafe.",
    .options =
        (const struct cli_option[]){
            CLI_CLOCK_OPTION,
            {.name = "revision", .value = "N", .help = "the revision (default: the current one)"},
            {.name = "build", .value = "BUILD", .help = "the current revision of this build"},
            {0},
        },
    .examples =
        (const struct cli_example[]){
            {"tare pin atmega2560", "hold what is current now"},
            {"tare pin atmega2560 3", "go back to revision 3"},
            {0},
        },
    .run = run_pin,
};

const struct cli_command cli_command_unpin = {
    .name = "unpin",
    .arguments = "BOARD [CLOCK]",
    .summary = "let the latest revision be current again",
    .options =
        (const struct cli_option[]){
            CLI_CLOCK_OPTION,
            {.name = "build",
             .value = "BUILD",
             .help = "only this build's pin (default: every build's)"},
            {0},
        },
    .examples = (const struct cli_example[]){{"tare unpin atmega2560", NULL}, {0}},
    .run = run_unpin,
};
