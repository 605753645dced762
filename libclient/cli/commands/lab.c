/* What moves between labs: tare lab export, lab apply and export. */
#include <string.h>

#include "commands.h"
#include "gen_files.h"

static void show_changes(const struct tare_value *report, bool dry_run)
{
    TARE_EACH (change, report, "changes") {
        const char *keys = cli_texts_at(change, "keys");
        cli_print("%s %s%s%s\n", cli_text(change, "action"), cli_text(change, "unit"),
                  *keys ? ": " : "", keys);
    }
    if (tare_value_count(report, "changes") == 0)
        cli_print("Nothing to change.\n");
    else if (dry_run)
        cli_print("This was a dry run: nothing has changed.\n");
    const char *unlisted = cli_texts_at(report, "unlisted");
    if (*unlisted)
        cli_note("note: not in the file, and kept without --prune: %s", unlisted);
}

static void run_apply(struct cli_call *call)
{
    const char *path = call->args[0];
    const enum tare_status status =
        tare_lab_apply(call->client, path, call->settings, &call->reply);

    if (status == TARE_ERR_INVALID)
        cli_fail(CLI_USAGE, "%s: %s", path, tare_client_error(call->client));
    else if (cli_check(call, status) && !call->json)
        show_changes(call->reply, cli_flag(call, "dry-run"));
}

static void write_profiles(const char *path, const struct tare_value *file)
{
    const int64_t count = (int64_t)tare_value_count(file, "profiles");
    const char *text = cli_format("%s\n", (char *)cli_keep(tare_value_json(file, false)));
    struct gen_batch batch = {0};

    if (gen_batch_stage(&batch, path, text, strlen(text)) && gen_batch_commit(&batch))
        cli_note("Wrote %s profile%s to %s. In the other lab: tare import %s", cli_count(count),
                 cli_plural(count), path, path);
    gen_batch_free(&batch);
}

static void run_board_export(struct cli_call *call)
{
    const char *path = cli_value(call, "output");

    if (!cli_check_board(
            call, tare_board_export(call->client, call->args[0], call->settings, &call->reply)))
        return;
    if (path && strcmp(path, "-") != 0)
        write_profiles(path, call->reply);
    else if (!call->json)
        cli_print_json_line(call->reply);
}

const struct cli_command cli_command_export = {
    .name = "export",
    .arguments = "BOARD",
    .summary = "write a board's current profiles, for another lab to import",
    .details = "There each keeps its status and says where it came from, until that lab's own "
               "measurements overrule it.",
    .options = CLI_OPTIONS(
        {"output", "FILE", "where to write them (default: standard output)", .letter = 'o'},
        {"build", "BUILD", "only this build's", .key = "build"}),
    .examples = CLI_EXAMPLES({"tare export atmega2560 -o mega.json", NULL}),
    .run = run_board_export,
};

const struct cli_command cli_command_lab_export = {
    .name = "lab export",
    .summary = "print the units, their hooks and their schedules, as a file",
    .details = "The same lab gives the same bytes, so the file suits version control. It has no "
               "tokens and no measurements.",
    .examples = CLI_EXAMPLES({"tare lab export > lab.json", NULL}),
    .fetch = tare_lab_export,
    .show = cli_print_json,
};

const struct cli_command cli_command_lab_apply = {
    .name = "lab apply",
    .arguments = "FILE",
    .summary = "make the units what such a file says",
    .details = "All of the file is applied, or none of it. A setting that it leaves out goes back "
               "to its default. Applying it again changes nothing. On the Unix socket alone.",
    .options = CLI_OPTIONS(
        {"dry-run", NULL, "show what would change, and change nothing", .key = "dry_run"},
        {"prune", NULL, "also remove the units that the file lacks", .key = "prune"}),
    .examples = CLI_EXAMPLES({"tare lab apply lab.json --dry-run", "see the changes first"},
                             {"tare lab apply lab.json --prune", "exactly these units"}),
    .run = run_apply,
};
