#include "log.h"

#include <stdio.h>
#include <syslog.h>
#include <time.h>

const char *const tare_log_level_names[] = {"error", "warning", "info", "debug"};
static const int priorities[] = {LOG_ERR, LOG_WARNING, LOG_INFO, LOG_DEBUG};

static enum tare_log_level shown = TARE_LOG_INFO;
static bool to_journal;

void tare_log_setup(enum tare_log_level level, bool journal)
{
    shown = level;
    to_journal = journal;
}

void tare_log(enum tare_log_level level, const char *format, ...)
{
    if (level > shown)
        return;

    char message[1024];
    TARE_FORMAT_ARGS(message, sizeof message, format);

    if (to_journal) {
        fprintf(stderr, "<%d>%s\n", priorities[level], message);
        return;
    }
    char stamp[32];
    struct tm utc;
    strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &utc));
    fprintf(stderr, "%s %s: %s\n", stamp, tare_log_level_names[level], message);
}
