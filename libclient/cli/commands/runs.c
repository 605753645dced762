/* tare runs, run, cancel and retract. */
#include <inttypes.h>
#include <unistd.h>

#include "await.h"
#include "commands.h"
#include "show.h"

#define DEFAULT_LIMIT 20

static const char *time_taken(const struct tare_value *run)
{
    int64_t start_s = cli_parse_time(cli_text(run, "started_at"));
    int64_t end_s = cli_parse_time(cli_text(run, "finished_at"));
    if (start_s == TARE_UNKNOWN || end_s == TARE_UNKNOWN)
        return "";
    return end_s > start_s ? cli_span(end_s - start_s) : "<1 s";
}

static const char *describe_state(const struct tare_value *run)
{
    if (!tare_value_get(run, "progress") || tare_run_ended(run))
        return cli_text(run, "error");
    return cli_format("%s, %.0f %%", cli_text(run, "progress.stage"),
                      100 * tare_value_number(run, "progress.fraction", 0));
}

/* A verification is "done" whatever it found, and a list leaves the results out. */
static const char *describe_findings(struct cli_call *call, const struct tare_value *summary)
{
    CLI_VALUE *run = NULL;
    const char *text = NULL;

    if (tare_value_get(summary, "retracted_at"))
        return "retracted";
    if (!cli_text_is(summary, "kind", "verify") || !cli_text_is(summary, "status", "done"))
        return describe_state(summary);
    tare_run_get(call->client, cli_int(summary, "id"), &run);
    TARE_EACH (result, run, "results")
        if (cli_text_is(result, "status", "rejected"))
            cli_join(&text, "; ", "%s", cli_text(result, "reason"));
    return text ? text : run ? "passed" : "";
}

static void show_runs(struct cli_call *call, const struct tare_value *runs)
{
    struct cli_table *table = cli_table_new(">RUN|KIND|UNIT|BOARD|STATUS|WHEN|>TOOK|~");

    TARE_EACH (run, runs, NULL) {
        cli_cell(table, CLI_BOLD, "%" PRId64, cli_int(run, "id"));
        cli_cell_text(table, cli_run_kind(run));
        cli_cell_text(table, cli_text(run, "unit"));
        cli_cell_text(table, cli_text(run, "board"));
        cli_cell_word(table, cli_text(run, "status"));
        cli_cell_text(table, cli_age_at(run, "created_at"));
        cli_cell_text(table, time_taken(run));
        cli_cell_text(table, describe_findings(call, run));
    }
    cli_table_list(table, "No runs.");
}

static void run_runs(struct cli_call *call)
{
    if (!cli_flag(call, "limit"))
        cli_must(tare_value_set_int(call->settings, "limit", DEFAULT_LIMIT));
    if (cli_check(call, tare_run_list(call->client, call->settings, &call->reply)) && !call->json)
        show_runs(call, call->reply);
}

static void show_run(struct cli_call *call, const struct tare_value *run)
{
    static const struct {
        const char *label, *key;
    } texts[] = {{"Unit", "unit"},
                 {"File", "request.name"},
                 {"Board", "board"},
                 {"Build", "build"},
                 {"Origin", "origin"},
                 {"Started", "started_at"},
                 {"Asked by", "requested_by"}};
    const char *status = cli_text(run, "status");
    const char *state = describe_state(run);

    cli_styled(CLI_BOLD, "Run %" PRId64, cli_int(run, "id"));
    cli_print(", %s: ", cli_run_kind(run));
    cli_styled(cli_style_of(status), "%s\n", status);
    cli_field(tare_run_ended(run) ? "Cause" : "Stage", CLI_PLAIN, "%s", state);
    for (size_t i = 0; i < TARE_COUNT(texts); i++)
        cli_field(texts[i].label, CLI_PLAIN, "%s", cli_text(run, texts[i].key));
    if (tare_value_get(run, "retracted_at"))
        cli_field("Retracted", CLI_DOUBTFUL, "%s, by %s", cli_age_at(run, "retracted_at"),
                  cli_text(run, "retracted_by"));
    cli_field("Took", CLI_PLAIN, "%s", time_taken(run));
    if (cli_int(run, "attempts") > 1)
        cli_field("Attempts", CLI_PLAIN, "%" PRId64, cli_int(run, "attempts"));
    cli_field("Log", CLI_PLAIN, "%s", cli_text(run, "log"));
    if (tare_value_count(run, "results") > 0)
        cli_print("\n");
    if (cli_text_is(run, "kind", "verify"))
        cli_show_verify_results(run);
    else
        cli_show_results(call, run);
    cli_tell_warnings(NULL, run);
}

static bool to_stdout(void *context, const void *bytes, size_t count)
{
    (void)context;
    return fwrite(bytes, 1, count, stdout) == count;
}

static bool download(struct cli_call *call, int64_t id)
{
    bool samples = cli_flag(call, "samples");

    if (samples && call->json)
        return cli_check(call, tare_run_samples(call->client, id, &call->reply));
    if (call->json)
        return cli_fail(CLI_USAGE, "--original gives the file's own bytes, so it takes no --json");
    /* These bytes pass unfiltered. */
    if (isatty(STDOUT_FILENO))
        return cli_fail(CLI_USAGE, "--%s writes raw data: redirect it to a file or a pipe",
                        samples ? "samples" : "original");
    enum tare_status status =
        (samples ? tare_run_samples_csv : tare_run_original)(call->client, id, to_stdout, NULL);
    return ferror(stdout) ? cli_fail(CLI_FAILED, "cannot write to standard output")
                          : cli_check(call, status);
}

