/* Generators: constants in, file contents out. They touch no disk, clock or network, so the same
 * constants always give the same bytes.
 *
 * A new format is a file in formats/ that defines tare_format_<name>, and its name in
 * TARE_FORMATS. One that opens named files (generated.h) gets a folder from -o. */
#ifndef TARE_FORMAT_H
#define TARE_FORMAT_H

#include "entry.h"
#include "generated.h"

#define TARE_FORMATS(X) X(c) X(cmake) X(make) X(json) X(riot) X(nuttx) X(xenomai) X(evl) X(pico)

#define TARE_CLOCKS_MAX 8
#define TARE_OTHER_BUILD_WARNING \
    "the smallest values on record for other builds: they may still fire early"
#define TARE_OTHER_LEADS_WARNING \
    "the greatest leads of other builds: waits may be late, never early"

enum tare_conv_rate {
    TARE_CONV_NONE,
    TARE_CONV_NOMINAL,
    TARE_CONV_MEASURED
};

struct tare_request {
    const struct tare_entry *entries; /* One for each clock, all of one board. */
    size_t count;
    bool lone;         /* Take adjust_lone: see tare_request_constants(). */
    bool leads_only;   /* Leave out whatever could make a wait early. */
    const char *cover; /* Which leads, by a name in TARE_COVER_NAMES; NULL for the default. */
    enum tare_conv_rate conv;
    int64_t usec_per_tick; /* NuttX's CONFIG_USEC_PER_TICK; 0 if not given. */
};

/** What a format can do. A request for more never reaches it. */
enum tare_format_trait {
    TARE_FORMAT_CLOCKS = 1 << 0, /* Several clocks at once. */
    TARE_FORMAT_ADJUST = 1 << 1, /* Has adjusts and leads, and the options for them. */
    TARE_FORMAT_CONV = 1 << 2,
    TARE_FORMAT_TICK = 1 << 3, /* Reads usec_per_tick. */
    TARE_FORMAT_PAD = 1 << 4,  /* Has pads. Any other format refuses a profile that needs one. */
};

struct tare_format {
    unsigned traits;
    bool (*write)(const struct tare_request *request, struct tare_output *output,
                  struct cli_error *err);
};

#define TARE_FORMAT_DECLARATION(name) extern const struct tare_format tare_format_##name;
TARE_FORMATS(TARE_FORMAT_DECLARATION)

/** Fills a zeroed *output in the named format. The caller frees it even on failure. */
bool tare_generate(const char *name, const struct tare_request *request, struct tare_output *output,
                   struct cli_error *err);

/* For the formats. */

/** The constants that the request asks for. Refuses a profile that has none, and any too large.
 *  One that was not measured is 0, which changes no wait. */
bool tare_request_constants(const struct tare_request *request, const struct tare_entry *entry,
                            int64_t adjust_max, struct tare_constants *constants,
                            struct cli_error *err);
/** Whether the request wants a name for that field. */
bool tare_request_names(const struct tare_request *request, const struct tare_field *field);
/** Says where the values came from, with every caveat. Each line starts with `prefix`, and
 *  nothing in it can end or extend a comment in C, Make, CMake or Kconfig. */
void tare_request_describe(const struct tare_request *request, const char *prefix, FILE *out);
/** A clock's name as a part of an identifier. `to` has room for TARE_WORD_SIZE. */
void tare_identifier(char *to, const char *name, bool upper);

#endif
