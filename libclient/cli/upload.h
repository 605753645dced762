/* Sending a file to the daemon. */
#ifndef TARE_UPLOAD_H
#define TARE_UPLOAD_H

#include "cli.h"

/** Imports a file, a pipe or (as "-") standard input, with a progress bar. Reports a failure. */
bool cli_upload(struct cli_call *call, const char *path, const struct tare_value *options,
                struct tare_value **report);

#endif
