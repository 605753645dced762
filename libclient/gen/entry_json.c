#include "entry_json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WHOLE_MAX 999999999999999
#define PPM_MAX 100000.0

void tare_verdict_read(const struct tare_value *json, struct tare_verdict *verdict)
{
    const int health = TARE_NAME_INDEX(tare_health_names, tare_value_text(json, "health", "ok"));

    verdict->health = health < 0 ? TARE_UNSAFE : (enum tare_health)health;
    snprintf(verdict->reason, sizeof verdict->reason, "%s",
             tare_value_text(json, "health_reason", "a later run disagrees with it"));
    verdict->stale = tare_value_flag(json, "stale");
    verdict->pinned = tare_value_flag(json, "pinned");
}

static bool read_word(const struct tare_value *json, const char *path, char *word, size_t size,
                      struct tare_error *err)
{
    const char *text = tare_value_text(json, path, NULL);

    if (!text)
        return TARE_FALSE(err, CLI_FAILED, "%s is missing, or is not text", path);
    return !tare_name_check(path, text, err) &&
           (tare_text_copy(word, size, text) ||
            TARE_FALSE(err, CLI_FAILED, "%s is too long", path));
}

static bool check_object(const struct tare_value *json, const char *path, struct tare_error *err)
{
    if (tare_value_get(json, path) && tare_value_type(json, path) != TARE_OBJECT)
        return TARE_FALSE(err, CLI_FAILED, "%s is not an object", path);
    return true;
}

/* Leaves *figure as it is if there is nothing at the path. */
static bool read_figure(const struct tare_value *json, const char *path, int64_t *figure,
                        struct tare_error *err)
{
    for (const char *dot = path; (dot = strchr(dot + 1, '.'));) {
        char group[TARE_NAME_SIZE];

        snprintf(group, sizeof group, "%.*s", (int)(dot - path), path);
        if (!check_object(json, group, err))
            return false;
    }
    if (!tare_value_get(json, path))
        return true;
    *figure = tare_value_int(json, path, INT64_MAX);
    return llabs(*figure) <= WHOLE_MAX ||
           TARE_FALSE(err, CLI_FAILED, "%s is not a whole number of at most 15 digits", path);
}

static bool read_facts(const struct tare_value *json, struct tare_build *facts,
                       struct tare_error *err)
{
    if (!check_object(json, "build.facts", err))
        return false;
    TARE_EACH (fact, json, "build.facts") {
        const char *text = tare_value_text(fact, NULL, NULL);

        if (!text)
            return TARE_FALSE(err, CLI_FAILED, "the fact %.40s is not text", tare_value_key(fact));
        if (!tare_build_state(facts, tare_value_key(fact), text, err))
            return false;
    }
    return true;
}

/* What is missing or damaged stays unknown, which only costs time. */
static void read_covers(const struct tare_value *json, struct tare_constants *constants)
{
    for (enum tare_cover cover = 0; cover < TARE_COVERS; cover++) {
        const struct tare_value *item =
            tare_value_get(tare_value_get(json, "precise.covers"), tare_cover_names[cover]);
        struct tare_leads *leads = &constants->covers[cover];

        for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
            leads->lead[wait] = tare_value_int(item, tare_metric_names[wait], leads->lead[wait]);
        leads->share = tare_value_number(item, "share", NAN);
    }
    constants->leads_tried =
        !tare_value_get(json, "precise.tried") || tare_value_flag(json, "precise.tried");
}

/* A rate that is absurd is as good as none: the constants do not depend on it. */
static void read_extras(const struct tare_value *json, struct tare_entry *entry)
{
    const double ppm = tare_value_number(json, "rate.ppm", NAN);

    if (fabs(ppm) <= PPM_MAX)
        entry->rate_ppb = llround(ppm * 1000);
    entry->other_build = tare_value_flag(json, "other_build");
    entry->noise_ns = tare_value_int(json, "noise_ns", TARE_UNKNOWN);
    read_covers(json, &entry->constants);
    tare_verdict_read(json, &entry->verdict);
    TARE_EACH (alert, json, "alerts")
        tare_warn(&entry->alerts, "%s", tare_value_text(alert, NULL, "?"));
}

