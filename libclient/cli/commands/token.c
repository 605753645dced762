/* tare token add, list and rm. */
#include "commands.h"
#include "table.h"

/* Standard output has the secret alone, so that it can be redirected to a token file. */
static void show_added(const struct tare_value *token)
{
    cli_print("%s\n", cli_text(token, "token"));
    cli_note("Added the %s token %s. Keep it now: the lab cannot show it again.",
             cli_text(token, "role"), cli_text(token, "name"));
}

static void run_add(struct cli_call *call)
{
    const char *role = cli_value(call, "role");

    if (role)
        cli_check(call, tare_token_add(call->client, call->args[0], role, &call->reply));
    else
        cli_fail(CLI_USAGE, "give --role trial, or --role write");
}

static void show_tokens(const struct tare_value *tokens)
{
    struct cli_table *table = cli_table_new("TOKEN|ROLE|ADDED");

    TARE_EACH (token, tokens, NULL) {
        cli_cell(table, CLI_BOLD, "%s", cli_text(token, "name"));
        cli_cell_text(table, cli_text(token, "role"));
        cli_cell_text(table, cli_age_at(token, "created_at"));
    }
    cli_table_list(table, "No named tokens. \"tare token add\" makes one.");
}

static void show_removed(const struct tare_value *reply)
{
    cli_say(CLI_PLAIN, "Revoked %s.", cli_text(reply, "removed"));
}

static void run_rm(struct cli_call *call)
{
    if (!cli_check(call, tare_token_remove(call->client, call->args[0])))
        return;
    call->reply = cli_object();
    cli_must(tare_value_set_text(call->reply, "removed", call->args[0]));
}

const struct cli_command cli_command_token_add = {
    .name = "token add",
    .arguments = "NAME",
    .summary = "make a token for use over TCP",
    .details = "Prints the token once; the lab keeps only its hash. What is done with it is "
               "recorded under its name. Tokens are managed on the Unix socket alone.",
    .options =
        CLI_OPTIONS({"role", "trial|write",
                     "a trial token may only start trials and cancel its own; a write token may "
                     "also calibrate, import and "
                     "pin"}),
    .examples = CLI_EXAMPLES({"tare token add ci --role trial > ci.token", "for pull requests"}),
    .run = run_add,
    .show = show_added,
};

const struct cli_command cli_command_token_list = {
    .name = "token list",
    .summary = "list the named tokens",
    .examples = CLI_EXAMPLES({"tare token list", NULL}),
    .fetch = tare_token_list,
    .show = show_tokens,
};

const struct cli_command cli_command_token_rm = {
    .name = "token rm",
    .arguments = "NAME",
    .summary = "revoke a token at once",
    .examples = CLI_EXAMPLES({"tare token rm ci", NULL}),
    .run = run_rm,
    .show = show_removed,
};
