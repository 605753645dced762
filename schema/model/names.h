/* The names of boards, units and clocks, and the words that describe a profile. */
#ifndef TARE_NAMES_H
#define TARE_NAMES_H

#include "error.h"

/** Room for the name of a board, unit or clock, with its terminator. */
#define TARE_NAME_SIZE 64
/** Room for a key. */
#define TARE_LABEL_SIZE 32

/** A name is 1 to 63 of letters, digits, '_', '-' and '.', and starts with a letter or digit.
 *  `what` ("board") goes into the message. Fails with TARE_BAD_INPUT. */
unsigned tare_name_check(const char *what, const char *name, struct tare_error *err);

/** Where `name` is in a table of names; -1 if it is not. */
int tare_name_index(const char *const *names, size_t count, const char *name);
#define TARE_NAME_INDEX(names, name) tare_name_index(names, TARE_COUNT(names), name)

/** Sets an enum to that place. If there is none, returns false and leaves it as it was. */
bool tare_name_parse(const char *const *names, size_t count, const char *name, unsigned *value);
#define TARE_NAME_PARSE(names, name, value) tare_name_parse(names, TARE_COUNT(names), name, value)

/** A clock's name as a part of an identifier. `to` has room for TARE_NAME_SIZE. */
void tare_identifier(char *to, const char *name, bool upper);

/** The clock that is meant where none is named. */
#define TARE_DEFAULT_CLOCK "usec"

/* Each in order of preference. */
enum tare_origin {
    TARE_HARDWARE,
    TARE_HOST,
    TARE_SIMULATOR,
    TARE_EMULATOR
};
enum tare_standing {
    TARE_VERIFIED,
    TARE_UNVERIFIED,
    TARE_REJECTED
};
enum tare_health {
    TARE_HEALTH_OK,
    TARE_DRIFTED,
    TARE_UNSAFE
};

extern const char *const tare_origin_names[4], *const tare_standing_names[3],
                                                   *const tare_health_names[3];
const char *tare_origin_name(enum tare_origin origin);

#endif
