/* The exit statuses of the tare program, which are also the statuses of its errors. */
#ifndef TARE_EXIT_H
#define TARE_EXIT_H

#include "alloc.h"
#include "error.h"

enum cli_exit {
    CLI_FAILED = 1,
    CLI_USAGE = TARE_BAD_INPUT,
    CLI_NOT_FOUND = 3,
    CLI_REFUSED = TARE_UNFIT, /* Or out of date. */
    CLI_NO_DAEMON = 5,
};

#endif
