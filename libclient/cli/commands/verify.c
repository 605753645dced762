#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "await.h"
#include "commands.h"
#include "constants.h"
#include "settings.h"
#include "show.h"
#include "upload.h"

static enum cli_exit set_constant(struct tare_value *job, const char *pair)
{
    const char *key;

    for (size_t i = 0; (key = tare_adjust_names[i]); i++) {
        size_t length = strlen(key);
        if (strncmp(pair, key, length) != 0 || pair[length] != '=')
            continue;
        char *path = cli_format("adjust.%s", key);
        int64_t ticks = 0;
        enum cli_exit status = tare_value_get(job, path)
                                   ? cli_fail(CLI_USAGE, "--adjust gives %s twice", key)
                                   : cli_parse_int(key, pair + length + 1, 0, INT32_MAX, &ticks);
        cli_must(tare_value_set_int(job, path, ticks));
        free(path);
        return status;
    }
    return cli_fail(CLI_USAGE,
                    "--adjust takes set=N, sleep=N and clock_start=N, joined by commas; "
                    "not \"%s\"",
                    pair);
}

static enum cli_exit make_job(struct cli_call *call, struct tare_value *job)
{
    const char *adjust = cli_value(call, "adjust");
    enum cli_exit status = CLI_DONE;

    if (cli_flag(call, "channel") && !cli_flag(call, "capture"))
        return cli_fail(CLI_USAGE, "--channel goes with --capture");
    cli_must(tare_value_set_text(job, "kind", "verify"));
    cli_copy_text(call, "clock", job, "clock");
    cli_copy_flag(call, "quick", job, "quick");
    cli_copy_flag(call, "marker", job, "marker");
    cli_copy_flag(call, "capture", job, "marker");

    char *pairs = adjust ? cli_format("%s", adjust) : NULL;
    for (char *rest = pairs; rest && status == CLI_DONE;)
        status = set_constant(job, strsep(&rest, ","));
    free(pairs);
    return status;
}

static bool can_ask(void)
{
    return isatty(STDIN_FILENO) && isatty(STDERR_FILENO);
}

static enum cli_exit wait_for_enter(void)
{
    char typed = 0;
    while (read(STDIN_FILENO, &typed, 1) == 1)
        if (typed == '\n')
            return CLI_DONE;
    return cli_fail(CLI_FAILED, "interrupted");
}

static enum cli_exit prepare_capture(const char *path)
{
    if (can_ask()) {
        cli_note("Start the analyser on the marker pin, then press Enter.");
        return wait_for_enter();
    }
    if (access(path, F_OK) != 0 && errno == ENOENT)
        cli_warn("%s does not exist yet; it is read as soon as the run ends", path);
    return CLI_DONE;
}

static void warn_of_baked(const struct tare_value *result)
{
    const struct tare_value *baked = tare_value_get(result, "baked");
    const struct tare_value *checked = tare_value_get(result, "adjust");
    bool differ = false, any = false;
    const char *key;

    for (size_t i = 0; baked && (key = tare_adjust_names[i]); i++) {
        differ |= tare_value_int(baked, key, 0) != tare_value_int(checked, key, 0);
        any |= tare_value_int(baked, key, 0) != 0;
    }
    char *text = cli_constants(result, "baked");
    if (differ && any)
        cli_warn("%s: the firmware has %s baked in, which is not what was checked",
                 cli_text(result, "clock"), text);
    else if (differ)
        cli_note("note: %s: the firmware has no constants baked in; those checked held for this "
                 "run only",
                 cli_text(result, "clock"));
    free(text);
}

static void tell_pairing(const struct tare_value *run, const char *path)
{
    cli_hint("pair a capture of the marker pin with this run by: tare import %s --run %" PRId64,
             path, cli_int(run, "id"));
}

/* Adds the daemon's report to the run, as `capture`. */
static enum cli_exit pair_capture(struct cli_call *call, struct tare_value *run, const char *path)
{
    struct tare_value *options = tare_value_new(), *report = NULL;
    enum cli_exit status = CLI_DONE;

