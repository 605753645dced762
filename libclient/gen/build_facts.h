/* The facts of a build, as the client compares them. Only the daemon hashes them to an id. */
#ifndef TARE_BUILD_FACTS_H
#define TARE_BUILD_FACTS_H

#include <stddef.h>

#include "why.h"

struct tare_facts {
    size_t count;
    struct tare_pair {
        char key[32], value[1024];
    } items[32]; /* Sorted by key. */
};

/** Adds or replaces a fact. */
bool tare_facts_set(struct tare_facts *facts, const char *key, const char *value,
                    struct tare_why *why);
/** The same from "key=value". Space around either is dropped. */
bool tare_facts_parse_one(struct tare_facts *facts, const char *text, size_t size,
                          struct tare_why *why);
/** The same for each line that is neither empty nor a # comment. */
bool tare_facts_parse(struct tare_facts *facts, const char *text, size_t size,
                      struct tare_why *why);

/** Where a file's text starts, past any byte order mark; NULL if it is not text. text[size] is 0.
 */
const char *tare_text_start(const char *text, size_t size, struct tare_why *why);

/** NULL if it is not stated. */
const char *tare_facts_get(const struct tare_facts *facts, const char *key);
/** How many of `wanted` the build lacks or states otherwise; 0 makes them a subset. */
size_t tare_facts_distance(const struct tare_facts *wanted, const struct tare_facts *build);
/** Adds a line to *why for each of those. */
void tare_facts_explain(const struct tare_facts *wanted, const struct tare_facts *build,
                        struct tare_why *why);

#endif
