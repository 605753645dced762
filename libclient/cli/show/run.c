/* What a run found. */
#include <inttypes.h>
#include <string.h>

#include "await.h"
#include "show.h"

const char *cli_run_kind(const struct tare_value *run)
{
    return tare_value_flag(run, "request.trial") ? "trial" : cli_text(run, "kind");
}

static void show_names(const struct tare_value *run, const struct tare_value *result)
{
    cli_styled(CLI_BOLD, "%s %s", cli_text(result, "board"), cli_text(result, "clock"));
    if (*cli_text(run, "unit"))
        cli_print(" on %s", cli_text(run, "unit"));
}

static const char *constants_or_overheads(const struct tare_value *result)
{
    const char *text = NULL;
    if (tare_value_get(result, "adjust") || !tare_value_get(result, "overhead_ns"))
        return cli_constants(result, "adjust");
    TARE_EACH (overhead, result, "overhead_ns")
        cli_join(&text, ", ", "%s %s", tare_value_key(overhead), cli_duration_at(overhead, NULL));
    return text ? text : "no figures";
}

static void show_lone(const struct tare_value *result)
{
    const char *all = cli_constants(result, "adjust"), *lone = cli_constants(result, "adjust_lone");
    if (strcmp(all, lone) != 0)
        cli_print("  A timer with no other near it could take %s.\n", lone);
}

enum tare_status cli_find_current(struct cli_call *call, const struct tare_value *result,
                                  struct tare_profile **profile)
{
    CLI_VALUE *filter = cli_object();

    cli_must(tare_value_set_text(filter, "build", cli_text(result, "build.id")));
    cli_must(tare_value_set_text(filter, "origin", cli_text(result, "origin")));
    return tare_profile_find(call->client, cli_text(result, "board"), cli_text(result, "clock"),
                             filter, profile);
}

/* A result is what one run found; builds get the profile, which may hold other constants. */
static void show_current(struct cli_call *call, const struct tare_value *result)
{
    CLI_PROFILE *profile = NULL;

    cli_find_current(call, result, &profile);
    const struct tare_value *current = tare_profile_value(profile);
    const char *ours = constants_or_overheads(result), *theirs = constants_or_overheads(current),
               *text = NULL;
    if (cli_text_is(current, "health", "unsafe"))
        text = cli_format("The current profile, revision %" PRId64 ", is unsafe: %s.",
                          cli_int(current, "revision"), cli_text(current, "health_reason"));
    else if (current && cli_int(current, "revision") != cli_int(result, "revision"))
        text = cli_format(
            "The current profile is revision %" PRId64 " (%s), with %s.",
            cli_int(current, "revision"),
            tare_value_flag(current, "pinned") ? "pinned" : cli_text(current, "status"), theirs);
    else if (cli_int(current, "spread.units") > 1 && strcmp(ours, theirs) != 0)
        text = cli_format("The profile keeps the least of %" PRId64 " units: %s.",
                          cli_int(current, "spread.units"), theirs);
    else if (current && strcmp(ours, theirs) != 0)
        text = cli_format("The profile stays under what earlier runs allow: %s.", theirs);
    if (cli_text_is(current, "health", "drifted"))
        cli_join(&text, " ", "The profile has drifted: %s. If that is intended: tare accept %s",
                 cli_text(current, "health_reason"), cli_text(current, "board"));
    if (text)
        cli_say_indented(CLI_DOUBTFUL, text);
}