bool tare_entry_read(const struct tare_value *json, struct tare_entry *entry,
                     struct tare_error *err)
{
    tare_entry_init(entry);
    bool good = read_word(json, "board", entry->board, sizeof entry->board, err) &&
                read_word(json, "clock", entry->clock, sizeof entry->clock, err) &&
                read_word(json, "origin", entry->origin, sizeof entry->origin, err) &&
                read_word(json, "status", entry->status, sizeof entry->status, err) &&
                read_facts(json, &entry->build, err) &&
                read_word(json, "build.id", entry->build.id, sizeof entry->build.id, err) &&
                read_figure(json, "revision", &entry->revision, err);
    TARE_EACH_CONSTANT (row) {
        int64_t figure = TARE_UNKNOWN;

        good = good && read_figure(json, row->path, &figure, err);
        tare_constant_set(row, &entry->constants, figure);
    }
    read_extras(json, entry);
    if (good && !entry->other_build && entry->revision < 1)
        good = TARE_FALSE(err, CLI_FAILED, "revision is missing, or is below 1");
    if (!good)
        err->status = CLI_FAILED;
    return good;
}

static void write_source(const struct tare_entry *entry, struct tare_value *json)
{
    cli_must(tare_value_set_text(json, "build.id", entry->build.id));
    TARE_EACH_FACT (fact, &entry->build) {
        char path[TARE_NAME_SIZE];

        tare_text_format(path, sizeof path, "build.facts.%s", fact->key);
        cli_must(tare_value_set_text(json, path, fact->value));
    }
    cli_must(tare_value_set_text(json, "origin", entry->origin));
    cli_must(tare_value_set_text(json, "status", entry->status));
    cli_must(entry->other_build ? tare_value_set_flag(json, "other_build", true)
                                : tare_value_set_int(json, "revision", entry->revision));
}

static void write_covers(const struct tare_constants *constants, struct tare_value *json)
{
    for (enum tare_cover cover = 0; cover < TARE_COVERS; cover++) {
        const struct tare_leads *leads = &constants->covers[cover];
        char path[TARE_NAME_SIZE];

        if (!tare_waits_known(leads->lead) || cover == TARE_USUAL_COVER) /* That is a row. */
            continue;
        struct tare_value *item = cli_object();

        for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
            cli_set_known(item, tare_metric_names[wait], leads->lead[wait]);
        if (!isnan(leads->share))
            cli_must(tare_value_set_number(item, "share", leads->share));
        snprintf(path, sizeof path, "precise.covers.%s", tare_cover_names[cover]);
        cli_set_owned(json, path, item);
    }
    if (tare_constants_have_leads(constants) && !constants->leads_tried)
        cli_must(tare_value_set_flag(json, "precise.tried", false));
}

void tare_entry_append(const struct tare_entry *entry, struct tare_value *json, const char *path)
{
    struct tare_value *item = cli_object();

    cli_must(tare_value_set_text(item, "board", entry->board));
    cli_must(tare_value_set_text(item, "clock", entry->clock));
    if (entry->uncalibrated)
        cli_must(tare_value_set_flag(item, "uncalibrated", true));
    else
        write_source(entry, item);
    TARE_EACH_CONSTANT (row)
        cli_set_known(item, row->path, tare_constant_get(row, &entry->constants));
    if (entry->rate_ppb != TARE_UNKNOWN)
        cli_must(tare_value_set_number(item, "rate.ppm", (double)entry->rate_ppb / 1000));
    write_covers(&entry->constants, item);
    for (size_t i = 0; i < entry->alerts.count; i++)
        cli_must(tare_value_append_text(item, "alerts", entry->alerts.items[i]));
    cli_append_owned(json, path, item);
}
