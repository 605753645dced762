#include "plan.h"

#define TARE_REQUEST_MAX 0x3FFFFFFFUL

bool tare_plan_valid(const struct tare_plan *plan)
{
    bool one_chunk = plan->op >= TARE_OP_EVERY_ABSOLUTE;
    return plan->op < TARE_OP_COUNT && plan->flags <= TARE_PLAN_FLAGS_KNOWN && plan->count > 0 &&
           (!one_chunk || plan->count <= TARE_PLAN_CHUNK) && plan->base <= TARE_REQUEST_MAX &&
           plan->span > 0 && plan->span <= TARE_PLAN_SPAN_MAX && plan->gap <= TARE_PLAN_SPAN_MAX &&
           plan->gap <= plan->base;
}

bool tare_plan_possible(const struct tare_plan *plan, uint32_t abilities)
{
    uint16_t needs = 0;
    if (plan->flags & TARE_PLAN_PRECISE)
        needs = plan->op == TARE_OP_SET || plan->op == TARE_OP_PACE_SET ? TARE_CAN_PRECISE_SET
                                                                        : TARE_CAN_PRECISE;
    else if (plan->op == TARE_OP_PACE_SET)
        needs = TARE_CAN_PERIODIC;
    else if (plan->op >= TARE_OP_SET_COST && plan->op <= TARE_OP_SET)
        needs = TARE_CAN_SET;
    if (plan->op >= TARE_OP_PACE_SET)
        needs |= TARE_CAN_PACE;
    if (plan->flags & (TARE_PLAN_OVERLAP | TARE_PLAN_PENDING))
        needs |= TARE_CAN_SET;
    if (plan->op == TARE_OP_UNTIL ||
        (plan->op == TARE_OP_EVERY_ABSOLUTE && !(abilities & TARE_CAN_PERIODIC)))
        needs |= TARE_CAN_UNTIL;
    if (plan->flags & TARE_PLAN_LOAD)
        needs |= TARE_CAN_LOAD;
    if (plan->flags & TARE_PLAN_COLD)
        needs |= TARE_CAN_COLD;
    if (plan->flags & TARE_PLAN_MARK)
        needs |= TARE_CAN_MARK;
    if (plan->flags & TARE_PLAN_ALARM)
        needs |= TARE_CAN_ALARM;
    if ((plan->op == TARE_OP_ENTRY || plan->op == TARE_OP_EXPIRY) &&
        (abilities & TARE_CAN_TASK_CALLBACKS))
        return false;
    return (abilities & needs) == needs;
}

static bool coprime(uint16_t a, uint16_t b)
{
    while (b) {
        uint16_t rest = a % b;
        a = b;
        b = rest;
    }
    return a == 1;
}

static void walk_start(struct tare_walk *walk, uint16_t span, uint16_t seed)
{
    walk->span = span;
    walk->at = seed % span;
    walk->stride = span / 2 + span / 8 - span / 128; /* Near the golden section. */
    while (!coprime(walk->stride, span))
        walk->stride++;
}

static void walk_next(struct tare_walk *walk)
{
    walk->at += walk->stride;
    if (walk->at >= walk->span)
        walk->at -= walk->span;
}

static void draw(const struct tare_plan *plan, struct tare_plan_cursor *cursor)
{
    uint16_t random = cursor->random; /* xorshift, in 16 bits for the sake of 8-bit cores */
    random ^= (uint16_t)(random << 7);
    random ^= random >> 9;
    random ^= (uint16_t)(random << 8);
    cursor->random = random;
    cursor->spins = (uint16_t)((uint32_t)random * plan->phase >> 16);
    if (!(plan->flags & TARE_PLAN_LADDER))
        cursor->request = plan->base + cursor->requests.at;
    cursor->other = cursor->request - plan->gap + cursor->gaps.at;
}

void tare_plan_start(const struct tare_plan *plan, struct tare_plan_cursor *cursor)
{
    bool ladder = plan->flags & TARE_PLAN_LADDER;
    cursor->random = plan->seed | 1U;
    cursor->request = plan->base;
    walk_start(&cursor->requests, plan->span, ladder ? 0 : plan->seed);
    walk_start(&cursor->gaps, 2 * plan->gap + 1, plan->seed);
    draw(plan, cursor);
}

void tare_plan_next(const struct tare_plan *plan, struct tare_plan_cursor *cursor)
{
    walk_next(&cursor->requests);
    walk_next(&cursor->gaps);
    if ((plan->flags & TARE_PLAN_LADDER) && cursor->requests.at == 0)
        cursor->request = tare_plan_rung_below(cursor->request);
    draw(plan, cursor);
}

uint32_t tare_plan_rung_below(uint32_t request)
{
    /* About 11/16, which leaves few round numbers, so that a timer's rounding shows. */
    return request <= 2 ? 1 : request - request / 4 - request / 16 - 1;
}

bool tare_plan_is_relative(const struct tare_plan *plan)
{
    return plan->op >= TARE_OP_SET && plan->op < TARE_OP_PACE_SET &&
           !(plan->flags & (TARE_PLAN_FINE | TARE_PLAN_SPUN | TARE_PLAN_ALARM));
}

uint32_t tare_plan_expected(uint32_t request, uint32_t clock_hz, uint32_t watch_hz)
{
    return watch_hz >= clock_hz ? request * (watch_hz / clock_hz) : request / (clock_hz / watch_hz);
}
