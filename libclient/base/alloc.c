#include "alloc.h"

#include <stdio.h>
#include <stdlib.h>

void *cli_need(void *allocated)
{
    if (!allocated) {
        fputs("tare: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return allocated;
}

void cli_must(enum tare_status status)
{
    if (status != TARE_OK) {
        fprintf(stderr, "tare: cannot build a JSON value: %s\n", tare_status_text(status));
        exit(EXIT_FAILURE);
    }
}

void cli_set_owned(struct tare_value *value, const char *path, struct tare_value *member)
{
    cli_must(tare_value_set(value, path, member));
    tare_value_free(member);
}

void cli_append_owned(struct tare_value *value, const char *path, struct tare_value *member)
{
    cli_must(tare_value_append(value, path, member));
    tare_value_free(member);
}

void cli_set_known(struct tare_value *value, const char *path, int64_t figure)
{
    if (figure != TARE_UNKNOWN)
        cli_must(tare_value_set_int(value, path, figure));
}

char *cli_vformat(const char *format, va_list args)
{
    char *text = NULL;
    return cli_need(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *cli_format(const char *format, ...)
{
    CLI_FORMAT_INTO(text, format);
    return text;
}

void cli_join(char **text, const char *separator, const char *format, ...)
{
    CLI_FORMAT_INTO(part, format);
    char *joined = cli_format("%s%s%s", *text ? *text : "", *text ? separator : "", part);
    free(part);
    free(*text);
    *text = joined;
}
