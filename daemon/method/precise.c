/* Finds the leads of precise waits, then tries the real calls with them. */
#include "steps.h"

#include <stdlib.h>
#include <string.h>

#include "leads.h"

#define FINE (TARE_PLAN_PRECISE | TARE_PLAN_FINE)
#define PRECISE_CLOCK_HZ 1000000 /* Precise waits are in µs. */
#define SAMPLES_PER_EIGHTH 256
#define QUICK_SAMPLES_PER_EIGHTH 40
/* A processor that has idled for longer wakes from a deeper state. */
#define HOST_REQUEST_NS TARE_NS_PER_MS
/* Long enough for two wraps of a narrow counter, and to show a wrong rate. */
#define RATE_CHECK_NS (70 * TARE_NS_PER_MS)
#define RATE_TOLERANCE_DIVISOR 1000 /* The counter may have an oscillator of its own. */
#define SLOW_DIVISOR 100
#define PERIOD_PARTS 7
/* A precise wait that is much shorter only spins, and so shows nothing of the lead. */
#define LEAST_BLOCKING_USEC 64
/* What the core adds to a wait is not in the lateness of a probe that lacks it. It is about this
 * many readings of the clock. */
#define CORE_READINGS 4

static uint32_t samples_per_eighth(const struct tare_study *study)
{
    bool few = study->job->quick || study->job->kind == TARE_VERIFY || tare_study_is_coarse(study);
    return few ? QUICK_SAMPLES_PER_EIGHTH : SAMPLES_PER_EIGHTH;
}

static void queue_conditions(struct tare_study *study, enum tare_stage stage)
{
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        for (const struct tare_setup *setup = tare_setups; setup < tare_setups + TARE_SETUPS;
             setup++)
            if (setup->condition != TARE_COLD) /* The counter needs the clock running. */
                tare_study_queue_precise(study, stage, wait, FINE | setup->flag,
                                         samples_per_eighth(study) * setup->verify_eighths);
}

static uint32_t blocking_request(const struct tare_study *study, enum tare_metric wait,
                                 uint32_t request)
{
    return (uint32_t)(tare_greater(request, LEAST_BLOCKING_USEC) +
                      tare_or_zero(study->result->TARE_LEAD(wait)));
}

void tare_study_queue_precise(struct tare_study *study, enum tare_stage stage,
                              enum tare_metric wait, uint32_t flags, uint32_t count)
{
    struct tare_plan plan = tare_study_wait_plan(study, wait, flags, count, TARE_ZERO_ADJUST);
    plan.base = blocking_request(study, wait, plan.base);
    if (study->job->origin == TARE_HOST)
        plan.base = (uint32_t)tare_greater(plan.base, tare_study_units(study, HOST_REQUEST_NS));
    tare_study_queue(study, stage, plan, TARE_ZERO_ADJUST);
}

/* With no lead, a precise wait is late by just the lead that it needs. */
void tare_step_measure_leads(struct tare_study *study)
{
    const struct tare_plan read = {.op = TARE_OP_READ, .flags = FINE, .count = 100};
    tare_study_queue(study, TARE_STAGE_LEAD, read, TARE_ZERO_ADJUST);
    if (!study->stored || !study->stored->leads_tried)
        queue_conditions(study, TARE_STAGE_LEAD);
}

static void derive_leads(struct tare_study *study, enum tare_stage stage, int64_t extra_ns)
{
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        struct tare_tally lateness[TARE_CONDITIONS] = {0};
        for (enum tare_condition condition = 0; condition < TARE_CONDITIONS; condition++) {
            struct tare_series found = {0};
            tare_study_gather(study, (struct tare_filter){stage, wait, condition}, true, &found);
            for (size_t i = 0; i < found.count; i++)
                tare_study_note_status(study, tare_tally_add(&lateness[condition],
                                                             found.samples[i].late_ns + extra_ns));
            free(found.samples);
        }
        const uint32_t most = wait == TARE_SET ? study->clock->most_lead_set : 0;
        tare_leads_derive(study->result, wait, lateness, TARE_CONDITIONS,
                          most ? tare_study_ns(study, most) : TARE_UNMEASURED);
        for (enum tare_condition condition = 0; condition < TARE_CONDITIONS; condition++)
            tare_tally_free(&lateness[condition]);
    }
}

