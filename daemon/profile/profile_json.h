/* A profile as JSON: schema/profile.schema.json. What was not measured is left out. */
#ifndef TARE_PROFILE_JSON_H
#define TARE_PROFILE_JSON_H

#include "json.h"
#include "profile.h"

#define TARE_PROFILE_SCHEMA 1

/* Each returns a tree for the caller to delete, or NULL if out of memory. */

/** A run's result, which has no revision, also has no `health` or `pinned` unless they are set. */
cJSON *tare_profile_to_json(const struct tare_profile *profile);
/** The keys that lists and events show. */
cJSON *tare_profile_summary_to_json(const struct tare_profile *profile);
cJSON *tare_adjust_to_json(const struct tare_adjusts *adjust);
cJSON *tare_check_to_json(const struct tare_check *check);
cJSON *tare_warnings_to_json(const struct tare_warnings *warnings);

/** Reads a profile or a summary, passing over unknown keys. Fails with TARE_ERR_INVALID, or with
 *  TARE_ERR_REFUSED for a later schema; *profile is then not to be used. */
enum tare_status tare_profile_from_json(const cJSON *object, struct tare_profile *profile,
                                        struct tare_error *err);

#endif
