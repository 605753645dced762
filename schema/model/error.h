/* Why a step failed: a status for callers, and words for people. */
#ifndef TARE_ERROR_H
#define TARE_ERROR_H

#include "text.h"

/** The model's failures. The daemon's statuses and the client's exit codes both include them. */
enum {
    TARE_BAD_INPUT = 2,
    TARE_UNFIT = 4 /* The profile is sound, but not for this use. */
};

struct tare_error {
    unsigned status; /* Of the program's own enum. 0 is no failure. */
    unsigned kind;   /* Finer than the status, and also the program's own. 0 is none. */
    char text[TARE_TEXT_MAX];
};

/** Records a failure in *err, which may be NULL, and returns status. The text is one line. */
unsigned tare_fail(struct tare_error *err, unsigned status, const char *format, ...) TARE_PRINTF(3);
/** The same, for a function that fails by returning false. */
#define TARE_FALSE(...) (tare_fail(__VA_ARGS__), false)

/** Adds to the text. Only a newline that starts the format starts a line. */
void tare_error_add(struct tare_error *err, const char *format, ...) TARE_PRINTF(2);
/** Puts "context: " before the text. */
void tare_error_prefix(struct tare_error *err, const char *format, ...) TARE_PRINTF(2);

#endif
