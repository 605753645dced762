/* Failures of the operating system, worded so that a full disk can be told from the rest. */
#ifndef TARE_FAULT_H
#define TARE_FAULT_H

#include <stdbool.h>

#include "status.h"

/** Fails with TARE_ERR_SYSTEM and the text "<what>: <cause>". `cause` is an errno. */
enum tare_status tare_fail_errno(struct tare_error *err, int cause, const char *format, ...)
    TARE_PRINTF(3);

bool tare_error_is_full_disk(const struct tare_error *err);

#endif
