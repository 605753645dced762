/* Before any constant: what measuring costs, which requests are safe, and where the floor is. */
#include "steps.h"

#include <stdlib.h>

#define SPIN_TURNS 512
#define PHASE_TURNS_LEAST 24 /* Fewer would leave holes in the tick. */

/* A request that any clock can take: a millisecond, or a few units of a coarse one. */
static uint32_t safe_request(const struct probe_study *study)
{
    int64_t units = probe_study_units(study, NS_PER_MS);
    return units > 8 ? (uint32_t)units : 8;
}

/* A coarse stopwatch needs a longer spin to see. */
static uint32_t spin_turns(const struct probe_study *study)
{
    return study->clock->timebase.watch_tick_ns > 20000 ? 64 * SPIN_TURNS : SPIN_TURNS;
}

void probe_time_the_tools(struct probe_study *study)
{
    struct tare_plan read = {.op = TARE_OP_READ, .count = study->job->quick ? 100 : 200};
    probe_study_queue(study, "scout", read, PROBE_NO_ADJUST);
    read.flags = TARE_PLAN_COLD;
    probe_study_queue(study, "scout", read, PROBE_NO_ADJUST);

    struct tare_plan spin = {.op = TARE_OP_SPIN, .count = 3, .base = spin_turns(study)};
    probe_study_queue(study, "scout", spin, PROBE_NO_ADJUST);
}

/* The spin before each sample covers a whole number of ticks, so that every phase is as likely. */
static void learn_the_tools(struct probe_study *study)
{
    study->read_ns[false] = probe_study_typical_ns(study, "scout", "read", "lone");
    study->read_ns[true] = probe_study_typical_ns(study, "scout", "read", "cold");
    if (study->fault.status != TARE_OK)
        return;

    const struct tare_timebase *timebase = &study->clock->timebase;
    double spin_ns =
        (double)(probe_study_typical_ns(study, "scout", "spin", NULL) - study->read_ns[false]);
    double turn_ns = spin_ns / spin_turns(study);
    double tick_turns = (double)tare_timebase_step_ns(timebase) / (turn_ns > 0.1 ? turn_ns : 0.1);
    double turns = tick_turns * (double)(int64_t)(PHASE_TURNS_LEAST / tick_turns + 1) + 0.5;
    study->phase = turns < UINT16_MAX ? (uint32_t)turns : UINT16_MAX;
}

static void queue_guarded(struct probe_study *study, uint32_t request, uint32_t count)
{
    struct tare_plan plan = {.flags = TARE_PLAN_WATCHDOG, .count = count, .base = request};
    for (plan.op = TARE_OP_SET; plan.op <= TARE_OP_SLEEP; plan.op++)
        probe_study_queue(study, "scout", plan, PROBE_NO_ADJUST);
}

static void queue_descent(struct probe_study *study)
{
    probe_queue_ladder(study, "sweep", probe_study_ns(study, safe_request(study)), 0, 2,
                       PROBE_NO_ADJUST);
    for (size_t i = 0; i < study->batch_count; i++)
        study->batches[i].plan.flags |= TARE_PLAN_WATCHDOG;
    if (!study->hang.works)
        queue_guarded(study, 0, 2); /* What a constant leaves of a short request. */
}

void probe_try_short_requests(struct probe_study *study)
{
    learn_the_tools(study);
    queue_descent(study);
}

static void bisect(struct probe_study *study, bool hung)
{
    if (study->hang.trying)
        *(hung ? &study->hang.hangs : &study->hang.works) = study->hang.trying;
    uint32_t left = study->hang.works - study->hang.hangs;
    if (left > 1) {
        study->hang.trying = study->hang.hangs + left / 2;
        queue_guarded(study, study->hang.trying, 16);
        study->repeat_step = true;
        return;
    }
    if (study->hang.works == safe_request(study)) {
        tare_fail(&study->fault, TARE_ERR_BOARD, "the board resets whenever a timer of %s is set",
                  study->clock->name);
        return;
    }
    /* Whether a request hangs can depend on the phase, so keep a tick clear of the edge. */
    study->hang.works += (uint32_t)probe_study_units(study, study->clock->timebase.tick_ns);
    probe_study_relabel(study, "sweep", "scout");
    queue_descent(study);
}

