#include "facts.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789_"

/* Version 1. Stored ids depend on this list and on the hash below: neither may change. */
static const char *const HASHED_KEYS[] = {
    "compiler", "compiler_version", "cpu_hz", "emulation", "kernel",        "mcu", "modules", "opt",
    "os",       "os_version",       "policy", "priority",  "timer_slack_ns"};

/* FNV-1a, 32 bits. */
#define HASH_START UINT32_C(2166136261)
static uint32_t hash_text(uint32_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * UINT32_C(16777619);
    return hash;
}

static void update_id(struct tare_build *build)
{
    uint32_t hash = HASH_START;
    bool stated = false;
    for (size_t i = 0; i < TARE_COUNT(HASHED_KEYS); i++) {
        const char *value = tare_build_get(build, HASHED_KEYS[i]);
        if (!value)
            continue;
        const char *line[] = {HASHED_KEYS[i], "=", value, "\n"};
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
