/* The part of a profile that a build needs. In JSON it has the profile's own shape, so one reader
 * serves the daemon's answers and the lock file. */
#ifndef TARE_ENTRY_H
#define TARE_ENTRY_H

#include "build_facts.h"
#include "tare.h"

#define TARE_WORD_SIZE 64

/** In the clock's own units. `sleep` comes on top of `set`. */
struct tare_constants {
    int64_t set, sleep, clock_start;
};

/** A figure that was not measured is TARE_UNKNOWN. */
struct tare_entry {
    /* These hold only letters, digits, '_', '-' and '.'. */
    char board[TARE_WORD_SIZE], clock[TARE_WORD_SIZE], build[TARE_WORD_SIZE];
    char origin[TARE_WORD_SIZE], status[TARE_WORD_SIZE];
    struct tare_facts facts;
    int64_t revision, clock_hz, tick_ns;
    struct tare_constants adjust, adjust_lone;
    struct {
        int64_t set, sleep;
    } floor_ns;
    struct {
        int64_t irq, kernel, user;
    } overhead_ns;
    int64_t guard_ns;  /* To keep back from overhead_ns; the constants have it off already. */
    int64_t rate_ppb;  /* Positive: the board is fast. */
    bool other_build;  /* The least of other builds' values; `facts` are the unmeasured build's. */
    bool uncalibrated; /* All zeros, of no profile. */

    /* The daemon's opinion today. It is never written anywhere. */
    char health[TARE_WORD_SIZE], health_reason[320];
};

/** An entry's whole numbers, for code that treats them alike. */
struct tare_field {
    const char *path;
    size_t offset;
};
extern const struct tare_field tare_fields[];
extern const size_t tare_field_count;
int64_t tare_entry_get(const struct tare_entry *entry, const struct tare_field *field);

/** Checks the name of a board or clock; `what` says which. */
bool tare_word_check(const char *what, const char *word, struct tare_why *why);

/** Zero constants, for names that passed tare_word_check(). */
void tare_entry_uncalibrated(struct tare_entry *entry, const char *board, const char *clock);
/** Reads a profile, a summary or a lock entry. Unknown keys are passed over. */
bool tare_entry_read(const struct tare_value *json, struct tare_entry *entry, struct tare_why *why);
/** Appends the entry to the list at `path`. False if memory ran out. */
bool tare_entry_append(const struct tare_entry *entry, struct tare_value *json, const char *path);

/** A profile has constants for a lone timer only where those gain something. */
const struct tare_constants *tare_entry_lone(const struct tare_entry *entry);
bool tare_constants_known(const struct tare_constants *adjust);
/** What a sleep takes off in all. */
int64_t tare_constants_total(const struct tare_constants *adjust);

#endif