/* A hang ends in the watchdog's reset. So may a loose cable, hence the second try. */
void probe_find_shortest_safe(struct probe_study *study)
{
    bool hung = study->hang.now;
    study->hang.now = false;
    if (study->hang.works) {
        bisect(study, hung);
    } else if (hung && study->hang.seen) {
        study->hang.works = safe_request(study);
        bisect(study, hung);
    } else if (hung) {
        study->hang.seen = study->repeat_step = true;
        queue_descent(study);
    } else if (study->hang.seen) {
        tare_fail(&study->fault, TARE_ERR_LINK,
                  "the board reset or stalled in mid-run: check its power and its cable");
    }
}

void probe_choose_requests(struct probe_study *study)
{
    const struct tare_timebase *timebase = &study->clock->timebase;
    if (study->hang.now) {
        tare_fail(&study->fault, TARE_ERR_BOARD,
                  "short timers of %s reset the board at random: no request can be called safe",
                  study->clock->name);
        return;
    }
    int64_t floor_ns = 0;
    for (enum probe_wait wait = 0; wait < PROBE_WAITS; wait++) {
        struct tare_series sweep =
            probe_study_gather(study, "sweep", probe_wait_name(wait), NULL, false);
        int64_t own_ns = tare_floor_ns(sweep.samples, sweep.count, timebase);
        probe_study_wait(study, wait)->floor_ns = own_ns;
        floor_ns = own_ns > floor_ns ? own_ns : floor_ns;
        free(sweep.samples);
    }

    if (floor_ns > 100 * NS_PER_MS) {
        tare_fail(&study->fault, TARE_ERR_BOARD,
                  "the shortest wait of %s takes %lld ms: too long to sample thousands of times",
                  study->clock->name, (long long)(floor_ns / NS_PER_MS));
        return;
    }

    /* A timer that rounds requests has a floor of at least its step, so a span of one floor
     * meets the worst case of that too. */
    int64_t floor = probe_study_units(study, floor_ns);
    int64_t residues = tare_timebase_residues(timebase);
    int64_t span = (floor + residues) / residues * residues;
    study->base = (uint32_t)(floor + floor / 8 + 1);
    study->span = span < TARE_PLAN_SPAN_MAX ? (uint32_t)span : TARE_PLAN_SPAN_MAX;
    int64_t gap = floor + floor / 4 + 1;
    study->gap = gap < TARE_PLAN_SPAN_MAX ? (uint32_t)gap : TARE_PLAN_SPAN_MAX;
}

void probe_survey(struct probe_study *study)
{
    int64_t scouted_ns = probe_study_ns(study, safe_request(study));
    probe_queue_ladder(study, "sweep-long", 1100 * NS_PER_MS, 100 * NS_PER_MS, 1, PROBE_NO_ADJUST);
    probe_queue_ladder(study, "sweep", 100 * NS_PER_MS, scouted_ns, 2, PROBE_NO_ADJUST);
    probe_queue_ladder(study, "sweep", scouted_ns, 0, 6, PROBE_NO_ADJUST);

    struct tare_plan plan = {.count = 50, .base = 3 * study->base, .span = study->span};
    for (plan.op = TARE_OP_SET_COST; plan.op <= TARE_OP_EXPIRY; plan.op++)
        probe_study_queue(study, "cost", plan, PROBE_NO_ADJUST);
    plan.count = 100;
    for (plan.op = TARE_OP_SLEEP; plan.op <= TARE_OP_UNTIL; plan.op++)
        probe_study_queue(study, "compare", plan, PROBE_NO_ADJUST);
    probe_queue_periods(study, "compare", PROBE_NO_ADJUST);
}
