/* The batches that several steps queue. */
#include "steps.h"

/* Overlapping timers take more samples than this where that is needed to sweep the gap. */
const struct tare_setup tare_setups[TARE_SETUPS] = {
    {TARE_OVERLAPPING, TARE_PLAN_OVERLAP, .verify_eighths = 2, .disturbed = true},
    {TARE_PENDING, TARE_PLAN_PENDING, .full = 200, .verify_eighths = 1, .pulses = 50},
    {TARE_LOADED, TARE_PLAN_LOAD, .full = 200, .verify_eighths = 1, .pulses = 50,
     .disturbed = true},
    {TARE_COLD, TARE_PLAN_COLD, .quick = 150, .full = 150, .verify_eighths = 1, .pulses = 100},
    {TARE_LONE, 0, .quick = 150, .full = 400, .verify_eighths = 2, .pulses = 150},
};

/* The daemon adds the pad to the request, so any probe can try one. A schedule takes none. */
static uint32_t pad_of(const struct tare_study *study, enum tare_stage stage,
                       const struct tare_plan *plan)
{
    enum tare_metric wait = plan->op == TARE_OP_SET ? TARE_SET : TARE_SLEEP;
    if (plan->op >= TARE_OP_PACE_SET)
        return 0;
    if (plan->op >= TARE_OP_EVERY_ABSOLUTE) {
        enum tare_metric periods =
            TARE_METRIC_PERIOD_ABSOLUTE + (plan->op - TARE_OP_EVERY_ABSOLUTE);
        if (tare_study_has_schedule(study, periods))
            return 0;
        wait = tare_study_period_wait(study, periods);
    }
    switch (stage) {
    case TARE_STAGE_VERIFY:
    case TARE_STAGE_VERIFY_SWEEP:
    case TARE_STAGE_VERIFY_LONE:
    case TARE_STAGE_BAKED:
    case TARE_STAGE_MARKER:
        return (uint32_t)tare_or_zero(study->result->pad[wait]);
    default:
        return 0;
    }
}

void tare_study_queue(struct tare_study *study, enum tare_stage stage, struct tare_plan plan,
                      struct tare_adjusts adjust)
{
    if (plan.count == 0 || !tare_plan_possible(&plan, study->clock->abilities))
        return;
    study->random = study->random * 1664525U + 1013904223U;
    plan.seed = study->random >> 16;
    plan.phase = study->phase;
    plan.span += plan.span == 0;
    struct tare_batch batch = {stage, plan, adjust, .pad = pad_of(study, stage, &plan)};
    if (!(plan.flags & TARE_PLAN_LADDER)) /* A ladder's rungs are taken to include it. */
        batch.plan.base += batch.pad;
    for (enum tare_metric wait = 0; wait < TARE_WAITS && (plan.flags & TARE_PLAN_PRECISE); wait++)
        batch.lead[wait] =
            (uint32_t)tare_or_zero(study->result->covers[TARE_USUAL_COVER].lead[wait]);
    if (!tare_plan_valid(&batch.plan) || study->batch_count == TARE_BATCHES_MAX)
        tare_fail(&study->fault, TARE_ERR_BOARD, "the clock %s is too slow or erratic to measure",
                  study->clock->name);
    else
        study->batches[study->batch_count++] = batch;
}

int64_t tare_batch_chunk_ms(const struct tare_batch *batch, const struct tare_study_clock *clock)
{
    const struct tare_plan *plan = &batch->plan;
    int64_t waits = plan->count < TARE_PLAN_CHUNK ? plan->count : TARE_PLAN_CHUNK;
    int64_t each = (int64_t)plan->base + plan->span + plan->gap;
    if (plan->op == TARE_OP_EVERY_EMPTY)
        waits = plan->span;
    else if (plan->op >= TARE_OP_PACE_SET)
        waits *= plan->span;
    else if (plan->flags & TARE_PLAN_LADDER)
        waits = 4 * (int64_t)plan->span; /* The rungs add up to about three times the top one. */
    else if (plan->op == TARE_OP_SPIN)
        waits = 0;
    return waits * each * 1000 / clock->timebase.clock_hz;
}

