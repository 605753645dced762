#include "commands.h"

#include <string.h>

#include "suggest.h"

#define FIRST(heading, name) {&cli_command_##name, heading},
#define NEXT(name) FIRST(NULL, name)
const struct cli_entry cli_commands[] = {CLI_COMMANDS(FIRST, NEXT){0}};

const struct cli_alias cli_aliases[] = {
    {"profile history", &cli_command_history}, {"profile diff", &cli_command_diff},
    {"profile pin", &cli_command_pin},         {"profile unpin", &cli_command_unpin},
    {"unit ls", &cli_command_unit_list},       {"unit remove", &cli_command_unit_rm},
    {"units", &cli_command_unit_list},         {0},
};

const struct cli_option cli_global_options[] = {
    {"url", "URL", "the daemon: unix:PATH, http://... or https://..."},
    {"token-file", "FILE", "the token, for writing over TCP"},
    {"allow-plain-http", NULL, "send the token to another host without TLS"},
    {"timeout", "SECONDS", "the wait for each answer (default: 10)"},
    {"json", NULL, "print one JSON value on stdout"},
    {"help", NULL, "show help, with examples", .letter = 'h'},
    {"version", NULL, "show the version"},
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
    const struct cli_command *command = named(cli_format("%s %s", first, second ? second : ""));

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

bool cli_fail_command(const char *first, const char *second)
{
    bool group = cli_is_group(first);
    const char *both = cli_format("%s %s", first, second ? second : "");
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
    return false;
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
