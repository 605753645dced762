/* A unit's settings, read from JSON and checked. Failures are TARE_ERR_INVALID. */
#ifndef TARE_UNIT_SETTINGS_H
#define TARE_UNIT_SETTINGS_H

#include "json.h"
#include "records.h"

/** Up to a NULL. They include all that a reply has, so that one can be sent back. */
extern const char *const tare_unit_keys[];

/** Changes the settings that the body has, but for the name. */
enum tare_status tare_unit_read(const cJSON *body, struct tare_unit *unit, struct tare_error *err);
/** Takes the name too, and the default for each setting that the body lacks. */
enum tare_status tare_unit_read_new(const cJSON *body, struct tare_unit *unit,
                                    struct tare_error *err);

#define TARE_UNITS_MAX 100000

/** Fails with TARE_ERR_TOO_LARGE if a lab may not have that many. */
enum tare_status tare_units_check_count(size_t count, struct tare_error *err);

#endif
