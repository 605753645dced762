#include "constants.h"

#include <math.h>

const char *const tare_cover_names[] = {"p50", "p90", "p99", "max", "budget"};
const double tare_cover_shares[] = {0.5, 0.9, 0.99, 1, 0};

#define ROW(path, member, kind, unit, macro, label) \
    {path, offsetof(struct tare_constants, member), TARE_KIND_##kind, TARE_IN_##unit, macro, label},
const struct tare_constant tare_constant_rows[] = {TARE_CONSTANT_ROWS(ROW){0}};

void tare_constants_init(struct tare_constants *constants)
{
    for (enum tare_cover cover = 0; cover < TARE_COVERS; cover++)
        constants->covers[cover] = (struct tare_leads){{TARE_UNMEASURED, TARE_UNMEASURED}, NAN};
    constants->leads_tried = false;
    TARE_EACH_CONSTANT (row)
        tare_constant_set(row, constants, TARE_UNMEASURED);
}

int64_t tare_constant_get(const struct tare_constant *row, const struct tare_constants *constants)
{
    return *(const int64_t *)((const char *)constants + row->offset);
}

void tare_constant_set(const struct tare_constant *row, struct tare_constants *constants,
                       int64_t value)
{
    *(int64_t *)((char *)constants + row->offset) = value;
}

bool tare_waits_known(const int64_t waits[TARE_WAITS])
{
    return waits[TARE_SET] != TARE_UNMEASURED || waits[TARE_SLEEP] != TARE_UNMEASURED;
}

bool tare_adjusts_known(struct tare_adjusts adjust)
{
    return tare_waits_known(adjust.parts);
}

bool tare_constants_have_adjust(const struct tare_constants *constants)
{
    TARE_EACH_CONSTANT (row)
        if (row->kind == TARE_KIND_ADJUST && tare_constant_get(row, constants) > 0)
            return true;
    return false;
}

bool tare_constants_have_leads(const struct tare_constants *constants)
{
    return tare_waits_known(constants->covers[TARE_USUAL_COVER].lead);
}

bool tare_constants_have_pad(const struct tare_constants *constants)
{
    return constants->pad[TARE_SET] > 0 || constants->pad[TARE_SLEEP] > 0;
}

struct tare_adjusts tare_constants_lone(const struct tare_constants *constants)
{
    return tare_adjusts_known(constants->adjust_lone) ? constants->adjust_lone : constants->adjust;
}

enum tare_cover tare_usual_cover(const struct tare_constants *constants)
{
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        if (constants->TARE_LEAD(wait) < constants->covers[TARE_COVER_P99].lead[wait])
            return TARE_COVER_BUDGET;
    return TARE_COVER_P99;
}

bool tare_leads_capped(const struct tare_constants *constants, enum tare_cover cover)
{
    return constants->covers[cover].share < tare_cover_shares[cover];
}

static void pool_leads(struct tare_leads *pooled, const struct tare_leads *other)
{
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        pooled->lead[wait] = tare_greater(pooled->lead[wait], other->lead[wait]);
    pooled->share = fmin(pooled->share, other->share);
}

void tare_constants_pool(struct tare_constants *pooled, const struct tare_constants *other)
{
    if (tare_adjusts_known(pooled->adjust_lone) || tare_adjusts_known(other->adjust_lone))
        pooled->adjust_lone =
            tare_adjust_least(tare_constants_lone(pooled), tare_constants_lone(other));
    pooled->adjust = tare_adjust_least(pooled->adjust, other->adjust);
    for (enum tare_cover cover = 0; cover < TARE_COVERS; cover++)
        pool_leads(&pooled->covers[cover], &other->covers[cover]);
    pooled->leads_tried &= other->leads_tried;
    TARE_EACH_CONSTANT (row) {
        const int64_t a = tare_constant_get(row, pooled), b = tare_constant_get(row, other);
        if (row->kind == TARE_KIND_OVERHEAD)
            tare_constant_set(row, pooled, tare_lesser(a, b));
        else if (row->kind != TARE_KIND_ADJUST)
            tare_constant_set(row, pooled, tare_greater(a, b));
    }
}
