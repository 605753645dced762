#include "covers.h"

#include <math.h>
#include <string.h>

#include "alloc.h"

static const struct {
    const char *name, *path;
    double share;
} rows[TARE_COVER_COUNT] = {{"p50", "precise.covers.p50", 0.5},
                            {"p90", "precise.covers.p90", 0.9},
                            {"p99", "precise.covers.p99", 0.99},
                            {"max", "precise.covers.max", 1}};

void tare_covers_read(const struct tare_value *profile, struct tare_covers *covers)
{
    for (size_t i = 0; i < TARE_COVER_COUNT; i++) {
        const struct tare_value *json = tare_value_get(profile, rows[i].path);

        covers->items[i] = (struct tare_cover){{tare_value_int(json, "set", TARE_UNKNOWN),
                                                tare_value_int(json, "sleep", TARE_UNKNOWN)},
                                               tare_value_number(json, "share", NAN)};
    }
    covers->untried =
        tare_value_get(profile, "precise.tried") && !tare_value_flag(profile, "precise.tried");
}

void tare_covers_write(const struct tare_covers *covers, struct tare_value *profile)
{
    for (size_t i = 0; i < TARE_COVER_COUNT; i++) {
        const struct tare_cover *cover = &covers->items[i];

        if (!tare_waits_known(&cover->lead))
            continue;
        struct tare_value *json = tare_value_new();

        cli_set_known(json, "set", cover->lead.set);
        cli_set_known(json, "sleep", cover->lead.sleep);
        if (!isnan(cover->share))
            cli_must(tare_value_set_number(json, "share", cover->share));
        cli_set_owned(profile, rows[i].path, json);
    }
    if (covers->untried)
        cli_must(tare_value_set_flag(profile, "precise.tried", false));
}

void tare_covers_merge(struct tare_covers *covers, const struct tare_covers *other)
{
    for (size_t i = 0; i < TARE_COVER_COUNT; i++) {
        struct tare_waits *lead = &covers->items[i].lead;
        const struct tare_waits *more = &other->items[i].lead;

        lead->set = lead->set > more->set ? lead->set : more->set;
        lead->sleep = lead->sleep > more->sleep ? lead->sleep : more->sleep;
        covers->items[i].share = fmin(covers->items[i].share, other->items[i].share);
    }
    covers->untried |= other->untried;
}

const struct tare_cover *tare_covers_find(const struct tare_covers *covers, const char *name)
{
    for (size_t i = 0; i < TARE_COVER_COUNT; i++)
        if (strcmp(rows[i].name, name) == 0 && tare_waits_known(&covers->items[i].lead))
            return &covers->items[i];
    return NULL;
}

bool tare_covers_capped(const struct tare_covers *covers, const char *name)
{
    const struct tare_cover *cover = tare_covers_find(covers, name);

    return cover && cover->share < rows[cover - covers->items].share;
}
