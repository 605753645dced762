/* The lock file: JSON, with one entry for each board, clock and build. */
#ifndef TARE_LOCK_H
#define TARE_LOCK_H

#include "choose.h"

#define TARE_LOCK_VERSION 1
#define TARE_LOCK_PRUNE "drop old builds with --update --prune"

/** Zeroed, it is an empty lock. */
struct tare_lock {
    struct tare_entries entries;
    struct tare_value *json; /* As it was read: keys that a later version added are kept. */
    bool crlf;
};

/** Fills a zeroed *lock, which the caller frees even on failure. */
bool tare_lock_parse(const char *text, struct tare_lock *lock, struct tare_error *err);
void tare_lock_free(struct tare_lock *lock);

enum tare_pinning {
    TARE_PIN_ADD,     /* An entry that is there stays. */
    TARE_PIN_REPLACE, /* It is replaced, as is a fallback for the same build. */
    TARE_PIN_ONLY     /* So are the clock's other builds. */
};

/** Pins the entries in *lock. Sets *text to its new text, or to NULL if
 *  nothing changed. */
bool tare_lock_pin(struct tare_lock *lock, const struct tare_entry *entries, size_t count,
                   enum tare_pinning pinning, const char **text, struct tare_error *err);

#endif
