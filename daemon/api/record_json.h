/* Units, runs and changes as JSON. Each returns NULL or false if out of memory. */
#ifndef TARE_RECORD_JSON_H
#define TARE_RECORD_JSON_H

#include "json.h"
#include "queue.h"

/** Hooks may hold passwords, so not every reader gets them. */
cJSON *tare_unit_settings_to_json(const struct tare_unit *unit, bool with_hooks);
/** Those, and its state. */
cJSON *tare_unit_to_json(const struct tare_unit *unit, bool with_hooks);
/** Without the log, the warnings and the results. */
cJSON *tare_run_to_json(const struct tare_run *run);
cJSON *tare_warning_kinds_to_json(const struct tare_warnings *warnings);
bool tare_progress_add_to_json(cJSON *run, const struct tare_progress *progress);

/** The name and the data of the event for a change. */
const char *tare_change_name(const struct tare_change *change);
cJSON *tare_change_to_json(const struct tare_change *change);

#endif
