/* The file that carries a board's profiles to another lab:
 * {"format": "tare-export", "version": 1, "lab": HOST, "profiles": [...]} */
#ifndef TARE_EXPORT_H
#define TARE_EXPORT_H

#include "json.h"
#include "outcome.h"

#define TARE_EXPORT_FORMAT "tare-export"
#define TARE_EXPORT_END_BYTES 256
#define TARE_EXPORT_BYTES_MAX (2 << 20)
#define TARE_EXPORT_PROFILES_MAX 256

/** A file with an empty list of profiles; NULL if out of memory. */
cJSON *tare_export_new(const char *lab);

/** Whether a file is an export, by the bytes at its two ends: a tool may have sorted its keys. */
bool tare_export_is_marked(const char *ends, size_t count);

/** Adds a result for each profile to a zeroed *outcome, which the caller frees even on failure.
 *  Each keeps its status and says where it is from; an unsafe one becomes rejected. */
enum tare_status tare_export_read(const char *text, size_t size, struct tare_outcome *outcome,
                                  struct tare_error *err);

#endif
