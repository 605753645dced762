#include "settings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "figures.h"

void cli_copy_text(const struct cli_call *call, const char *option, struct tare_value *settings,
                   const char *path)
{
    cli_must(tare_value_set_text(settings, path, cli_value(call, option)));
}

void cli_copy_flag(const struct cli_call *call, const char *option, struct tare_value *settings,
                   const char *path)
{
    if (cli_flag(call, option))
        cli_must(tare_value_set_flag(settings, path, true));
}

enum cli_exit cli_copy_int(const struct cli_call *call, const char *option, int64_t least,
                           int64_t most, struct tare_value *settings, const char *path)
{
    const char *text = cli_value(call, option);
    int64_t number = 0;

    if (!text)
        return CLI_DONE;
    char *what = cli_format("--%s", option);
    enum cli_exit status = cli_parse_int(what, text, least, most, &number);
    if (status == CLI_DONE)
        cli_must(tare_value_set_int(settings, path, number));
    free(what);
    return status;
}

enum cli_exit cli_copy_duration(const struct cli_call *call, const char *option, int64_t unit_ns,
                                struct tare_value *settings, const char *path)
{
    const char *text = cli_value(call, option);
    bool in_seconds = unit_ns == 1000000000;
    int64_t ns = 0;

    if (!text)
        return CLI_DONE;
    if (!cli_parse_duration(text, in_seconds ? unit_ns : 0, &ns) || ns % unit_ns != 0)
        return cli_fail(CLI_USAGE, "--%s takes %s, not \"%s\"", option,
                        in_seconds ? "whole seconds, or a time such as 30m, 12h or 7d"
                                   : "a time with its unit, such as 500us or 1.5ms",
                        text);
    cli_must(tare_value_set_int(settings, path, ns / unit_ns));
    return CLI_DONE;
}

char *cli_absolute_path(const char *path)
{
    /* Not realpath(): a link such as /dev/serial/by-id/... is meant to be followed later. */
    char *folder = path[0] == '/' ? NULL : getcwd(NULL, 0);
    char *absolute = cli_format("%s%s%s", folder ? folder : "", folder ? "/" : "", path);
    free(folder);
    return absolute;
}

enum cli_exit cli_check_image(const char *path)
{
    if (access(path, F_OK) == 0)
        return CLI_DONE;
    return cli_fail(errno == ENOENT ? CLI_NOT_FOUND : CLI_FAILED, "cannot flash %s: %s", path,
                    strerror(errno));
}

void cli_present(const struct cli_call *call, struct tare_value *reply,
                 void (*show)(const struct tare_value *reply))
{
    if (reply)
        (call->json ? cli_print_json : show)(reply);
    tare_value_free(reply);
}

enum cli_exit cli_fetch(struct cli_call *call,
                        enum tare_status (*get)(struct tare_client *, struct tare_value **),
                        void (*show)(const struct tare_value *reply))
{
    struct tare_value *reply = NULL;
    enum cli_exit status = cli_connect(call);

    if (status == CLI_DONE)
        status = cli_check(call, get(call->client, &reply));
    cli_present(call, reply, show);
    return status;
}
