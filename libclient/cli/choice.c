#include "cli.h"

#include <string.h>

#define CHOOSER "BOARD [CLOCK]"
#define BUILD_ID_LENGTH 8

static bool is_build(const char *word)
{
    return strcmp(word, "unknown") == 0 ||
           (strlen(word) == BUILD_ID_LENGTH && strspn(word, "0123456789abcdef") == BUILD_ID_LENGTH);
}

static bool is_version(const char *word)
{
    return is_build(word) || strspn(word, "0123456789") == strlen(word);
}

bool cli_choose(struct cli_call *call)
{
    const char *rest = call->command->arguments;
    size_t most_versions = 0;

    if (!rest || strncmp(rest, CHOOSER, strlen(CHOOSER)) != 0)
        return true;
    for (rest += strlen(CHOOSER); *rest; rest++)
        most_versions += *rest == '[';
    const char *second = call->args[1], *option = cli_value(call, "clock");
    bool names_clock = second && (most_versions == 0 || !is_version(second));

    call->board = call->args[0];
    call->clock = names_clock ? second : option;
    call->versions = call->args + 1 + names_clock;
    if (names_clock && option)
        return cli_fail(CLI_USAGE, "the clock was given twice: as %s, and as --clock %s", second,
                        option);
    if (call->arg_count - 1 - names_clock > most_versions)
        return cli_fail(CLI_USAGE, "%s has no use for \"%s\"", call->command->name,
                        call->versions[most_versions]);
    return true;
}

static bool filter_version(struct tare_value *filter, const char *version)
{
    int64_t revision = 0;

    if (is_build(version)) {
        cli_must(tare_value_set_text(filter, "build", version));
        return true;
    }
    if (!is_version(version))
        return cli_fail(CLI_USAGE, "\"%s\" is neither a revision nor a build's id", version);
    if (!cli_parse_int("REVISION", version, 1, CLI_ID_MAX, &revision))
        return false;
    cli_must(tare_value_set_int(filter, "revision", revision));
    return true;
}

bool cli_fetch_profile(struct cli_call *call, const char *version, struct tare_profile **profile)
{
    CLI_VALUE *filter = cli_need(tare_value_copy(call->settings));

    return (!version || filter_version(filter, version)) &&
           cli_check_board(
               call, tare_profile_find(call->client, call->board, call->clock, filter, profile));
}
