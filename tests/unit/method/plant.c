#include "plant.h"

#include <stdlib.h>

#include "unit.h"

#define EMPTY_PULSE_NS 500

int64_t plant_random(int64_t below)
{
    return below > 0 ? random() % below : 0;
}

static int64_t taken_off(const struct tare_batch *batch)
{
    const struct tare_plan *plan = &batch->plan;
    bool cold = (plan->flags & (TARE_PLAN_COLD | TARE_PLAN_OVERLAP)) == TARE_PLAN_COLD;
    return batch->adjust.set + (plan->op == TARE_OP_SLEEP ? batch->adjust.sleep : 0) +
           (cold ? batch->adjust.clock_start : 0);
}

/* As RIOT does it: the request is cut to whole ticks, and counted from the tick under way. */
static int64_t wait_ns(const struct plant *plant, const struct tare_batch *batch,
                       const struct tare_plan_cursor *cursor, int64_t phase_ns)
{
    const struct tare_plan *plan = &batch->plan;
    int64_t unit_ns = 1000000000 / plant->clock_hz;
    int64_t asked_ns = ((int64_t)cursor->request - taken_off(batch)) * unit_ns;
    if (asked_ns < plant->spin_below_ns && plant->spin_below_ns)
        return (asked_ns > 0 ? asked_ns : 0) + plant->spin_ns + plant_random(plant->tick_ns);

    asked_ns = asked_ns > plant->floor_ns ? asked_ns : plant->floor_ns;
    int64_t worst_cut_ns = unit_ns < plant->tick_ns ? plant->tick_ns - unit_ns : 0;
    int64_t ns = asked_ns / plant->tick_ns * plant->tick_ns + worst_cut_ns + plant->tick_ns -
                 phase_ns + plant->overhead_ns[plan->op == TARE_OP_SLEEP];
    int64_t gap = (int64_t)cursor->other - cursor->request;
    if (plan->flags & TARE_PLAN_OVERLAP)
        ns -= gap >= -24 && gap < -20 ? plant->chained_ns : -plant_random(50000);
    else if (plan->flags & TARE_PLAN_COLD)
        ns += plant->cold_ns - (plan->op == TARE_OP_SLEEP ? plant->stop_ns : 0);
    if (plan->flags & TARE_PLAN_LOAD)
        ns += plant_random(40000);
    if (plant_random(1000) < plant->outliers_per_1000)
        ns += plant_random(3000000);
    return ns + plant_random(plant->jitter_ns) - (batch->adjust.set ? plant->sly_ns : 0);
}

static int32_t take_sample(struct plant *plant, const struct tare_batch *batch,
                           const struct tare_plan_cursor *cursor)
{
    const struct tare_plan *plan = &batch->plan;
    if (plant->nonsense)
        return (int32_t)(plant_random(plant->nonsense) - plant->nonsense / 2);
    int64_t phase_ns = plant_random(plant->tick_ns), true_ns = 0;
    if (plan->op == TARE_OP_SPIN)
        true_ns = cursor->request * 500LL;
    else if (plan->op == TARE_OP_EVERY_EMPTY && plant->runs_away &&
             (plan->flags & TARE_PLAN_COLD) && batch->adjust.clock_start)
        true_ns = tare_units_to_ns(cursor->request, plant->clock_hz);
    else if (plan->op >= TARE_OP_EVERY_ABSOLUTE)
        true_ns = tare_units_to_ns(cursor->request, plant->clock_hz) *
                  (plan->op == TARE_OP_EVERY_EMPTY ? plan->span : 1);
    else if (plan->op >= TARE_OP_SET)
        true_ns = wait_ns(plant, batch, cursor, phase_ns);
    if (plan->flags & TARE_PLAN_MARK) {
        plant->pulses_ns = reallocarray(plant->pulses_ns, plant->pulse_count + 1, sizeof(int64_t));
        assert_non_null(plant->pulses_ns);
        plant->pulses_ns[plant->pulse_count++] = true_ns + EMPTY_PULSE_NS;
        if ((plan->flags & TARE_PLAN_OVERLAP) && plant_random(100) < 5)
            true_ns += 150000; /* The other timer fires between the pin and the stopwatch. */
    }
    /* The first reading comes a fixed time before the service's, so their phases are tied. */
    int64_t start_ns = (phase_ns + plant->read_ns * 7) % plant->tick_ns;
    uint32_t counts = (uint32_t)((start_ns + plant->read_ns + true_ns) / plant->tick_ns);
    if (plan->op >= TARE_OP_SET)
        counts -= tare_plan_expected(cursor->request, (uint32_t)plant->clock_hz,
                                     (uint32_t)(1000000000 / plant->tick_ns));
    return (int32_t)counts;
}

