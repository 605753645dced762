/* tare runs, run, cancel and retract. */
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "await.h"
#include "commands.h"
#include "settings.h"
#include "show.h"

#define DEFAULT_LIMIT 20

static struct cli_figure time_taken(const struct tare_value *run)
{
    int64_t start_s = cli_parse_time(cli_text(run, "started_at"));
    int64_t end_s = cli_parse_time(cli_text(run, "finished_at"));
    if (start_s == TARE_UNKNOWN || end_s == TARE_UNKNOWN)
        return cli_span(TARE_UNKNOWN);
    return end_s > start_s ? cli_span(end_s - start_s) : (struct cli_figure){"<1 s"};
}

static char *describe_state(const struct tare_value *run)
{
    if (!tare_value_get(run, "progress") || tare_run_ended(run))
        return cli_format("%s", cli_text(run, "error"));
    return cli_format("%s, %.0f %%", cli_text(run, "progress.stage"),
                      100 * tare_value_number(run, "progress.fraction", 0));
}

/* A verification is "done" whatever it found, and a list leaves the results out. */
static char *describe_findings(struct cli_call *call, const struct tare_value *summary)
{
    struct tare_value *run = NULL;
    char *text = NULL;

    if (tare_value_get(summary, "retracted_at"))
        return cli_format("retracted");
    if (!cli_text_is(summary, "kind", "verify") || !cli_text_is(summary, "status", "done"))
        return describe_state(summary);
    tare_run_get(call->client, cli_int(summary, "id"), &run);
    TARE_EACH (result, run, "results")
        if (cli_text_is(result, "status", "rejected"))
            cli_join(&text, "; ", "%s", cli_text(result, "reason"));
    if (!text)
        text = cli_format("%s", run ? "passed" : "");
    tare_value_free(run);
    return text;
}

static void show_runs(struct cli_call *call, const struct tare_value *runs)
{
    struct cli_table *table = cli_table_new(">RUN|KIND|UNIT|BOARD|STATUS|WHEN|>TOOK|~");

    TARE_EACH (run, runs, NULL) {
        char *state = describe_findings(call, run);
        cli_cell(table, CLI_BOLD, "%" PRId64, cli_int(run, "id"));
        cli_cell_text(table, cli_run_kind(run));
        cli_cell_text(table, cli_text(run, "unit"));
        cli_cell_text(table, cli_text(run, "board"));
        cli_cell_word(table, cli_text(run, "status"));
        cli_cell_figure(table, cli_age_at(run, "created_at"));
        cli_cell_figure(table, time_taken(run));
        cli_cell_text(table, state);
        free(state);
    }
    if (cli_table_is_empty(table))
        cli_print("No runs.\n");
    cli_table_finish(table, 0);
}

static enum cli_exit run_runs(struct cli_call *call)
{
    struct tare_value *filter = tare_value_new(), *runs = NULL;

    cli_must(tare_value_set_int(filter, "limit", DEFAULT_LIMIT));
    cli_copy_text(call, "unit", filter, "unit");
    cli_copy_text(call, "board", filter, "board");
    cli_copy_text(call, "status", filter, "status");
    enum cli_exit status = cli_copy_int(call, "limit", 1, CLI_ID_MAX, filter, "limit");
    if (status == CLI_DONE)
        status = cli_connect(call);
    if (status == CLI_DONE)
        status = cli_check(call, tare_run_list(call->client, filter, &runs));
    if (runs && call->json)
        cli_print_json(runs);
    else if (runs)
        show_runs(call, runs);
    tare_value_free(runs);
    tare_value_free(filter);
    return status;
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
    char *state = describe_state(run);

    cli_styled(CLI_BOLD, "Run %" PRId64, cli_int(run, "id"));
    cli_print(", %s: ", cli_run_kind(run));
    cli_styled(cli_style_of(status), "%s\n", status);
    if (*state)
        cli_field(tare_run_ended(run) ? "Cause" : "Stage", CLI_PLAIN, "%s", state);
    for (size_t i = 0; i < TARE_COUNT(texts); i++)
        if (*cli_text(run, texts[i].key))
            cli_field(texts[i].label, CLI_PLAIN, "%s", cli_text(run, texts[i].key));
    if (tare_value_get(run, "retracted_at"))
        cli_field("Retracted", CLI_DOUBTFUL, "%s, by %s", cli_age_at(run, "retracted_at").text,
                  cli_text(run, "retracted_by"));
    if (*time_taken(run).text)
        cli_field("Took", CLI_PLAIN, "%s", time_taken(run).text);
    if (cli_int(run, "attempts") > 1)
        cli_field("Attempts", CLI_PLAIN, "%" PRId64, cli_int(run, "attempts"));
    if (*cli_text(run, "log"))
        cli_field("Log", CLI_PLAIN, "%s", cli_text(run, "log"));
    if (tare_value_count(run, "results") > 0)
        cli_print("\n");
    if (cli_text_is(run, "kind", "verify"))
        cli_show_verify_results(run);
    else
        cli_show_results(call, run);
    cli_tell_warnings(NULL, run);
    free(state);
}