static void run_run(struct cli_call *call)
{
    const bool wait = cli_flag(call, "wait");
    CLI_VALUE *run = NULL;

    if (cli_flag(call, "samples") || cli_flag(call, "original")) {
        download(call, call->run);
        return;
    }
    if (!cli_check(call, tare_run_get(call->client, call->run, &run)) ||
        (wait && !cli_await(call, &run, 1)))
        return;
    call->reply = cli_need(tare_value_copy(run));
    if (!call->json)
        show_run(call, run);
    if (wait)
        cli_judge_run(run);
}

static void show_cancelled(const struct tare_value *run)
{
    cli_print("Run %" PRId64 " is %s.\n", cli_int(run, "id"),
              tare_run_ended(run) ? cli_text(run, "status") : "being cancelled");
}

static void run_cancel(struct cli_call *call)
{
    cli_check(call, tare_run_cancel(call->client, call->run, &call->reply));
}

/* What builds get now, for a board, clock, build and origin that the run measured. */
static bool tell_current(struct cli_call *call, const struct tare_value *result)
{
    CLI_PROFILE *profile = NULL;
    const enum tare_status status = cli_find_current(call, result, &profile);
    const struct tare_value *current = tare_profile_value(profile);

    if (status != TARE_OK && status != TARE_ERR_NOT_FOUND)
        return cli_check(call, status);
    cli_print("  %s %s, build %s: ", cli_text(result, "board"), cli_text(result, "clock"),
              cli_text(result, "build.id"));
    if (current)
        cli_print("revision %" PRId64 " is current, %s, health %s\n", cli_int(current, "revision"),
                  cli_text(current, "status"), cli_text(current, "health"));
    else
        cli_print("no profile is left\n");
    return true;
}

static void retract_unit(struct cli_call *call, const char *unit, bool undo)
{
    if (!cli_check_unit(call, tare_unit_retract(call->client, unit, !undo, &call->reply), unit) ||
        call->json)
        return;
    const size_t count = tare_value_count(call->reply, "runs");

    if (count == 0)
        cli_print("Unit %s has no run %s.\n", unit,
                  undo ? "that was retracted with --unit" : "to retract");
    else
        cli_print("%s %zu run%s of unit %s.\n", undo ? "Restored" : "Retracted", count,
                  cli_plural((int64_t)count), unit);
}

static void run_retract(struct cli_call *call)
{
    const bool undo = cli_flag(call, "undo");

    if (cli_flag(call, "unit") == (call->arg_count > 0)) {
        cli_fail(CLI_USAGE, "retract needs either RUN or --unit");
        return;
    }
    if (cli_flag(call, "unit")) {
        retract_unit(call, cli_value(call, "unit"), undo);
        return;
    }
    if (!cli_check(call, tare_run_retract(call->client, call->run, !undo, &call->reply)) ||
        call->json)
        return;
    cli_print("Run %" PRId64 " %s.\n", call->run, undo ? "counts again" : "is retracted");
    TARE_EACH (result, call->reply, "results")
        if (!tell_current(call, result))
            return;
}

const struct cli_command cli_command_runs = {
    .name = "runs",
    .summary = "list the latest runs",
    .options = CLI_OPTIONS(
        {"unit", "UNIT", "only this unit's", .key = "unit"},
        {"board", "BOARD", "only this board's", .key = "board"},
        {"status", "queued|running|done|failed|rejected|cancelled", "only those in this state",
         .key = "status"},
        {"limit", "N", "how many (default: 20)", .key = "limit", .least = 1, .most = CLI_ID_MAX}),
    .examples =
        CLI_EXAMPLES({"tare runs --unit mega --status failed", "what went wrong with a unit"}),
    .run = run_runs,
};

const struct cli_command cli_command_run = {
    .name = "run",
    .arguments = "RUN",
    .summary = "show one run, or fetch its raw data",
    .options =
        CLI_OPTIONS({"wait", NULL, "wait for its end, and exit as it did; Ctrl-C cancels it",
                     .excludes = "samples|original"},
                    {"samples", NULL, "write its samples, as CSV or with --json as JSON"},
                    {"original", NULL, "write the file that was imported", .excludes = "samples"}),
    .examples = CLI_EXAMPLES(
        {"tare run 12", "its results, or its error and the output of its hooks"},
        {"tare run 12 --samples > samples.csv", "every sample, for a plot of your own"}),
    .run = run_run,
};

const struct cli_command cli_command_cancel = {
    .name = "cancel",
    .arguments = "RUN",
    .summary = "cancel a queued or running run",
    .examples = CLI_EXAMPLES({"tare cancel 12", NULL}),
    .run = run_cancel,
    .show = show_cancelled,
};

const struct cli_command cli_command_retract = {
    .name = "retract",
    .arguments = "[RUN]",
    .summary = "take a wrong run out of the profiles",
    .details = "Profiles and their health are worked out again without it, and a board that has "
               "nothing else leaves the lists. The run stays on record, with its samples. "
               "Nothing else lifts a ceiling.",
    .options = CLI_OPTIONS(
        {"unit", "UNIT", "every run of a unit that was faulty, also of one that was removed"},
        {"undo", NULL, "let it count again"}),
    .examples = CLI_EXAMPLES({"tare retract 12", "an import under the wrong board's name"},
                             {"tare retract 12 --undo", NULL},
                             {"tare retract --unit mega", "its crystal was the wrong one"}),
    .run = run_retract,
};
