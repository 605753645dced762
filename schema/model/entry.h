/* The part of a profile that a build needs, and what a user must allow before it takes one. */
#ifndef TARE_ENTRY_H
#define TARE_ENTRY_H

#include "constants.h"
#include "facts.h"

/** What the daemon says of some constants today. It is never written anywhere. */
struct tare_verdict {
    enum tare_health health; /* One that this version does not know is unsafe. */
    char reason[512];
    bool stale;  /* The current profile differs from them by more than noise. */
    bool pinned; /* They stay current whatever is calibrated. */
};

struct tare_entry {
    /* These hold only letters, digits, '_', '-' and '.'. */
    char board[TARE_NAME_SIZE], clock[TARE_NAME_SIZE];
    char origin[TARE_NAME_SIZE], status[TARE_NAME_SIZE];
    struct tare_build build;
    struct tare_constants constants;
    struct tare_warnings alerts; /* Sentences that the user must see. */
    int64_t revision;
    int64_t rate_ppb;  /* Positive: the board is fast. May be TARE_UNMEASURED. */
    bool other_build;  /* The least of other builds' values; `build` is the unmeasured one. */
    bool uncalibrated; /* Of no profile. */

    bool unpinned; /* It serves this build, but must not go into the lock file. */

    struct tare_verdict verdict;
    int64_t noise_ns; /* How far a figure moves between runs; may be unknown. Never written. */
};

/** What a user must allow before a build takes it. */
enum tare_allow {
    TARE_ALLOW_SIMULATOR = 1 << 0,
    TARE_ALLOW_EMULATOR = 1 << 1,
    TARE_ALLOW_UNVERIFIED = 1 << 2,
    TARE_ALLOW_OTHER_BUILD = 1 << 3,
    TARE_ALLOW_STAND_IN = TARE_ALLOW_SIMULATOR | TARE_ALLOW_EMULATOR
};

/** With nothing measured. */
void tare_entry_init(struct tare_entry *entry);
/** The constants of a build that has no profile, for names that passed tare_name_check(). */
void tare_entry_uncalibrated(struct tare_entry *entry, const char *board, const char *clock);

unsigned tare_allow_needed(const struct tare_entry *entry);
/** Adds a list such as "simulator,unverified" to *allow. */
bool tare_allow_parse(const char *list, unsigned *allow, struct tare_error *err);
/** The inverse, with any separator. */
struct tare_allow_list {
    char text[64];
} tare_allow_list(unsigned allow, const char *separator);
/** Whether that much is enough for the entry. */
bool tare_entry_allowed(const struct tare_entry *entry, unsigned allow, struct tare_error *err);

#endif