void cli_show_results(struct cli_call *call, const struct tare_value *run)
{
    TARE_EACH (result, run, "results") {
        const char *status = cli_text(result, "status");
        bool rejected = strcmp(status, "rejected") == 0;
        const char *constants = constants_or_overheads(result), *meaning = cli_meaning(result);

        if (result != tare_value_first(run, "results") && tare_value_get(result, "checks"))
            cli_print("\n");
        show_names(run, result);
        cli_print(": %s%s", rejected ? "" : constants, rejected ? "" : "; ");
        cli_styled(cli_style_of(status), "%s", status);
        cli_print(", %s", cli_text(result, "origin"));
        if (tare_value_get(result, "revision"))
            cli_print(", revision %" PRId64, cli_int(result, "revision"));
        cli_print("\n");
        cli_say_indented(CLI_PLAIN, meaning);
        cli_show_alerts(result, 2);
        if (!rejected && tare_value_get(result, "adjust_lone"))
            show_lone(result);
        if (!tare_value_flag(run, "request.trial"))
            show_current(call, result);
        if (!rejected)
            cli_show_choices(result);
    }
}

void cli_show_verify_results(const struct tare_value *run)
{
    TARE_EACH (result, run, "results") {
        bool failed = cli_found_early(result) || cli_text_is(result, "status", "rejected");
        const char *constants = cli_constants(result, "adjust"), *meaning = cli_meaning(result);

        if (result != tare_value_first(run, "results"))
            cli_print("\n");
        show_names(run, result);
        cli_print(", with %s: ", constants);
        cli_styled(failed ? CLI_BAD : CLI_GOOD, "%s\n", failed ? "failed" : "passed");
        cli_say(CLI_PLAIN, "%s", meaning);
        cli_show_alerts(result, 0);
        cli_print("\n");
        cli_show_verification(result);
        cli_show_lateness(result);
        cli_show_choices(result);
        cli_show_periodic(result);
    }
}

static void show_series(const struct tare_value *report)
{
    struct cli_table *table =
        cli_table_new("FORMAT|>RUN|BOARD|>THREAD|METRIC|>COUNT|>MIN|>MEAN|>MAX|~");
    bool several_runs = false;

    TARE_EACH (series, report, "series")
        several_runs |= cli_int(series, "run") > 1;
    TARE_EACH (series, report, "series") {
        const char *mode = cli_text(series, "mode");
        cli_cell_text(table, cli_text(series, "format"));
        cli_cell_text(table, cli_count(several_runs ? cli_int(series, "run") : TARE_UNKNOWN));
        cli_cell_text(table, cli_text(series, "board"));
        cli_cell_text(table, cli_count(cli_int(series, "thread")));
        cli_cell(table, CLI_PLAIN, "%s%s%s", cli_text(series, "metric"), *mode ? ", " : "", mode);
        cli_cell_text(table, cli_count(cli_int(series, "count")));
        cli_cell_text(table, cli_duration_at(series, "min_ns"));
        cli_cell_text(table, cli_duration_at(series, "mean_ns"));
        cli_cell_text(table, cli_duration_at(series, "max_ns"));
        cli_cell(table, CLI_DOUBTFUL, "%s",
                 tare_value_flag(series, "after_gravity") ? "after gravity"
                                                          : cli_text(series, "rejected"));
    }
    cli_table_finish(table, 2);
}

void cli_show_report(const struct tare_value *report)
{
    struct cli_table *table = cli_table_new("CHANNEL|>RISING|>FALLING|>SHORTEST|>LONGEST");

    TARE_EACH (channel, report, "channels") {
        cli_cell_text(table, cli_text(channel, "name"));
        cli_cell_text(table, cli_count(cli_int(channel, "rising")));
        cli_cell_text(table, cli_count(cli_int(channel, "falling")));
        cli_cell_text(table, cli_duration_at(channel, "shortest_ns"));
        cli_cell_text(table, cli_duration_at(channel, "longest_ns"));
    }
    const int64_t profiles = tare_value_int(report, "profiles", 0);
    if (profiles)
        cli_print("  It holds %" PRId64 " profile%s of another lab.\n", profiles,
                  cli_plural(profiles));
    cli_table_finish(table, 2);
    show_series(report);
}

void cli_show_capture(struct cli_call *call, const struct tare_value *report)
{
    cli_show_results(call, tare_value_get(report, "run"));
    TARE_EACH (result, report, "run.results") {
        cli_print("\n");
        cli_show_verification(result);
        cli_show_lateness(result);
    }
}
