#include "study.h"

#include <stdlib.h>
#include <string.h>

#define CREDIBLE_NS 100000000000 /* Keeps all sums of samples far from overflow. */
/* On bare metal, a compare that was missed until the counter wrapped. */
#define STALL_NS 100000000

void probe_study_start(struct probe_study *study, const struct tare_job *job,
                       const struct probe_clock *clock, const struct tare_profile *stored,
                       struct tare_series_list *series, struct tare_profile *result)
{
    *study = (struct probe_study){.job = job,
                                  .clock = clock,
                                  .stored = stored,
                                  .series = series,
                                  .result = result,
                                  .repeat_step = true,
                                  .random = job->seed + clock->index,
                                  .phase = 64};
    result->clock_hz = clock->timebase.clock_hz;
    result->tick_ns = clock->timebase.tick_ns;
    result->baked = clock->baked;
}

const struct probe_batch *probe_study_next(struct probe_study *study)
{
    while (study->fault.status == TARE_OK && study->batch == study->batch_count) {
        study->step += !study->repeat_step;
        study->repeat_step = false;
        study->batch = study->batch_count = 0;
        if (!probe_steps[study->step].run)
            return NULL;
        if (probe_step_is_for(&probe_steps[study->step], study->job))
            probe_steps[study->step].run(study);
    }
    return study->fault.status == TARE_OK ? &study->batches[study->batch] : NULL;
}

double probe_study_fraction(const struct probe_study *study)
{
    double done = 0, all = 0;
    for (size_t i = 0; probe_steps[i].run; i++) {
        double weight = probe_step_is_for(&probe_steps[i], study->job) ? probe_steps[i].weight : 0;
        all += weight;
        if (i < study->step)
            done += weight;
        else if (i == study->step && study->batch_count)
            done += weight * (double)study->batch / (double)study->batch_count;
    }
    return all > 0 ? done / all : 1;
}

bool probe_study_can(const struct probe_study *study, enum tare_ability ability)
{
    return (study->clock->abilities & ability) != 0;
}

static bool able(const struct probe_study *study, const struct tare_plan *plan)
{
    bool callback = (plan->op >= TARE_OP_SET_COST && plan->op <= TARE_OP_SET) ||
                    (plan->flags & (TARE_PLAN_OVERLAP | TARE_PLAN_PENDING));
    return (!callback || probe_study_can(study, TARE_CAN_SET)) &&
           (plan->op != TARE_OP_UNTIL || probe_study_can(study, TARE_CAN_UNTIL)) &&
           (plan->op != TARE_OP_EVERY_ABSOLUTE ||
            probe_study_can(study, TARE_CAN_UNTIL | TARE_CAN_PERIODIC)) &&
           (!(plan->flags & TARE_PLAN_LOAD) || probe_study_can(study, TARE_CAN_LOAD)) &&
           (!(plan->flags & TARE_PLAN_COLD) || probe_study_can(study, TARE_CAN_COLD));
}

void probe_study_queue(struct probe_study *study, const char *stage, struct tare_plan plan,
                       struct tare_adjust adjust)
{
    if (plan.count == 0 || !able(study, &plan))
        return;
    study->random = study->random * 1664525U + 1013904223U;
    plan.seed = study->random >> 16;
    plan.phase = study->phase;
    plan.span += plan.span == 0;
    if (!tare_plan_valid(&plan) || study->batch_count == PROBE_BATCHES_MAX)
        tare_fail(&study->fault, TARE_ERR_BOARD, "the clock %s is too slow or erratic to measure",
                  study->clock->name);
    else
        study->batches[study->batch_count++] = (struct probe_batch){stage, plan, adjust};
}

int64_t probe_batch_chunk_ms(const struct probe_batch *batch, const struct probe_clock *clock)
{
    const struct tare_plan *plan = &batch->plan;
    int64_t waits = plan->count < TARE_PLAN_CHUNK ? plan->count : TARE_PLAN_CHUNK;
    int64_t each = (int64_t)plan->base + plan->span + plan->gap;
    if (plan->op == TARE_OP_EVERY_EMPTY)
        waits = plan->span;
    else if (plan->flags & TARE_PLAN_LADDER)
        waits = 4 * (int64_t)plan->span; /* The rungs add up to about three times the top one. */
    else if (plan->op == TARE_OP_SPIN)
        waits = 0;
    return waits * each * 1000 / clock->timebase.clock_hz;
}

static const char *condition_of(const struct tare_plan *plan)
{
    if (plan->op >= TARE_OP_EVERY_ABSOLUTE)
        return "periodic";
    return plan->flags & TARE_PLAN_OVERLAP   ? "overlapping"
           : plan->flags & TARE_PLAN_PENDING ? "pending"
           : plan->flags & TARE_PLAN_LOAD    ? "loaded"
           : plan->flags & TARE_PLAN_COLD    ? "cold"
                                             : "lone";
}

