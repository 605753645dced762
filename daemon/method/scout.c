/* Before any constant: what measuring costs, which requests are safe, and where the floor is. */
#include "steps.h"

#include <stdlib.h>

#define SPIN_TURNS 512
#define PHASE_TURNS_LEAST 24 /* Fewer would leave holes in the tick. */

/* A request that any clock can take: a millisecond, or a few units of a coarse one. */
static uint32_t long_request(const struct tare_study *study)
{
    int64_t units = tare_study_units(study, TARE_NS_PER_MS);
    return units > 8 ? (uint32_t)units : 8;
}

/* A coarse stopwatch needs a longer spin to see. */
static uint32_t spin_turns(const struct tare_study *study)
{
    return study->clock->timebase.watch_tick_ns > 20000 ? 64 * SPIN_TURNS : SPIN_TURNS;
}

void tare_step_time_stopwatch(struct tare_study *study)
{
    struct tare_plan read = {.op = TARE_OP_READ, .count = study->job->quick ? 100 : 200};
    tare_study_queue(study, TARE_STAGE_SCOUT, read, TARE_ZERO_ADJUST);
    read.flags = TARE_PLAN_COLD;
    tare_study_queue(study, TARE_STAGE_SCOUT, read, TARE_ZERO_ADJUST);

    struct tare_plan spin = {.op = TARE_OP_SPIN, .count = 3, .base = spin_turns(study)};
    tare_study_queue(study, TARE_STAGE_SCOUT, spin, TARE_ZERO_ADJUST);
}

/* The spin before each sample covers a whole number of ticks, so that every phase is as likely. */
static void learn_read_cost_and_phase(struct tare_study *study)
{
    study->read_ns[false] =
        tare_study_typical_ns(study, TARE_STAGE_SCOUT, TARE_METRIC_READ, TARE_LONE);
    study->read_ns[true] =
        tare_study_typical_ns(study, TARE_STAGE_SCOUT, TARE_METRIC_READ, TARE_COLD);
    if (study->fault.status != TARE_OK)
        return;

    const struct tare_timebase *timebase = &study->clock->timebase;
    double spin_ns =
        (double)(tare_study_typical_ns(study, TARE_STAGE_SCOUT, TARE_METRIC_SPIN, TARE_ANY) -
                 study->read_ns[false]);
    double turn_ns = spin_ns / spin_turns(study);
    double tick_turns = (double)tare_timebase_step_ns(timebase) / (turn_ns > 0.1 ? turn_ns : 0.1);
    double turns = tick_turns * (double)(int64_t)(PHASE_TURNS_LEAST / tick_turns + 1) + 0.5;
    study->phase = turns < UINT16_MAX ? (uint32_t)turns : UINT16_MAX;
}

static void queue_guarded(struct tare_study *study, uint32_t request, uint32_t count)
{
    struct tare_plan plan = {.flags = TARE_PLAN_WATCHDOG, .count = count, .base = request};
    for (plan.op = TARE_OP_SET; plan.op <= TARE_OP_SLEEP; plan.op++)
        tare_study_queue(study, TARE_STAGE_SCOUT, plan, TARE_ZERO_ADJUST);
}

static void queue_descent(struct tare_study *study)
{
    tare_study_queue_ladder(study, TARE_STAGE_SWEEP, tare_study_ns(study, long_request(study)), 0,
                            2, TARE_ZERO_ADJUST);
    for (size_t i = 0; i < study->batch_count; i++)
        study->batches[i].plan.flags |= TARE_PLAN_WATCHDOG;
    if (study->hang.state != TARE_HANGS_IF_SHORT)
        queue_guarded(study, 0, 2); /* What a constant leaves of a short request. */
}

void tare_step_try_short_requests(struct tare_study *study)
{
    learn_read_cost_and_phase(study);
    queue_descent(study);
}

static void bisect(struct tare_study *study)
{
    uint32_t left = study->hang.safe_request - study->hang.hanging_request;
    if (left > 1) {
        study->hang.tried_request = study->hang.hanging_request + left / 2;
        queue_guarded(study, study->hang.tried_request, 16);
        study->repeat_step = true;
        return;
    }
    if (study->hang.safe_request == long_request(study)) {
        tare_fail(&study->fault, TARE_ERR_BOARD, "the board resets whenever a timer of %s is set",
                  study->clock->name);
        return;
    }
    /* Whether a request hangs can depend on the phase, so keep a tick clear of the edge. */
    study->hang.safe_request += (uint32_t)tare_study_units(study, study->clock->timebase.tick_ns);
    tare_study_relabel(study, TARE_STAGE_SWEEP, TARE_STAGE_SCOUT);
    queue_descent(study);
}

