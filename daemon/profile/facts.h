/* A build: the facts that move a timer's overhead, and the id hashed from them. */
#ifndef TARE_FACTS_H
#define TARE_FACTS_H

#include "series.h"

#define TARE_FACTS_MAX 32
#define TARE_FACT_SIZE 1024

struct tare_build {
    char id[16]; /* Eight hex digits, or "unknown". */
    size_t count;
    struct tare_fact {
        char key[TARE_LABEL_SIZE];
        char value[TARE_FACT_SIZE];
    } facts[TARE_FACTS_MAX]; /* Sorted by key. */
};

/** A build with no facts, whose id is "unknown". */
void tare_build_init(struct tare_build *build);
/** Adds or replaces a fact and updates the id. Keys are [a-z0-9_]+. Every fact is hashed, unless
 *  its key starts with "info_"; with no other the id stays "unknown". */
enum tare_status tare_build_set(struct tare_build *build, const char *key, const char *value,
                                struct tare_error *err);
/** NULL if the build does not state it. */
const char *tare_build_get(const struct tare_build *build, const char *key);

/** Whether the facts that count are the same. */
bool tare_build_same(const struct tare_build *a, const struct tare_build *b);
/** The id by version 1 of the list of facts, which left out every key that it did not name. */
void tare_build_first_id(const struct tare_build *build, char id[sizeof build->id]);

#endif