    cli_must(tare_value_set_int(options, "run", cli_int(run, "id")));
    cli_copy_text(call, "channel", options, "channel");
    if (can_ask()) {
        cli_note("\nStop the analyser, save its capture as %s, then press Enter.", path);
        status = wait_for_enter();
    }
    if (status == CLI_DONE)
        status = cli_upload(call, path, options, &report);
    if (status != CLI_DONE) {
        tell_pairing(run, path);
    } else {
        if (!call->json) {
            cli_heading("What the capture of the pin shows and allows");
            cli_show_capture(call, report);
        }
        cli_tell_warnings(path, report);
        status = cli_judge_run(tare_value_get(report, "run"));
    }
    cli_set_owned(run, "capture", report);
    tare_value_free(options);
    return status;
}

static enum cli_exit conclude(struct cli_call *call, struct tare_value *run)
{
    const char *capture = cli_value(call, "capture");
    bool carried_out = cli_has_results(run);

    if (!call->json)
        cli_show_verify_results(run);
    cli_tell_warnings(NULL, run);
    TARE_EACH (result, run, "results")
        warn_of_baked(result);
    enum cli_exit status = cli_judge_run(run), by_pin = CLI_DONE;
    if (carried_out && capture)
        by_pin = pair_capture(call, run, capture);
    else if (carried_out && cli_flag(call, "marker"))
        tell_pairing(run, "FILE");
    if (call->json)
        cli_print_json(run);
    return status == CLI_DONE ? by_pin : status;
}

static enum cli_exit run_verify(struct cli_call *call)
{
    const char *unit = call->args[0], *capture = cli_value(call, "capture");
    struct tare_value *job = tare_value_new(), *run = NULL;

    enum cli_exit status = make_job(call, job);
    if (status == CLI_DONE)
        status = cli_connect(call);
    if (status == CLI_DONE) /* Before anyone is sent to an analyser. */
        status = cli_check_unit(call, tare_unit_get(call->client, unit, NULL), unit);
    if (status == CLI_DONE && capture)
        status = prepare_capture(capture);
    if (status == CLI_DONE)
        status = cli_start(call, unit, job, &run);
    if (status == CLI_DONE)
        status = cli_await(call, &run, 1);
    if (status == CLI_DONE)
        status = conclude(call, run);
    tare_value_free(run);
    tare_value_free(job);
    return status;
}

static const struct cli_option options[] = {
    {.name = "adjust",
     .value = "set=N,sleep=N",
     .help =
         "check these, in the clock's units; clock_start=N may follow, and what is left out is 0"},
    {.name = "clock", .value = "CLOCK", .help = "only this clock"},
    {.name = "quick", .help = "fewer samples"},
    {.name = "marker", .help = "pulse the marker pin, for a capture to import later"},
    {.name = "capture",
     .value = "FILE",
     .help = "pulse the pin, then pair this capture with the run"},
    {.name = "channel", .value = "NAME", .help = "the marker's channel in the capture"},
    {0},
};

const struct cli_command cli_command_verify = {
    .name = "verify",
    .arguments = "UNIT",
    .summary = "check on the board that constants never make a timer early",
    .details = "Applies the stored constants, or the given ones, sweeps the requests and runs a "
               "periodic timer. Exits 4 on any early firing or runaway. With --capture the marker "
               "pin is the reference, which yields a tighter profile. On a terminal it asks you to "
               "start the analyser and to save FILE; otherwise it reads FILE when the run ends.",
    .options = options,
    .examples = CLI_EXAMPLES(
        {"tare verify mega", "are the stored constants still safe?"},
        {"tare verify mega --adjust set=144,sleep=124", "try someone else's"},
        {"tare verify mega --capture pin.sr --channel D0", "measure with a logic analyser"}),
    .run = run_verify,
};
