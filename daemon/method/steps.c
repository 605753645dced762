/* The order of the steps, and the batches that several of them queue. */
#include "steps.h"

enum {
    QUICK = 1 << 0,
    FULL = 1 << 1,
    VERIFY = 1 << 2,
    MARKER = 1 << 3
};
#define DERIVING (QUICK | FULL | MARKER)
#define ALL (DERIVING | VERIFY)

const struct probe_step probe_steps[] = {
    {probe_time_the_tools, ALL, "timing the stopwatch", 1},
    {probe_try_short_requests, ALL, "scouting", 2},
    {probe_find_shortest_safe, ALL, "finding the shortest safe request", 0},
    {probe_choose_requests, ALL, "", 0},
    {probe_survey, FULL, "surveying", 30},
    {probe_measure_set, DERIVING, "measuring set", 5},
    {probe_measure_sleep, DERIVING, "measuring sleep", 5},
    {probe_try_cold_periods, DERIVING, "measuring sleep", 0},
    {probe_derive_constants, DERIVING, "", 0},
    {probe_take_constants, VERIFY | MARKER, "", 0},
    {probe_verify, ALL, "verifying", 25},
    {probe_back_off, QUICK | FULL, "backing off", 4},
    {probe_pulse_marker, MARKER, "pulsing", 50},
    {probe_give_verdict, ALL, "", 0},
    {probe_report, ALL, "", 0},
    {0},
};

bool probe_step_is_for(const struct probe_step *step, const struct tare_job *job)
{
    if (job->marker)
        return step->jobs & MARKER;
    if (job->kind == TARE_VERIFY)
        return step->jobs & VERIFY;
    return step->jobs & (job->quick ? QUICK : FULL);
}

static enum tare_op op_of(enum probe_wait wait)
{
    return wait == PROBE_SET ? TARE_OP_SET : TARE_OP_SLEEP;
}

/* The shortest request that reaches the timer service as a safe one. */
static uint32_t shortest_request(const struct probe_study *study, struct tare_adjust adjust)
{
    int64_t taken_off = adjust.set + adjust.sleep + adjust.clock_start;
    return study->hang.works ? (uint32_t)(study->hang.works + taken_off) : 0;
}

void probe_queue_wait(struct probe_study *study, const char *stage, enum probe_wait wait,
                      uint32_t flags, uint32_t count, struct tare_adjust adjust)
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
    probe_study_queue(study, stage, plan, adjust);
    if (flags & TARE_PLAN_OVERLAP) {
        /* The last timer on a clock that then stops can wake its thread sooner still. */
        plan.flags |= TARE_PLAN_COLD;
        probe_study_queue(study, stage, plan, adjust);
    }
}

void probe_queue_ladder(struct probe_study *study, const char *stage, int64_t top_ns,
                        int64_t bottom_ns, uint32_t repeats, struct tare_adjust adjust)
{
    struct tare_plan plan = {.flags = TARE_PLAN_LADDER, .span = repeats};
    plan.base = (uint32_t)probe_study_units(study, top_ns);
    for (uint32_t rung = plan.base;
         probe_study_ns(study, rung) > bottom_ns && rung >= shortest_request(study, adjust);
         rung = tare_plan_rung_below(rung)) {
        plan.count += repeats;
        if (rung == 1)
            break;
    }
    for (enum probe_wait wait = 0; wait < PROBE_WAITS; wait++) {
        plan.op = op_of(wait);
        probe_study_queue(study, stage, plan, adjust);
    }
}

void probe_queue_periods(struct probe_study *study, const char *stage, struct tare_adjust adjust)
{
    struct tare_plan plan = {.count = 50, .base = (uint32_t)probe_study_units(study, 20000000)};
    for (plan.op = TARE_OP_EVERY_ABSOLUTE; plan.op <= TARE_OP_EVERY_RELATIVE; plan.op++)
        probe_study_queue(study, stage, plan, adjust);
}

bool probe_ran_away(const struct tare_series *periods)
{
    int64_t due_ns = 0, late_ns = 0;
    for (size_t i = 0; i < periods->count; i++) {
        due_ns += periods->samples[i].request_ns;
        late_ns += periods->samples[i].late_ns;
    }
    return late_ns < -due_ns / 25; /* More than early firings alone could add up to. */
}

uint32_t probe_gap_count(const struct probe_study *study)
{
    uint32_t count = 2 * study->gap + 1;
    return count < 2000 ? count : 2000;
}

bool probe_lone_differs(const struct probe_study *study)
{
    return probe_study_can(study, TARE_CAN_SET) && !probe_study_can(study, TARE_CAN_CHAIN);
}

enum probe_wait probe_first_wait(const struct probe_study *study)
{
    return probe_study_can(study, TARE_CAN_SET) ? PROBE_SET : PROBE_SLEEP;
}

bool probe_same_adjust(struct tare_adjust a, struct tare_adjust b)
{
    return a.set == b.set && a.sleep == b.sleep && a.clock_start == b.clock_start;
}
