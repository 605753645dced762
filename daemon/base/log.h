/* The daemon's log: one line for each message, on standard error. */
#ifndef TARE_LOG_H
#define TARE_LOG_H

#include <stdbool.h>

#include "status.h"

enum tare_log_level {
    TARE_LOG_ERROR,
    TARE_LOG_WARNING,
    TARE_LOG_INFO,
    TARE_LOG_DEBUG
};
extern const char *const tare_log_level_names[4];

/** Sets the least important level that is shown. Under the journal, lines carry a priority in
 *  place of a time. Call it before starting threads. */
void tare_log_setup(enum tare_log_level level, bool journal);

/** Safe from any thread. Control characters in the message become '?'. */
void tare_log(enum tare_log_level level, const char *format, ...) TARE_PRINTF(2);

#endif
