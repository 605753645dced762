#include "status.h"

#include <errno.h>
#include <string.h>

enum tare_status tare_fail_errno(struct tare_error *err, int cause, const char *format, ...)
{
    char what[400], buffer[100];
    TARE_FORMAT_ARGS(what, sizeof what, format);
    if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG)
        return tare_fail(err, TARE_ERR_DISK_FULL, "%s: the disk is full", what);
    return tare_fail(err, TARE_ERR_SYSTEM, "%s: %s", what,
                     strerror_r(cause, buffer, sizeof buffer));
}

enum tare_status tare_fail_memory(struct tare_error *err)
{
    return tare_fail(err, TARE_ERR_SYSTEM, "out of memory");
}
