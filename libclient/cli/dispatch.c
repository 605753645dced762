/* Carries out a call that has been parsed. */
#include "commands.h"
#include "own_daemon.h"

static void show_version(struct cli_call *call)
{
    call->reply = cli_object();
    cli_must(tare_value_set_text(call->reply, "version", tare_version()));
    if (!call->json)
        cli_print("tare %s\n", tare_version());
}

static void run_command(struct cli_call *call)
{
    const struct cli_command *command = call->command;

    if (!cli_read_settings(call) || !cli_choose(call) || !(command->offline || cli_connect(call)))
        return;
    if (!command->offline && !command->starts_no_daemon && !cli_ensure_daemon(call))
        return;
    if (command->run)
        command->run(call);
    else
        cli_check(call, command->fetch(call->client, &call->reply));
    if (call->reply && !call->json && command->show)
        command->show(call->reply);
}

int cli_run(struct cli_call *call, bool parsed)
{
    if (parsed && cli_flag(call, "version"))
        show_version(call);
    else if (parsed && (!call->command || cli_flag(call, "help")))
        cli_help(call, call->command);
    else if (parsed)
        run_command(call);

    const struct cli_failure failure = cli_take_failure();
    if (call->json && failure.status && !call->reply) {
        call->reply = cli_object();
        cli_must(tare_value_set_text(call->reply, "error", failure.message));
        cli_must(tare_value_set_int(call->reply, "exit_status", failure.status));
    }
    if (call->json && call->reply)
        cli_print_json(call->reply);
    tare_value_free(call->reply);
    tare_value_free(call->settings);
    tare_client_free(call->client);
    cli_record_failure(failure);
    if ((fflush(stdout) != 0 || ferror(stdout)) && !failure.status)
        cli_fail(CLI_FAILED, "cannot write to standard output");
    return (int)cli_take_failure().status;
}
