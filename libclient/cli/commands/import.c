#include <inttypes.h>
#include <string.h>

#include "await.h"
#include "cli.h"
#include "commands.h"
#include "show.h"
#include "terminal.h"

static const char *const lists[] = {"series", "channels", "warnings"};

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
                  struct cli_failure failure)
{
    for (size_t i = 0; i < TARE_COUNT(lists); i++) {
        TARE_EACH (item, report, lists[i]) {
            if (tare_value_type(item, NULL) == TARE_OBJECT) {
                struct tare_value *labelled = tare_value_copy(item);
                cli_must(tare_value_set_text(labelled, "file", path));
                cli_append_owned(all, lists[i], labelled);
            } else {
                cli_must(tare_value_append_text(all, lists[i],
                                                cli_format("%s: %s", path, cli_text(item, NULL))));
            }
        }
    }
    struct tare_value *file = cli_object();
    cli_must(tare_value_set_text(file, "file", path));
    cli_must(tare_value_set_int(file, "exit_status", failure.status));
    cli_must(tare_value_set_text(file, "error", failure.message));
    cli_must(tare_value_set(file, "duplicate", tare_value_get(report, "duplicate")));
    cli_must(tare_value_set(file, "run", tare_value_get(report, "run")));
    cli_append_owned(all, "files", file);
}

static struct cli_failure import_one(struct cli_call *call, const char *path)
{
    CLI_VALUE *report = NULL;

    if (cli_upload(call, path, call->settings, &report) && !call->json)
        show(call, path, report);
    cli_tell_warnings(call->arg_count > 1 ? path : NULL, report);
    if (tare_value_get(report, "run.retracted_at"))
        cli_fail(CLI_REFUSED,
                 "%s was imported before, and retracted: \"tare retract %" PRId64
                 " --undo\" lets it count again",
                 name_of(path), cli_int(report, "run.id"));
    else if (tare_value_get(report, "run"))
        cli_judge_run(tare_value_get(report, "run"));
    else if (report && !tare_value_count(report, "series") &&
             !tare_value_count(report, "channels") && !tare_value_get(report, "profiles"))
        cli_fail(CLI_FAILED, "%s holds no measurement", name_of(path));

    const struct cli_failure failure = cli_take_failure();
    if (call->json && call->arg_count > 1)
        merge(call->reply, path, report, failure);
    else if (call->json && report)
        call->reply = cli_need(tare_value_copy(report));
    return failure;
}

static void run_import(struct cli_call *call)
{
    struct cli_failure first = {0}, each = {0};
    const char **path = call->args;

    if (call->arg_count > 1)
        call->reply = cli_object();
    for (size_t i = 0; call->reply && i < TARE_COUNT(lists); i++)
        cli_set_owned(call->reply, lists[i], cli_list());
    for (; *path && each.status != CLI_NO_DAEMON && !cli_interrupted(); path++) {
        if (path > call->args && !call->json)
            cli_print("\n");
        each = import_one(call, *path);
        first = first.status ? first : each;
    }
    cli_record_failure(first);
    if (*path && !first.status)
        cli_fail(CLI_FAILED, "interrupted before %s", *path);
}

const struct cli_command cli_command_import = {
    .name = "import",
    .arguments = "FILE...",
    .summary = "read measurements that other tools saved",
    .details =
        "Takes the logs of RIOT's timer tests, cyclictest, rtla timerlat, Xenomai's autotune and "
        "latency, and EVL's latmus, logic captures (sigrok, VCD, Saleae CSV) and plain tables, and "
        "finds the format itself. FILE may be - for standard input. An import is unverified, and "
        "never displaces a verified profile; but what \"tare export\" wrote keeps its status.",
    .options = CLI_OPTIONS(
        {"dry-run", NULL, "show what was read, and store nothing", .key = "dry_run"},
        {"board", "BOARD", "the board, where the file does not name it", .key = "board"},
        {"clock", "CLOCK", "the clock that was measured", .key = "clock"},
        {"origin", CLI_ORIGINS, "what the figures are of (default: by the format)",
         .key = "origin"},
        {"time-unit", "ns|us|ms|s", "the unit of figures that have none", .key = "time_unit"},
        {"channel", "NAME", "the channel of a capture", .key = "channel"},
        {"active-low", NULL, "the pulses of a capture are its low periods", .key = "active_low"},
        {"request", "TIME", "what each pulse was meant to last, such as 1ms", .key = "request_ns"},
        {"metric", "set|sleep", "what a capture or a table timed (default: sleep)",
         .key = "metric"},
        {"run", "RUN", "pair a capture with this marker-mode run", .key = "run", .least = 1,
         .most = CLI_ID_MAX}),
    .examples = CLI_EXAMPLES(
        {"tare import --dry-run *.log", "see what the files hold"},
        {"cyclictest -q -l 10000 | tare import - --board rpi4", "store a tool's output"},
        {"tare import pin.sr --channel D0 --run 12",
         "pair a capture with \"tare verify --marker\""}),
    .run = run_import,
};
