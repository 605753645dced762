#include "facts.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistr.h>

static bool check(const char *key, const char *value, struct cli_error *err)
{
    const struct tare_pair *pair = NULL;

    if (!*key || key[strspn(key, "abcdefghijklmnopqrstuvwxyz0123456789_")] ||
        strlen(key) >= sizeof pair->key)
        return CLI_ERROR(err, CLI_USAGE, "a fact's key is 1 to %zu of a-z, 0-9 and _, not '%.40s'",
                         sizeof pair->key - 1, key);
    if (strlen(value) >= sizeof pair->value)
        return CLI_ERROR(err, CLI_USAGE, "the fact %s is longer than %zu bytes", key,
                         sizeof pair->value - 1);
    if (u8_check((const uint8_t *)value, strlen(value))) /* JSON has no other encoding. */
        return CLI_ERROR(err, CLI_USAGE, "the fact %s is not UTF-8", key);
    for (; *value; value++)
        if (iscntrl((unsigned char)*value))
            return CLI_ERROR(err, CLI_USAGE, "the fact %s holds a control character", key);
    return true;
}

bool tare_facts_set(struct tare_facts *facts, const char *key, const char *value,
                    struct cli_error *err)
{
    struct tare_pair *at = facts->items, *end = at + facts->count;

    if (!check(key, value, err))
        return false;
    while (at < end && strcmp(at->key, key) < 0)
        at++;
    if (at == end || strcmp(at->key, key) != 0) {
        if (facts->count == CLI_COUNT(facts->items))
            return CLI_ERROR(err, CLI_USAGE, "there are more than %zu facts", facts->count);
        memmove(at + 1, at, (size_t)(end - at) * sizeof *at);
        facts->count++;
    }
    snprintf(at->key, sizeof at->key, "%s", key);
    snprintf(at->value, sizeof at->value, "%s", value);
    return true;
}

static void copy_trimmed(char *to, size_t size, const char *from, const char *end)
{
    while (from < end && isspace((unsigned char)*from))
        from++;
    while (from < end && isspace((unsigned char)end[-1]))
        end--;
    snprintf(to, size, "%.*s", (int)(end - from), from);
}

bool tare_facts_parse_one(struct tare_facts *facts, const char *text, size_t size,
                          struct cli_error *err)
{
    /* A byte more than fits, so that check() sees what is too long. */
    char key[sizeof facts->items->key + 1], value[sizeof facts->items->value + 1];
    const char *equals = memchr(text, '=', size);

    copy_trimmed(key, sizeof key, text, equals ? equals : text + size);
    if (!equals)
        return CLI_ERROR(err, CLI_USAGE, "a fact is KEY=VALUE, not '%s'", key);
    copy_trimmed(value, sizeof value, equals + 1, text + size);
    return tare_facts_set(facts, key, value, err);
}

bool tare_text_check(const char *text, size_t size, struct cli_error *err)
{
    return strlen(text) == size ||
           CLI_ERROR(err, CLI_FAILED, "it holds zero bytes: it is damaged, or not saved as UTF-8");
}

bool tare_facts_parse(struct tare_facts *facts, const char *text, size_t size,
                      struct cli_error *err)
{
    if (!tare_text_check(text, size, err))
        return false;
    if (u8_startswith((const uint8_t *)text, (const uint8_t *)u8"\uFEFF"))
        text += strlen(u8"\uFEFF");
    for (int line = 1; *text; line++) {
        text += strspn(text, " \t");
        size = strcspn(text, "\r\n");

        if (size && *text != '#' && !tare_facts_parse_one(facts, text, size, err)) {
            cli_error_prefix(err, "line %d", line);
            return false;
        }
        text += size;
        text += *text == '\r';
        text += *text == '\n';
    }
    return true;
}

const char *tare_facts_get(const struct tare_facts *facts, const char *key)
{
    for (size_t i = 0; i < facts->count; i++)
        if (strcmp(facts->items[i].key, key) == 0)
            return facts->items[i].value;
    return NULL;
}

bool tare_fact_counts(const char *key)
{
    return strncmp(key, "info_", strlen("info_")) != 0;
}

static bool agrees(const struct tare_facts *build, const struct tare_pair *fact)
{
    const char *value = tare_facts_get(build, fact->key);

    return !tare_fact_counts(fact->key) || (value && strcmp(value, fact->value) == 0);
}

size_t tare_facts_distance(const struct tare_facts *wanted, const struct tare_facts *build)
{
    size_t distance = 0;

    for (size_t i = 0; i < wanted->count; i++)
        distance += !agrees(build, &wanted->items[i]);
    return distance;
}

bool tare_facts_agree_but_for_compiler(const struct tare_facts *wanted,
                                       const struct tare_facts *build)
{
    static const char *const compiler_keys[] = {"compiler", "compiler_version", "opt", "mcu"};

    for (size_t i = 0; i < wanted->count; i++) {
        bool passes = agrees(build, &wanted->items[i]);

        for (size_t key = 0; key < CLI_COUNT(compiler_keys); key++)
            passes |= strcmp(wanted->items[i].key, compiler_keys[key]) == 0;
        if (!passes)
            return false;
    }
    return true;
}

bool tare_facts_equal(const struct tare_facts *a, const struct tare_facts *b)
{
    return !tare_facts_distance(a, b) && !tare_facts_distance(b, a);
}

void tare_facts_explain(const struct tare_facts *wanted, const struct tare_facts *build,
                        struct cli_error *err)
{
    for (size_t i = 0; i < wanted->count; i++) {
        const struct tare_pair *fact = &wanted->items[i];
        const char *measured = tare_facts_get(build, fact->key);

        if (agrees(build, fact))
            continue;
        if (!measured)
            cli_error_add(err, "\n  %s: '%s' here, not stated there", fact->key, fact->value);
        else
            cli_error_add(err, "\n  %s: '%s' here, '%s' there", fact->key, fact->value, measured);
    }
}
