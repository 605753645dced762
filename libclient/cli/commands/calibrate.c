#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "await.h"
#include "commands.h"
#include "settings.h"
#include "show.h"

static enum cli_exit make_job(struct cli_call *call, struct tare_value *job)
{
    const char *image = cli_value(call, "flash");
    enum cli_exit status = image ? cli_check_image(image) : CLI_DONE;

    cli_must(tare_value_set_text(job, "kind", "calibrate"));
    cli_copy_text(call, "clock", job, "clock");
    cli_copy_flag(call, "quick", job, "quick");
    cli_copy_flag(call, "trial", job, "trial");
    if (status != CLI_DONE)
        return status;
    return cli_copy_int(call, "rate-seconds", 0, INT32_MAX, job, "rate_seconds");
}

/* On the socket the daemon is told the image's path, unless it cannot read the file there. */
static enum cli_exit start(struct cli_call *call, const struct tare_value *unit,
                           const struct tare_value *job, struct tare_value **run)
{
    const char *name = cli_text(unit, "name"), *image = cli_value(call, "flash");
    bool upload = tare_value_flag(unit, "allow_upload") ||
                  strncmp(tare_client_url(call->client), "unix:", strlen("unix:")) != 0;
    enum tare_status status = TARE_OK;

    if (!image)
        return cli_start(call, name, job, run);
    tare_client_set_monitor(call->client, NULL, NULL); /* As in cli_start(). */
    if (!upload) {
        struct tare_value *with_path = tare_value_copy(job);
        char *path = cli_absolute_path(image);
        cli_must(tare_value_set_text(with_path, "flash", path));
        status = tare_run_start(call->client, name, with_path, run);
        upload = cli_text_is(tare_client_problem(call->client), "needs", "upload");
        tare_value_free(with_path);
        free(path);
    }
    if (upload)
        status = tare_run_upload(call->client, name, image, job, run);
    tare_client_set_monitor(call->client, cli_go_on, NULL);
    return cli_check(call, status);
}

/* Every name is checked before any run starts, so a slip in the last one leaves nothing queued. */
static enum cli_exit choose_units(struct cli_call *call, struct tare_value **units)
{
    enum cli_exit status = CLI_DONE;

    if (cli_flag(call, "all")) {
        status = cli_check(call, tare_unit_list(call->client, units));
        if (status == CLI_DONE && tare_value_count(*units, NULL) == 0)
            return cli_fail(CLI_NOT_FOUND, "there are no units yet: \"tare unit add\" adds one");
        return status;
    }
    *units = cli_need(tare_value_new_list());
    for (const char **name = call->args; *name && status == CLI_DONE; name++) {
        struct tare_value *unit = NULL;
        status = cli_check_unit(call, tare_unit_get(call->client, *name, &unit), *name);
        cli_append_owned(*units, NULL, unit);
    }
    return status;
}

static enum cli_exit report(struct cli_call *call, const struct tare_value *run)
{
    if (cli_flag(call, "no-wait")) {
        if (!call->json)
            cli_print("%s: run %" PRId64 " is %s\n", cli_text(run, "unit"), cli_int(run, "id"),
                      cli_text(run, "status"));
        return CLI_DONE;
    }
    if (!call->json && cli_has_results(run))
        cli_show_results(call, run);
    cli_tell_warnings(cli_text(run, "unit"), run);
    return cli_judge_run(run);
}

static enum cli_exit report_all(struct cli_call *call, struct tare_value **runs, size_t count)
{
    struct tare_value *list = tare_value_new_list();
    enum cli_exit status = CLI_DONE;

    for (size_t i = 0; i < count; i++) {
        enum cli_exit each = report(call, runs[i]);
        status = status == CLI_DONE ? each : status;
        cli_must(tare_value_append(list, NULL, runs[i]));
    }
    if (call->json)
        cli_print_json(call->arg_count == 1 ? runs[0] : list);
    else if (count == 1 && cli_flag(call, "trial") && tare_value_get(runs[0], "results.0"))
        cli_styled(CLI_DIM,
                   "This was a trial: no profile has changed. Next: tare gate %" PRId64 "\n",
                   cli_int(runs[0], "id"));
    else if (count == 1 && status == CLI_DONE && tare_value_get(runs[0], "results.0"))
        cli_styled(CLI_DIM, "\nNext: tare profile %s %s\n", cli_text(runs[0], "results.0.board"),
                   cli_text(runs[0], "results.0.clock"));
    tare_value_free(list);
    return status;
}

static enum cli_exit calibrate(struct cli_call *call, const struct tare_value *units,
                               const struct tare_value *job)
{
    struct tare_value **runs = cli_need(calloc(tare_value_count(units, NULL) + 1, sizeof(void *)));
    enum cli_exit refusal = CLI_DONE, each = CLI_DONE;
    size_t count = 0;

    for (const struct tare_value *unit = tare_value_first(units, NULL);
         unit && each != CLI_NO_DAEMON; unit = tare_value_next(unit)) {
        each = start(call, unit, job, &runs[count]);
        count += each == CLI_DONE;
        refusal = refusal == CLI_DONE ? each : refusal;
    }

    enum cli_exit status = cli_flag(call, "no-wait") ? CLI_DONE : cli_await(call, runs, count);
    if (status == CLI_DONE && count > 0)
        status = report_all(call, runs, count);
    while (count > 0)
        tare_value_free(runs[--count]);
    free(runs);
    return refusal != CLI_DONE ? refusal : status;
}

static enum cli_exit run_calibrate(struct cli_call *call)
{
    if (cli_flag(call, "all") == (call->arg_count > 0))
        return cli_fail(CLI_USAGE, "name the units to calibrate, or give --all%s",
                        call->arg_count > 0 ? ", but not both" : "");

    struct tare_value *job = tare_value_new(), *units = NULL;
    enum cli_exit status = make_job(call, job);
    if (status == CLI_DONE)
        status = cli_connect(call);
    if (status == CLI_DONE)
        status = choose_units(call, &units);
    if (status == CLI_DONE)
        status = calibrate(call, units, job);
    tare_value_free(units);
    tare_value_free(job);
    return status;
}

static const struct cli_option options[] = {
    {.name = "all", .help = "every unit"},
    {.name = "clock", .value = "CLOCK", .help = "only this clock (default: each of them)"},
    {.name = "quick", .help = "only the constants and their verification, without the model"},
    {.name = "rate-seconds", .value = "N", .help = "also measure the rate error, for this long"},
    {.name = "flash",
     .value = "IMAGE",
     .help = "first flash this, by the unit's flash hook; over TCP it is uploaded"},
    {.name = "trial", .help = "keep the run, and change no profile and no health"},
    {.name = "no-wait", .help = "queue the runs and return"},
    {0},
};

const struct cli_command cli_command_calibrate = {
    .name = "calibrate",
    .arguments = "[UNIT]...",
    .summary = "measure units, verify the constants and store a profile",
    .details = "Units run in parallel. The command waits for them, and Ctrl-C cancels the runs. A "
               "run that fails leaves the stored constants as they were. Exits 4 if timers fired "
               "early on any clock, and 1 if one is rejected for another reason.",
    .options = options,
    .examples = CLI_EXAMPLES(
        {"tare calibrate mega", "every clock of one unit"},
        {"tare calibrate mega --flash probe.elf --quick", "a new build, in a few seconds"},
        {"tare calibrate mega --flash probe.elf --trial", "try a change, then see tare gate"},
        {"tare calibrate --all --no-wait", "the whole lab, in the background"}),
    .run = run_calibrate,
};
