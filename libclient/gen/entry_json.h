/* An entry in JSON has the profile's own shape, so one reader serves the daemon's answers and the
 * lock file. */
#ifndef TARE_ENTRY_JSON_H
#define TARE_ENTRY_JSON_H

#include "entry.h"
#include "exit.h"

void tare_verdict_read(const struct tare_value *json, struct tare_verdict *verdict);
/** Reads a profile, a summary or a lock entry. Unknown keys are passed over. */
bool tare_entry_read(const struct tare_value *json, struct tare_entry *entry,
                     struct tare_error *err);
/** Appends the entry to the list at `path`. */
void tare_entry_append(const struct tare_entry *entry, struct tare_value *json, const char *path);

#endif
