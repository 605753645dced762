/* What a command asks of its call: options, the daemon, and how to fail. */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "suggest.h"
#include "terminal.h"

static struct cli_failure first_failure;

void cli_record_failure(struct cli_failure failure)
{
    if (!first_failure.status)
        first_failure = failure;
}

struct cli_failure cli_take_failure(void)
{
    const struct cli_failure failure = first_failure;
    first_failure = (struct cli_failure){0};
    return failure;
}

bool cli_fail(enum cli_exit status, const char *format, ...)
{
    CLI_FORMAT_INTO(message, format);

    cli_tell(CLI_BAD, "tare: ", "%s", message);
    cli_record_failure((struct cli_failure){status, message});
    return false;
}

bool cli_fail_with(const struct tare_error *err)
{
    return cli_fail(err->status, "%s", err->text);
}

bool cli_flag(const struct cli_call *call, const char *name)
{
    for (size_t i = 0; i < call->given_count; i++)
        if (strcmp(call->given[i].option->name, name) == 0)
            return true;
    return false;
}

const char *cli_value(const struct cli_call *call, const char *name)
{
    for (size_t i = call->given_count; i-- > 0;)
        if (strcmp(call->given[i].option->name, name) == 0)
            return call->given[i].value;
    return NULL;
}

const char *cli_value_at(const struct cli_call *call, const char *name, size_t index)
{
    for (size_t i = 0; i < call->given_count; i++)
        if (strcmp(call->given[i].option->name, name) == 0 && index-- == 0)
            return call->given[i].value;
    return NULL;
}

bool cli_parse_int(const char *what, const char *text, int64_t least, int64_t most, int64_t *number)
{
    char *end = NULL;
    errno = 0;
    *number = strtoll(text, &end, 10);
    if (end != text && *end == '\0' && errno == 0 && *number >= least && *number <= most)
        return true;
    return cli_fail(CLI_USAGE,
                    "%s takes a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"", what,
                    least, most, text);
}

const char *cli_absolute_path(const char *path)
{
    char folder[PATH_MAX];

    /* Not realpath(): a link such as /dev/serial/by-id/... is meant to be followed later. */
    return path[0] != '/' && getcwd(folder, sizeof folder) ? cli_format("%s/%s", folder, path)
                                                           : path;
}

bool cli_check_image(const char *path)
{
    if (access(path, F_OK) == 0)
        return true;
    return cli_fail(errno == ENOENT ? CLI_NOT_FOUND : CLI_FAILED, "cannot flash %s: %s", path,
                    strerror(errno));
}

bool cli_go_on(void *context, uint64_t sent_bytes, uint64_t total_bytes)
{
    (void)context, (void)sent_bytes, (void)total_bytes;
    return !cli_interrupted();
}

bool cli_connect(struct cli_call *call)
{
    const char *url = cli_value(call, "url"), *token_file = cli_value(call, "token-file");
    const char *timeout = cli_value(call, "timeout");
    int64_t timeout_ns = 0;

    if (call->client)
        return true;
    if (timeout && (!cli_parse_duration(timeout, 1000000000, &timeout_ns) || timeout_ns < 1000000 ||
                    timeout_ns / 1000000 > UINT32_MAX))
        return cli_fail(CLI_USAGE, "--timeout takes a number of seconds above 0, not \"%s\"",
                        timeout);
    call->client = cli_need(tare_client_new());
    tare_client_set_timeout(call->client, (uint32_t)(timeout_ns / 1000000));
    tare_client_set_monitor(call->client, cli_go_on, NULL);
    if (cli_flag(call, "allow-plain-http"))
        tare_client_allow_plain_http(call->client, true);
    enum tare_status status = url ? tare_client_set_url(call->client, url) : TARE_OK;
    if (status == TARE_OK && token_file)
        status = tare_client_set_token_file(call->client, token_file);
    return cli_check(call, status);
}

