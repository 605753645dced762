/* Generators: constants in, file contents out. They touch no disk, clock or network, so the same
 * constants always give the same bytes.
 *
 * A new format is a file that defines a struct tare_format, and its name in the tables of emit.c
 * and cli/cmd_gen.c. One that opens named files (emitted.h) gets a folder from -o. */
#ifndef TARE_EMIT_H
#define TARE_EMIT_H

#include "emitted.h"
#include "entry.h"

#define TARE_CLOCKS_MAX 8
#define TARE_OTHER_BUILD_WARNING \
    "the smallest values on record for other builds: they may still fire early"

enum tare_conv_rate {
    TARE_CONV_NONE,
    TARE_CONV_NOMINAL,
    TARE_CONV_MEASURED
};

struct tare_order {
    const struct tare_entry *entries; /* One for each clock, all of one board. */
    size_t count;
    bool lone; /* Take adjust_lone: see tare_order_adjust(). */
    enum tare_conv_rate conv;
    int64_t usec_per_tick; /* NuttX's CONFIG_USEC_PER_TICK; 0 for its default. */
};

/** What a format can do. An order that asks for more never reaches it. */
enum tare_format_trait {
    TARE_FORMAT_CLOCKS = 1 << 0, /* Several clocks at once. */
    TARE_FORMAT_ADJUST = 1 << 1, /* Reads `adjust`, so a lone or uncalibrated order makes sense. */
    TARE_FORMAT_CONV = 1 << 2,
    TARE_FORMAT_TICK = 1 << 3, /* Reads usec_per_tick. */
};

struct tare_format {
    const char *name;
    unsigned traits;
    bool (*emit)(const struct tare_order *order, struct tare_output *output, struct tare_why *why);
};

extern const struct tare_format tare_format_c, tare_format_cmake, tare_format_make,
    tare_format_json, tare_format_riot, tare_format_nuttx, tare_format_xenomai, tare_format_evl;

/** NULL, and the names that there are in *why, if there is none. */
const struct tare_format *tare_format_find(const char *name, struct tare_why *why);

/** Fills a zeroed *output, which the caller frees even on failure. */
bool tare_emit(const struct tare_format *format, const struct tare_order *order,
               struct tare_output *output, struct tare_why *why);

/* For the formats. */

/** The constants that the order asks for. Refuses a profile that has none, and any above `max`.
 *  One that was not measured is 0, which takes nothing off. */
bool tare_order_adjust(const struct tare_order *order, const struct tare_entry *entry, int64_t max,
                       struct tare_constants *adjust, struct tare_why *why);

/** Says where the values came from, with every caveat. Each line starts with `lead` ("#" or " *"),
 *  and nothing in it can end or extend a comment in C, Make, CMake or Kconfig. */
void tare_order_describe(const struct tare_order *order, const char *lead, FILE *out);

/** A clock's name as a part of an identifier. `to` has room for TARE_WORD_SIZE. */
void tare_identifier(char *to, const char *name, bool upper);

#endif
