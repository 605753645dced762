/* tare lab export and apply. */
#include <stdlib.h>

#include "commands.h"
#include "figures.h"
#include "settings.h"

static enum cli_exit run_export(struct cli_call *call)
{
    return cli_fetch(call, tare_lab_export, cli_print_json);
}

static void show_changes(const struct tare_value *report, bool dry_run)
{
    TARE_EACH (change, report, "changes") {
        char *keys = cli_texts_at(change, "keys");
        cli_print("%s %s%s%s\n", cli_text(change, "action"), cli_text(change, "unit"),
                  *keys ? ": " : "", keys);
        free(keys);
    }
    if (tare_value_count(report, "changes") == 0)
        cli_print("Nothing to change.\n");
    else if (dry_run)
        cli_print("This was a dry run: nothing has changed.\n");
    char *unlisted = cli_texts_at(report, "unlisted");
    if (*unlisted)
        cli_note("note: not in the file, and kept without --prune: %s", unlisted);
    free(unlisted);
}

static enum cli_exit run_apply(struct cli_call *call)
{
    struct tare_value *options = cli_need(tare_value_new()), *report = NULL;
    const char *path = call->args[0];

    cli_copy_flag(call, "dry-run", options, "dry_run");
    cli_copy_flag(call, "prune", options, "prune");
    enum cli_exit status = cli_connect(call);
    if (status == CLI_DONE) {
        const enum tare_status applied = tare_lab_apply(call->client, path, options, &report);
        status = applied == TARE_ERR_INVALID
                     ? cli_fail(CLI_USAGE, "%s: %s", path, tare_client_error(call->client))
                     : cli_check(call, applied);
    }
    if (report && call->json)
        cli_print_json(report);
    else if (report)
        show_changes(report, cli_flag(call, "dry-run"));
    tare_value_free(report);
    tare_value_free(options);
    return status;
}

const struct cli_command cli_command_lab_export = {
    .name = "lab export",
    .summary = "print the units, their hooks and their schedules, as a file",
    .details = "The same lab gives the same bytes, so the file suits version control. It has no "
               "tokens and no measurements.",
    .examples = CLI_EXAMPLES({"tare lab export > lab.json", NULL}),
    .run = run_export,
};

static const struct cli_option apply_options[] = {
    {.name = "dry-run", .help = "show what would change, and change nothing"},
    {.name = "prune", .help = "also remove the units that the file lacks"},
    {0},
};

const struct cli_command cli_command_lab_apply = {
    .name = "lab apply",
    .arguments = "FILE",
    .summary = "make the units what such a file says",
    .details = "All of the file is applied, or none of it. A setting that it leaves out goes back "
               "to its default. Applying it again changes nothing. On the Unix socket alone.",
    .options = apply_options,
    .examples = CLI_EXAMPLES({"tare lab apply lab.json --dry-run", "see the changes first"},
                             {"tare lab apply lab.json --prune", "exactly these units"}),
    .run = run_apply,
};
