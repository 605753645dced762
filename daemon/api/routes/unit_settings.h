/* A unit's settings, read from JSON and checked. Failures are TARE_ERR_INVALID. */
#ifndef TARE_UNIT_SETTINGS_H
#define TARE_UNIT_SETTINGS_H

#include "json.h"
#include "records.h"
#include "spool.h"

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

/* Reads a lab file one unit at a time, so that memory does not grow with the file. */

#define TARE_LAB_VERSION 1

typedef enum tare_status tare_lab_visitor(void *context, const cJSON *unit, struct tare_error *err);

/** Visits each item of its "units" until a visit fails. Any fault of the file, even one after the
 *  last unit, is a failure. Blocks. */
enum tare_status tare_lab_file_read(const struct tare_spool *file, tare_lab_visitor *visit,
                                    void *context, struct tare_error *err);

#endif
