/* tare token add, list and rm. */
#include "commands.h"
#include "settings.h"
#include "table.h"

/* Standard output has the secret alone, so that it can be redirected to a token file. */
static void show_added(const struct tare_value *token)
{
    cli_print("%s\n", cli_text(token, "token"));
    cli_note("Added the %s token %s. Keep it now: the lab cannot show it again.",
             cli_text(token, "role"), cli_text(token, "name"));
}

static enum cli_exit run_add(struct cli_call *call)
{
    const char *role = cli_value(call, "role");
    struct tare_value *token = NULL;

    if (!role)
        return cli_fail(CLI_USAGE, "give --role trial, or --role write");
    enum cli_exit status = cli_connect(call);
    if (status == CLI_DONE)
        status = cli_check(call, tare_token_add(call->client, call->args[0], role, &token));
    cli_present(call, token, show_added);
    return status;
}

static void show_tokens(const struct tare_value *tokens)
{
    struct cli_table *table = cli_table_new("TOKEN|ROLE|ADDED");

    TARE_EACH (token, tokens, NULL) {
        cli_cell(table, CLI_BOLD, "%s", cli_text(token, "name"));
        cli_cell_text(table, cli_text(token, "role"));
        cli_cell_figure(table, cli_age_at(token, "created_at"));
    }
    if (cli_table_is_empty(table))
        cli_say(CLI_PLAIN, "No named tokens. \"tare token add\" makes one.");
    cli_table_finish(table, 0);
}

static enum cli_exit run_list(struct cli_call *call)
{
    return cli_fetch(call, tare_token_list, show_tokens);
}

static void show_removed(const struct tare_value *reply)
{
    cli_say(CLI_PLAIN, "Revoked %s.", cli_text(reply, "removed"));
}

static enum cli_exit run_rm(struct cli_call *call)
{
    enum cli_exit status = cli_connect(call);

    if (status == CLI_DONE)
        status = cli_check(call, tare_token_remove(call->client, call->args[0]));
    if (status != CLI_DONE)
        return status;
    struct tare_value *reply = tare_value_new();
    cli_must(tare_value_set_text(reply, "removed", call->args[0]));
    cli_present(call, reply, show_removed);
    return CLI_DONE;
}

static const struct cli_option add_options[] = {
    {.name = "role",
     .value = "trial|write",
     .help = "trial may only start and cancel trials; write may also calibrate, import and pin"},
    {0},
};

const struct cli_command cli_command_token_add = {
    .name = "token add",
    .arguments = "NAME",
    .summary = "make a token for use over TCP",
    .details = "Prints the token once; the lab keeps only its hash. What is done with it is "
               "recorded under its name. Tokens are managed on the Unix socket alone.",
    .options = add_options,
    .examples = CLI_EXAMPLES({"tare token add ci --role trial > ci.token", "for pull requests"}),
    .run = run_add,
};

const struct cli_command cli_command_token_list = {
    .name = "token list",
    .summary = "list the named tokens",
    .examples = CLI_EXAMPLES({"tare token list", NULL}),
    .run = run_list,
};

const struct cli_command cli_command_token_rm = {
    .name = "token rm",
    .arguments = "NAME",
    .summary = "revoke a token at once",
    .examples = CLI_EXAMPLES({"tare token rm ci", NULL}),
    .run = run_rm,
};
