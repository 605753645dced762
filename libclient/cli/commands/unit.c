/* tare unit add, list, show, set and rm. */
#include <inttypes.h>
#include <string.h>

#include "commands.h"
#include "names.h"
#include "show.h"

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
    cli_table_list(table, "No units yet. \"tare ports\" lists candidates, and \"tare unit add\" "
                          "adds one.");
}

static void show_unit(const struct tare_value *unit)
{
    static const struct {
        const char *label, *key;
    } texts[] = {{"Link", "link"},       {"Board", "board"}, {"Origin", "origin"},
                 {"Dialect", "dialect"}, {"Probe", "probe"}, {"State", "state"}};

    cli_styled(CLI_BOLD, "%s\n", cli_text(unit, "name"));
    for (size_t i = 0; i < TARE_COUNT(texts); i++)
        cli_field(texts[i].label, CLI_PLAIN, "%s", cli_text(unit, texts[i].key));
    if (cli_int(unit, "baud") > 0)
        cli_field("Baud", CLI_PLAIN, "%" PRId64, cli_int(unit, "baud"));
    TARE_EACH (hook, unit, "hooks")
        cli_field(cli_format("Hook %s", tare_value_key(hook)), CLI_PLAIN, "%s",
                  cli_text(hook, NULL));
    if (tare_value_count(unit, "hooks") > 0 && cli_int(unit, "hook_timeout_s") > 0)
        cli_field("Hook timeout", CLI_PLAIN, "%s", cli_span(cli_int(unit, "hook_timeout_s")));
    if (cli_int(unit, "verify_every_s") > 0)
        cli_field("Verified", CLI_PLAIN, "every %s", cli_span(cli_int(unit, "verify_every_s")));
    if (cli_int(unit, "calibrate_every_s") > 0)
        cli_field("Calibrated", CLI_PLAIN, "every %s",
                  cli_span(cli_int(unit, "calibrate_every_s")));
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

static bool set_hook(struct tare_value *settings, const char *given)
{
    char *command = cli_copy(given);
    const char *hook = strsep(&command, "=");

    if (!command || TARE_NAME_INDEX(hooks, hook) < 0)
        return cli_fail(
            CLI_USAGE,
            "--hook takes acquire, flash, reset or release, then = and a command; not \"%s\"",
            given);
    cli_must(tare_value_set_text(settings, cli_format("hooks.%s", hook), command));
    return true;
}

bool cli_is_link(const char *word)
{
    return strpbrk(word, ":/") != NULL;
}

/* As the daemon takes it: a device's path is a serial link, and absolute. */
static const char *whole_link(const char *link)
{
    const char *path = strncmp(link, SERIAL, strlen(SERIAL)) == 0 ? link + strlen(SERIAL)
                       : link[strcspn(link, ":/")] == '/'         ? link
                                                                  : "";

    return *path ? cli_format(SERIAL "%s", cli_absolute_path(path)) : link;
}

static bool set_images(const struct cli_call *call, struct tare_value *settings)
{
    const char *probe = cli_value(call, "probe");
    const bool allow = cli_flag(call, "allow-upload"), forbid = cli_flag(call, "no-upload");

    if (allow || forbid)
        cli_must(tare_value_set_flag(settings, "allow_upload", allow));
    cli_must(
        tare_value_set_text(settings, "probe", probe && *probe ? cli_absolute_path(probe) : probe));
    return !probe || !*probe || cli_check_image(probe);
}

static bool gather(const struct cli_call *call, const char *link, struct tare_value *settings)
{
    const char *hook;

    cli_must(tare_value_set_text(settings, "link", link ? whole_link(link) : NULL));
    for (size_t i = 0; (hook = cli_value_at(call, "hook", i)); i++)
        if (!set_hook(settings, hook))
            return false;
    return set_images(call, settings);
}

static const struct tare_value *unit_with(const struct tare_value *units, const char *key,
                                          const char *text)
{
    TARE_EACH (unit, units, NULL)
        if (cli_text_is(unit, key, text))
            return unit;
    return NULL;
}

/* The device's name, else the kind of link; with a number if that is taken. */
static const char *name_for(const char *link, const struct tare_value *units)
{
    const bool serial = strncmp(link, SERIAL, strlen(SERIAL)) == 0 && strchr(link, '/');
    const char *stem = serial ? cli_format("%.48s", strrchr(link, '/') + 1) : "";

    if (tare_name_check("unit", stem, NULL))
        stem = cli_format("%.*s", (int)strcspn(link, ":"), link);
    const char *name = stem;
    for (int number = 2; unit_with(units, "name", name); number++)
        name = cli_format("%s-%d", stem, number);
    return name;
}

bool cli_unit_at(struct cli_call *call, const char *link, const struct tare_value *settings,
                 struct tare_value **unit)
{
    CLI_VALUE *units = NULL,
              *wanted = settings ? cli_need(tare_value_copy(settings)) : cli_object();

    if (!gather(call, link, wanted) || !cli_check(call, tare_unit_list(call->client, &units)))
        return false;
    const struct tare_value *known = unit_with(units, "link", whole_link(link));
    if (known && tare_value_count(wanted, NULL) == 1) { /* Only the link. */
        *unit = cli_need(tare_value_copy(known));
        return true;
    }
    if (known)
        return cli_check(call,
                         tare_unit_change(call->client, cli_text(known, "name"), wanted, unit));
    cli_must(tare_value_set_text(wanted, "name", name_for(whole_link(link), units)));
    if (!cli_check(call, tare_unit_add(call->client, wanted, unit)))
        return false;
    cli_note("Added the unit %s.", cli_text(*unit, "name"));
    return true;
}

static void run_add(struct cli_call *call)
{
    cli_must(tare_value_set_text(call->settings, "name", call->args[0]));
    if (gather(call, call->args[1], call->settings))
        cli_check(call, tare_unit_add(call->client, call->settings, &call->reply));
}

static void run_set(struct cli_call *call)
{
    const char *name = call->args[0];

    if (!gather(call, cli_value(call, "link"), call->settings))
        return;
    if (tare_value_count(call->settings, NULL) == 0)
        cli_fail(CLI_USAGE, "name what to change; \"tare help unit set\" lists the options");
    else
        cli_check_unit(call, tare_unit_change(call->client, name, call->settings, &call->reply),
                       name);
}

static void run_show(struct cli_call *call)
{
    cli_check_unit(call, tare_unit_get(call->client, call->args[0], &call->reply), call->args[0]);
}

static void show_removed(const struct tare_value *reply)
{
    cli_say(CLI_PLAIN, "Removed %s. Its runs and profiles stay.", cli_text(reply, "removed"));
}

static void run_rm(struct cli_call *call)
{
    const char *name = call->args[0];

    if (!cli_check_unit(call, tare_unit_remove(call->client, name), name))
        return;
    call->reply = cli_object();
    cli_must(tare_value_set_text(call->reply, "removed", name));
}

static const struct cli_option options[] = {
    {"link", "LINK", "how to reach it"},
    CLI_UNIT_OPTIONS(""),
    {0},
};

const struct cli_command cli_command_unit_add = {
    .name = "unit add",
    .arguments = "NAME LINK",
    .summary = "tell the daemon about an attached board",
    .details = "LINK is PATH or serial:PATH, usb:VID:PID[:SERIAL[:INTERFACE]], tcp:HOST:PORT, "
               "rfc2217:HOST:PORT or exec:COMMAND. The link is opened only for a run. The daemon "
               "runs a COMMAND in its own folder, so its paths must be absolute.",
    .options = options + 1, /* The link is an argument here. */
    .examples =
        CLI_EXAMPLES({"tare unit add mega serial:/dev/ttyACM0", "a board that runs the probe"},
                     {"tare unit add uno usb:2341:0043 --verify-every 7d",
                      "followed by its USB id, checked weekly"},
                     {"tare unit add pi 'exec:ssh pi ./probe' --origin host", "a Linux board"}),
    .run = run_add,
    .show = show_added,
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
    .show = show_unit,
};

const struct cli_command cli_command_unit_list = {
    .name = "unit list",
    .summary = "list the units",
    .examples = CLI_EXAMPLES({"tare unit list", NULL}),
    .fetch = tare_unit_list,
    .show = cli_show_units,
};

const struct cli_command cli_command_unit_show = {
    .name = "unit show",
    .arguments = "UNIT",
    .summary = "show a unit's settings",
    .examples = CLI_EXAMPLES({"tare unit show mega", NULL}),
    .run = run_show,
    .show = show_unit,
};

const struct cli_command cli_command_unit_rm = {
    .name = "unit rm",
    .arguments = "UNIT",
    .summary = "forget a unit, and keep what it measured",
    .examples = CLI_EXAMPLES({"tare unit rm mega", NULL}),
    .run = run_rm,
    .show = show_removed,
};
