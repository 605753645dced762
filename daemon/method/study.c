/* A study's start, and how the probe's values become its samples. */
#include "steps.h"

#define CREDIBLE_NS 100000000000 /* Keeps all sums of samples far from overflow. */
/* On bare metal, a compare that was missed until the counter wrapped. */
#define STALL_NS 100000000

void tare_study_start(struct tare_study *study, const struct tare_job *job,
                      const struct tare_study_clock *clock, const struct tare_profile *stored,
                      struct tare_series_list *series, struct tare_profile *result)
{
    *study = (struct tare_study){.job = job,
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

bool tare_study_can(const struct tare_study *study, enum tare_ability ability)
{
    return (study->clock->abilities & ability) != 0;
}

static struct tare_labels labels_of(const struct tare_batch *batch)
{
    static const enum tare_metric metrics[TARE_OP_COUNT] = {
        [TARE_OP_READ] = TARE_METRIC_READ,
        [TARE_OP_SPIN] = TARE_METRIC_SPIN,
        [TARE_OP_SET_COST] = TARE_METRIC_SET_CALL,
        [TARE_OP_CANCEL_COST] = TARE_METRIC_CANCEL_CALL,
        [TARE_OP_ENTRY] = TARE_METRIC_ENTRY,
        [TARE_OP_EXPIRY] = TARE_METRIC_EXPIRY,
        [TARE_OP_SET] = TARE_SET,
        [TARE_OP_SLEEP] = TARE_SLEEP,
        [TARE_OP_UNTIL] = TARE_METRIC_UNTIL,
        [TARE_OP_EVERY_ABSOLUTE] = TARE_METRIC_PERIOD_ABSOLUTE,
        [TARE_OP_EVERY_RELATIVE] = TARE_METRIC_PERIOD_RELATIVE,
        [TARE_OP_EVERY_EMPTY] = TARE_METRIC_PERIOD_EMPTY,
        [TARE_OP_PACE_SET] = TARE_SET,
        [TARE_OP_PACE_SLEEP] = TARE_SLEEP,
    };
    const struct tare_plan *plan = &batch->plan;
    struct tare_labels labels = {batch->stage, metrics[plan->op], TARE_PERIODIC};
    if (plan->op < TARE_OP_EVERY_ABSOLUTE) {
        const struct tare_setup *setup = tare_setups;
        while (setup->flag && !(plan->flags & setup->flag))
            setup++;
        labels.condition = setup->condition;
    }
    return labels;
}

/* A narrow counter wraps; lateness is the small residue. */
static int64_t unwrapped(int64_t counts, uint32_t bits)
{
    int64_t wrap = (int64_t)1 << (bits < 32 ? bits : 32);
    return ((counts % wrap) + wrap + wrap / 4) % wrap - wrap / 4;
}

static int64_t fine_late_ns(const struct tare_study_clock *clock, int64_t due_ns, uint32_t counts)
{
    int64_t due = tare_ns_to_units(due_ns, clock->counter_hz);
    return tare_units_to_ns(due + unwrapped(counts - due, clock->counter_bits), clock->counter_hz) -
           due_ns;
}

struct tare_sample tare_study_period(const struct tare_study *study, const struct tare_plan *plan,
                                     uint32_t index, int32_t value)
{
    const int64_t due_ns =
        tare_study_ns(study, (index + 1LL) * plan->base) / (plan->gap ? plan->gap : 1);
    return (struct tare_sample){
        due_ns, plan->flags & TARE_PLAN_PRECISE
                    ? fine_late_ns(study->clock, due_ns, (uint32_t)value)
                    : tare_units_to_ns((uint32_t)value, study->clock->watch_hz) - due_ns};
}

static struct tare_sample precise_sample_of(const struct tare_study *study,
                                            const struct tare_plan *plan, uint32_t request,
                                            uint32_t counts)
{
    const struct tare_study_clock *clock = study->clock;
    int64_t request_ns = plan->op == TARE_OP_READ ? 0 : tare_study_ns(study, request);
    if (plan->flags & TARE_PLAN_SPUN)
        return (struct tare_sample){request_ns, tare_units_to_ns(counts, clock->counter_hz)};
    return (struct tare_sample){request_ns,
                                fine_late_ns(clock, request_ns, counts) - study->fine_read_ns};
}

static struct tare_sample sample_of(const struct tare_study *study, const struct tare_batch *batch,
                                    uint32_t request, int32_t value)
{
    const struct tare_study_clock *clock = study->clock;
    const struct tare_plan *plan = &batch->plan;
    if (plan->flags & (TARE_PLAN_FINE | TARE_PLAN_SPUN))
        return precise_sample_of(study, plan, request, (uint32_t)value);
    bool cold = plan->flags & TARE_PLAN_COLD;
    int64_t counts = cold && clock->cold_bits ? unwrapped(value, clock->cold_bits) : value;
    struct tare_sample sample = {0, 0};
    if (tare_plan_is_relative(plan)) {
        int64_t periods = plan->op == TARE_OP_EVERY_EMPTY ? plan->span : 0;
        counts += tare_plan_expected(request, (uint32_t)clock->timebase.clock_hz, clock->watch_hz);
        sample.request_ns =
            tare_study_ns(study, periods ? ((int64_t)plan->base - batch->pad) * periods
                                         : (int64_t)request - batch->pad);
    }
    sample.late_ns = tare_units_to_ns(counts, clock->watch_hz) - sample.request_ns;

    /* The other kinds are differences, in which the measurement's own cost cancels. */
    if (plan->op != TARE_OP_READ && plan->op != TARE_OP_ENTRY && plan->op != TARE_OP_EXPIRY &&
        plan->op != TARE_OP_EVERY_ABSOLUTE && plan->op != TARE_OP_EVERY_RELATIVE &&
        !(plan->flags & TARE_PLAN_ALARM))
        sample.late_ns -= study->read_ns[cold];
    return sample;
}

static void note_hang(struct tare_study *study)
{
    study->hang.in_last_batch = true;
    study->batch = study->batch_count;
}

void tare_study_record_samples(struct tare_study *study, const struct tare_batch *batch,
                               const int32_t *values, int64_t spent_ns)
{
    const struct tare_plan *plan = &batch->plan;
    struct tare_series *series =
        tare_series_add(study->series, study->clock->name, labels_of(batch));
    if (!series) {
        tare_fail_memory(&study->fault);
        return;
    }
    series->adjust = batch->adjust;
    series->pad = batch->pad;

    struct tare_plan_cursor cursor;
    tare_plan_start(plan, &cursor);
    for (uint32_t i = 0; i < plan->count; i++, tare_plan_next(plan, &cursor)) {
        struct tare_sample sample = plan->op >= TARE_OP_PACE_SET
                                        ? tare_study_period(study, plan, i, values[i])
                                        : sample_of(study, batch, cursor.request, values[i]);
        if (sample.request_ns < 0)
            continue; /* A rung below the pad. */
        if (sample.late_ns > CREDIBLE_NS ||
            sample.late_ns < (plan->op == TARE_OP_READ && !plan->flags ? 0 : -CREDIBLE_NS)) {
            tare_fail(&study->fault, TARE_ERR_BOARD, "the stopwatch of %s reads nonsense",
                      study->clock->name);
            return;
        }
        tare_study_note_status(study, tare_series_append(series, sample));
        if ((plan->flags & TARE_PLAN_WATCHDOG) && sample.late_ns > STALL_NS &&
            tare_study_can(study, TARE_CAN_WATCHDOG))
            note_hang(study);
    }

    if (plan->op == TARE_OP_READ && (plan->flags & TARE_PLAN_FINE))
        study->fine_read_ns = tare_typical_ns(series->samples, series->count,
                                              tare_units_to_ns(1, study->clock->counter_hz));

    int64_t *total_ns = plan->flags & TARE_PLAN_PRECISE ? &study->precise_ns
                        : study->attempts > 0           ? &study->verify_ns
                                                        : &study->derive_ns;
    if (plan->op < TARE_OP_EVERY_ABSOLUTE || plan->op >= TARE_OP_PACE_SET)
        *total_ns += spent_ns;
}

bool tare_study_survives_reset(struct tare_study *study)
{
    if (study->batch == study->batch_count ||
        !(study->batches[study->batch].plan.flags & TARE_PLAN_WATCHDOG))
        return false;
    note_hang(study);
    return true;
}

int64_t tare_study_units(const struct tare_study *study, int64_t ns)
{
    return tare_ns_to_units(ns, study->clock->timebase.clock_hz);
}

int64_t tare_study_ns(const struct tare_study *study, int64_t units)
{
    return tare_units_to_ns(units, study->clock->timebase.clock_hz);
}

void tare_study_note_status(struct tare_study *study, enum tare_status status)
{
    if (status == TARE_ERR_SYSTEM)
        tare_fail_memory(&study->fault);
}

bool tare_study_lone_differs(const struct tare_study *study)
{
    return tare_study_can(study, TARE_CAN_SET) && !tare_study_can(study, TARE_CAN_CHAIN);
}

bool tare_study_is_coarse(const struct tare_study *study)
{
    return tare_study_ns(study, study->base) > 2 * TARE_NS_PER_MS;
}

bool tare_study_has_schedule(const struct tare_study *study, enum tare_metric periods)
{
    return periods != TARE_METRIC_PERIOD_RELATIVE &&
           tare_study_can(study, TARE_CAN_UNTIL | TARE_CAN_PERIODIC);
}

enum tare_metric tare_study_period_wait(const struct tare_study *study, enum tare_metric periods)
{
    bool relative = periods == TARE_METRIC_PERIOD_RELATIVE;
    return tare_study_can(study, relative ? TARE_CAN_SET : TARE_CAN_PERIODIC) ? TARE_SET
                                                                              : TARE_SLEEP;
}

enum tare_metric tare_study_first_wait(const struct tare_study *study)
{
    return tare_study_can(study, TARE_CAN_SET) ? TARE_SET : TARE_SLEEP;
}