/* A hang ends in the watchdog's reset. So may a loose cable, hence the second try. */
void tare_step_find_shortest_safe(struct tare_study *study)
{
    const bool hung = study->hang.in_last_batch;
    study->hang.in_last_batch = false;
    switch (study->hang.state) {
    case TARE_NO_HANG:
        if (hung) {
            study->hang.state = TARE_HUNG_ONCE;
            study->repeat_step = true;
            queue_descent(study);
        }
        break;
    case TARE_HUNG_ONCE:
        if (hung) {
            study->hang.state = TARE_HANGS_IF_SHORT;
            study->hang.safe_request = long_request(study);
            bisect(study);
        } else {
            tare_fail(&study->fault, TARE_ERR_LINK,
                      "the board reset or stalled in mid-run: check its power and its cable");
        }
        break;
    case TARE_HANGS_IF_SHORT:
        *(hung ? &study->hang.hanging_request : &study->hang.safe_request) =
            study->hang.tried_request;
        bisect(study);
    }
}

static bool stopwatch_moves(const struct tare_study *study)
{
    TARE_EACH_SERIES (series, study, TARE_ANY, TARE_ANY, TARE_ANY)
        for (size_t i = 0; i < series->count; i++)
            if (series->samples[i].request_ns + series->samples[i].late_ns > 0)
                return true;
    return false;
}

void tare_step_choose_requests(struct tare_study *study)
{
    if (!stopwatch_moves(study)) {
        tare_fail(&study->fault, TARE_ERR_BOARD,
                  "the stopwatch of %s stands still, or is far too coarse: tare_port_read() gave "
                  "one value throughout",
                  study->clock->name);
        return;
    }
    const struct tare_timebase *timebase = &study->clock->timebase;
    if (study->hang.in_last_batch) {
        tare_fail(&study->fault, TARE_ERR_BOARD,
                  "short timers of %s reset the board at random: no request can be called safe",
                  study->clock->name);
        return;
    }
    int64_t floor_ns = 0;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        struct tare_series sweep = {0};
        tare_study_gather(study, (struct tare_filter){TARE_STAGE_SWEEP, wait, TARE_ANY}, false,
                          &sweep);
        int64_t own_ns = tare_floor_ns(sweep.samples, sweep.count, timebase);
        study->result->floor_ns[wait] = own_ns;
        floor_ns = tare_greater(floor_ns, own_ns);
        free(sweep.samples);
    }

    if (floor_ns > 100 * TARE_NS_PER_MS) {
        tare_fail(&study->fault, TARE_ERR_BOARD,
                  "the shortest wait of %s takes %lld ms: too long to sample thousands of times",
                  study->clock->name, (long long)(floor_ns / TARE_NS_PER_MS));
        return;
    }

    /* A timer that rounds requests has a floor of at least its step, so a span of one floor
     * meets the worst case of that too. */
    int64_t floor = tare_study_units(study, floor_ns);
    int64_t residues = tare_timebase_residues(timebase);
    int64_t span = (floor + residues) / residues * residues;
    study->base = (uint32_t)(floor + floor / 8 + 1);
    study->span = span < TARE_PLAN_SPAN_MAX ? (uint32_t)span : TARE_PLAN_SPAN_MAX;
    int64_t gap = floor + floor / 4 + 1;
    study->gap = gap < TARE_PLAN_SPAN_MAX ? (uint32_t)gap : TARE_PLAN_SPAN_MAX;
}

void tare_step_survey(struct tare_study *study)
{
    int64_t scouted_ns = tare_study_ns(study, long_request(study));
    tare_study_queue_ladder(study, TARE_STAGE_SWEEP_LONG, 1100 * TARE_NS_PER_MS, TARE_SHORT_WAIT_NS,
                            1, TARE_ZERO_ADJUST);
    tare_study_queue_ladder(study, TARE_STAGE_SWEEP, TARE_SHORT_WAIT_NS, scouted_ns, 2,
                            TARE_ZERO_ADJUST);
    tare_study_queue_ladder(study, TARE_STAGE_SWEEP, scouted_ns, 0, 6, TARE_ZERO_ADJUST);

    struct tare_plan plan = {.count = 50, .base = 3 * study->base, .span = study->span};
    for (plan.op = TARE_OP_SET_COST; plan.op <= TARE_OP_EXPIRY; plan.op++)
        tare_study_queue(study, TARE_STAGE_COST, plan, TARE_ZERO_ADJUST);
    plan.count = 100;
    for (plan.op = TARE_OP_SLEEP; plan.op <= TARE_OP_UNTIL; plan.op++)
        tare_study_queue(study, TARE_STAGE_COMPARE, plan, TARE_ZERO_ADJUST);
    tare_study_queue_periods(study, TARE_STAGE_COMPARE, TARE_ZERO_ADJUST);
}
