#include <stdlib.h>
#include <string.h>

#include "await.h"
#include "choice.h"
#include "commands.h"
#include "show.h"

/* The very line that bakes this profile, with what gen must be told to allow. */
static void show_gen_line(const struct tare_profile *profile, bool one_of_several, bool leads_only)
{
    const struct tare_value *value = tare_profile_value(profile);
    const char *origin = tare_profile_origin(profile);
    char *allow = NULL;

    if (strcmp(origin, "simulator") == 0 || strcmp(origin, "emulator") == 0)
        cli_join(&allow, ",", "%s", origin);
    if (cli_text_is(value, "status", "unverified") && !leads_only)
        cli_join(&allow, ",", "unverified");
    cli_print("  tare gen %s", tare_profile_board(profile));
    if (!cli_text_is(value, "clock", TARE_DEFAULT_CLOCK))
        cli_print(" --clock %s", tare_profile_clock(profile));
    if (one_of_several)
        cli_print(" --build %s", tare_profile_build(profile));
    if (leads_only)
        cli_print(" --leads-only");
    if (cli_text_is(value, "build.facts.os", "riot") && cli_text_is(value, "clock", "usec") &&
        (leads_only || !tare_value_get(value, "pad")))
        cli_print(" --format riot -o tare/%s", tare_profile_board(profile));
    else
        cli_print(" --format c -o tare_constants.h");
    cli_print("%s%s\n", allow ? " --allow " : "", allow ? allow : "");
    free(allow);
}

static void show_baking(const struct tare_profile *profile, bool one_of_several)
{
    const struct tare_value *value = tare_profile_value(profile);
    char *constants = cli_constants(value, "adjust");

    if (tare_value_get(value, "precise.lead")) {
        cli_heading("To bake in the leads of precise waits");
        show_gen_line(profile, one_of_several, true);
    }
    if (tare_value_get(value, "adjust") && !cli_text_is(value, "health", "unsafe") &&
        !cli_text_is(value, "status", "rejected")) {
        cli_styled(CLI_BOLD, "\nTo bake in %s\n", constants);
        show_gen_line(profile, one_of_several, false);
    }
    free(constants);
}

/* Names the board's other clocks and builds, which the user may have meant. */
static void show_others(struct cli_call *call, const struct tare_profile *profile)
{
    struct cli_table *table = cli_profile_table();
    struct tare_value *board = NULL;
    bool several_builds = false;

    tare_board_get(call->client, tare_profile_board(profile), &board);
    TARE_EACH (clock, board, "clocks") {
        bool same_clock = cli_text_is(clock, "name", tare_profile_clock(profile));
        TARE_EACH (other, clock, "profiles") {
            several_builds |=
                same_clock && !cli_text_is(other, "build.id", tare_profile_build(profile));
            if (!same_clock || cli_int(other, "revision") != tare_profile_revision(profile))
                cli_profile_row(table, other, CLI_NAME_CLOCK);
        }
    }
    if (!cli_table_is_empty(table))
        cli_heading("Other current profiles of this board");
    cli_table_finish(table, 2);
    tare_value_free(board);
    if (!cli_flag(call, "revision"))
        show_baking(profile, several_builds);
}

static enum cli_exit run_profile(struct cli_call *call)
{
    struct cli_choice choice;
    struct tare_profile *profile = NULL;

    enum cli_exit status = cli_choose(call, 0, &choice);
    if (status == CLI_DONE)
        status = cli_fetch_profile(call, &choice, NULL, &profile);
    if (status != CLI_DONE)
        return status;
    if (call->json) {
        cli_print_json(tare_profile_value(profile));
    } else {
        cli_show_profile(tare_profile_value(profile));
        show_others(call, profile);
    }
    cli_tell_warnings(NULL, tare_profile_value(profile));
    tare_profile_free(profile);
    return CLI_DONE;
}

static const struct cli_option options[] = {
    {CLI_CLOCK_OPTION},
    {.name = "build", .value = "BUILD", .help = "the profile of the build with this id"},
    {.name = "origin", .value = CLI_ORIGINS, .help = "the profile of this origin"},
    {.name = "revision", .value = "N", .help = "an earlier revision"},
    {0},
};

const struct cli_command cli_command_profile = {
    .name = "profile",
    .arguments = "BOARD [CLOCK]",
    .summary = "show a board's constants, and how far to trust them",
    .details = "Shows the current profile, preferring hardware and verified ones. The commands "
               "history, diff, pin and unpin may also follow the word profile.",
    .options = options,
    .examples = CLI_EXAMPLES(
        {"tare profile atmega2560", "the default clock"},
        {"tare profile atmega2560 msec --build 9c1f0b7a", "another clock, of one build"},
        {"tare profile atmega2560 --json | jq .adjust", "for a script"}),
    .run = run_profile,
};
