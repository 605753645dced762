/* The method, as a list of steps, and the walk through it. */
#include "steps.h"

enum {
    QUICK = 1 << 0,
    FULL = 1 << 1,
    VERIFY = 1 << 2,
    MARKER = 1 << 3
};
#define DERIVING (QUICK | FULL | MARKER)
#define ALL (DERIVING | VERIFY)

const struct tare_step tare_steps[] = {
    {tare_step_time_stopwatch, ALL, "timing the stopwatch", 1},
    {tare_step_try_short_requests, ALL, "scouting", 2},
    {tare_step_find_shortest_safe, ALL, "finding the shortest safe request", 0},
    {tare_step_choose_requests, ALL, "", 0},
    {tare_step_survey, FULL, "surveying", 30},
    {tare_step_measure_set, DERIVING, "measuring set", 5},
    {tare_step_measure_sleep, DERIVING, "measuring sleep", 5},
    {tare_step_try_cold_periods, DERIVING, "measuring sleep", 0},
    {tare_step_derive_constants, DERIVING, "", 0},
    {tare_step_take_constants, VERIFY | MARKER, "", 0},
    {tare_step_verify, ALL, "verifying", 25},
    {tare_step_back_off, QUICK | FULL, "backing off", 4},
    {tare_step_try_baked, ALL, "trying the baked constants", 2},
    {tare_step_measure_leads, ALL, "measuring leads", 6},
    {tare_step_try_leads, ALL, "trying precise waits", 8},
    {tare_step_check_leads, ALL, "", 0},
    {tare_step_find_shortest_periods, DERIVING, "measuring costs", 2},
    {tare_step_measure_load, DERIVING, "measuring costs", 3},
    {tare_step_pulse_marker, MARKER, "pulsing", 50},
    {tare_step_conclude, ALL, "", 0},
    {tare_step_report, ALL, "", 0},
    {0},
};

static bool is_for(const struct tare_step *step, const struct tare_job *job)
{
    if (job->marker)
        return step->jobs & MARKER;
    if (job->kind == TARE_VERIFY)
        return step->jobs & VERIFY;
    return step->jobs & (job->quick ? QUICK : FULL);
}

const struct tare_batch *tare_study_next(struct tare_study *study)
{
    while (study->fault.status == TARE_OK && study->batch == study->batch_count) {
        study->step += !study->repeat_step;
        study->repeat_step = false;
        study->batch = study->batch_count = 0;
        if (!tare_steps[study->step].run)
            return NULL;
        if (is_for(&tare_steps[study->step], study->job))
            tare_steps[study->step].run(study);
    }
    return study->fault.status == TARE_OK ? &study->batches[study->batch] : NULL;
}

void tare_study_record(struct tare_study *study, const int32_t *values, uint64_t spent)
{
    const struct tare_batch *batch = &study->batches[study->batch++];
    const uint64_t longest = 3600ULL * study->clock->watch_hz;
    const int64_t spent_ns =
        tare_units_to_ns((int64_t)(spent < longest ? spent : longest), study->clock->watch_hz);
    if (batch->stage == TARE_STAGE_LOAD)
        tare_study_record_load(study, &batch->plan, values, spent_ns);
    else
        tare_study_record_samples(study, batch, values, spent_ns);
}

double tare_study_fraction(const struct tare_study *study)
{
    double done = 0, all = 0;
    for (size_t i = 0; tare_steps[i].run; i++) {
        double weight = is_for(&tare_steps[i], study->job) ? tare_steps[i].weight : 0;
        all += weight;
        if (i < study->step)
            done += weight;
        else if (i == study->step && study->batch_count)
            done += weight * (double)study->batch / (double)study->batch_count;
    }
    return all > 0 ? done / all : 1;
}
