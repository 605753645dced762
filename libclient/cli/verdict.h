/* The daemon's verdict on constants that are not its current profile's. The client has no rule of
 * its own on what is safe. */
#ifndef TARE_CLI_VERDICT_H
#define TARE_CLI_VERDICT_H

#include "choose.h"
#include "cli.h"

/** The entry is judged for its own build, and for that of `current`, which may be NULL. If that is
 *  a fallback, it is judged for each build of `lab`, the daemon's current profiles. The worst
 *  verdict counts, but it is stale only if it is stale for all. Reports its own failure. */
bool cli_ask_verdict(struct cli_call *call, const struct tare_entry *entry,
                     const struct tare_entry *current, const struct tare_entries *lab,
                     struct tare_verdict *verdict);

#endif
