#include "error.h"

#include <stdio.h>
#include <string.h>

unsigned tare_fail(struct tare_error *err, unsigned status, const char *format, ...)
{
    if (err) {
        TARE_FORMAT_ARGS(err->text, sizeof err->text, format);
        err->status = status;
        err->kind = 0;
    }
    return status;
}

void tare_error_add(struct tare_error *err, const char *format, ...)
{
    size_t used = strlen(err->text);
    if (*format == '\n' && used < sizeof err->text - 1)
        err->text[used++] = *format++;
    TARE_FORMAT_ARGS(err->text + used, sizeof err->text - used, format);
}

void tare_error_prefix(struct tare_error *err, const char *format, ...)
{
    const struct tare_error cause = *err;
    TARE_FORMAT_ARGS(err->text, sizeof err->text, format);
    const size_t used = strlen(err->text);
    snprintf(err->text + used, sizeof err->text - used, ": %s", cause.text);
}