/* A chain of deadlines, and a schedule whose period is no whole number of µs. */
static void queue_paces(struct tare_study *study, enum tare_metric wait)
{
    const uint32_t period = blocking_request(
        study, wait, tare_study_wait_plan(study, wait, 0, 1, TARE_ZERO_ADJUST).base);
    struct tare_plan plan = {
        .op = TARE_OP_PACE_SET + wait,
        .flags = TARE_PLAN_PRECISE | TARE_PLAN_DEADLINES,
        .count = (uint16_t)tare_lesser(samples_per_eighth(study) / 2, TARE_PLAN_CHUNK),
        .base = 2 * period};
    tare_study_queue(study, TARE_STAGE_PRECISE, plan, TARE_ZERO_ADJUST);
    plan.flags = TARE_PLAN_PRECISE;
    plan.gap = PERIOD_PARTS;
    plan.base = plan.base * PERIOD_PARTS + PERIOD_PARTS / 2;
    tare_study_queue(study, TARE_STAGE_PRECISE, plan, TARE_ZERO_ADJUST);
}

void tare_step_try_leads(struct tare_study *study)
{
    struct tare_precise *precise = &study->result->precise;
    if (!tare_study_can(study, TARE_CAN_PRECISE)) {
        if (study->clock->timebase.clock_hz == PRECISE_CLOCK_HZ && !study->clock->probe_has_precise)
            derive_leads(study, TARE_STAGE_VERIFY, CORE_READINGS * study->read_ns[false]);
        return;
    }
    if (study->stored && study->stored->leads_tried) {
        *precise = study->stored->precise;
        memcpy(study->result->covers, study->stored->covers, sizeof study->result->covers);
    } else {
        derive_leads(study, TARE_STAGE_LEAD, 0);
    }
    study->result->leads_tried = true;
    precise->counter_hz = study->clock->counter_hz;

    queue_conditions(study, TARE_STAGE_PRECISE);
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        queue_paces(study, wait);
        tare_study_queue_precise(study, TARE_STAGE_PRECISE_SPIN, wait,
                                 TARE_PLAN_PRECISE | TARE_PLAN_SPUN, samples_per_eighth(study));
        struct tare_plan shortest =
            tare_study_wait_plan(study, wait, FINE, samples_per_eighth(study), TARE_ZERO_ADJUST);
        shortest.base = 0;
        if (study->hang.state != TARE_HANGS_IF_SHORT)
            tare_study_queue(study, TARE_STAGE_PRECISE_SWEEP, shortest, TARE_ZERO_ADJUST);
    }
    /* The counter cannot check its own rate, so this one is timed by the stopwatch. */
    const struct tare_plan plan = {.op = TARE_OP_SLEEP,
                                   .flags = TARE_PLAN_PRECISE,
                                   .count = 1,
                                   .base = (uint32_t)tare_study_units(study, RATE_CHECK_NS)};
    tare_study_queue(study, TARE_STAGE_PRECISE_LONG, plan, TARE_ZERO_ADJUST);
}

static void count_early(struct tare_study *study, enum tare_stage stage, int64_t tolerance_ns)
{
    struct tare_precise *precise = &study->result->precise;
    TARE_EACH_SERIES (series, study, stage, TARE_ANY, TARE_ANY) {
        precise->samples += (int64_t)series->count;
        for (size_t i = 0; i < series->count; i++)
            precise->early += series->samples[i].late_ns < -tolerance_ns;
    }
}

void tare_step_check_leads(struct tare_study *study)
{
    struct tare_precise *precise = &study->result->precise;
    if (!study->result->leads_tried)
        return;
    int64_t count_ns = tare_units_to_ns(1, precise->counter_hz) + 1;
    precise->samples = precise->early = 0;
    count_early(study, TARE_STAGE_PRECISE, count_ns);
    count_early(study, TARE_STAGE_PRECISE_SWEEP, count_ns);
    count_early(study, TARE_STAGE_PRECISE_LONG,
                study->clock->timebase.watch_tick_ns + RATE_CHECK_NS / RATE_TOLERANCE_DIVISOR);
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        precise->lateness[wait] = tare_study_summary(
            study, (struct tare_filter){TARE_STAGE_PRECISE, wait, TARE_LONE}, false);
        precise->spin[wait] = tare_study_summary(
            study, (struct tare_filter){TARE_STAGE_PRECISE_SPIN, wait, TARE_LONE}, false);
    }
    int64_t long_ns = tare_study_typical_ns(study, TARE_STAGE_PRECISE_LONG, TARE_SLEEP, TARE_LONE);
    if (study->job->origin != TARE_HOST &&
        long_ns > study->clock->timebase.watch_tick_ns + RATE_CHECK_NS / SLOW_DIVISOR)
        tare_alert(study->result,
                   "a precise wait of 70 ms is %.1f ms late: the binding's counter is slower than "
                   "it states, or stops while the processor sleeps",
                   (double)long_ns / TARE_NS_PER_MS);
}
