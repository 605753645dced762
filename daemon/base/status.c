#include "status.h"

#include <stdarg.h>
#include <stdio.h>

#include "text.h"

enum tare_status tare_fail(struct tare_error *err, enum tare_status status, const char *format, ...)
{
    if (!err)
        return status;
    char text[sizeof err->text]; /* An argument may be err->text itself. */
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    err->status = status;
    tare_text_copy(err->text, sizeof err->text, text);
    return status;
}

enum tare_status tare_fail_memory(struct tare_error *err)
{
    return tare_fail(err, TARE_ERR_SYSTEM, "out of memory");
}
