#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "await.h"
#include "commands.h"
#include "gen_files.h"
#include "show.h"
#include "table.h"

static bool set_limit(const char *text, struct tare_value *options)
{
    char *end = NULL;
    const double percent = strtod(text, &end);
    int64_t ns = 0;

    if (end != text && strcmp(end + strspn(end, " "), "%") == 0 && percent >= 0 && percent <= 1e6)
        cli_must(tare_value_set_number(options, "max_increase_percent", percent));
    else if (strcmp(text, "0") == 0 || cli_parse_duration(text, 0, &ns))
        cli_must(tare_value_set_int(options, "max_increase_ns", ns));
    else
        return cli_fail(CLI_USAGE,
                        "--max-increase takes a time such as 5us, or a share such as "
                        "10%%; not \"%s\"",
                        text);
    return true;
}

/* A lock may hold more builds than fit in a request, so each result sends the entry of its own
 * build, or else the newest. */
static void add_baseline(const struct tare_entries *entries, const struct tare_value *result,
                         struct tare_value *options)
{
    const struct tare_entry *chosen = NULL;

    for (const struct tare_entry *e = entries->items; e < entries->items + entries->count; e++) {
        if (!cli_text_is(result, "board", e->board) || !cli_text_is(result, "clock", e->clock) ||
            !cli_text_is(result, "origin", e->origin))
            continue;
        const bool same_build = cli_text_is(result, "build.id", e->build.id);
        if (same_build || !chosen || e->revision > chosen->revision)
            chosen = e;
        if (same_build)
            break;
    }
    if (chosen)
        tare_entry_append(chosen, options, "baselines");
}

static bool stage(struct gen_batch *batch, const char *path, const char *text)
{
    return !path || gen_batch_stage(batch, path, text, strlen(text));
}

static void write_files(const struct cli_call *call, const struct tare_value *report)
{
    struct gen_batch batch = {0};

    if (stage(&batch, cli_value(call, "junit"), cli_gate_junit(report)) &&
        stage(&batch, cli_value(call, "markdown"), cli_gate_markdown(report)))
        gen_batch_commit(&batch);
    gen_batch_free(&batch);
}

static void show_gate(const struct tare_value *report)
{
    TARE_EACH (clock, report, "clocks") {
        struct cli_table *table = cli_table_new("CHECK|OUTCOME|FINDING");

        cli_styled(CLI_BOLD, "%s (%s)\n", cli_gate_heading(clock), cli_text(report, "origin"));
        TARE_EACH (check, clock, "checks") {
            cli_cell_text(table, cli_text(check, "name"));
            cli_cell_word(table, cli_text(check, "outcome"));
            cli_cell_text(table, cli_text(check, "message"));
        }
        cli_table_finish(table, 2);
    }
}

static void gate(struct cli_call *call, int64_t id)
{
    if (!cli_check(call, tare_run_gate(call->client, id, call->settings, &call->reply)))
        return;
    if (!call->json)
        show_gate(call->reply);
    if (cli_text_is(call->reply, "outcome", "failed"))
        cli_fail(CLI_REFUSED, "run %" PRId64 " does not pass the gate", id);
    else if (!cli_text_is(call->reply, "outcome", "passed"))
        cli_fail(CLI_NOT_FOUND,
                 "%s has no overhead of this board, clock and origin to compare run "
                 "%" PRId64 " with",
                 cli_flag(call, "lock") ? cli_value(call, "lock") : "the lab", id);
    write_files(call, call->reply);
}

static bool read_options(struct cli_call *call, struct tare_lock *lock, struct tare_value *options)
{
    const char *path = cli_value(call, "lock"), *limit = cli_value(call, "max-increase");
    const char *junit = cli_value(call, "junit"), *markdown = cli_value(call, "markdown");
    struct tare_error err;

    if (path && !gen_read_lock(path, lock, &err))
        return cli_fail_with(&err);
    if (path &&
        ((junit && gen_same_file(path, junit)) || (markdown && gen_same_file(path, markdown))))
        return cli_fail(CLI_USAGE, "a report would overwrite the lock file %s", path);
    if (path)
        cli_set_owned(options, "baselines", cli_list());
    return !limit || set_limit(limit, options);
}

static void run_gate(struct cli_call *call)
{
    CLI_VALUE *run = NULL;
    struct tare_lock lock = {0};

    if (read_options(call, &lock, call->settings) &&
        cli_check(call, tare_run_get(call->client, call->run, &run)) && cli_await(call, &run, 1) &&
        (tare_value_count(run, "results") > 0 || cli_judge_run(run))) {
        TARE_EACH (result, run, "results")
            add_baseline(&lock.entries, result, call->settings);
        gate(call, call->run);
    }
    tare_lock_free(&lock);
}

const struct cli_command cli_command_gate = {
    .name = "gate",
    .arguments = "RUN",
    .summary = "fail a CI job if a run found early timers, or a larger overhead",
    .details = "Waits for the run, and compares each clock with its current profile. Exits 4 if a "
               "timer fired early, if that profile's constants would make one early, or if an "
               "overhead has grown too much; and 3 if there is nothing to compare with.",
    .options = CLI_OPTIONS(
        {"lock", "FILE", "compare with this lock file, not with the lab"},
        {"max-increase", "AMOUNT",
         "how much an overhead may grow, such as 5us or 10% (default: the noise between runs)"},
        {"junit", "FILE", "also write the checks as JUnit XML"},
        {"markdown", "FILE", "also write them as Markdown"}),
    .examples = CLI_EXAMPLES({"tare gate 12", "is trial 12 as good as the current profile?"},
                             {"tare gate 12 --lock tare.lock --max-increase 10% --junit gate.xml",
                              "in a pull request's job"}),
    .run = run_gate,
};
