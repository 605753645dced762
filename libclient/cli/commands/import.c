#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "await.h"
#include "commands.h"
#include "settings.h"
#include "show.h"
#include "terminal.h"
#include "upload.h"

static const char *const lists[] = {"series", "channels", "warnings"};

static enum cli_exit gather(struct cli_call *call, struct tare_value *options)
{
    cli_copy_text(call, "board", options, "board");
    cli_copy_text(call, "clock", options, "clock");
    cli_copy_text(call, "origin", options, "origin");
    cli_copy_text(call, "time-unit", options, "time_unit");
    cli_copy_text(call, "channel", options, "channel");
    cli_copy_text(call, "metric", options, "metric");
    cli_copy_flag(call, "active-low", options, "active_low");
    cli_copy_flag(call, "dry-run", options, "dry_run");
    enum cli_exit status = cli_copy_duration(call, "request", 1, options, "request_ns");
    if (status == CLI_DONE)
        status = cli_copy_int(call, "run", 1, CLI_ID_MAX, options, "run");
    return status == CLI_DONE ? cli_connect(call) : status;
}

static const char *name_of(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

static void show(struct cli_call *call, const char *path, const struct tare_value *report)
{
    const struct tare_value *run = tare_value_get(report, "run");

    cli_styled(CLI_BOLD, "%s", name_of(path));
    if (!run)
        cli_print(": read, and not stored\n");
    else
        cli_print(": %s run %" PRId64 "\n",
                  tare_value_flag(report, "duplicate") ? "imported before, as" : "stored as",
                  cli_int(run, "id"));
    if (run && cli_flag(call, "run")) {
        cli_show_capture(call, report);
    } else {
        cli_show_report(report);
        cli_show_results(call, run);
    }
}

/* Several files give the same object as one does, with `file` on each part. */
static void merge(struct tare_value *all, const char *path, const struct tare_value *report,
                  enum cli_exit status)
{
    for (size_t i = 0; i < TARE_COUNT(lists); i++) {
        TARE_EACH (item, report, lists[i]) {
            if (tare_value_type(item, NULL) == TARE_OBJECT) {
                struct tare_value *labelled = tare_value_copy(item);
                cli_must(tare_value_set_text(labelled, "file", path));
                cli_append_owned(all, lists[i], labelled);
            } else {
                char *labelled = cli_format("%s: %s", path, cli_text(item, NULL));
                cli_must(tare_value_append_text(all, lists[i], labelled));
                free(labelled);
            }
        }
    }
    struct tare_value *file = tare_value_new();
    char *error = cli_take_failure();
    cli_must(tare_value_set_text(file, "file", path));
    cli_must(tare_value_set_int(file, "exit_status", status));
    cli_must(tare_value_set_text(file, "error", error));
    cli_must(tare_value_set(file, "duplicate", tare_value_get(report, "duplicate")));
    cli_must(tare_value_set(file, "run", tare_value_get(report, "run")));
    cli_append_owned(all, "files", file);
    free(error);
}

static enum cli_exit import_one(struct cli_call *call, const char *path,
                                const struct tare_value *options, struct tare_value *all)
{
    struct tare_value *report = NULL;
    enum cli_exit status = cli_upload(call, path, options, &report);

    if (report && !call->json)
        show(call, path, report);
    cli_tell_warnings(call->arg_count > 1 ? path : NULL, report);
    if (tare_value_get(report, "run.retracted_at"))
        status = cli_fail(CLI_REFUSED,
                          "%s was imported before, and retracted: \"tare retract %" PRId64
                          " --undo\" lets it count again",
                          name_of(path), cli_int(report, "run.id"));
    else if (tare_value_get(report, "run"))
        status = cli_judge_run(tare_value_get(report, "run"));
    else if (report && !tare_value_count(report, "series") &&
             !tare_value_count(report, "channels") && !tare_value_get(report, "profiles"))
        status = cli_fail(CLI_FAILED, "%s holds no measurement", name_of(path));
    if (call->json && call->arg_count > 1)
        merge(all, path, report, status);
    else if (call->json && report)
        cli_print_json(report);
    tare_value_free(report);
    return status;
}

static enum cli_exit import_all(struct cli_call *call, const struct tare_value *options)
{
    struct tare_value *all = tare_value_new(), *empty = cli_need(tare_value_new_list());
    enum cli_exit status = CLI_DONE, each = CLI_DONE;

    for (size_t i = 0; i < TARE_COUNT(lists); i++)
        cli_must(tare_value_set(all, lists[i], empty));
    for (const char **path = call->args; *path && each != CLI_NO_DAEMON; path++) {
        if (path > call->args && !call->json)
            cli_print("\n");
        each = import_one(call, *path, options, all);
        status = status == CLI_DONE ? each : status;
        if (cli_interrupted() && path[1]) {
            if (status == CLI_DONE)
                status = cli_fail(CLI_FAILED, "interrupted before %s", path[1]);
            break;
        }
    }
    if (call->json && call->arg_count > 1)
        cli_print_json(all);
    tare_value_free(empty);
    tare_value_free(all);
    return status;
}

static enum cli_exit run_import(struct cli_call *call)
{
    struct tare_value *options = tare_value_new();
    enum cli_exit status = gather(call, options);

    if (status == CLI_DONE)
        status = import_all(call, options);
    tare_value_free(options);
    return status;
}

static const struct cli_option options[] = {
    {.name = "dry-run", .help = "show what was read, and store nothing"},
    {.name = "board", .value = "BOARD", .help = "the board, where the file does not name it"},
    {.name = "clock", .value = "CLOCK", .help = "the clock that was measured"},
    {.name = "origin",
     .value = CLI_ORIGINS,
     .help = "what the figures are of (default: by the format)"},
    {.name = "time-unit", .value = "ns|us|ms|s", .help = "the unit of figures that have none"},
    {.name = "channel", .value = "NAME", .help = "the channel of a capture"},
    {.name = "active-low", .help = "the pulses of a capture are its low periods"},
    {.name = "request", .value = "TIME", .help = "what each pulse was meant to last, such as 1ms"},
    {.name = "metric",
     .value = "set|sleep",
     .help = "what a capture or a table timed (default: sleep)"},
    {.name = "run", .value = "RUN", .help = "pair a capture with this marker-mode run"},
    {0},
};

const struct cli_command cli_command_import = {
    .name = "import",
    .arguments = "FILE...",
    .summary = "read measurements that other tools saved",
    .details =
        "Takes the logs of RIOT's timer tests, cyclictest, rtla timerlat, Xenomai's autotune and "
        "latency, and EVL's latmus, logic captures (sigrok, VCD, Saleae CSV) and plain tables, and "
        "finds the format itself. FILE may be - for standard input. An import is unverified, and "
        "never displaces a verified profile; but what \"tare export\" wrote keeps its status.",
    .options = options,
    .examples = CLI_EXAMPLES(
        {"tare import --dry-run *.log", "see what the files hold"},
        {"cyclictest -q -l 10000 | tare import - --board rpi4", "store a tool's output"},
        {"tare import pin.sr --channel D0 --run 12",
         "pair a capture with \"tare verify --marker\""}),
    .run = run_import,
};
