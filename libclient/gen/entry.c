#include "entry.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WHOLE_MAX 999999999999999
#define PPM_MAX 100000.0

void tare_verdict_read(const struct tare_value *json, struct tare_verdict *verdict)
{
    const char *health = tare_value_text(json, "health", "ok");

    verdict->health = strcmp(health, "ok") == 0        ? TARE_HEALTH_OK
                      : strcmp(health, "drifted") == 0 ? TARE_HEALTH_DRIFTED
                                                       : TARE_HEALTH_UNSAFE;
    snprintf(verdict->reason, sizeof verdict->reason, "%s",
             tare_value_text(json, "health_reason", "a later run disagrees with it"));
    verdict->stale = tare_value_flag(json, "stale");
    verdict->pinned = tare_value_flag(json, "pinned");
}

void tare_entry_alert(struct tare_entry *entry, const char *sentence)
{
    for (size_t i = 0; i < entry->alert_count; i++)
        if (strcmp(entry->alerts[i], sentence) == 0)
            return;
    if (entry->alert_count < CLI_COUNT(entry->alerts))
        snprintf(entry->alerts[entry->alert_count++], sizeof *entry->alerts, "%s", sentence);
}

bool tare_word_check(const char *what, const char *word, struct cli_error *err)
{
    size_t length = 0;

    while (isalnum((unsigned char)word[length]) ||
           (length && word[length] && strchr("_-.", word[length])))
        length++;
    if (length && length < TARE_WORD_SIZE && !word[length])
        return true;
    return CLI_ERROR(err, CLI_USAGE,
                     "the %s must be 1 to %d of letters, digits, '_', '-' and '.', starting with a "
                     "letter or digit",
                     what, TARE_WORD_SIZE - 1);
}

static void clear(struct tare_entry *entry)
{
    memset(entry, 0, sizeof *entry);
    entry->revision = entry->rate_ppb = entry->noise_ns = TARE_UNKNOWN;
    tare_covers_read(NULL, &entry->covers);
    TARE_EACH_FIELD (field)
        tare_field_set(field, &entry->constants, TARE_UNKNOWN);
}

void tare_entry_uncalibrated(struct tare_entry *entry, const char *board, const char *clock)
{
    static const char *const by_thousands[] = {"sec", "msec", "usec", "nsec"};
    int64_t hz = 1;

    clear(entry);
    snprintf(entry->board, sizeof entry->board, "%s", board);
    snprintf(entry->clock, sizeof entry->clock, "%s", clock);
    entry->uncalibrated = true;
    entry->constants.adjust = entry->constants.adjust_lone = (struct tare_adjusts){0};
    entry->constants.floor_ns = (struct tare_waits){0};
    for (size_t i = 0; i < CLI_COUNT(by_thousands); i++, hz *= 1000)
        if (strcmp(clock, by_thousands[i]) == 0)
            entry->constants.clock_hz = hz;
}

static bool read_word(const struct tare_value *json, const char *path, char *word,
                      struct cli_error *err)
{
    const char *text = tare_value_text(json, path, NULL);

    if (!text)
        return CLI_ERROR(err, CLI_FAILED, "%s is missing, or is not text", path);
    snprintf(word, TARE_WORD_SIZE, "%s", text);
    return tare_word_check(path, text, err);
}

static bool check_object(const struct tare_value *json, const char *path, struct cli_error *err)
{
    if (tare_value_get(json, path) && tare_value_type(json, path) != TARE_OBJECT)
        return CLI_ERROR(err, CLI_FAILED, "%s is not an object", path);
    return true;
}

