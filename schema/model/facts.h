/* A build: the facts that move a timer's overhead, and the id hashed from them. */
#ifndef TARE_FACTS_H
#define TARE_FACTS_H

#include "names.h"

#define TARE_FACTS_MAX 32
#define TARE_FACT_SIZE 1024
/** The key of the digest of the timer's path, as compiled. */
#define TARE_TIMER_CODE "timer_code"

struct tare_build {
    char id[16]; /* Eight hex digits, or "unknown". */
    size_t count;
    struct tare_fact {
        char key[TARE_LABEL_SIZE];
        char value[TARE_FACT_SIZE];
    } facts[TARE_FACTS_MAX]; /* Sorted by key. */
};

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define TARE_EACH_FACT(fact, build)                                                             \
    for (const struct tare_fact *fact = (build)->facts; fact < (build)->facts + (build)->count; \
         fact++)

/** A build with no facts, whose id is "unknown". */
void tare_build_init(struct tare_build *build);
/** Adds or replaces a fact and updates the id. Keys are [a-z0-9_]+. Every fact is hashed, unless
 *  its key starts with "info_"; with no other the id stays "unknown". */
unsigned tare_build_set(struct tare_build *build, const char *key, const char *value,
                        struct tare_error *err);
/** The same for what a user wrote: a value that would not be kept as it is, is refused. */
bool tare_build_state(struct tare_build *build, const char *key, const char *value,
                      struct tare_error *err);
/** The same from "key=value". Space around either is dropped. */
bool tare_build_parse_one(struct tare_build *build, const char *text, size_t size,
                          struct tare_error *err);
/** The same for each line that is neither empty nor a # comment. */
bool tare_build_parse(struct tare_build *build, const char *text, struct tare_error *err);
/** NULL if the build does not state it. */
const char *tare_build_get(const struct tare_build *build, const char *key);

/** Whether its fact `os` is that one. */
bool tare_build_runs_on(const struct tare_build *build, const char *os);

/** False for a fact that is only informative, and so tells no builds apart. */
bool tare_fact_counts(const struct tare_fact *fact);
/** Whether the build states the same, if the fact counts. */
bool tare_build_agrees(const struct tare_build *build, const struct tare_fact *fact);
/** How many of `wanted` count, and the build lacks or states otherwise; 0 makes them a subset. */
size_t tare_build_distance(const struct tare_build *wanted, const struct tare_build *build);
/** Whether that is so but for timer_code. Where `wanted` has made a fact informative, as timer_code
 *  stands for it, an older build that still counts that fact is held to it. */
bool tare_build_agrees_but_for_code(const struct tare_build *wanted,
                                    const struct tare_build *build);
/** Whether its timer_code is of tare's own timer service. */
bool tare_build_has_own_service(const struct tare_build *build);
/** Whether the facts that count are the same. */
bool tare_build_same(const struct tare_build *a, const struct tare_build *b);
/** The id by version 1 of the list of facts, which left out every key that it did not name. */
void tare_build_first_id(const struct tare_build *build, char id[sizeof build->id]);

#endif
