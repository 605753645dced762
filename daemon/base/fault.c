#include "fault.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define FULL_DISK "the disk is full"

enum tare_status tare_fail_errno(struct tare_error *err, int cause, const char *format, ...)
{
    char what[400], buffer[100];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    const bool full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
    return tare_fail(err, TARE_ERR_SYSTEM, "%s: %s", what,
                     full ? FULL_DISK : strerror_r(cause, buffer, sizeof buffer));
}

bool tare_error_is_full_disk(const struct tare_error *err)
{
    return err->status == TARE_ERR_SYSTEM && strstr(err->text, FULL_DISK);
}
