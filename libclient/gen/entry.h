/* The part of a profile that a build needs. In JSON it has the profile's own shape, so one reader
 * serves the daemon's answers and the lock file. */
#ifndef TARE_ENTRY_H
#define TARE_ENTRY_H

#include "covers.h"
#include "facts.h"

#define TARE_WORD_SIZE 64

/** What the daemon says of some constants today. It is never written anywhere. */
struct tare_verdict {
    enum tare_health {
        TARE_HEALTH_OK,
        TARE_HEALTH_DRIFTED,
        TARE_HEALTH_UNSAFE /* Also any health that this version does not know. */
    } health;
    char reason[512];
    bool stale;  /* The current profile differs from them by more than noise. */
    bool pinned; /* They stay current whatever is calibrated. */
};

struct tare_entry {
    /* These hold only letters, digits, '_', '-' and '.'. */
    char board[TARE_WORD_SIZE], clock[TARE_WORD_SIZE], build[TARE_WORD_SIZE];
    char origin[TARE_WORD_SIZE], status[TARE_WORD_SIZE];
    struct tare_facts facts;
    struct tare_constants constants;
    struct tare_covers covers;
    char alerts[8][512]; /* Sentences that the user must see. */
    size_t alert_count;
    int64_t revision;
    int64_t rate_ppb;  /* Positive: the board is fast. May be TARE_UNKNOWN. */
    bool other_build;  /* The least of other builds' values; `facts` are the unmeasured build's. */
    bool uncalibrated; /* All zeros, of no profile. */

    bool unpinned; /* It serves this build, but must not go into the lock file. */

    struct tare_verdict verdict;
    int64_t noise_ns; /* How far a figure moves between runs; may be unknown. Never written. */
};

void tare_verdict_read(const struct tare_value *json, struct tare_verdict *verdict);

/** Adds a sentence to the alerts, unless it is there already. */
void tare_entry_alert(struct tare_entry *entry, const char *sentence);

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
