/* The part of a profile that a build needs. In JSON it has the profile's own shape, so one reader
 * serves the daemon's answers and the lock file. */
#ifndef TARE_ENTRY_H
#define TARE_ENTRY_H

#include "constants.h"
#include "facts.h"

#define TARE_WORD_SIZE 64

struct tare_entry {
    /* These hold only letters, digits, '_', '-' and '.'. */
    char board[TARE_WORD_SIZE], clock[TARE_WORD_SIZE], build[TARE_WORD_SIZE];
    char origin[TARE_WORD_SIZE], status[TARE_WORD_SIZE];
    struct tare_facts facts;
    struct tare_constants constants;
    int64_t revision;
    int64_t rate_ppb;  /* Positive: the board is fast. May be TARE_UNKNOWN. */
    bool other_build;  /* The least of other builds' values; `facts` are the unmeasured build's. */
    bool uncalibrated; /* All zeros, of no profile. */

    /* The daemon's verdict today. It is never written anywhere. */
    char health[TARE_WORD_SIZE], health_reason[320];
};

/** Checks the name of a board or clock; `what` says which. */
bool tare_word_check(const char *what, const char *word, struct cli_error *err);

/** Zero constants, for names that passed tare_word_check(). */
void tare_entry_uncalibrated(struct tare_entry *entry, const char *board, const char *clock);
/** Reads a profile, a summary or a lock entry. Unknown keys are passed over. */
bool tare_entry_read(const struct tare_value *json, struct tare_entry *entry,
                     struct cli_error *err);
/** Appends the entry to the list at `path`. */
void tare_entry_append(const struct tare_entry *entry, struct tare_value *json, const char *path);

#endif
