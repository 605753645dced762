#include "entry.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define WHOLE_MAX 999999999999999.0
#define PPM_MAX 100000.0

/* A member's name is its path in JSON. */
#define FIELD(member)                                \
    {                                                \
#member, offsetof(struct tare_entry, member) \
    }
const struct tare_field tare_fields[] = {
    FIELD(clock_hz),           FIELD(tick_ns),
    FIELD(adjust.set),         FIELD(adjust.sleep),
    FIELD(adjust.clock_start), FIELD(adjust_lone.set),
    FIELD(adjust_lone.sleep),  FIELD(adjust_lone.clock_start),
    FIELD(floor_ns.set),       FIELD(floor_ns.sleep),
    FIELD(overhead_ns.irq),    FIELD(overhead_ns.kernel),
    FIELD(overhead_ns.user),   FIELD(guard_ns),
};
const size_t tare_field_count = TARE_LENGTH(tare_fields);

static int64_t *place(struct tare_entry *entry, const struct tare_field *field)
{
    return (int64_t *)((char *)entry + field->offset);
}

int64_t tare_entry_get(const struct tare_entry *entry, const struct tare_field *field)
{
    return *(const int64_t *)((const char *)entry + field->offset);
}

bool tare_constants_known(const struct tare_constants *adjust)
{
    return adjust->set != TARE_UNKNOWN || adjust->sleep != TARE_UNKNOWN;
}

const struct tare_constants *tare_entry_lone(const struct tare_entry *entry)
{
    return tare_constants_known(&entry->adjust_lone) ? &entry->adjust_lone : &entry->adjust;
}

int64_t tare_constants_total(const struct tare_constants *adjust)
{
    return (adjust->set == TARE_UNKNOWN ? 0 : adjust->set) +
           (adjust->sleep == TARE_UNKNOWN ? 0 : adjust->sleep);
}

bool tare_word_check(const char *what, const char *word, struct tare_why *why)
{
    size_t length = 0;

    while (isalnum((unsigned char)word[length]) ||
           (length && word[length] && strchr("_-.", word[length])))
        length++;
    if (length && length < TARE_WORD_SIZE && !word[length])
        return true;
    return TARE_FAIL(why, WRONG_CALL,
                     "the %s must be 1 to %d of letters, digits, '_', '-' and '.', starting with a "
                     "letter or digit",
                     what, TARE_WORD_SIZE - 1);
}

static void clear(struct tare_entry *entry)
{
    memset(entry, 0, sizeof *entry);
    entry->revision = entry->rate_ppb = TARE_UNKNOWN;
    for (size_t i = 0; i < tare_field_count; i++)
        *place(entry, &tare_fields[i]) = TARE_UNKNOWN;
}

void tare_entry_uncalibrated(struct tare_entry *entry, const char *board, const char *clock)
{
    static const char *const by_thousands[] = {"sec", "msec", "usec", "nsec"};
    int64_t hz = 1;

    clear(entry);
    snprintf(entry->board, sizeof entry->board, "%s", board);
    snprintf(entry->clock, sizeof entry->clock, "%s", clock);
    entry->uncalibrated = true;
    entry->adjust = entry->adjust_lone = (struct tare_constants){0, 0, 0};
    entry->floor_ns.set = entry->floor_ns.sleep = 0;
    for (size_t i = 0; i < TARE_LENGTH(by_thousands); i++, hz *= 1000)
        if (strcmp(clock, by_thousands[i]) == 0)
            entry->clock_hz = hz;
}

static bool read_word(const struct tare_value *json, const char *path, char *word,
                      struct tare_why *why)
{
    const char *text = tare_value_text(json, path, NULL);

    if (!text)
        return TARE_FAIL(why, FAILED, "%s is missing, or is not text", path);
    snprintf(word, TARE_WORD_SIZE, "%s", text);
    return tare_word_check(path, text, why);
}

static bool check_object(const struct tare_value *json, const char *path, struct tare_why *why)
{
    if (tare_value_get(json, path) && tare_value_type(json, path) != TARE_OBJECT)
        return TARE_FAIL(why, FAILED, "%s is not an object", path);
    return true;
}

static bool read_field(const struct tare_value *json, const struct tare_field *field,
                       struct tare_entry *entry, struct tare_why *why)
{
    const double value = tare_value_number(json, field->path, NAN);
    const char *dot = strchr(field->path, '.');

