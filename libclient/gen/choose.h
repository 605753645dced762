/* Which of a board's profiles a build gets. The candidates are the daemon's or a lock file's. */
#ifndef TARE_CHOOSE_H
#define TARE_CHOOSE_H

#include "entry_json.h"

struct tare_query {
    const char *board, *clock;
    const char *build; /* An id, or NULL. */
    const struct tare_build *facts;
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
                      struct tare_error *err);

/** By the rule of tare_board_default_clock(). NULL, with *err set, if there is none. */
const char *tare_default_clock(const struct tare_entries *entries, const char *board,
                               struct tare_error *err);

/** Finds the requested build's best allowed entry, whatever its health. Otherwise sets *err. */
enum tare_match tare_match(const struct tare_entries *entries, const struct tare_query *query,
                           struct tare_entry *found, struct tare_error *err);

/** For a build that was never measured: the most cautious figures of the allowed builds. */
bool tare_fallback(const struct tare_entries *entries, const struct tare_query *query,
                   struct tare_entry *fallback, struct tare_error *err);

/** tare_match(), then tare_fallback() if there are only other builds and the query allows them. */
bool tare_choose(const struct tare_entries *entries, const struct tare_query *query,
                 struct tare_entry *chosen, struct tare_error *err);

#endif
