/* tare status, boards and backup: the lab as a whole. */
#include <inttypes.h>
#include <stdlib.h>

#include "commands.h"
#include "settings.h"
#include "show.h"

static void show_boards(const struct tare_value *boards)
{
    struct cli_table *table = cli_profile_table();

    TARE_EACH (board, boards, NULL)
        TARE_EACH (clock, board, "clocks")
            TARE_EACH (summary, clock, "profiles")
                cli_profile_row(table, summary, CLI_NAME_BOTH);
    if (cli_table_is_empty(table))
        cli_say(CLI_PLAIN,
                "No board has a profile yet. \"tare calibrate\" or \"tare import\" makes one.");
    cli_table_finish(table, 0);
}

static enum cli_exit run_boards(struct cli_call *call)
{
    return cli_fetch(call, tare_board_list, show_boards);
}

static enum cli_exit show_lab(struct cli_call *call, const struct tare_value *state)
{
    struct tare_value *boards = NULL, *units = NULL;

    enum cli_exit status = cli_check(call, tare_board_list(call->client, &boards));
    if (status == CLI_DONE)
        status = cli_check(call, tare_unit_list(call->client, &units));
    if (status == CLI_DONE) {
        cli_styled(CLI_BOLD, "tared %s", cli_text(state, "version"));
        cli_print(" at %s%s\nUp for %s; %s running, %s queued.\n\n", tare_client_url(call->client),
                  tare_value_flag(state, "writable")    ? ""
                  : cli_text_is(state, "role", "trial") ? " (trials only)"
                                                        : " (read-only)",
                  cli_span(cli_int(state, "uptime_s")).text,
                  cli_count(cli_int(state, "runs.running")).text,
                  cli_count(cli_int(state, "runs.queued")).text);
        show_boards(boards);
        cli_print("\n");
        cli_show_units(units);
    }
    tare_value_free(boards);
    tare_value_free(units);
    return status;
}

static enum cli_exit run_status(struct cli_call *call)
{
    struct tare_value *state = NULL;

    enum cli_exit status = cli_connect(call);
    if (status == CLI_DONE)
        status = cli_check(call, tare_service_status(call->client, &state));
    if (status == CLI_DONE && call->json)
        cli_print_json(state);
    else if (status == CLI_DONE)
        status = show_lab(call, state);
    tare_value_free(state);
    return status;
}

static void show_backup(const struct tare_value *backup)
{
    int64_t bytes = cli_int(backup, "bytes");
    cli_print("Wrote %s%s%s\n", cli_text(backup, "path"), bytes > 0 ? ", " : "",
              cli_size(bytes).text);
}

static enum cli_exit run_backup(struct cli_call *call)
{
    struct tare_value *backup = NULL;
    char *path = cli_absolute_path(call->args[0]);

    enum cli_exit status = cli_connect(call);
    if (status == CLI_DONE)
        status = cli_check(call, tare_service_backup(call->client, path, &backup));
    cli_present(call, backup, show_backup);
    free(path);
    return status;
}

const struct cli_command cli_command_boards = {
    .name = "boards",
    .summary = "list every current profile",
    .examples = CLI_EXAMPLES({"tare boards", NULL}),
    .run = run_boards,
};

const struct cli_command cli_command_status = {
    .name = "status",
    .summary = "show the daemon, its boards and its units at a glance",
    .examples = CLI_EXAMPLES({"tare status", NULL},
                             {"tare status --url https://lab.example.org", "another host's lab"}),
    .run = run_status,
};

const struct cli_command cli_command_backup = {
    .name = "backup",
    .arguments = "PATH",
    .summary = "copy the database while the daemon runs",
    .details = "The daemon writes the copy itself, so PATH must be a new file in a folder that it "
               "may write to. To restore, stop the daemon and run tared --restore PATH.",
    .examples = CLI_EXAMPLES({"tare backup /var/lib/tare/monday.db", NULL}),
    .run = run_backup,
};
