/* What moves between labs: tare lab export, lab apply and export. */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "figures.h"
#include "gen_files.h"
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

static enum cli_exit write_profiles(const struct cli_call *call, const struct tare_value *file)
{
    const char *path = cli_value(call, "output");
    const int64_t count = (int64_t)tare_value_count(file, "profiles");
    struct gen_batch batch = {0};
    struct tare_error err;

    if (!path || strcmp(path, "-") == 0 || call->json)
        cli_print_json_line(file);
    if (!path || strcmp(path, "-") == 0)
        return CLI_DONE;
    char *json = cli_need(tare_value_json(file, false)), *text = cli_format("%s\n", json);
    const bool good =
        gen_batch_stage(&batch, path, text, strlen(text), &err) && gen_batch_commit(&batch, &err);
    if (good)
        cli_note("Wrote %s profile%s to %s. In the other lab: tare import %s",
                 cli_count(count).text, cli_plural(count), path, path);
    gen_batch_free(&batch);
    free(json);
    free(text);
    return good ? CLI_DONE : gen_fail(&err);
}

static enum cli_exit run_board_export(struct cli_call *call)
{
    struct tare_value *filter = cli_need(tare_value_new()), *file = NULL;
    const char *board = call->args[0];

    cli_copy_text(call, "build", filter, "build");
    enum cli_exit status = cli_connect(call);
    if (status == CLI_DONE)
        status =
            cli_check_board(call, tare_board_export(call->client, board, filter, &file), board);
    if (status == CLI_DONE)
        status = write_profiles(call, file);
    tare_value_free(file);
    tare_value_free(filter);
    return status;
}

static const struct cli_option export_options[] = {
    {.name = "output",
     .value = "FILE",
     .help = "where to write them (default: standard output)",
     .letter = 'o'},
    {.name = "build", .value = "BUILD", .help = "only this build's"},
    {0},
};

const struct cli_command cli_command_export = {
    .name = "export",
    .arguments = "BOARD",
    .summary = "write a board's current profiles, for another lab to import",
    .details = "There each keeps its status and says where it came from, until that lab's own "
               "measurements overrule it.",
    .options = export_options,
    .examples = CLI_EXAMPLES({"tare export atmega2560 -o mega.json", NULL}),
    .run = run_board_export,
};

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
