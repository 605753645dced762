#include "log.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <syslog.h>
#include <time.h>

static const struct {
    const char *name;
    int priority;
} levels[] = {
    [TARE_LOG_ERROR] = {"error", LOG_ERR},
    [TARE_LOG_WARNING] = {"warning", LOG_WARNING},
    [TARE_LOG_INFO] = {"info", LOG_INFO},
    [TARE_LOG_DEBUG] = {"debug", LOG_DEBUG},
};

static enum tare_log_level shown = TARE_LOG_INFO;
static bool to_journal;

void tare_log_setup(enum tare_log_level level, bool journal)
{
    shown = level;
    to_journal = journal;
}

bool tare_log_level_parse(const char *name, enum tare_log_level *level)
{
    for (size_t i = 0; i < TARE_COUNT(levels); i++) {
        if (strcmp(name, levels[i].name) == 0) {
            *level = (enum tare_log_level)i;
            return true;
        }
    }
    return false;
}

void tare_log(enum tare_log_level level, const char *format, ...)
{
    if (level > shown)
        return;

    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    tare_text_vformat(message, sizeof message, format, arguments);
    va_end(arguments);

    if (to_journal) {
        fprintf(stderr, "<%d>%s\n", levels[level].priority, message);
        return;
    }
    char stamp[32];
    struct tm utc;
    strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &utc));
    fprintf(stderr, "%s %s: %s\n", stamp, levels[level].name, message);
}