static bool to_stdout(void *context, const void *bytes, size_t count)
{
    (void)context;
    return fwrite(bytes, 1, count, stdout) == count;
}

static enum cli_exit download(struct cli_call *call, int64_t id)
{
    bool samples = cli_flag(call, "samples");

    if (samples && call->json) {
        struct tare_value *series = NULL;
        enum cli_exit status = cli_check(call, tare_run_samples(call->client, id, &series));
        cli_present(call, series, cli_print_json);
        return status;
    }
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

static enum cli_exit begin(struct cli_call *call, int64_t *id)
{
    enum cli_exit status = cli_parse_int("RUN", call->args[0], 1, CLI_ID_MAX, id);
    return status == CLI_DONE ? cli_connect(call) : status;
}

static enum cli_exit run_run(struct cli_call *call)
{
    struct tare_value *run = NULL;
    int64_t id = 0;

    if (cli_flag(call, "wait") + cli_flag(call, "samples") + cli_flag(call, "original") > 1)
        return cli_fail(CLI_USAGE, "give only one of --wait, --samples and --original");
    enum cli_exit status = begin(call, &id);
    if (status != CLI_DONE)
        return status;
    if (cli_flag(call, "samples") || cli_flag(call, "original"))
        return download(call, id);
    status = cli_check(call, tare_run_get(call->client, id, &run));
    if (status == CLI_DONE && cli_flag(call, "wait"))
        status = cli_await(call, &run, 1);
    if (status == CLI_DONE && call->json)
        cli_print_json(run);
    else if (status == CLI_DONE)
        show_run(call, run);
    if (status == CLI_DONE && cli_flag(call, "wait"))
        status = cli_judge_run(run);
    tare_value_free(run);
    return status;
}

static void show_cancelled(const struct tare_value *run)
{
    cli_print("Run %" PRId64 " is %s.\n", cli_int(run, "id"),
              tare_run_ended(run) ? cli_text(run, "status") : "being cancelled");
}

static enum cli_exit run_cancel(struct cli_call *call)
{
    struct tare_value *run = NULL;
    int64_t id = 0;

    enum cli_exit status = begin(call, &id);
    if (status == CLI_DONE)
        status = cli_check(call, tare_run_cancel(call->client, id, &run));
    cli_present(call, run, show_cancelled);
    return status;
}

/* What builds get now, for a board, clock, build and origin that the run measured. */
static enum cli_exit tell_current(struct cli_call *call, const struct tare_value *result)
{
    struct tare_profile *profile = NULL;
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
    tare_profile_free(profile);
    return CLI_DONE;
}

static enum cli_exit run_retract(struct cli_call *call)
{
    const bool undo = cli_flag(call, "undo");
    struct tare_value *run = NULL;
    int64_t id = 0;

    enum cli_exit status = begin(call, &id);
    if (status == CLI_DONE)
        status = cli_check(call, tare_run_retract(call->client, id, !undo, &run));
    if (run && call->json) {
        cli_print_json(run);
    } else if (run) {
        cli_print("Run %" PRId64 " %s.\n", id, undo ? "counts again" : "is retracted");
        TARE_EACH (result, run, "results")
            status = status == CLI_DONE ? tell_current(call, result) : status;
    }
    tare_value_free(run);
    return status;
}

static const struct cli_option runs_options[] = {
    {.name = "unit", .value = "UNIT", .help = "only this unit's"},
    {.name = "board", .value = "BOARD", .help = "only this board's"},
    {.name = "status",
     .value = "queued|running|done|failed|rejected|cancelled",
     .help = "only those in this state"},
    {.name = "limit", .value = "N", .help = "how many (default: 20)"},
    {0},
};

const struct cli_command cli_command_runs = {
    .name = "runs",
    .summary = "list the latest runs",
    .options = runs_options,
    .examples =
        CLI_EXAMPLES({"tare runs --unit mega --status failed", "what went wrong with a unit"}),
    .run = run_runs,
};

static const struct cli_option run_options[] = {
    {.name = "wait", .help = "wait for its end, and exit as it did; Ctrl-C cancels it"},
    {.name = "samples", .help = "write its samples, as CSV or with --json as JSON"},
    {.name = "original", .help = "write the file that was imported"},
    {0},
};

const struct cli_command cli_command_run = {
    .name = "run",
    .arguments = "RUN",
    .summary = "show one run, or fetch its raw data",
    .options = run_options,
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
};

static const struct cli_option retract_options[] = {
    {.name = "undo", .help = "let it count again"},
    {0},
};

const struct cli_command cli_command_retract = {
    .name = "retract",
    .arguments = "RUN",
    .summary = "take a wrong run out of the profiles",
    .details = "Profiles and their health are worked out again without it, and a board that has "
               "nothing else leaves the lists. The run stays on record, with its samples.",
    .options = retract_options,
    .examples = CLI_EXAMPLES({"tare retract 12", "an import under the wrong board's name"},
                             {"tare retract 12 --undo", NULL}),
    .run = run_retract,
};
