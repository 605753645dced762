/* The daemon's verdict on constants that are not its current profile's. The client has no rule of
 * its own on what is safe. */
#ifndef TARE_CLI_VERDICT_H
#define TARE_CLI_VERDICT_H

#include "choose.h"
#include "cli.h"

/** `lab` holds the daemon's current profiles of the entry's board. The entry is judged against the
 *  build of `current`, or against each of them if that is a fallback. The worst verdict counts, but
 *  it is stale only if it is stale for all. Reports its own failure. */
bool cli_ask_verdict(struct cli_call *call, const struct tare_entry *entry,
                     const struct tare_entry *current, const struct tare_entries *lab,
                     struct tare_verdict *verdict);

#endif
