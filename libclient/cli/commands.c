#include "commands.h"

#include <stdlib.h>
#include <string.h>

#include "suggest.h"

const struct cli_entry cli_commands[] = {
    {&cli_command_ports, "Attach boards"},
    {&cli_command_unit_add, NULL},
    {&cli_command_unit_list, NULL},
    {&cli_command_unit_show, NULL},
    {&cli_command_unit_set, NULL},
    {&cli_command_unit_rm, NULL},
    {&cli_command_calibrate, "Measure"},
    {&cli_command_verify, NULL},
    {&cli_command_import, NULL},
    {&cli_command_runs, NULL},
    {&cli_command_run, NULL},
    {&cli_command_cancel, NULL},
    {&cli_command_retract, NULL},
    {&cli_command_boards, "Read the results"},
    {&cli_command_profile, NULL},
    {&cli_command_history, NULL},
    {&cli_command_diff, NULL},
    {&cli_command_pin, NULL},
    {&cli_command_unpin, NULL},
    {&cli_command_accept, NULL},
    {&cli_command_gen, "Bake them in"},
    {&cli_command_check, NULL},
    {&cli_command_conv, NULL},
    {&cli_command_gate, "Share the lab"},
    {&cli_command_token_add, NULL},
    {&cli_command_token_list, NULL},
    {&cli_command_token_rm, NULL},
    {&cli_command_lab_export, NULL},
    {&cli_command_lab_apply, NULL},
    {&cli_command_export, NULL},
    {&cli_command_status, "Look after the lab"},
    {&cli_command_watch, NULL},
    {&cli_command_doctor, NULL},
    {&cli_command_backup, NULL},
    {&cli_command_help, NULL},
    {0},
};

const struct cli_alias cli_aliases[] = {
    {"profile history", &cli_command_history}, {"profile diff", &cli_command_diff},
    {"profile pin", &cli_command_pin},         {"profile unpin", &cli_command_unpin},
    {"unit ls", &cli_command_unit_list},       {"unit remove", &cli_command_unit_rm},
    {"units", &cli_command_unit_list},         {0},
};

const struct cli_option cli_global_options[] = {
    {.name = "url", .value = "URL", .help = "the daemon: unix:PATH, http://... or https://..."},
    {.name = "token-file", .value = "FILE", .help = "the token, for writing over TCP"},
    {.name = "allow-plain-http", .help = "send the token to another host without TLS"},
    {.name = "timeout", .value = "SECONDS", .help = "the wait for each answer (default: 10)"},
    {.name = "json", .help = "print one JSON value on stdout"},
    {.name = "help", .help = "show help, with examples", .letter = 'h'},
    {.name = "version", .help = "show the version"},
    {0},
};

static const struct cli_command *named(const char *name)
{
    for (const struct cli_entry *entry = cli_commands; entry->command; entry++)
        if (strcmp(name, entry->command->name) == 0)
            return entry->command;
    for (const struct cli_alias *alias = cli_aliases; alias->name; alias++)
        if (strcmp(name, alias->name) == 0)
            return alias->command;
    return NULL;
}

const struct cli_command *cli_command_find(const char *first, const char *second, size_t *taken)
{
    char *both = cli_format("%s %s", first, second ? second : "");
    const struct cli_command *command = named(both);

    free(both);
    *taken = command ? 2 : 1;
    return command ? command : named(first);
}

bool cli_is_group(const char *word)
{
    size_t length = strlen(word);
    for (const struct cli_entry *entry = cli_commands; entry->command; entry++)
        if (strncmp(entry->command->name, word, length) == 0 && entry->command->name[length] == ' ')
            return true;
    return false;
}

static void offer_commands(struct cli_guess *guess, bool of_two_words)
{
    for (const struct cli_entry *entry = cli_commands; entry->command; entry++)
        if (!of_two_words || strchr(entry->command->name, ' '))
            cli_guess_offer(guess, entry->command->name);
}

enum cli_exit cli_fail_command(const char *first, const char *second)
{
    bool group = cli_is_group(first);
    char *both = cli_format("%s %s", first, second ? second : "");
    struct cli_guess guess = {.typed = both};

    if (group && !second)
        cli_fail(CLI_USAGE, "\"%s\" takes a command after it", first);
    else
        cli_fail(CLI_USAGE, "there is no command \"%s\"", group ? both : first);
    if (second)
        offer_commands(&guess, true);
    if (!guess.best && !group) {
        guess.typed = first;
        offer_commands(&guess, false);
    }
    if (guess.best)
        cli_hint("did you mean \"tare %s\"?", guess.best);
    else
        cli_hint("\"tare help%s%s\" lists the commands", group ? " " : "", group ? first : "");
    free(both);
    return CLI_USAGE;
}

static const struct cli_option *option_in(const struct cli_option *options, const char *word,
                                          const char **attached)
{
    size_t length = strcspn(word, "=");

    for (const struct cli_option *option = options; option && option->name; option++) {
        if (word[1] == '-' && length == strlen(option->name) + 2 &&
            strncmp(word + 2, option->name, length - 2) == 0) {
            *attached = word[length] ? word + length + 1 : NULL;
            return option;
        }
        if (option->letter && word[1] == option->letter && (option->value || !word[2])) {
            *attached = word[2] ? word + 2 : NULL;
            return option;
        }
    }
    return NULL;
}

const struct cli_option *cli_option_find(const struct cli_command *command, const char *word,
                                         const char **attached)
{
    *attached = NULL;
    if (word[0] != '-')
        return NULL;
    const struct cli_option *own = command ? option_in(command->options, word, attached) : NULL;
    return own ? own : option_in(cli_global_options, word, attached);
}

static void print_version(bool json)
{
    struct tare_value *version = tare_value_new();
    cli_must(tare_value_set_text(version, "version", tare_version()));
    if (json)
        cli_print_json(version);
    else
        cli_print("tare %s\n", tare_version());
    tare_value_free(version);
}

static void print_failure(enum cli_exit status, const char *message)
{
    struct tare_value *failure = tare_value_new();
    cli_must(tare_value_set_text(failure, "error", message ? message : "failed"));
    cli_must(tare_value_set_int(failure, "exit_status", status));
    cli_print_json(failure);
    tare_value_free(failure);
}

enum cli_exit cli_run(struct cli_call *call, enum cli_exit parsed)
{
    enum cli_exit status = parsed;

    cli_take_json_printed();
    if (status == CLI_DONE && cli_flag(call, "version"))
        print_version(call->json);
    else if (status == CLI_DONE && (!call->command || cli_flag(call, "help")))
        cli_help(call->command, call->args[0], call->json);
    else if (status == CLI_DONE)
        status = call->command->run(call);

    char *message = cli_take_failure();
    if (call->json && status != CLI_DONE && !cli_take_json_printed())
        print_failure(status, message);
    free(message);
    cli_call_free(call);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == CLI_DONE) {
        status = cli_fail(CLI_FAILED, "cannot write to standard output");
        free(cli_take_failure());
    }
    return status;
}
