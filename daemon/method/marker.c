/* Pulses the marker pin under the constants being checked, then under a row of tighter candidates.
 * Once there is a capture, pulses.c finds them in it and pin.c chooses. */
#include "steps.h"

#define CANDIDATES 10
#define CANDIDATE_OVERLAPS 150
#define PRECISE_PULSES 150

static void queue_pulses(struct tare_study *study, enum tare_stage stage,
                         struct tare_adjusts adjust, uint32_t overlapping)
{
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        for (const struct tare_setup *setup = tare_setups; setup < tare_setups + TARE_SETUPS;
             setup++)
            tare_study_queue_wait(
                study, stage, wait, TARE_PLAN_MARK | setup->flag,
                setup->condition == TARE_OVERLAPPING ? overlapping : setup->pulses, adjust);
}

void tare_step_pulse_marker(struct tare_study *study)
{
    const struct tare_plan empty = {.op = TARE_OP_READ, .flags = TARE_PLAN_MARK, .count = 100};
    const struct tare_plan ruler = {.op = TARE_OP_SLEEP,
                                    .flags = TARE_PLAN_MARK,
                                    .count = 4,
                                    .base =
                                        (uint32_t)tare_study_units(study, 100 * TARE_NS_PER_MS)};
    tare_study_queue(study, TARE_STAGE_RULER, empty, TARE_ZERO_ADJUST);
    tare_study_queue(study, TARE_STAGE_RULER, ruler, TARE_ZERO_ADJUST);
    queue_pulses(study, TARE_STAGE_MARKER, study->result->adjust, tare_study_gap_count(study));

    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        const uint32_t flags = TARE_PLAN_MARK | TARE_PLAN_PRECISE;
        tare_study_queue_precise(study, TARE_STAGE_PRECISE_MARKER, wait, flags, PRECISE_PULSES);
        tare_study_queue_precise(study, TARE_STAGE_PRECISE_MARKER, wait, flags | TARE_PLAN_OVERLAP,
                                 PRECISE_PULSES);
    }
    if (study->result->pad[TARE_SLEEP] != TARE_UNMEASURED ||
        tare_study_can(study, TARE_UNADJUSTABLE))
        return; /* There is nothing to take off. */

    /* The guard is a tick, and the estimate may be a tick too low: the candidates span both. */
    const struct tare_adjusts lone = tare_study_lone_constants(study);
    int64_t guard_ns =
        tare_study_lone_differs(study)
            ? tare_study_best_case(study, TARE_STAGE_DERIVE, TARE_SLEEP, TARE_LONE).guard_ns
            : study->result->guard_ns;
    int64_t span = 2 * tare_study_units(study, guard_ns);
    int64_t step = (span + CANDIDATES - 1) / CANDIDATES;
    for (int64_t shift = -step; shift < span; shift += step) {
        int64_t set = lone.set + shift, total = set + lone.sleep;
        queue_pulses(
            study, TARE_STAGE_CANDIDATE,
            tare_adjust_of_totals(tare_greater(0, set), tare_greater(0, total), lone.clock_start),
            tare_study_lone_differs(study) ? 0 : CANDIDATE_OVERLAPS);
    }
}
