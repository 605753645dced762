/* Generators: constants in, file contents out. They touch no disk, clock or network, so the same
 * constants always give the same bytes.
 *
 * A new format is a file in formats/ that defines tare_write_<name>, and its row in
 * TARE_FORMATS. One that opens named files (generated.h) gets a folder from -o. */
#ifndef TARE_FORMAT_H
#define TARE_FORMAT_H

#include "entry_json.h"
#include "formats.h"
#include "generated.h"

#define TARE_OTHER_BUILD_WARNING \
    "the smallest values on record for other builds: they may still fire early"
#define TARE_OTHER_LEADS_WARNING \
    "the greatest leads of other builds: waits may be late, never early"

/** Is given only a request that fits its format. */
typedef bool tare_format_writer(const struct tare_bake *request, struct tare_output *output,
                                struct tare_error *err);
#define TARE_WRITER(name, ...) tare_format_writer tare_write_##name;
TARE_FORMATS(TARE_WRITER)

/** Fills a zeroed *output in the named format. The caller frees it even on failure. */
bool tare_generate(const char *name, const struct tare_bake *request, struct tare_output *output,
                   struct tare_error *err);

/* For the formats. */

/** Says where the values came from, with every caveat. Each line starts with `prefix`, and
 *  nothing in it can end or extend a comment in C, Make, CMake or Kconfig. */
void tare_bake_describe(const struct tare_bake *request, const char *prefix, FILE *out);
/** A clock's name as a part of an identifier. `to` has room for TARE_NAME_SIZE. */
void tare_identifier(char *to, const char *name, bool upper);

#endif