static enum tare_op op_of(enum tare_metric wait)
{
    return wait == TARE_SET ? TARE_OP_SET : TARE_OP_SLEEP;
}

/* The shortest request that reaches the timer service as a safe one. */
static uint32_t shortest_request(const struct tare_study *study, struct tare_adjusts adjust)
{
    int64_t taken_off = tare_adjust_total(adjust, TARE_SLEEP, true);
    return study->hang.safe_request ? (uint32_t)(study->hang.safe_request + taken_off) : 0;
}

struct tare_plan tare_study_wait_plan(const struct tare_study *study, enum tare_metric wait,
                                      uint32_t flags, uint32_t count, struct tare_adjusts adjust)
{
    struct tare_plan plan = {.op = op_of(wait),
                             .flags = flags,
                             .count = count,
                             .base = study->base,
                             .span = study->span};
    if (plan.base < shortest_request(study, adjust))
        plan.base = shortest_request(study, adjust);
    if (flags & TARE_PLAN_OVERLAP) {
        plan.gap = study->gap;
        plan.base += study->gap; /* The other timer's request stays above the floor too. */
    }
    return plan;
}

void tare_study_queue_wait(struct tare_study *study, enum tare_stage stage, enum tare_metric wait,
                           uint32_t flags, uint32_t count, struct tare_adjusts adjust)
{
    struct tare_plan plan = tare_study_wait_plan(study, wait, flags, count, adjust);
    tare_study_queue(study, stage, plan, adjust);
    if (flags & TARE_PLAN_OVERLAP) {
        /* The last timer on a clock that then stops can wake its thread sooner still. */
        plan.flags |= TARE_PLAN_COLD;
        tare_study_queue(study, stage, plan, adjust);
    }
}

void tare_study_queue_ladder(struct tare_study *study, enum tare_stage stage, int64_t top_ns,
                             int64_t bottom_ns, uint32_t repeats, struct tare_adjusts adjust)
{
    struct tare_plan plan = {.flags = TARE_PLAN_LADDER, .span = repeats};
    plan.base = (uint32_t)tare_study_units(study, top_ns);
    for (uint32_t rung = plan.base;
         tare_study_ns(study, rung) > bottom_ns && rung >= shortest_request(study, adjust);
         rung = tare_plan_rung_below(rung)) {
        plan.count += repeats;
        if (rung == 1)
            break;
    }
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        plan.op = op_of(wait);
        tare_study_queue(study, stage, plan, adjust);
    }
}

void tare_study_queue_periods(struct tare_study *study, enum tare_stage stage,
                              struct tare_adjusts adjust)
{
    struct tare_plan plan = {.count = 50, .base = (uint32_t)tare_study_units(study, 20000000)};
    for (plan.op = TARE_OP_EVERY_ABSOLUTE; plan.op <= TARE_OP_EVERY_RELATIVE; plan.op++)
        tare_study_queue(study, stage, plan, adjust);
}

/* An early callback can read as a late one, for ever. Only an empty one is quick enough. */
void tare_study_queue_empty_periods(struct tare_study *study, enum tare_stage stage,
                                    struct tare_adjusts adjust)
{
    bool brief = study->job->quick || stage != TARE_STAGE_VERIFY;
    const struct tare_plan plan = {.op = TARE_OP_EVERY_EMPTY,
                                   .count = 1,
                                   .base = (uint32_t)tare_study_units(study, TARE_EMPTY_PERIOD_NS),
                                   .span = brief ? 20 : 100};
    tare_study_queue(study, stage, plan, adjust);
}

uint32_t tare_study_gap_count(const struct tare_study *study)
{
    uint32_t count = 2 * study->gap + 1;
    return count < 2000 ? count : 2000;
}