static struct tare_sample sample_of(const struct probe_study *study, const struct tare_plan *plan,
                                    uint32_t request, int32_t value)
{
    const struct probe_clock *clock = study->clock;
    bool wait = plan->op >= TARE_OP_SET, cold = plan->flags & TARE_PLAN_COLD;
    int64_t counts = value;
    if (cold && clock->cold_bits) { /* A narrow stopwatch wraps; lateness is the small residue. */
        int64_t wrap = (int64_t)1 << clock->cold_bits;
        counts = ((counts % wrap) + wrap + wrap / 4) % wrap - wrap / 4;
    }
    struct tare_sample sample = {0, 0};
    if (wait) {
        counts += tare_plan_expected(request, (uint32_t)clock->timebase.clock_hz, clock->watch_hz);
        sample.request_ns = probe_study_ns(study, request);
    }
    if (plan->op == TARE_OP_EVERY_EMPTY)
        sample.request_ns = probe_study_ns(study, (int64_t)plan->base * plan->span);
    sample.late_ns = tare_units_to_ns(counts, clock->watch_hz) - sample.request_ns;

    /* The other kinds are differences, in which the measurement's own cost cancels. */
    if (plan->op != TARE_OP_READ && plan->op != TARE_OP_ENTRY && plan->op != TARE_OP_EXPIRY &&
        plan->op != TARE_OP_EVERY_ABSOLUTE && plan->op != TARE_OP_EVERY_RELATIVE)
        sample.late_ns -= study->read_ns[cold];
    return sample;
}

static void note_hang(struct probe_study *study)
{
    study->hang.now = true;
    study->batch = study->batch_count;
}

void probe_study_record(struct probe_study *study, const int32_t *values, uint64_t spent)
{
    static const char *const metrics[TARE_OP_COUNT] = {
        "read", "spin",  "set-call", "cancel-call",     "entry",           "expiry",
        "set",  "sleep", "until",    "period-absolute", "period-relative", "period-empty"};
    const struct probe_batch *batch = &study->batches[study->batch++];
    const struct tare_plan *plan = &batch->plan;
    struct tare_series *series = tare_series_add(study->series, study->clock->name, batch->stage,
                                                 metrics[plan->op], condition_of(plan));
    if (!series) {
        tare_fail_memory(&study->fault);
        return;
    }
    series->adjust = batch->adjust;

    struct tare_cursor cursor;
    tare_plan_start(plan, &cursor);
    for (uint32_t i = 0; i < plan->count; i++, tare_plan_next(plan, &cursor)) {
        struct tare_sample sample = sample_of(study, plan, cursor.request, values[i]);
        if (sample.late_ns > CREDIBLE_NS || sample.late_ns < -CREDIBLE_NS) {
            tare_fail(&study->fault, TARE_ERR_BOARD, "the stopwatch of %s reads nonsense",
                      study->clock->name);
            return;
        }
        probe_study_check(study, tare_series_append(series, sample));
        if ((plan->flags & TARE_PLAN_WATCHDOG) && sample.late_ns > STALL_NS &&
            probe_study_can(study, TARE_CAN_WATCHDOG))
            note_hang(study);
    }

    int64_t *total_ns = study->attempts > 0 ? &study->verify_ns : &study->derive_ns;
    uint64_t longest = 3600ULL * study->clock->watch_hz;
    if (plan->op < TARE_OP_EVERY_ABSOLUTE)
        *total_ns +=
            tare_units_to_ns((int64_t)(spent < longest ? spent : longest), study->clock->watch_hz);
}

bool probe_study_survives_reset(struct probe_study *study)
{
    if (study->batch == study->batch_count ||
        !(study->batches[study->batch].plan.flags & TARE_PLAN_WATCHDOG))
        return false;
    note_hang(study);
    return true;
}

int64_t probe_study_units(const struct probe_study *study, int64_t ns)
{
    return tare_ns_to_units(ns, study->clock->timebase.clock_hz);
}

int64_t probe_study_ns(const struct probe_study *study, int64_t units)
{
    return tare_units_to_ns(units, study->clock->timebase.clock_hz);
}

const char *probe_wait_name(enum probe_wait wait)
{
    return wait == PROBE_SET ? "set" : "sleep";
}

struct tare_wait *probe_study_wait(const struct probe_study *study, enum probe_wait wait)
{
    return wait == PROBE_SET ? &study->result->set : &study->result->sleep;
}

void probe_study_check(struct probe_study *study, enum tare_status status)
{
    if (status == TARE_ERR_SYSTEM)
        tare_fail_memory(&study->fault);
}

struct tare_series probe_study_gather(struct probe_study *study, const char *stage,
                                      const char *metric, const char *condition, bool add_back)
{
    const struct tare_filter filter = {study->clock->name, stage, metric, condition};
    struct tare_series found = {0};
    int64_t clock_hz = add_back ? study->clock->timebase.clock_hz : 0;
    probe_study_check(study, tare_gather(study->series, &filter, clock_hz, &found));
    return found;
}

int64_t probe_study_typical_ns(struct probe_study *study, const char *stage, const char *metric,
                               const char *condition)
{
    struct tare_series found = probe_study_gather(study, stage, metric, condition, false);
    int64_t typical_ns =
        tare_typical_ns(found.samples, found.count, study->clock->timebase.watch_tick_ns);
    free(found.samples);
    return typical_ns;
}

void probe_study_relabel(struct probe_study *study, const char *stage, const char *new_stage)
{
    const struct tare_filter filter = {.clock = study->clock->name, .stage = stage};
    for (size_t i = 0; i < study->series->count; i++)
        if (tare_filter_matches(&filter, &study->series->items[i]))
            TARE_TEXT_SET(study->series->items[i].stage, new_stage);
}
