#include "error.h"

#include <stdio.h>
#include <stdlib.h>

void cli_error_set(struct cli_error *err, enum cli_exit status, const char *format, ...)
{
    CLI_FORMAT_INTO(text, format);
    err->status = status;
    snprintf(err->text, sizeof err->text, "%s", text);
    free(text);
}

void cli_error_add(struct cli_error *err, const char *format, ...)
{
    CLI_FORMAT_INTO(text, format);
    cli_error_set(err, err->status, "%s%s", err->text, text);
    free(text);
}

void cli_error_prefix(struct cli_error *err, const char *format, ...)
{
    CLI_FORMAT_INTO(text, format);
    cli_error_set(err, err->status, "%s: %s", text, err->text);
    free(text);
}
