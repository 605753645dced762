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
    int64_t asked_ns =
        ((int64_t)cursor->request - (plant->ignores_adjust ? 0 : taken_off(batch))) * unit_ns;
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
    ns += asked_ns / 1000 * plant->wait_ppm / 1000;
    if (plant->early_in_survey && batch->stage == TARE_STAGE_SWEEP_LONG && asked_ns < 150000000)
        ns -= 2000000;
    if (plant->early_when_baked && batch->stage == TARE_STAGE_BAKED &&
        !(plan->flags & TARE_PLAN_OVERLAP) && plan->op == TARE_OP_SET)
        ns -= 75000;
    if (plan->flags & TARE_PLAN_LOAD)
        ns += plant_random(40000);
    if (plant_random(1000) < plant->outliers_per_1000)
        ns += plant_random(3000000);
    return ns + plant_random(plant->jitter_ns) - (batch->adjust.set ? plant->sly_ns : 0);
}

static int64_t watch_tick_ns(const struct plant *plant)
{
    return plant->watch_ns ? plant->watch_ns : plant->tick_ns;
}

static int64_t periods_ns(const struct plant *plant, const struct tare_batch *batch,
                          int64_t period_ns)
{
    const struct tare_plan *plan = &batch->plan;
    bool empty = plan->op == TARE_OP_EVERY_EMPTY;
    if (empty &&
        ((plant->runs_away && (plan->flags & TARE_PLAN_COLD) && batch->adjust.clock_start) ||
         (plant->runs_away_from && batch->adjust.set >= plant->runs_away_from)))
        return period_ns;
    return (period_ns + period_ns * plant->period_ppm / 1000000) * (empty ? plan->span : 1);
}

/* The service wakes it a lead sooner, and it ends at the deadline or at that wake. */
static int64_t precise_ns(const struct plant *plant, const struct tare_batch *batch,
                          struct tare_plan_cursor cursor, int64_t *spin_ns)
{
    int64_t lead = tare_lesser(batch->lead[batch->plan.op == TARE_OP_SLEEP], cursor.request);
    int64_t due_ns = cursor.request * 1000LL + 1000;
    cursor.request -= lead;
    int64_t woken_ns = wait_ns(plant, batch, &cursor, plant_random(plant->tick_ns));
    *spin_ns = tare_greater(0, due_ns - woken_ns);
    return tare_greater(due_ns, woken_ns);
}

static void note_early(struct plant *plant, const struct tare_batch *batch, enum tare_metric wait,
                       bool alone)
{
    int64_t net_ns = tare_units_to_ns(tare_adjust_total(batch->adjust, wait, false) - batch->pad,
                                      plant->clock_hz);
    for (int any = !alone; any < 2; any++) {
        struct plant_early *early = &plant->early[wait][any];
        *early =
            (struct plant_early){true, early->seen ? tare_lesser(early->net_ns, net_ns) : net_ns};
    }
}

