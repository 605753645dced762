/* From words to a call. Unlike getopt_long this takes no abbreviations, which a later option
 * would make ambiguous in someone's build script. */
#include <string.h>

#include "commands.h"
#include "suggest.h"

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

static bool point_to_help(const struct cli_command *command)
{
    if (command)
        cli_hint("usage: tare %s %s%s; \"tare help %s\" has examples", command->name,
                 command->arguments ? command->arguments : "",
                 command->arguments ? " [OPTION]..." : "[OPTION]...", command->name);
    else
        cli_hint("\"tare help\" lists the commands and the options");
    return false;
}

static bool fail_option(const struct cli_command *command, const char *word)
{
    const struct cli_option *lists[] = {command ? command->options : NULL, cli_global_options};
    const char *name = cli_format("%.*s", (int)strcspn(word, "="), word);
    struct cli_guess guess = {.typed = name + strspn(name, "-")};

    for (size_t i = 0; i < TARE_COUNT(lists); i++)
        for (const struct cli_option *option = lists[i]; option && option->name; option++)
            cli_guess_offer(&guess, option->name);
    cli_fail(CLI_USAGE, "%s has no option %s", command ? command->name : "tare", name);
    if (guess.best)
        cli_hint("did you mean --%s?", guess.best);
    else
        point_to_help(command);
    return false;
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

static bool take_option(struct cli_call *call, const char *const *words, size_t count, size_t *at)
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
    return true;
}

/* Finds the command's words among global options, and marks them as taken. */
static bool take_command(struct cli_call *call, const char *const *words, size_t count, bool *taken)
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
        return true;
    const char *first = words[places[0]], *second = found > 1 ? words[places[1]] : NULL;
    call->command = cli_command_find(first, second, &length);
    if (!call->command && (second || !cli_is_group(first)))
        return cli_fail_command(first, second);
    for (size_t i = 0; call->command && i < length && i < found; i++)
        taken[places[i]] = true;
    return true;
}

static bool check_arguments(const struct cli_call *call)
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
            return true;
        name += length;
    }
    if (call->arg_count <= most)
        return true;
    cli_fail(CLI_USAGE, "%s has no use for \"%s\"", command->name, call->args[most]);
    return point_to_help(command);
}

bool cli_parse(struct cli_call *call, const char *const *words, size_t count)
{
    bool *taken = cli_calloc(count + 1, sizeof(*taken)), options_ended = false;

    call->args = cli_calloc(count + 1, sizeof(*call->args));
    call->given = cli_calloc(count + 1, sizeof(*call->given));
    for (size_t at = 0; at < count && strcmp(words[at], "--") != 0; at++)
        call->json |= strcmp(words[at], "--json") == 0; /* Also for a line that is wrong. */

    if (!take_command(call, words, count, taken))
        return false;
    for (size_t at = 0; at < count; at++) {
        if (taken[at])
            continue;
        if (options_ended || !is_option(words[at]))
            call->args[call->arg_count++] = words[at];
        else if (strcmp(words[at], "--") == 0)
            options_ended = true;
        else if (!take_option(call, words, count, &at))
            return false;
    }
    if (cli_flag(call, "help") || cli_flag(call, "version"))
        return true;
    if (call->command)
        return check_arguments(call);
    return !call->args[0] || cli_fail_command(call->args[0], call->args[1]);
}

/* A bare number is allowed only where the unit is the second. */
static bool read_time(const struct cli_option *option, const char *text, int64_t *number)
{
    const bool in_seconds = strcmp(strrchr(option->key, '_'), "_s") == 0;
    const int64_t unit_ns = in_seconds ? 1000000000 : 1;

    if (!cli_parse_duration(text, in_seconds ? unit_ns : 0, number) || *number % unit_ns != 0)
        return cli_fail(CLI_USAGE, "--%s takes %s, not \"%s\"", option->name,
                        in_seconds ? "whole seconds, or a time such as 30m, 12h or 7d"
                                   : "a time with its unit, such as 500us or 1.5ms",
                        text);
    *number /= unit_ns;
    return true;
}

bool cli_read_settings(struct cli_call *call)
{
    call->settings = cli_object();
    for (size_t i = 0; i < call->given_count; i++) {
        const struct cli_option *option = call->given[i].option;
        const char *text = call->given[i].value;
        int64_t number = 0;

        for (size_t other = 0; option->excludes && other < call->given_count; other++)
            if (is_choice(option->excludes, call->given[other].option->name))
                return cli_fail(CLI_USAGE, "give --%s or --%s, not both", option->name,
                                call->given[other].option->name);
        if (!option->key)
            continue;
        if (!text)
            cli_must(tare_value_set_flag(call->settings, option->key, true));
        else if (!option->most && strcmp(option->value, "TIME") != 0)
            cli_must(tare_value_set_text(call->settings, option->key, text));
        else if (option->most ? cli_parse_int(cli_format("--%s", option->name), text, option->least,
                                              option->most, &number)
                              : read_time(option, text, &number))
            cli_must(tare_value_set_int(call->settings, option->key, number));
        else
            return false;
    }
    return !call->args[0] || !strstr(call->command->arguments, "RUN") ||
           cli_parse_int("RUN", call->args[0], 1, CLI_ID_MAX, &call->run);
}
