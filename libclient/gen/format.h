/* Generators: constants in, file contents out. They touch no disk, clock or network, so the same
 * constants always give the same bytes.
 *
 * A new format is a file in formats/ that defines tare_write_<name>, and its row in
 * TARE_FORMATS. One that opens named files (tare_output_open) gets a folder from -o. */
#ifndef TARE_FORMAT_H
#define TARE_FORMAT_H

#include <stdio.h>

#include "entry_json.h"
#include "exit.h"
#include "formats.h"

#define TARE_OTHER_BUILD_WARNING \
    "the smallest values on record for other builds: they may still fire early"
#define TARE_OTHER_LEADS_WARNING \
    "the greatest leads of other builds: waits may be late, never early"

/* What a generator makes, held in memory until all of it is known to be good. */

/** Zeroed, it is empty. */
struct tare_output {
    struct tare_file {
        const char *name; /* A path within the folder; NULL for a format of one file. */
        char *text;
        size_t size;
        FILE *stream;
        struct tare_file *next;
    } *files;
    const char *notes; /* Lines for the user, added by cli_join(); or NULL. */
};

/** Starts a file; `name` is borrowed. The stream stays the output's. */
FILE *tare_output_open(struct tare_output *output, const char *name);
/** Sets each file's text and size. */
void tare_output_flush(struct tare_output *output);
void tare_output_free(struct tare_output *output);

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
/** What to know before relying on an entry's leads; NULL if nothing. */
const char *tare_lead_caveats(const struct tare_bake *request, const struct tare_entry *entry);

/* C source that converts between ticks and time, with no division. */

/** Writes <prefix>_ticks_to_ns() and its kin, for a clock of `hz` (at least 1) that is `fast_ppb`
 *  fast (at most 10 % either way). Fails if the prefix is no C identifier. */
bool tare_conv_write(const char *prefix, uint32_t hz, int64_t fast_ppb, FILE *out,
                     struct tare_error *err);

#endif
