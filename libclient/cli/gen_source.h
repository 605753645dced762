/* Where gen gets its entries: the lock file if it has them, else the daemon. */
#ifndef TARE_GEN_SOURCE_H
#define TARE_GEN_SOURCE_H

#include "choose.h"
#include "cli.h"
#include "lock.h"

struct gen_source {
    struct cli_call *call;
    const char *lock_path; /* NULL if there is none. */
    bool offline, update;

    struct tare_lock lock;
    struct tare_entries lab; /* The current profiles that the last query needed. */
    bool fresh;              /* An entry came from the daemon, so the lock may lack it. */
};

/** Finds the entry for a query, whose clock may be NULL. Reports its own failure. */
bool gen_source_find(struct gen_source *source, const struct tare_query *query,
                     struct tare_entry *entry);
void gen_source_free(struct gen_source *source);

/** Adds the current profiles in a reply of tare_board_get() to *entries. */
bool gen_read_board(const struct tare_value *board, struct tare_entries *entries,
                    struct tare_error *err);

/* The daemon's verdict on constants that are not its current profile's. The client has no rule of
 * its own on what is safe. */

/** The entry is judged for its own build, and for that of `current`, which may be NULL. If that is
 *  a fallback, it is judged for each build of `lab`, the daemon's current profiles. The worst
 *  verdict counts, but it is stale only if it is stale for all. Reports its own failure. */
bool cli_ask_verdict(struct cli_call *call, const struct tare_entry *entry,
                     const struct tare_entry *current, const struct tare_entries *lab,
                     struct tare_verdict *verdict);

#endif