static int32_t take_sample(struct plant *plant, const struct tare_batch *batch,
                           const struct tare_plan_cursor *cursor)
{
    const struct tare_plan *plan = &batch->plan;
    if (plant->nonsense)
        return (int32_t)(plant_random(plant->nonsense) - plant->nonsense / 2);
    int64_t phase_ns = plant_random(plant->tick_ns), true_ns = 0, spin_ns = 0;
    int64_t request_ns = tare_units_to_ns(cursor->request, plant->clock_hz);
    if (plan->op == TARE_OP_SPIN) {
        true_ns = cursor->request * 500LL;
    } else if (plan->op >= TARE_OP_EVERY_ABSOLUTE) {
        true_ns = periods_ns(plant, batch, tare_units_to_ns(plan->base, plant->clock_hz));
        if (plant->period_ppm < 0 && plan->op == TARE_OP_EVERY_EMPTY)
            note_early(plant, batch, TARE_SET, true);
    } else if (plan->op >= TARE_OP_SET && (plan->flags & TARE_PLAN_PRECISE)) {
        true_ns = precise_ns(plant, batch, *cursor, &spin_ns);
    } else if (plan->op >= TARE_OP_SET &&
               !(plan->op == TARE_OP_UNTIL && plant->until_does_nothing)) {
        true_ns = wait_ns(plant, batch, cursor, phase_ns);
        if (true_ns + tare_units_to_ns(batch->pad, plant->clock_hz) <
                request_ns - 2 * watch_tick_ns(plant) &&
            cursor->request >= batch->pad)
            note_early(plant, batch, plan->op == TARE_OP_SLEEP,
                       !(plan->flags & TARE_PLAN_OVERLAP) && request_ns <= 100000000);
    }
    if (plan->flags & (TARE_PLAN_FINE | TARE_PLAN_SPUN))
        return (int32_t)tare_ns_to_units(plan->flags & TARE_PLAN_SPUN ? spin_ns : true_ns,
                                         plant->counter_hz);
    if (plan->flags & TARE_PLAN_PRECISE)
        true_ns -= true_ns * plant->counter_ppm / 1000000;
    if (plan->flags & TARE_PLAN_MARK) {
        plant->pulses_ns = reallocarray(plant->pulses_ns, plant->pulse_count + 1, sizeof(int64_t));
        assert_non_null(plant->pulses_ns);
        plant->pulses_ns[plant->pulse_count++] =
            true_ns + EMPTY_PULSE_NS -
            (batch->stage == TARE_STAGE_RULER
                 ? 0
                 : plant->pin_sooner_ns[(plan->flags & TARE_PLAN_PRECISE) != 0]);
        if ((plan->flags & TARE_PLAN_OVERLAP) && plant_random(100) < 5)
            true_ns += 150000; /* The other timer fires between the pin and the stopwatch. */
    }
    /* The first reading comes a fixed time before the service's, so their phases are tied. */
    int64_t watch_ns = watch_tick_ns(plant);
    int64_t start_ns =
        (phase_ns + (plant->overhead_ns[TARE_SET] < 0 ? 0 : plant->read_ns * 7)) % watch_ns;
    uint32_t counts =
        plant->stopwatch_stands ? 0 : (uint32_t)((start_ns + plant->read_ns + true_ns) / watch_ns);
    if (plan->op >= TARE_OP_SET)
        counts -= tare_plan_expected(cursor->request, (uint32_t)plant->clock_hz,
                                     (uint32_t)(1000000000 / watch_ns));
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
    if (plan->op == TARE_OP_EVERY_ABSOLUTE && plan->count > 2) {
        values[0] += plant->held_up[0];
        values[1] -= plant->held_up[0];
        values[plan->count - 1] += plant->held_up[1];
    }
    return true;
}

void plant_run(struct plant *plant, struct tare_job job, const struct tare_profile *stored)
{
    static struct tare_study study;
    static int32_t values[UINT16_MAX];
    const struct tare_study_clock clock = {
        .name = "clock",
        .timebase = {plant->clock_hz, plant->tick_ns, watch_tick_ns(plant), 0},
        .watch_hz = (uint32_t)(1000000000 / watch_tick_ns(plant)),
        .counter_hz = (uint32_t)plant->counter_hz,
        .counter_bits = 32,
        .baked = plant->baked,
        .abilities = TARE_CAN_SET | TARE_CAN_PERIODIC | TARE_CAN_LOAD | TARE_CAN_MARK |
                     TARE_CAN_WATCHDOG | (plant->chained_ns ? 0 : TARE_CAN_CHAIN) |
                     (plant->cold_ns ? TARE_CAN_COLD : 0) |
                     (plant->unadjustable ? TARE_UNADJUSTABLE : 0) |
                     (plant->until_does_nothing ? TARE_CAN_UNTIL : 0) |
                     (plant->counter_hz ? TARE_CAN_PRECISE | TARE_CAN_PRECISE_SET : 0)};
    plant_free(plant);
    job.seed = (uint32_t)random();
    tare_profile_init(&plant->result);
    TARE_TEXT_SET(plant->result.clock, clock.name);
    plant->result.origin = job.origin;
    tare_study_start(&study, &job, &clock, stored, &plant->series, &plant->result);
    int64_t batches = 0;
    for (const struct tare_batch *batch; (batch = tare_study_next(&study)); batches++) {
        if (plant->cut_after && batches == plant->cut_after) {
            tare_study_abandon(&study);
            break;
        }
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

int64_t plant_least_ns(const struct plant *plant, struct tare_adjusts adjust, bool overlapping)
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
