#include "facts.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789_"

#define INFORMATIVE_PREFIX "info_"

/* FNV-1a, 32 bits. Stored ids depend on it. */
#define HASH_START UINT32_C(2166136261)
static uint32_t hash_text(uint32_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * UINT32_C(16777619);
    return hash;
}

static bool counts(const struct tare_fact *fact)
{
    return strncmp(fact->key, INFORMATIVE_PREFIX, strlen(INFORMATIVE_PREFIX)) != 0;
}

static void update_id(struct tare_build *build)
{
    uint32_t hash = HASH_START;
    bool stated = false;
    for (const struct tare_fact *fact = build->facts; fact < build->facts + build->count; fact++) {
        if (!counts(fact))
            continue;
        const char *line[] = {fact->key, "=", fact->value, "\n"};
        for (size_t part = 0; part < TARE_COUNT(line); part++)
            hash = hash_text(hash, line[part]);
        stated = true;
    }
    if (stated)
        snprintf(build->id, sizeof build->id, "%08" PRIx32, hash);
}

void tare_build_init(struct tare_build *build)
{
    *build = (struct tare_build){.id = "unknown"};
}

enum tare_status tare_build_set(struct tare_build *build, const char *key, const char *value,
                                struct tare_error *err)
{
    struct tare_fact fact = {0};
    if (!TARE_TEXT_SET(fact.key, key) || !*key || key[strspn(key, KEY_CHARACTERS)])
        return tare_fail(err, TARE_ERR_INVALID,
                         "\"%s\" is not the key of a build fact: use 1 to %d of a-z, 0-9 and '_'",
                         fact.key, TARE_LABEL_SIZE - 1);
    if (!TARE_TEXT_SET(fact.value, value))
        return tare_fail(err, TARE_ERR_TOO_LARGE, "the build fact %s is longer than %d bytes", key,
                         TARE_FACT_SIZE - 1);

    size_t at = 0;
    while (at < build->count && strcmp(build->facts[at].key, key) < 0)
        at++;
    if (at == build->count || strcmp(build->facts[at].key, key) != 0) {
        if (build->count == TARE_FACTS_MAX)
            return tare_fail(err, TARE_ERR_TOO_LARGE,
                             "a build has at most %d facts; %s is one more", TARE_FACTS_MAX, key);
        memmove(build->facts + at + 1, build->facts + at, (build->count++ - at) * sizeof fact);
    }
    build->facts[at] = fact;
    update_id(build);
    return TARE_OK;
}

const char *tare_build_get(const struct tare_build *build, const char *key)
{
    for (size_t i = 0; i < build->count; i++)
        if (strcmp(build->facts[i].key, key) == 0)
            return build->facts[i].value;
    return NULL;
}

static bool states_all_of(const struct tare_build *build, const struct tare_build *other)
{
    for (const struct tare_fact *fact = other->facts; fact < other->facts + other->count; fact++) {
        const char *value = tare_build_get(build, fact->key);
        if (counts(fact) && (!value || strcmp(value, fact->value) != 0))
            return false;
    }
    return true;
}

bool tare_build_same(const struct tare_build *a, const struct tare_build *b)
{
    return states_all_of(a, b) && states_all_of(b, a);
}

void tare_build_first_id(const struct tare_build *build, char id[sizeof build->id])
{
    static const char *const hashed[] = {
        "compiler", "compiler_version", "cpu_hz",        "emulation", "kernel",
        "mcu",      "modules",          "opt",           "os",        "os_version",
        "policy",   "priority",         "timer_slack_ns"};
    struct tare_build listed;
    tare_build_init(&listed);
    for (const struct tare_fact *fact = build->facts; fact < build->facts + build->count; fact++)
        if (TARE_NAME_INDEX(hashed, fact->key) >= 0)
            tare_build_set(&listed, fact->key, fact->value, NULL);
    memcpy(id, listed.id, sizeof listed.id);
}