    if (dot) {
        char group[TARE_WORD_SIZE];

        snprintf(group, sizeof group, "%.*s", (int)(dot - field->path), field->path);
        if (!check_object(json, group, why))
            return false;
    }
    if (!tare_value_get(json, field->path))
        return true;
    if (!(fabs(value) <= WHOLE_MAX) || value != (double)(int64_t)value)
        return TARE_FAIL(why, FAILED, "%s is not a whole number of at most 15 digits", field->path);
    *place(entry, field) = (int64_t)value;
    return true;
}

static bool read_facts(const struct tare_value *json, struct tare_facts *facts,
                       struct tare_why *why)
{
    if (!check_object(json, "build.facts", why))
        return false;
    TARE_EACH (fact, json, "build.facts") {
        const char *text = tare_value_text(fact, NULL, NULL);

        if (!text)
            return TARE_FAIL(why, FAILED, "the fact %.40s is not text", tare_value_key(fact));
        if (!tare_facts_set(facts, tare_value_key(fact), text, why))
            return false;
    }
    return true;
}

/* A rate that is absurd is as good as none: the constants do not depend on it. */
static void read_extras(const struct tare_value *json, struct tare_entry *entry)
{
    const double ppm = tare_value_number(json, "rate.ppm", NAN);

    if (fabs(ppm) <= PPM_MAX)
        entry->rate_ppb = llround(ppm * 1000);
    entry->other_build = tare_value_flag(json, "other_build");
    snprintf(entry->health, sizeof entry->health, "%s", tare_value_text(json, "health", "ok"));
    snprintf(entry->health_reason, sizeof entry->health_reason, "%s",
             tare_value_text(json, "health_reason", "a later run disagrees with it"));
}

bool tare_entry_read(const struct tare_value *json, struct tare_entry *entry, struct tare_why *why)
{
    static const struct tare_field revision = FIELD(revision);

    clear(entry);
    bool good = read_word(json, "board", entry->board, why) &&
                read_word(json, "clock", entry->clock, why) &&
                read_word(json, "origin", entry->origin, why) &&
                read_word(json, "status", entry->status, why) &&
                read_word(json, "build.id", entry->build, why) &&
                read_facts(json, &entry->facts, why) && read_field(json, &revision, entry, why);
    for (size_t i = 0; good && i < tare_field_count; i++)
        good = read_field(json, &tare_fields[i], entry, why);
    read_extras(json, entry);
    if (good && !entry->other_build && entry->revision < 1)
        good = TARE_FAIL(why, FAILED, "revision is missing, or is below 1");
    if (!good)
        why->kind = TARE_WHY_FAILED;
    return good;
}

static bool write_source(const struct tare_entry *entry, struct tare_value *json)
{
    if (entry->uncalibrated)
        return !tare_value_set_flag(json, "uncalibrated", true);
    bool good = !tare_value_set_text(json, "build.id", entry->build);

    for (size_t i = 0; good && i < entry->facts.count; i++) {
        char path[TARE_WORD_SIZE];

        snprintf(path, sizeof path, "build.facts.%s", entry->facts.items[i].key);
        good = !tare_value_set_text(json, path, entry->facts.items[i].value);
    }
    return good && !tare_value_set_text(json, "origin", entry->origin) &&
           !tare_value_set_text(json, "status", entry->status) &&
           !(entry->other_build ? tare_value_set_flag(json, "other_build", true)
                                : tare_value_set_int(json, "revision", entry->revision));
}

bool tare_entry_append(const struct tare_entry *entry, struct tare_value *json, const char *path)
{
    struct tare_value *item = tare_value_new();
    bool good = !tare_value_set_text(item, "board", entry->board) &&
                !tare_value_set_text(item, "clock", entry->clock) && write_source(entry, item);

    for (size_t i = 0; good && i < tare_field_count; i++) {
        const int64_t value = tare_entry_get(entry, &tare_fields[i]);

        good = value == TARE_UNKNOWN || !tare_value_set_int(item, tare_fields[i].path, value);
    }
    if (good && entry->rate_ppb != TARE_UNKNOWN)
        good = !tare_value_set_number(item, "rate.ppm", (double)entry->rate_ppb / 1000);
    good = good && !tare_value_append(json, path, item);
    tare_value_free(item);
    return good;
}
