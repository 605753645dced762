#include "error.h"

#include <stdio.h>
#include <string.h>

unsigned tare_vfail(struct tare_error *err, unsigned status, const char *format, va_list args)
{
    if (err) {
        tare_text_vformat(err->text, sizeof err->text, format, args);
        err->status = status;
    }
    return status;
}

unsigned tare_fail(struct tare_error *err, unsigned status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    tare_vfail(err, status, format, args);
    va_end(args);
    return status;
}

void tare_error_add(struct tare_error *err, const char *format, ...)
{
    size_t used = strlen(err->text);
    va_list args;
    if (*format == '\n' && used < sizeof err->text - 1)
        err->text[used++] = *format++;
    va_start(args, format);
    tare_text_vformat(err->text + used, sizeof err->text - used, format, args);
    va_end(args);
}

void tare_error_prefix(struct tare_error *err, const char *format, ...)
{
    const struct tare_error cause = *err;
    va_list args;
    va_start(args, format);
    tare_vfail(err, cause.status, format, args);
    va_end(args);
    const size_t used = strlen(err->text);
    snprintf(err->text + used, sizeof err->text - used, ": %s", cause.text);
}
