/* tare unit add, list, show, set and rm. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "settings.h"
#include "show.h"

#define SECOND_NS 1000000000
#define SERIAL "serial:"

static const char *const hooks[] = {"acquire", "flash", "reset", "release"};

void cli_show_units(const struct tare_value *units)
{
    struct cli_table *table = cli_table_new("UNIT|BOARD|ORIGIN|STATE|>LAST RUN|~LINK");

    TARE_EACH (unit, units, NULL) {
        cli_cell(table, CLI_BOLD, "%s", cli_text(unit, "name"));
        cli_cell_text(table, cli_text(unit, "board"));
        cli_cell_word(table, cli_text(unit, "origin"));
        cli_cell_word(table, cli_text(unit, "state"));
        cli_cell(table, CLI_PLAIN, "%.0" PRId64, tare_value_int(unit, "last_run", 0));
        cli_cell_text(table, cli_text(unit, "link"));
    }
    if (cli_table_is_empty(table))
        cli_say(CLI_PLAIN, "No units yet. \"tare ports\" lists candidates, and \"tare unit add\" "
                           "adds one.");
    cli_table_finish(table, 0);
}

static void show_unit(const struct tare_value *unit)
{
    static const struct {
        const char *label, *key;
    } texts[] = {{"Link", "link"},       {"Board", "board"}, {"Origin", "origin"},
                 {"Dialect", "dialect"}, {"Probe", "probe"}, {"State", "state"}};

    cli_styled(CLI_BOLD, "%s\n", cli_text(unit, "name"));
    for (size_t i = 0; i < TARE_COUNT(texts); i++)
        if (*cli_text(unit, texts[i].key))
            cli_field(texts[i].label, CLI_PLAIN, "%s", cli_text(unit, texts[i].key));
    if (cli_int(unit, "baud") > 0)
        cli_field("Baud", CLI_PLAIN, "%" PRId64, cli_int(unit, "baud"));
    TARE_EACH (hook, unit, "hooks") {
        char *label = cli_format("Hook %s", tare_value_key(hook));
        cli_field(label, CLI_PLAIN, "%s", cli_text(hook, NULL));
        free(label);
    }
    if (tare_value_count(unit, "hooks") > 0 && cli_int(unit, "hook_timeout_s") > 0)
        cli_field("Hook timeout", CLI_PLAIN, "%s", cli_span(cli_int(unit, "hook_timeout_s")).text);
    if (cli_int(unit, "verify_every_s") > 0)
        cli_field("Verified", CLI_PLAIN, "every %s",
                  cli_span(cli_int(unit, "verify_every_s")).text);
    if (cli_int(unit, "calibrate_every_s") > 0)
        cli_field("Calibrated", CLI_PLAIN, "every %s",
                  cli_span(cli_int(unit, "calibrate_every_s")).text);
    if (tare_value_flag(unit, "allow_upload"))
        cli_field("Uploads", CLI_PLAIN, "allowed");
    if (cli_int(unit, "last_run") > 0)
        cli_field("Last run", CLI_PLAIN, "%" PRId64, cli_int(unit, "last_run"));
}

static void show_added(const struct tare_value *unit)
{
    cli_say(CLI_PLAIN, "Added %s. Next: tare calibrate %s", cli_text(unit, "name"),
            cli_text(unit, "name"));
}

static enum cli_exit set_hook(struct tare_value *settings, const char *given)
{
    for (size_t i = 0; i < TARE_COUNT(hooks); i++) {
        size_t length = strlen(hooks[i]);
        if (strncmp(given, hooks[i], length) != 0 || given[length] != '=')
            continue;
        char *path = cli_format("hooks.%s", hooks[i]);
        cli_must(tare_value_set_text(settings, path, given + length + 1));
        free(path);
        return CLI_DONE;
    }
    return cli_fail(
        CLI_USAGE,
        "--hook takes acquire, flash, reset or release, then = and a command; not \"%s\"", given);
}

static void set_link(struct tare_value *settings, const char *link)
{
    const char *path =
        link && strncmp(link, SERIAL, strlen(SERIAL)) == 0 ? link + strlen(SERIAL) : "";
    char *absolute = *path ? cli_absolute_path(path) : NULL;
    char *whole = absolute ? cli_format(SERIAL "%s", absolute) : NULL;

    cli_must(tare_value_set_text(settings, "link", whole ? whole : link));
    free(absolute);
    free(whole);
}

static enum cli_exit set_images(const struct cli_call *call, struct tare_value *settings)
{
    const char *probe = cli_value(call, "probe");
    const bool allow = cli_flag(call, "allow-upload"), forbid = cli_flag(call, "no-upload");

    if (allow && forbid)
        return cli_fail(CLI_USAGE, "give --allow-upload or --no-upload, but not both");
    if (allow || forbid)
        cli_must(tare_value_set_flag(settings, "allow_upload", allow));
    char *absolute = probe && *probe ? cli_absolute_path(probe) : NULL;
    cli_must(tare_value_set_text(settings, "probe", absolute ? absolute : probe));
    free(absolute);
    return probe && *probe ? cli_check_image(probe) : CLI_DONE;
}

static enum cli_exit gather(struct cli_call *call, const char *link, struct tare_value *settings)
{
    const char *hook;

    set_link(settings, link);
    cli_copy_text(call, "board", settings, "board");
    cli_copy_text(call, "origin", settings, "origin");
    cli_copy_text(call, "dialect", settings, "dialect");
    enum cli_exit status = cli_copy_int(call, "baud", 1, INT32_MAX, settings, "baud");
    if (status == CLI_DONE)
        status = cli_copy_duration(call, "hook-timeout", SECOND_NS, settings, "hook_timeout_s");
    if (status == CLI_DONE)
        status = cli_copy_duration(call, "verify-every", SECOND_NS, settings, "verify_every_s");
    if (status == CLI_DONE)
        status =
            cli_copy_duration(call, "calibrate-every", SECOND_NS, settings, "calibrate_every_s");
    if (status == CLI_DONE)
        status = set_images(call, settings);
    for (size_t i = 0; status == CLI_DONE && (hook = cli_value_at(call, "hook", i)); i++)
        status = set_hook(settings, hook);
    return status == CLI_DONE ? cli_connect(call) : status;
}

static enum cli_exit run_add(struct cli_call *call)
{
    struct tare_value *settings = tare_value_new(), *unit = NULL;

    cli_must(tare_value_set_text(settings, "name", call->args[0]));
    enum cli_exit status = gather(call, call->args[1], settings);
    if (status == CLI_DONE)
        status = cli_check(call, tare_unit_add(call->client, settings, &unit));
    cli_present(call, unit, show_added);
    tare_value_free(settings);
    return status;
}

static enum cli_exit run_set(struct cli_call *call)
{
    struct tare_value *settings = tare_value_new(), *unit = NULL;
    const char *name = call->args[0];

    enum cli_exit status = gather(call, cli_value(call, "link"), settings);
    if (status == CLI_DONE && tare_value_count(settings, NULL) == 0)
        status =
            cli_fail(CLI_USAGE, "name what to change; \"tare help unit set\" lists the options");
    if (status == CLI_DONE)
        status = cli_check_unit(call, tare_unit_change(call->client, name, settings, &unit), name);
    cli_present(call, unit, show_unit);
    tare_value_free(settings);
    return status;
}

static enum cli_exit run_list(struct cli_call *call)
{
    return cli_fetch(call, tare_unit_list, cli_show_units);
}

static enum cli_exit run_show(struct cli_call *call)
{
    struct tare_value *unit = NULL;
    enum cli_exit status = cli_connect(call);

    if (status == CLI_DONE)
        status =
            cli_check_unit(call, tare_unit_get(call->client, call->args[0], &unit), call->args[0]);
    cli_present(call, unit, show_unit);
    return status;
}

static void show_removed(const struct tare_value *reply)
{
    cli_say(CLI_PLAIN, "Removed %s. Its runs and profiles stay.", cli_text(reply, "removed"));
}

static enum cli_exit run_rm(struct cli_call *call)
{
    const char *name = call->args[0];
    enum cli_exit status = cli_connect(call);

    if (status == CLI_DONE)
        status = cli_check_unit(call, tare_unit_remove(call->client, name), name);
    if (status != CLI_DONE)
        return status;
    struct tare_value *reply = tare_value_new();
    cli_must(tare_value_set_text(reply, "removed", name));
    cli_present(call, reply, show_removed);
    return CLI_DONE;
}

static const struct cli_option options[] = {
    {.name = "link", .value = "LINK", .help = "how to reach it"},
    {.name = "board", .value = "BOARD", .help = "the board that must answer (default: any)"},
    {.name = "baud", .value = "N", .help = "the line's speed (default: the dialect's)"},
    {.name = "origin",
     .value = CLI_ORIGINS,
     .help = "what the figures are of (default: hardware; an exec: link must say)"},
    {.name = "dialect",
     .value = "tare|riot",
     .help = "the tare probe (default), or RIOT's own test firmware"},
    {.name = "hook",
     .value = "NAME=COMMAND",
     .repeats = true,
     .help = "a shell command for acquire, flash, reset or release; an empty one removes it"},
    {.name = "hook-timeout", .value = "TIME", .help = "the deadline of each hook (default: 120 s)"},
    {.name = "verify-every",
     .value = "TIME",
     .help = "verify again at this interval, such as 12h or 7d; 0 is never"},
    {.name = "calibrate-every", .value = "TIME", .help = "the same for calibration"},
    {.name = "probe",
     .value = "IMAGE",
     .help = "what scheduled runs flash, and the next run after a trial; an empty one removes it"},
    {.name = "allow-upload", .help = "let those who have a token flash their own images"},
    {.name = "no-upload", .help = "do not (the default)"},
    {0},
};

const struct cli_command cli_command_unit_add = {
    .name = "unit add",
    .arguments = "NAME LINK",
    .summary = "tell the daemon about an attached board",
    .details = "LINK is serial:PATH, usb:VID:PID[:SERIAL[:INTERFACE]], tcp:HOST:PORT, "
               "rfc2217:HOST:PORT or exec:COMMAND. The link is opened only for a run. The daemon "
               "runs a COMMAND in its own folder, so its paths must be absolute.",
    .options = options + 1, /* The link is an argument here. */
    .examples =
        CLI_EXAMPLES({"tare unit add mega serial:/dev/ttyACM0", "a board that runs the probe"},
                     {"tare unit add uno usb:2341:0043 --verify-every 7d",
                      "followed by its USB id, checked weekly"},
                     {"tare unit add pi 'exec:ssh pi ./probe' --origin host", "a Linux board"}),
    .run = run_add,
};

const struct cli_command cli_command_unit_set = {
    .name = "unit set",
    .arguments = "UNIT",
    .summary = "change a unit's settings",
    .options = options,
    .examples = CLI_EXAMPLES(
        {"tare unit set mega --baud 9600", "talk at another speed"},
        {"tare unit set mega --hook 'reset=relay-cycle 3'", "reset it before each run"}),
    .run = run_set,
};

const struct cli_command cli_command_unit_list = {
    .name = "unit list",
    .summary = "list the units",
    .examples = CLI_EXAMPLES({"tare unit list", NULL}),
    .run = run_list,
};

const struct cli_command cli_command_unit_show = {
    .name = "unit show",
    .arguments = "UNIT",
    .summary = "show a unit's settings",
    .examples = CLI_EXAMPLES({"tare unit show mega", NULL}),
    .run = run_show,
};

const struct cli_command cli_command_unit_rm = {
    .name = "unit rm",
    .arguments = "UNIT",
    .summary = "forget a unit, and keep what it measured",
    .examples = CLI_EXAMPLES({"tare unit rm mega", NULL}),
    .run = run_rm,
};
