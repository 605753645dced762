#include "constants.h"

#include <string.h>

#define AT(member) #member, offsetof(struct tare_constants, member)

const struct tare_field tare_fields[] = {
    {AT(clock_hz), TARE_FIELD_CLOCK, TARE_IN_HZ, "HZ"},
    {AT(tick_ns), TARE_FIELD_CLOCK, TARE_IN_NS, NULL},
    {AT(adjust.set), TARE_FIELD_ADJUST, TARE_IN_TICKS, "ADJUST_SET"},
    {AT(adjust.sleep), TARE_FIELD_ADJUST, TARE_IN_TICKS, "ADJUST_SLEEP"},
    {AT(adjust.clock_start), TARE_FIELD_ADJUST, TARE_IN_TICKS, "ADJUST_CLOCK_START"},
    {AT(adjust_lone.set), TARE_FIELD_ADJUST, TARE_IN_TICKS, NULL},
    {AT(adjust_lone.sleep), TARE_FIELD_ADJUST, TARE_IN_TICKS, NULL},
    {AT(adjust_lone.clock_start), TARE_FIELD_ADJUST, TARE_IN_TICKS, NULL},
    {AT(pad.set), TARE_FIELD_PAD, TARE_IN_TICKS, "PAD_SET"},
    {AT(pad.sleep), TARE_FIELD_PAD, TARE_IN_TICKS, "PAD_SLEEP"},
    {AT(precise.lead.set), TARE_FIELD_LEAD, TARE_IN_TICKS, "LEAD_SET"},
    {AT(precise.lead.sleep), TARE_FIELD_LEAD, TARE_IN_TICKS, "LEAD_SLEEP"},
    {AT(floor_ns.set), TARE_FIELD_MARGIN, TARE_IN_NS, "FLOOR_SET"},
    {AT(floor_ns.sleep), TARE_FIELD_MARGIN, TARE_IN_NS, "FLOOR_SLEEP"},
    {AT(shortest_safe_ns.set), TARE_FIELD_MARGIN, TARE_IN_NS, "SHORTEST_SAFE_SET"},
    {AT(shortest_safe_ns.sleep), TARE_FIELD_MARGIN, TARE_IN_NS, "SHORTEST_SAFE_SLEEP"},
    {AT(overhead_ns.irq), TARE_FIELD_OVERHEAD, TARE_IN_NS, NULL},
    {AT(overhead_ns.kernel), TARE_FIELD_OVERHEAD, TARE_IN_NS, NULL},
    {AT(overhead_ns.user), TARE_FIELD_OVERHEAD, TARE_IN_NS, NULL},
    {AT(alarm_ns), TARE_FIELD_OVERHEAD, TARE_IN_NS, NULL},
    {AT(guard_ns), TARE_FIELD_MARGIN, TARE_IN_NS, NULL},
    {0},
};

int64_t tare_field_get(const struct tare_field *field, const struct tare_constants *constants)
{
    return *(const int64_t *)((const char *)constants + field->offset);
}

void tare_field_set(const struct tare_field *field, struct tare_constants *constants, int64_t value)
{
    *(int64_t *)((char *)constants + field->offset) = value;
}

const char *tare_group_key(const char *group, size_t index)
{
    const size_t length = strlen(group);

    TARE_EACH_FIELD (field)
        if (strncmp(field->path, group, length) == 0 && field->path[length] == '.' && !index--)
            return field->path + length + 1;
    return NULL;
}

bool tare_waits_known(const struct tare_waits *waits)
{
    return waits->set != TARE_UNKNOWN || waits->sleep != TARE_UNKNOWN;
}

bool tare_adjusts_known(const struct tare_adjusts *adjust)
{
    return adjust->set != TARE_UNKNOWN || adjust->sleep != TARE_UNKNOWN;
}

const struct tare_adjusts *tare_constants_lone(const struct tare_constants *constants)
{
    return tare_adjusts_known(&constants->adjust_lone) ? &constants->adjust_lone
                                                       : &constants->adjust;
}

static int64_t lesser(int64_t a, int64_t b)
{
    return a == TARE_UNKNOWN || (b != TARE_UNKNOWN && b < a) ? b : a;
}

static int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b; /* TARE_UNKNOWN is below every figure. */
}

/* What a sleep takes off in all. */
static int64_t total(const struct tare_adjusts *adjust)
{
    return greater(adjust->set, 0) + greater(adjust->sleep, 0);
}

/* The least set and the least total: a sleep takes off both adjusts. */
static struct tare_adjusts least(const struct tare_adjusts *a, const struct tare_adjusts *b)
{
    const int64_t sum = lesser(a->sleep == TARE_UNKNOWN ? TARE_UNKNOWN : total(a),
                               b->sleep == TARE_UNKNOWN ? TARE_UNKNOWN : total(b));
    struct tare_adjusts adjust = {lesser(a->set, b->set), TARE_UNKNOWN,
                                  lesser(a->clock_start, b->clock_start)};

    if (sum != TARE_UNKNOWN) {
        adjust.set = adjust.set < sum ? adjust.set : sum;
        adjust.sleep = sum - greater(adjust.set, 0);
    }
    return adjust;
}

void tare_constants_merge(struct tare_constants *constants, const struct tare_constants *other)
{
    constants->adjust_lone = least(tare_constants_lone(constants), tare_constants_lone(other));
    constants->adjust = least(&constants->adjust, &other->adjust);
    TARE_EACH_FIELD (field) {
        const int64_t a = tare_field_get(field, constants), b = tare_field_get(field, other);

        if (field->kind != TARE_FIELD_ADJUST)
            tare_field_set(field, constants,
                           field->kind == TARE_FIELD_OVERHEAD ? lesser(a, b) : greater(a, b));
    }
}