enum cli_exit cli_exit_for(enum tare_status status)
{
    switch (status) {
    case TARE_ERR_INVALID:
        return CLI_USAGE;
    case TARE_ERR_NOT_FOUND:
        return CLI_NOT_FOUND;
    case TARE_ERR_REFUSED:
    case TARE_ERR_CONFLICT:
        return CLI_REFUSED;
    case TARE_ERR_UNREACHABLE:
    case TARE_ERR_TIMEOUT:
    case TARE_ERR_PROTOCOL:
        return CLI_NO_DAEMON;
    default:
        return CLI_FAILED;
    }
}

bool cli_check(struct cli_call *call, enum tare_status status)
{
    if (status == TARE_OK)
        return true;
    cli_fail(cli_exit_for(status), "%s", tare_client_error(call->client));
    if (status == TARE_ERR_UNREACHABLE)
        cli_hint("start tared, or name it with --url or TARE_URL; \"tare doctor\" looks closer");
    if (cli_int(tare_client_problem(call->client), "status") == 401)
        cli_hint("give a token with --token-file or TARE_TOKEN");
    return false;
}

static bool has_name(const struct tare_value *list, const char *name)
{
    TARE_EACH (item, list, NULL)
        if (cli_text_is(item, "name", name))
            return true;
    return false;
}

static void suggest_name(const struct tare_value *list, const char *typed, const char *kind,
                         const char *if_none)
{
    struct cli_guess guess = {.typed = typed};
    const char *names = NULL;

    TARE_EACH (item, list, NULL) {
        cli_guess_offer(&guess, cli_text(item, "name"));
        cli_join(&names, ", ", "%s", cli_text(item, "name"));
    }
    if (guess.best)
        cli_hint("did you mean %s?", guess.best);
    else if (names)
        cli_hint("the %s are: %s", kind, cli_shorten(names, 200));
    else
        cli_hint("%s", if_none);
}

static void list_clocks(struct cli_call *call, const char *name)
{
    CLI_VALUE *board = NULL;
    const char *clocks = NULL;

    tare_board_get(call->client, name, &board);
    TARE_EACH (clock, board, "clocks")
        cli_join(&clocks, ", ", "%s", cli_text(clock, "name"));
    if (clocks)
        cli_hint("%s has profiles for %s; \"tare history %s\" lists revisions and builds", name,
                 clocks, name);
}

/* A unit's name in place of its board's is the likeliest slip. */
static bool explain_unit_for_board(struct cli_call *call, const char *name)
{
    CLI_VALUE *unit = NULL;
    if (tare_unit_get(call->client, name, &unit) != TARE_OK)
        return false;
    const char *board = cli_text(unit, "board");
    if (*board && strcmp(board, name) != 0)
        cli_hint("%s is a unit; its board is %s", name, board);
    else
        cli_hint("%s is a unit; \"tare calibrate %s\" measures it and names its board", name, name);
    return true;
}

bool cli_check_board(struct cli_call *call, enum tare_status status)
{
    const char *board = call->args[0];
    const bool good = cli_check(call, status);
    CLI_VALUE *boards = NULL;

    if (status != TARE_ERR_NOT_FOUND || tare_board_list(call->client, &boards) != TARE_OK)
        return good;
    if (has_name(boards, board))
        list_clocks(call, board);
    else if (!explain_unit_for_board(call, board))
        suggest_name(boards, board, "boards",
                     "no board has a profile yet: \"tare calibrate\" or \"tare import\" makes one");
    return good;
}

bool cli_check_unit(struct cli_call *call, enum tare_status status, const char *unit)
{
    const bool good = cli_check(call, status);
    CLI_VALUE *units = NULL;

    if (status == TARE_ERR_NOT_FOUND && tare_unit_list(call->client, &units) == TARE_OK &&
        !has_name(units, unit))
        suggest_name(units, unit, "units", "there are no units yet: \"tare unit add\" adds one");
    return good;
}