/* Leaves *figure as it is if there is nothing at the path. */
static bool read_figure(const struct tare_value *json, const char *path, int64_t *figure,
                        struct cli_error *err)
{
    for (const char *dot = path; (dot = strchr(dot + 1, '.'));) {
        char group[TARE_WORD_SIZE];

        snprintf(group, sizeof group, "%.*s", (int)(dot - path), path);
        if (!check_object(json, group, err))
            return false;
    }
    if (!tare_value_get(json, path))
        return true;
    *figure = tare_value_int(json, path, INT64_MAX);
    return llabs(*figure) <= WHOLE_MAX ||
           CLI_ERROR(err, CLI_FAILED, "%s is not a whole number of at most 15 digits", path);
}

static bool read_facts(const struct tare_value *json, struct tare_facts *facts,
                       struct cli_error *err)
{
    if (!check_object(json, "build.facts", err))
        return false;
    TARE_EACH (fact, json, "build.facts") {
        const char *text = tare_value_text(fact, NULL, NULL);

        if (!text)
            return CLI_ERROR(err, CLI_FAILED, "the fact %.40s is not text", tare_value_key(fact));
        if (!tare_facts_set(facts, tare_value_key(fact), text, err))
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
    entry->noise_ns = tare_value_int(json, "noise_ns", TARE_UNKNOWN);
    tare_covers_read(json, &entry->covers);
    tare_verdict_read(json, &entry->verdict);
    TARE_EACH (alert, json, "alerts")
        tare_entry_alert(entry, tare_value_text(alert, NULL, "?"));
}

bool tare_entry_read(const struct tare_value *json, struct tare_entry *entry, struct cli_error *err)
{
    clear(entry);
    bool good = read_word(json, "board", entry->board, err) &&
                read_word(json, "clock", entry->clock, err) &&
                read_word(json, "origin", entry->origin, err) &&
                read_word(json, "status", entry->status, err) &&
                read_word(json, "build.id", entry->build, err) &&
                read_facts(json, &entry->facts, err) &&
                read_figure(json, "revision", &entry->revision, err);
    TARE_EACH_FIELD (field) {
        int64_t figure = TARE_UNKNOWN;

        good = good && read_figure(json, field->path, &figure, err);
        tare_field_set(field, &entry->constants, figure);
    }
    read_extras(json, entry);
    if (good && !entry->other_build && entry->revision < 1)
        good = CLI_ERROR(err, CLI_FAILED, "revision is missing, or is below 1");
    if (!good)
        err->status = CLI_FAILED;
    return good;
}

static void write_source(const struct tare_entry *entry, struct tare_value *json)
{
    cli_must(tare_value_set_text(json, "build.id", entry->build));
    for (size_t i = 0; i < entry->facts.count; i++) {
        char path[TARE_WORD_SIZE];

        snprintf(path, sizeof path, "build.facts.%s", entry->facts.items[i].key);
        cli_must(tare_value_set_text(json, path, entry->facts.items[i].value));
    }
    cli_must(tare_value_set_text(json, "origin", entry->origin));
    cli_must(tare_value_set_text(json, "status", entry->status));
    cli_must(entry->other_build ? tare_value_set_flag(json, "other_build", true)
                                : tare_value_set_int(json, "revision", entry->revision));
}

void tare_entry_append(const struct tare_entry *entry, struct tare_value *json, const char *path)
{
    struct tare_value *item = tare_value_new();

    cli_must(tare_value_set_text(item, "board", entry->board));
    cli_must(tare_value_set_text(item, "clock", entry->clock));
    if (entry->uncalibrated)
        cli_must(tare_value_set_flag(item, "uncalibrated", true));
    else
        write_source(entry, item);
    TARE_EACH_FIELD (field)
        cli_set_known(item, field->path, tare_field_get(field, &entry->constants));
    if (entry->rate_ppb != TARE_UNKNOWN)
        cli_must(tare_value_set_number(item, "rate.ppm", (double)entry->rate_ppb / 1000));
    tare_covers_write(&entry->covers, item);
    for (size_t i = 0; i < entry->alert_count; i++)
        cli_must(tare_value_append_text(item, "alerts", entry->alerts[i]));
    cli_append_owned(json, path, item);
}
