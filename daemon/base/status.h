/* How the daemon's functions fail: one status for callers, one sentence for people. */
#ifndef TARE_STATUS_H
#define TARE_STATUS_H

#include "names.h"

enum tare_status {
    TARE_OK,
    TARE_ERR_INVALID = TARE_BAD_INPUT, /* The input is wrong; the same input will fail again. */
    TARE_ERR_NOT_FOUND,                /* No such unit, run, board or profile. */
    TARE_ERR_REFUSED = TARE_UNFIT,     /* Not allowed. */
    TARE_ERR_CONFLICT,                 /* It exists already, or is in the wrong state. */
    TARE_ERR_TOO_LARGE,                /* Past a stated limit. */
    TARE_ERR_NO_DATA,                  /* Nothing usable was measured. */
    TARE_ERR_BUSY,                     /* Someone else holds it. */
    TARE_ERR_LINK,  /* The link failed, or the board went silent or reset: worth a retry. */
    TARE_ERR_BOARD, /* The board answers, but not as it should. */
    TARE_ERR_CANCELLED,
    TARE_ERR_DISK_FULL, /* Also a quota, or a limit on file size. */
    TARE_ERR_SYSTEM,    /* Any other failure of disk, memory or the operating system. */
};

/** tare_fail() for an errno, with the text "<format>: <cause>". */
enum tare_status tare_fail_errno(struct tare_error *err, int cause, const char *format, ...)
    TARE_PRINTF(3);
/** The same for a failed allocation. */
enum tare_status tare_fail_memory(struct tare_error *err);

#endif
