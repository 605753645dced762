/* From words to a call. Unlike getopt_long this takes no abbreviations, which a later option
 * would make ambiguous in someone's build script. */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "suggest.h"

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

static enum cli_exit point_to_help(const struct cli_command *command)
{
    if (command)
        cli_hint("usage: tare %s %s%s; \"tare help %s\" has examples", command->name,
                 command->arguments ? command->arguments : "",
                 command->arguments ? " [OPTION]..." : "[OPTION]...", command->name);
    else
        cli_hint("\"tare help\" lists the commands and the options");
    return CLI_USAGE;
}

static enum cli_exit fail_option(const struct cli_command *command, const char *word)
{
    const struct cli_option *lists[] = {command ? command->options : NULL, cli_global_options};
    char *name = cli_format("%.*s", (int)strcspn(word, "="), word);
    struct cli_guess guess = {.typed = name + strspn(name, "-")};

    for (size_t i = 0; i < TARE_COUNT(lists); i++)
        for (const struct cli_option *option = lists[i]; option && option->name; option++)
            cli_guess_offer(&guess, option->name);
    cli_fail(CLI_USAGE, "%s has no option %s", command ? command->name : "tare", name);
    if (guess.best)
        cli_hint("did you mean --%s?", guess.best);
    else
        point_to_help(command);
    free(name);
    return CLI_USAGE;
}

static bool is_choice(const char *choices, const char *value)
{
    for (size_t length;; choices += length + 1) {
        length = strcspn(choices, "|");
        if (length == strlen(value) && strncmp(choices, value, length) == 0)
            return true;
        if (choices[length] == '\0')
            return false;
    }
}

static enum cli_exit take_option(struct cli_call *call, const char *const *words, size_t count,
                                 size_t *at)
{
    const char *value = NULL;
    bool is_global = cli_option_find(NULL, words[*at], &value);
    const struct cli_option *option = cli_option_find(call->command, words[*at], &value);

    if (!option)
        return fail_option(call->command, words[*at]);
    if (value && !option->value)
        return cli_fail(CLI_USAGE, "--%s takes no value", option->name);
    if (option->value && !value) {
        /* Nothing that we name starts with two dashes, so that is the next option. */
        if (*at + 1 == count || strncmp(words[*at + 1], "--", 2) == 0)
            return cli_fail(CLI_USAGE, "--%s takes a value: %s", option->name, option->value);
        value = words[++*at];
    }
    if (value && strchr(option->value, '|') && !is_choice(option->value, value))
        return cli_fail(CLI_USAGE, "--%s takes one of %s, not \"%s\"", option->name, option->value,
                        value);
    /* Of a global option the last one counts, so a line can override an alias or the prompt. */
    if (cli_value(call, option->name) && !option->repeats && !is_global)
        return cli_fail(CLI_USAGE, "--%s was given twice", option->name);
    call->given[call->given_count++] = (struct cli_given){option, value};
    return CLI_DONE;
}

/* Finds the command's words among global options, and marks them as taken. */
static enum cli_exit take_command(struct cli_call *call, const char *const *words, size_t count,
                                  bool *taken)
{
    size_t places[2], found = 0, length = 0;

    for (size_t at = 0; at < count && found < 2 && strcmp(words[at], "--") != 0; at++) {
        const char *attached = NULL;
        const struct cli_option *option = cli_option_find(NULL, words[at], &attached);
        if (option)
            at += option->value && !attached;
        else if (is_option(words[at]))
            break;
        else
            places[found++] = at;
    }
    if (found == 0)
        return CLI_DONE;
    const char *first = words[places[0]], *second = found > 1 ? words[places[1]] : NULL;
    call->command = cli_command_find(first, second, &length);
    if (!call->command && (second || !cli_is_group(first)))
        return cli_fail_command(first, second);
    for (size_t i = 0; call->command && i < length && i < found; i++)
        taken[places[i]] = true;
    return CLI_DONE;
}

static enum cli_exit check_arguments(const struct cli_call *call)
{
    const struct cli_command *command = call->command;
    const char *name = command->arguments ? command->arguments : "";
    size_t most = 0;

    for (; *name; name += strspn(name, " "), most++) {
        int length = (int)strcspn(name, " .");
        if (name[0] != '[' && most >= call->arg_count) {
            cli_fail(CLI_USAGE, "%s needs %.*s", command->name, length, name);
            return point_to_help(command);
        }
        if (name[length] == '.')
            return CLI_DONE;
        name += length;
    }
    if (call->arg_count <= most)
        return CLI_DONE;
    cli_fail(CLI_USAGE, "%s has no use for \"%s\"", command->name, call->args[most]);
    return point_to_help(command);
}

enum cli_exit cli_parse(struct cli_call *call, const char *const *words, size_t count)
{
    bool *taken = cli_need(calloc(count + 1, sizeof(*taken))), options_ended = false;

    call->args = cli_need(calloc(count + 1, sizeof(*call->args)));
    call->given = cli_need(calloc(count + 1, sizeof(*call->given)));
    for (size_t at = 0; at < count && strcmp(words[at], "--") != 0; at++)
        call->json |= strcmp(words[at], "--json") == 0; /* Also for a line that is wrong. */

    enum cli_exit status = take_command(call, words, count, taken);
    for (size_t at = 0; at < count && status == CLI_DONE; at++) {
        if (taken[at])
            continue;
        if (options_ended || !is_option(words[at]))
            call->args[call->arg_count++] = words[at];
        else if (strcmp(words[at], "--") == 0)
            options_ended = true;
        else
            status = take_option(call, words, count, &at);
    }
    free(taken);
    if (status != CLI_DONE || cli_flag(call, "help") || cli_flag(call, "version"))
        return status;
    if (call->command)
        return check_arguments(call);
    return call->args[0] ? cli_fail_command(call->args[0], call->args[1]) : CLI_DONE;
}

void cli_call_free(struct cli_call *call)
{
    tare_client_free(call->client);
    free(call->args);
    free(call->given);
    *call = (struct cli_call){0};
}
