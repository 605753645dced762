/* The facts of a build, as the client compares them. Only the daemon hashes them to an id. */
#ifndef TARE_FACTS_H
#define TARE_FACTS_H

#include <stddef.h>

#include "error.h"

struct tare_facts {
    size_t count;
    struct tare_pair {
        char key[32], value[1024];
    } items[32]; /* Sorted by key. */
};

/** Adds or replaces a fact. Every fact, from wherever it comes, is checked here. */
bool tare_facts_set(struct tare_facts *facts, const char *key, const char *value,
                    struct cli_error *err);
/** The same from "key=value". Space around either is dropped. */
bool tare_facts_parse_one(struct tare_facts *facts, const char *text, size_t size,
                          struct cli_error *err);
/** The same for each line that is neither empty nor a # comment. */
bool tare_facts_parse(struct tare_facts *facts, const char *text, size_t size,
                      struct cli_error *err);

/** Refuses the bytes of a file that is not text. text[size] is 0. */
bool tare_text_check(const char *text, size_t size, struct cli_error *err);

/** NULL if it is not stated. */
const char *tare_facts_get(const struct tare_facts *facts, const char *key);
/** False for a fact that is only informative, and so tells no builds apart. */
bool tare_fact_counts(const char *key);
bool tare_facts_equal(const struct tare_facts *a, const struct tare_facts *b);
/** How many of `wanted` count, and the build lacks or states otherwise; 0 makes them a subset. */
size_t tare_facts_distance(const struct tare_facts *wanted, const struct tare_facts *build);
/** Whether that distance is 0 once the compiler and its flags are left out. */
bool tare_facts_agree_but_for_compiler(const struct tare_facts *wanted,
                                       const struct tare_facts *build);
/** Adds a line to *err for each of those. */
void tare_facts_explain(const struct tare_facts *wanted, const struct tare_facts *build,
                        struct cli_error *err);

#endif
