#include "status.h"

#include <stdarg.h>

#include "text.h"

enum tare_status tare_fail(struct tare_error *err, enum tare_status status, const char *format, ...)
{
    if (!err)
        return status;
    va_list args;
    va_start(args, format);
    tare_text_vformat(err->text, sizeof err->text, format, args);
    va_end(args);
    err->status = status;
    return status;
}

enum tare_status tare_fail_memory(struct tare_error *err)
{
    return tare_fail(err, TARE_ERR_SYSTEM, "out of memory");
}
