#include "facts.h"

#include <ctype.h>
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

bool tare_fact_counts(const struct tare_fact *fact)
{
    return strncmp(fact->key, INFORMATIVE_PREFIX, strlen(INFORMATIVE_PREFIX)) != 0;
}

static void update_id(struct tare_build *build)
{
    uint32_t hash = HASH_START;
    bool stated = false;
    TARE_EACH_FACT (fact, build) {
        if (!tare_fact_counts(fact))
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

unsigned tare_build_set(struct tare_build *build, const char *key, const char *value,
                        struct tare_error *err)
{
    struct tare_fact fact = {0};
    if (!TARE_TEXT_SET(fact.key, key) || !*key || key[strspn(key, KEY_CHARACTERS)])
        return tare_fail(err, TARE_BAD_INPUT,
                         "\"%s\" is not the key of a build fact: use 1 to %d of a-z, 0-9 and '_'",
                         fact.key, TARE_LABEL_SIZE - 1);
    if (!TARE_TEXT_SET(fact.value, value))
        return tare_fail(err, TARE_BAD_INPUT, "the build fact %s is longer than %d bytes", key,
                         TARE_FACT_SIZE - 1);

    size_t at = 0;
    while (at < build->count && strcmp(build->facts[at].key, key) < 0)
        at++;
    if (at == build->count || strcmp(build->facts[at].key, key) != 0) {
        if (build->count == TARE_FACTS_MAX)
            return tare_fail(err, TARE_BAD_INPUT, "a build has at most %d facts; %s is one more",
                             TARE_FACTS_MAX, key);
        memmove(build->facts + at + 1, build->facts + at, (build->count++ - at) * sizeof fact);
    }
    build->facts[at] = fact;
    update_id(build);
    return 0;
}

bool tare_build_state(struct tare_build *build, const char *key, const char *value,
                      struct tare_error *err)
{
    if (tare_build_set(build, key, value, err))
        return false;
    return strcmp(tare_build_get(build, key), value) == 0 ||
           TARE_FALSE(err, TARE_BAD_INPUT, "the fact %s holds a control character, or is not UTF-8",
                      key);
}

static void copy_trimmed(char *to, size_t size, const char *from, const char *end)
{
    while (from < end && isspace((unsigned char)*from))
        from++;
    while (from < end && isspace((unsigned char)end[-1]))
        end--;
    snprintf(to, size, "%.*s", (int)(end - from), from);
}

bool tare_build_parse_one(struct tare_build *build, const char *text, size_t size,
                          struct tare_error *err)
{
    /* A byte more than fits, so that what is too long is seen to be. */
    char key[TARE_LABEL_SIZE + 1], value[TARE_FACT_SIZE + 1];
    const char *equals = memchr(text, '=', size);
    copy_trimmed(key, sizeof key, text, equals ? equals : text + size);
    if (!equals)
        return TARE_FALSE(err, TARE_BAD_INPUT, "a fact is KEY=VALUE, not '%s'", key);
    copy_trimmed(value, sizeof value, equals + 1, text + size);
    return tare_build_state(build, key, value, err);
}

bool tare_build_parse(struct tare_build *build, const char *text, struct tare_error *err)
{
    for (int line = 1; *text; line++) {
        text += strspn(text, " \t");
        const size_t size = strcspn(text, "\r\n");
        if (size && *text != '#' && !tare_build_parse_one(build, text, size, err)) {
            tare_error_prefix(err, "line %d", line);
            return false;
        }
        text += size;
        text += *text == '\r';
        text += *text == '\n';
    }
    return true;
}

const char *tare_build_get(const struct tare_build *build, const char *key)
{
    for (size_t i = 0; i < build->count; i++)
        if (strcmp(build->facts[i].key, key) == 0)
            return build->facts[i].value;
    return NULL;
}

bool tare_build_runs_on(const struct tare_build *build, const char *os)
{
    const char *stated = tare_build_get(build, "os");
    return stated && strcmp(stated, os) == 0;
}

bool tare_build_agrees(const struct tare_build *build, const struct tare_fact *fact)
{
    const char *value = tare_build_get(build, fact->key);
    return !tare_fact_counts(fact) || (value && strcmp(value, fact->value) == 0);
}

size_t tare_build_distance(const struct tare_build *wanted, const struct tare_build *build)
{
    size_t distance = 0;
    TARE_EACH_FACT (fact, wanted)
        distance += !tare_build_agrees(build, fact);
    return distance;
}

bool tare_build_agrees_but_for_code(const struct tare_build *wanted, const struct tare_build *build)
{
    TARE_EACH_FACT (fact, wanted) {
        const bool counts = tare_fact_counts(fact);
        const char *value =
            tare_build_get(build, fact->key + (counts ? 0 : strlen(INFORMATIVE_PREFIX)));
        if (strcmp(fact->key, TARE_TIMER_CODE) != 0 &&
            (value ? strcmp(value, fact->value) != 0 : counts))
            return false;
    }
    return true;
}

bool tare_build_has_own_service(const struct tare_build *build)
{
    const char *code = tare_build_get(build, TARE_TIMER_CODE);
    return code && strncmp(code, "tare-", strlen("tare-")) == 0;
}

bool tare_build_same(const struct tare_build *a, const struct tare_build *b)
{
    return !tare_build_distance(a, b) && !tare_build_distance(b, a);
}

void tare_build_first_id(const struct tare_build *build, char id[sizeof build->id])
{
    static const char *const hashed[] = {
        "compiler", "compiler_version", "cpu_hz",        "emulation", "kernel",
        "mcu",      "modules",          "opt",           "os",        "os_version",
        "policy",   "priority",         "timer_slack_ns"};
    struct tare_build listed;
    tare_build_init(&listed);
    TARE_EACH_FACT (fact, build)
        if (TARE_NAME_INDEX(hashed, fact->key) >= 0)
            tare_build_set(&listed, fact->key, fact->value, NULL);
    memcpy(id, listed.id, sizeof listed.id);
}
