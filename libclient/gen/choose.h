/* Which of a board's profiles a build gets. The candidates are the daemon's or a lock file's. */
#ifndef TARE_CHOOSE_H
#define TARE_CHOOSE_H

#include "entry.h"

enum tare_allow {
    TARE_ALLOW_SIMULATOR = 1 << 0,
    TARE_ALLOW_EMULATOR = 1 << 1,
    TARE_ALLOW_UNVERIFIED = 1 << 2,
    TARE_ALLOW_OTHER_BUILD = 1 << 3,
};

struct tare_query {
    const char *board, *clock;
    const char *build; /* An id, or NULL. */
    const struct tare_facts *facts;
    unsigned allow;
    bool leads_only;
};

/** Entries of any boards and clocks. Within a build, the best comes first. */
struct tare_entries {
    struct tare_entry *items; /* To release with free(). */
    size_t count;
};

enum tare_match {
    TARE_MATCH_NONE,    /* Nothing of that board and clock. */
    TARE_MATCH_OTHERS,  /* Only other builds. */
    TARE_MATCH_REFUSED, /* Several builds, or one that is not allowed. */
    TARE_MATCH_FOUND
};

/** Reads one more from JSON. */
bool tare_entries_add(struct tare_entries *entries, const struct tare_value *json,
                      struct cli_error *err);

/** By the rule of tare_board_default_clock(). NULL, with *err set, if there is none. */
const char *tare_default_clock(const struct tare_entries *entries, const char *board,
                               struct cli_error *err);

/** Adds a list such as "simulator,unverified" to *allow. */
bool tare_allow_parse(const char *list, unsigned *allow, struct cli_error *err);
/** What must be allowed for this entry to be taken. */
unsigned tare_allow_needed(const struct tare_entry *entry);

/** Finds the requested build's best allowed entry, whatever its health. Otherwise sets *err. */
enum tare_match tare_match(const struct tare_entries *entries, const struct tare_query *query,
                           struct tare_entry *found, struct cli_error *err);

/** For a build that was never measured: the most cautious figures of the allowed builds. */
bool tare_fallback(const struct tare_entries *entries, const struct tare_query *query,
                   struct tare_entry *fallback, struct cli_error *err);

/** tare_match(), then tare_fallback() if there are only other builds and the query allows them. */
bool tare_choose(const struct tare_entries *entries, const struct tare_query *query,
                 struct tare_entry *chosen, struct cli_error *err);

#endif
