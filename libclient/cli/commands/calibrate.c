#include <inttypes.h>
#include <string.h>

#include "await.h"
#include "commands.h"
#include "show.h"

static const struct cli_option unit_options[] = {CLI_UNIT_OPTIONS("")};

static bool check_unit_options(const struct cli_call *call)
{
    for (const char **word = call->args; *word; word++)
        if (cli_is_link(*word))
            return true;
    for (size_t i = 0; i < TARE_COUNT(unit_options); i++)
        if (cli_flag(call, unit_options[i].name))
            return cli_fail(CLI_USAGE, "--%s is for a link; \"tare unit set\" changes a unit",
                            unit_options[i].name);
    return true;
}

/* Leaves in the call's settings only what is the job's. */
static void drop_unit_settings(struct cli_call *call)
{
    CLI_VALUE *all = call->settings;

    call->settings = cli_object();
    TARE_EACH (setting, all, NULL)
        if (strcmp(tare_value_key(setting), "unit") != 0)
            cli_must(tare_value_set(call->settings, tare_value_key(setting), setting));
}

/* Every name is checked before any run starts, so a slip in the last one leaves nothing queued. */
static bool choose_units(struct cli_call *call, struct tare_value **units)
{
    if (cli_flag(call, "all"))
        return cli_check(call, tare_unit_list(call->client, units)) &&
               (tare_value_count(*units, NULL) > 0 ||
                cli_fail(CLI_NOT_FOUND, "there are no units yet: \"tare unit add\" adds one"));
    *units = cli_list();
    for (const char **name = call->args; *name; name++) {
        struct tare_value *unit = NULL;
        if (!(cli_is_link(*name)
                  ? cli_unit_at(call, *name, tare_value_get(call->settings, "unit"), &unit)
                  : cli_check_unit(call, tare_unit_get(call->client, *name, &unit), *name)))
            return false;
        cli_append_owned(*units, NULL, unit);
    }
    drop_unit_settings(call);
    return true;
}

static bool report(struct cli_call *call, const struct tare_value *run)
{
    if (cli_flag(call, "no-wait")) {
        if (!call->json)
            cli_print("%s: run %" PRId64 " is %s\n", cli_text(run, "unit"), cli_int(run, "id"),
                      cli_text(run, "status"));
        return true;
    }
    if (!call->json && cli_has_results(run))
        cli_show_results(call, run);
    cli_tell_warnings(cli_text(run, "unit"), run);
    return cli_judge_run(run);
}

static void report_all(struct cli_call *call, struct tare_value **runs, size_t count)
{
    CLI_VALUE *list = cli_list();
    bool good = true;

    for (size_t i = 0; i < count; i++) {
        good &= report(call, runs[i]);
        cli_must(tare_value_append(list, NULL, runs[i]));
    }
    if (call->json)
        call->reply = cli_need(tare_value_copy(call->arg_count == 1 ? runs[0] : list));
    else if (count == 1 && cli_flag(call, "trial") && tare_value_get(runs[0], "results.0"))
        cli_styled(CLI_DIM,
                   "This was a trial: no profile has changed. Next: tare gate %" PRId64 "\n",
                   cli_int(runs[0], "id"));
    else if (count == 1 && good && tare_value_get(runs[0], "results.0"))
        cli_styled(CLI_DIM, "\nNext: tare profile %s %s\n", cli_text(runs[0], "results.0.board"),
                   cli_text(runs[0], "results.0.clock"));
}

static void calibrate(struct cli_call *call, const struct tare_value *units)
{
    struct tare_value **runs = cli_calloc(tare_value_count(units, NULL) + 1, sizeof(void *));
    size_t count = 0;

    TARE_EACH (unit, units, NULL) {
        const enum tare_status status = cli_start(call, unit, &runs[count]);
        if (cli_check(call, status))
            count++;
        else if (cli_exit_for(status) == CLI_NO_DAEMON)
            break;
    }
    if (count > 0 && (cli_flag(call, "no-wait") || cli_await(call, runs, count)))
        report_all(call, runs, count);
    while (count > 0)
        tare_value_free(runs[--count]);
}

static void run_calibrate(struct cli_call *call)
{
    const char *image = cli_value(call, "flash");
    CLI_VALUE *units = NULL;

    cli_must(tare_value_set_text(call->settings, "kind", "calibrate"));
    if (cli_flag(call, "all") == (call->arg_count > 0))
        cli_fail(CLI_USAGE, "name the units to calibrate, or give --all%s",
                 call->arg_count > 0 ? ", but not both" : "");
    else if (check_unit_options(call) && (!image || cli_check_image(image)) &&
             choose_units(call, &units))
        calibrate(call, units);
}

const struct cli_command cli_command_calibrate = {
    .name = "calibrate",
    .arguments = "[UNIT]...",
    .summary = "measure units, verify the constants and store a profile",
    .details = "In place of a unit, give a device's path or any link: its unit is added if it is "
               "new, and takes the options of \"unit add\". "
               "Units run in parallel. The command waits for them, and Ctrl-C cancels the runs. A "
               "run that fails leaves the stored constants as they were. Exits 4 if timers fired "
               "early on any clock, and 1 if one is rejected for another reason.",
    .options = CLI_OPTIONS(
        {"all", NULL, "every unit"},
        {"clock", "CLOCK", "only this clock (default: each of them)", .key = "clock"},
        {"quick", NULL, "only the constants and their verification, without the model",
         .key = "quick"},
        {"rate-seconds", "N", "also measure the rate error, for this long", .key = "rate_seconds",
         .most = INT32_MAX},
        {"flash", "IMAGE", "first flash this, by the unit's flash hook; over TCP it is uploaded"},
        {"trial", NULL, "keep the run, and change no profile and no health", .key = "trial"},
        {"no-wait", NULL, "queue the runs and return"}, CLI_UNIT_OPTIONS("unit.")),
    .examples = CLI_EXAMPLES(
        {"tare calibrate /dev/ttyACM0", "a board that runs the probe"},
        {"tare calibrate mega", "every clock of one unit"},
        {"tare calibrate mega --flash probe.elf --quick", "a new build, in a few seconds"},
        {"tare calibrate mega --flash probe.elf --trial", "try a change, then see tare gate"},
        {"tare calibrate --all --no-wait", "the whole lab, in the background"}),
    .run = run_calibrate,
};