/* False if the board resets. */
static bool run_batch(struct plant *plant, const struct tare_batch *batch, int32_t *values)
{
    const struct tare_plan *plan = &batch->plan;
    struct tare_plan_cursor cursor;
    if ((plan->flags & TARE_PLAN_WATCHDOG) && plant->resets > 0 && plant->resets--)
        return false;
    tare_plan_start(plan, &cursor);
    for (int i = 0; i < plan->count; i++, tare_plan_next(plan, &cursor)) {
        if (plan->op >= TARE_OP_SET && plant->hangs_below &&
            cursor.request - taken_off(batch) < plant->hangs_below)
            return false;
        values[i] = take_sample(plant, batch, &cursor);
    }
    return true;
}

void plant_run(struct plant *plant, struct tare_job job, const struct tare_profile *stored)
{
    static struct tare_study study;
    static int32_t values[UINT16_MAX];
    const struct tare_study_clock clock = {
        .name = "clock",
        .timebase = {plant->clock_hz, plant->tick_ns, plant->tick_ns, 0},
        .watch_hz = (uint32_t)(1000000000 / plant->tick_ns),
        .abilities = TARE_CAN_SET | TARE_CAN_PERIODIC | TARE_CAN_LOAD | TARE_CAN_MARK |
                     TARE_CAN_WATCHDOG | (plant->chained_ns ? 0 : TARE_CAN_CHAIN) |
                     (plant->cold_ns ? TARE_CAN_COLD : 0)};
    plant_free(plant);
    job.seed = (uint32_t)random();
    tare_profile_init(&plant->result);
    TARE_TEXT_SET(plant->result.clock, clock.name);
    tare_study_start(&study, &job, &clock, stored, &plant->series, &plant->result);
    for (const struct tare_batch *batch; (batch = tare_study_next(&study));) {
        if (run_batch(plant, batch, values))
            tare_study_record(&study, values, 0);
        else
            assert_true(tare_study_survives_reset(&study));
    }
    plant->fault = study.fault;
}

void plant_free(struct plant *plant)
{
    tare_series_list_free(&plant->series);
    free(plant->pulses_ns);
    plant->pulses_ns = NULL;
    plant->pulse_count = 0;
}

int64_t plant_least_ns(const struct plant *plant, struct tare_adjust adjust, bool overlapping)
{
    int64_t least_ns = INT64_MAX;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        int64_t off_ns = tare_units_to_ns(adjust.set + wait * adjust.sleep, plant->clock_hz);
        int64_t warm_ns = plant->overhead_ns[wait] - plant->sly_ns - off_ns;
        const int64_t cases_ns[] = {warm_ns - (overlapping ? plant->chained_ns : 0),
                                    warm_ns + plant->cold_ns - wait * plant->stop_ns -
                                        tare_units_to_ns(adjust.clock_start, plant->clock_hz),
                                    plant->spin_below_ns ? plant->spin_ns - off_ns : INT64_MAX};
        for (size_t i = 0; i < TARE_COUNT(cases_ns); i++)
            least_ns = cases_ns[i] < least_ns ? cases_ns[i] : least_ns;
    }
    return least_ns;
}
