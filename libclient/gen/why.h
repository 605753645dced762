/* Why a generator, the lock file or the choice of a profile failed. */
#ifndef TARE_WHY_H
#define TARE_WHY_H

#include <stdbool.h>

#define TARE_FORMATTED(index) __attribute__((format(printf, index, index + 1)))
#define TARE_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/** The values are the shell client's exit statuses. */
enum tare_why_kind {
    TARE_WHY_FAILED = 1,
    TARE_WHY_WRONG_CALL = 2,
    TARE_WHY_NOT_FOUND = 3,
    TARE_WHY_REFUSED = 4,
    TARE_WHY_NO_DAEMON = 5
};

struct tare_why {
    enum tare_why_kind kind;
    char text[4096]; /* May be several lines. */
};

void tare_why_set(struct tare_why *why, enum tare_why_kind kind, const char *format, ...)
    TARE_FORMATTED(3);
void tare_why_add(struct tare_why *why, const char *format, ...) TARE_FORMATTED(2);
/** Puts "context: " before the text. */
void tare_why_within(struct tare_why *why, const char *format, ...) TARE_FORMATTED(2);

/** Records a failure, and is false. */
#define TARE_FAIL(why, kind, ...) (tare_why_set(why, TARE_WHY_##kind, __VA_ARGS__), false)

#endif
