#include "error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void cli_error_set(struct cli_error *err, enum cli_exit status, const char *format, ...)
{
    va_list args;

    err->status = status;
    va_start(args, format);
    vsnprintf(err->text, sizeof err->text, format, args);
    va_end(args);
}

void cli_error_add(struct cli_error *err, const char *format, ...)
{
    const size_t used = strlen(err->text);
    va_list args;

    va_start(args, format);
    vsnprintf(err->text + used, sizeof err->text - used, format, args);
    va_end(args);
}

void cli_error_prefix(struct cli_error *err, const char *format, ...)
{
    const struct cli_error cause = *err;
    va_list args;

    va_start(args, format);
    vsnprintf(err->text, sizeof err->text, format, args);
    va_end(args);
    cli_error_add(err, ": %s", cause.text);
}
