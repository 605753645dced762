/* Numbers as people read them. TARE_UNKNOWN gives an empty text. */
#ifndef TARE_FIGURES_H
#define TARE_FIGURES_H

#include "output.h"

/** "3,072" */
const char *cli_count(int64_t count);
/** "125.6 µs", to four digits. */
const char *cli_duration(int64_t ns);
/** "32.768 kHz" */
const char *cli_frequency(int64_t hz);
/** "1.5 MB" */
const char *cli_size(int64_t bytes);
/** "3 min 20 s" */
const char *cli_span(int64_t seconds);
/** A constant in its clock's units: "121 µs", or "4 ticks" at an odd rate. */
const char *cli_ticks(int64_t ticks, int64_t clock_hz);
/** "3 min ago", at the Unix time now_s. */
const char *cli_age(const char *rfc3339, int64_t now_s);

/** Unix time; TARE_UNKNOWN if the text is no RFC 3339 time in UTC. */
int64_t cli_parse_time(const char *rfc3339);
/** Reads "1.5ms" or "12 h" as nanoseconds. A bare number counts in bare_ns; 0 forbids one. */
bool cli_parse_duration(const char *text, int64_t bare_ns, int64_t *ns);

/* Short forms for what is at a path. */
int64_t cli_int(const struct tare_value *value, const char *path);
const char *cli_text(const struct tare_value *value, const char *path);
bool cli_text_is(const struct tare_value *value, const char *path, const char *text);
const char *cli_duration_at(const struct tare_value *value, const char *path);
const char *cli_age_at(const struct tare_value *value, const char *path);
/** The texts of a list, joined by commas. */
const char *cli_texts_at(const struct tare_value *value, const char *path);

/** The style for a word such as "verified", "drifted" or "failed". */
enum cli_style cli_style_of(const char *word);
/** "s" unless the count is 1. */
const char *cli_plural(int64_t count);

#endif
