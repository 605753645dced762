#include <stdlib.h>

#include "await.h"
#include "cli.h"
#include "commands.h"
#include "show.h"

/* The first recipe is a shell's. */
static void show_recipe(const struct tare_value *group, const char *what)
{
    if (!group)
        return;
    cli_styled(CLI_BOLD, "\nTo bake in %s\n", what);
    if (tare_value_get(group, "why_not"))
        cli_say_indented(CLI_DOUBTFUL, cli_text(group, "why_not"));
    const char *line = tare_value_text(group, "recipes.0.text", cli_text(group, "cure"));
    if (*line)
        cli_print("  %s\n", line);
}

static void show_baking(struct cli_call *call, const struct tare_profile *profile)
{
    const struct tare_value *value = tare_profile_value(profile);
    CLI_VALUE *query = cli_object(), *baking = NULL;

    cli_must(tare_value_set_int(query, "revision", tare_profile_revision(profile)));
    if (cli_value(call, "url") || getenv("TARE_URL"))
        cli_must(tare_value_set_text(query, "url", tare_client_url(call->client)));
    tare_profile_recipes(call->client, tare_profile_board(profile), tare_profile_clock(profile),
                         query, &baking);
    show_recipe(tare_value_get(baking, "leads"), "the leads of precise waits");
    show_recipe(tare_value_get(baking, "constants"),
                tare_value_get(value, "adjust") ? cli_constants(value, "adjust") : "the gravities");
}

/* Names the board's other clocks and builds, which the user may have meant. */
static void show_others(struct cli_call *call, const struct tare_profile *profile)
{
    struct cli_table *table = cli_profile_table();
    CLI_VALUE *board = NULL;

    tare_board_get(call->client, tare_profile_board(profile), &board);
    TARE_EACH (clock, board, "clocks") {
        bool same_clock = cli_text_is(clock, "name", tare_profile_clock(profile));
        TARE_EACH (other, clock, "profiles") {
            if (!same_clock || cli_int(other, "revision") != tare_profile_revision(profile))
                cli_profile_row(table, other, CLI_NAME_CLOCK);
        }
    }
    cli_table_section(table, "Other current profiles of this board");
}

static void run_profile(struct cli_call *call)
{
    CLI_PROFILE *profile = NULL;

    if (!cli_fetch_profile(call, NULL, &profile))
        return;
    call->reply = cli_need(tare_value_copy(tare_profile_value(profile)));
    if (!call->json) {
        cli_show_profile(call->reply);
        show_others(call, profile);
        show_baking(call, profile);
    }
    cli_tell_warnings(NULL, call->reply);
}

const struct cli_command cli_command_profile = {
    .name = "profile",
    .arguments = "BOARD [CLOCK]",
    .summary = "show a board's constants, and how far to trust them",
    .details = "Shows the current profile, preferring hardware and verified ones. The commands "
               "history, diff, pin and unpin may also follow the word profile.",
    .options =
        CLI_OPTIONS({CLI_CLOCK_OPTION},
                    {"build", "BUILD", "the profile of the build with this id", .key = "build"},
                    {"origin", CLI_ORIGINS, "the profile of this origin", .key = "origin"},
                    {"revision", "N", "an earlier revision", .key = "revision", .least = 1,
                     .most = CLI_ID_MAX}),
    .examples = CLI_EXAMPLES(
        {"tare profile atmega2560", "the default clock"},
        {"tare profile atmega2560 msec --build 9c1f0b7a", "another clock, of one build"},
        {"tare profile atmega2560 --json | jq .adjust", "for a script"}),
    .run = run_profile,
};
