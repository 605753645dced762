/* tare status, boards and backup: the lab as a whole. */

#include "commands.h"
#include "show.h"

static void show_boards(const struct tare_value *boards)
{
    struct cli_table *table = cli_profile_table();

    TARE_EACH (board, boards, NULL)
        TARE_EACH (clock, board, "clocks")
            TARE_EACH (summary, clock, "profiles")
                cli_profile_row(table, summary, CLI_NAME_BOTH);
    cli_table_list(table,
                   "No board has a profile yet. \"tare calibrate\" or \"tare import\" makes one.");
}

static void run_status(struct cli_call *call)
{
    CLI_VALUE *boards = NULL, *units = NULL;

    if (!cli_check(call, tare_service_status(call->client, &call->reply)) || call->json ||
        !cli_check(call, tare_board_list(call->client, &boards)) ||
        !cli_check(call, tare_unit_list(call->client, &units)))
        return;
    const struct tare_value *state = call->reply;

    cli_styled(CLI_BOLD, "tared %s", cli_text(state, "version"));
    cli_print(" at %s%s\nUp for %s; %s running, %s queued.\n\n", tare_client_url(call->client),
              tare_value_flag(state, "writable")    ? ""
              : cli_text_is(state, "role", "trial") ? " (trials only)"
                                                    : " (read-only)",
              cli_span(cli_int(state, "uptime_s")), cli_count(cli_int(state, "runs.running")),
              cli_count(cli_int(state, "runs.queued")));
    show_boards(boards);
    cli_print("\n");
    cli_show_units(units);
}

static void show_backup(const struct tare_value *backup)
{
    int64_t bytes = cli_int(backup, "bytes");
    cli_print("Wrote %s%s%s\n", cli_text(backup, "path"), bytes > 0 ? ", " : "", cli_size(bytes));
}

static void run_backup(struct cli_call *call)
{
    cli_check(call,
              tare_service_backup(call->client, cli_absolute_path(call->args[0]), &call->reply));
}

const struct cli_command cli_command_boards = {
    .name = "boards",
    .summary = "list every current profile",
    .examples = CLI_EXAMPLES({"tare boards", NULL}),
    .fetch = tare_board_list,
    .show = show_boards,
};

const struct cli_command cli_command_status = {
    .name = "status",
    .summary = "show the daemon, its boards and its units at a glance",
    .examples = CLI_EXAMPLES({"tare status", NULL},
                             {"tare status --url https://lab.example.org", "another host's lab"}),
    .starts_no_daemon = true,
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
    .show = show_backup,
};
