/* Why a step failed, as a message and the exit status that goes with it. */
#ifndef TARE_ERROR_H
#define TARE_ERROR_H

#include <stdbool.h>

#include "alloc.h"

enum cli_exit {
    CLI_DONE = 0,
    CLI_FAILED = 1,
    CLI_USAGE = 2,
    CLI_NOT_FOUND = 3,
    CLI_REFUSED = 4, /* Or out of date. */
    CLI_NO_DAEMON = 5,
};

struct cli_error {
    enum cli_exit status;
    char text[4096]; /* May be several lines. */
};

void cli_error_set(struct cli_error *err, enum cli_exit status, const char *format, ...)
    CLI_PRINTF(3);
void cli_error_add(struct cli_error *err, const char *format, ...) CLI_PRINTF(2);
/** Puts "context: " before the text. */
void cli_error_prefix(struct cli_error *err, const char *format, ...) CLI_PRINTF(2);

/** Records a failure, and is false. */
#define CLI_ERROR(...) (cli_error_set(__VA_ARGS__), false)

#endif
