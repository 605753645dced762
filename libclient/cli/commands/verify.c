#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "await.h"
#include "cli.h"
#include "commands.h"
#include "constants.h"
#include "names.h"
#include "show.h"

static bool set_constant(struct tare_value *job, const char *pair)
{
    char *value = cli_copy(pair);
    const char *key = strsep(&value, "="), *path = cli_format("adjust.%s", key);
    int64_t ticks = 0;

    if (!value || tare_name_index(tare_adjust_names, TARE_ADJUST_PARTS, key) < 0)
        return cli_fail(
            CLI_USAGE,
            "--adjust takes set=N, sleep=N and clock_start=N, joined by commas; not \"%s\"", pair);
    if (tare_value_get(job, path))
        return cli_fail(CLI_USAGE, "--adjust gives %s twice", key);
    if (!cli_parse_int(key, value, 0, INT32_MAX, &ticks))
        return false;
    cli_must(tare_value_set_int(job, path, ticks));
    return true;
}

static bool make_job(struct cli_call *call, struct tare_value *job)
{
    const char *adjust = cli_value(call, "adjust");

    if (cli_flag(call, "channel") && !cli_flag(call, "capture"))
        return cli_fail(CLI_USAGE, "--channel goes with --capture");
    cli_must(tare_value_set_text(job, "kind", "verify"));
    if (cli_flag(call, "capture"))
        cli_must(tare_value_set_flag(job, "marker", true));
    for (char *rest = adjust ? cli_copy(adjust) : NULL; rest;)
        if (!set_constant(job, strsep(&rest, ",")))
            return false;
    return true;
}

static bool can_ask(void)
{
    return isatty(STDIN_FILENO) && isatty(STDERR_FILENO);
}

static bool wait_for_enter(void)
{
    char typed = 0;
    while (read(STDIN_FILENO, &typed, 1) == 1)
        if (typed == '\n')
            return true;
    return cli_fail(CLI_FAILED, "interrupted");
}

static bool prepare_capture(const char *path)
{
    if (can_ask()) {
        cli_note("Start the analyser on the marker pin, then press Enter.");
        return wait_for_enter();
    }
    if (access(path, F_OK) != 0 && errno == ENOENT)
        cli_warn("%s does not exist yet; it is read as soon as the run ends", path);
    return true;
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
    const char *text = cli_constants(result, "baked");
    if (differ && any)
        cli_warn("%s: the firmware has %s baked in, which is not what was checked",
                 cli_text(result, "clock"), text);
    else if (differ)
        cli_note("note: %s: the firmware has no constants baked in; those checked held for this "
                 "run only",
                 cli_text(result, "clock"));
}

static void tell_pairing(const struct tare_value *run, const char *path)
{
    cli_hint("pair a capture of the marker pin with this run by: tare import %s --run %" PRId64,
             path, cli_int(run, "id"));
}

/* Adds the daemon's report to the run, as `capture`. */
static void pair_capture(struct cli_call *call, struct tare_value *run, const char *path)
{
    CLI_VALUE *options = cli_object(), *report = NULL;

    cli_must(tare_value_set_int(options, "run", cli_int(run, "id")));
    cli_must(tare_value_set_text(options, "channel", cli_value(call, "channel")));
    if (can_ask())
        cli_note("\nStop the analyser, save its capture as %s, then press Enter.", path);
    if ((can_ask() && !wait_for_enter()) || !cli_upload(call, path, options, &report)) {
        tell_pairing(run, path);
        return;
    }
    if (!call->json) {
        cli_heading("What the capture of the pin shows and allows");
        cli_show_capture(call, report);
    }
    cli_tell_warnings(path, report);
    cli_judge_run(tare_value_get(report, "run"));
    cli_must(tare_value_set(run, "capture", report));
}

static void conclude(struct cli_call *call, struct tare_value *run)
{
    const char *capture = cli_value(call, "capture");
    bool carried_out = cli_has_results(run);

    if (!call->json)
        cli_show_verify_results(run);
    cli_tell_warnings(NULL, run);
    TARE_EACH (result, run, "results")
        warn_of_baked(result);
    cli_judge_run(run);
    if (carried_out && capture)
        pair_capture(call, run, capture);
    else if (carried_out && cli_flag(call, "marker"))
        tell_pairing(run, "FILE");
    call->reply = cli_need(tare_value_copy(run));
}

static void run_verify(struct cli_call *call)
{
    const char *name = call->args[0], *capture = cli_value(call, "capture");
    CLI_VALUE *unit = NULL, *run = NULL;

    /* The unit is checked before anyone is sent to an analyser. */
    if (make_job(call, call->settings) &&
        cli_check_unit(call, tare_unit_get(call->client, name, &unit), name) &&
        (!capture || prepare_capture(capture)) && cli_check(call, cli_start(call, unit, &run)) &&
        cli_await(call, &run, 1))
        conclude(call, run);
}

const struct cli_command cli_command_verify = {
    .name = "verify",
    .arguments = "UNIT",
    .summary = "check on the board that constants never make a timer early",
    .details = "Applies the stored constants, or the given ones, sweeps the requests and runs a "
               "periodic timer. Exits 4 on any early firing or runaway. With --capture the marker "
               "pin is the reference, which yields a tighter profile. On a terminal it asks you to "
               "start the analyser and to save FILE; otherwise it reads FILE when the run ends.",
    .options = CLI_OPTIONS(
        {"adjust", "set=N,sleep=N",
         "check these, in the clock's units; clock_start=N may follow, and what is left out is 0"},
        {"clock", "CLOCK", "only this clock", .key = "clock"},
        {"quick", NULL, "fewer samples", .key = "quick"},
        {"marker", NULL, "pulse the marker pin, for a capture to import later", .key = "marker"},
        {"capture", "FILE", "pulse the pin, then pair this capture with the run"},
        {"channel", "NAME", "the marker's channel in the capture"}),
    .examples = CLI_EXAMPLES(
        {"tare verify mega", "are the stored constants still safe?"},
        {"tare verify mega --adjust set=144,sleep=124", "try someone else's"},
        {"tare verify mega --capture pin.sr --channel D0", "measure with a logic analyser"}),
    .run = run_verify,
};
