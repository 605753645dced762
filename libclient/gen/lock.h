/* The lock file: JSON, with one entry for each board, clock and build. */
#ifndef TARE_LOCK_H
#define TARE_LOCK_H

#include "choose.h"

#define TARE_LOCK_VERSION 1

/** Zeroed, it is an empty lock. */
struct tare_lock {
    struct tare_entries entries;
    struct tare_value *json; /* As it was read: keys that a later version added are kept. */
    bool crlf;
};

/** Fills a zeroed *lock, which the caller frees even on failure. text[size] is 0. */
bool tare_lock_parse(const char *text, size_t size, struct tare_lock *lock, struct tare_why *why);
void tare_lock_free(struct tare_lock *lock);

enum tare_pinning {
    TARE_PIN_ADD,     /* An entry that is there stays. */
    TARE_PIN_REPLACE, /* It gives way, as does a guess at the same build. */
    TARE_PIN_ONLY     /* So do the clock's other builds. */
};

/** Gives the text of the lock with the entries pinned, to release with free(); or sets *text to
 *  NULL if the lock says that already. */
bool tare_lock_pin(const struct tare_lock *lock, const struct tare_entry *entries, size_t count,
                   enum tare_pinning pinning, char **text, struct tare_why *why);

#endif
