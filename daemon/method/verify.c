/* Puts constants in force on the board, and lowers them until nothing is early. */
#include "steps.h"

#include <string.h>

#include "ceiling.h"

#define SAMPLES_WANTED 3200
#define BAKED_SAMPLES 200
#define ATTEMPTS_MAX 5

void tare_step_take_constants(struct tare_study *study)
{
    struct tare_adjusts *adjust = &study->result->adjust;
    if (study->job->adjust_given)
        *adjust = study->job->adjust;
    else if (study->stored)
        *adjust = study->stored->adjust;
    study->result->adjust_lone = TARE_NO_ADJUST;
    for (enum tare_metric wait = 0; wait < TARE_WAITS && study->stored; wait++)
        study->result->pad[wait] = study->stored->pad[wait];
    if (study->stored && !study->job->adjust_given &&
        tare_adjusts_known(study->stored->adjust_lone))
        study->result->adjust_lone = study->stored->adjust_lone;

    for (size_t i = 0; i < TARE_ADJUST_PARTS; i++) {
        int64_t *part = &adjust->parts[i], *lone = &study->result->adjust_lone.parts[i];
        *part = tare_or_zero(*part);
        if (tare_adjusts_known(study->result->adjust_lone))
            *lone = tare_or_zero(*lone);
        if (*part < 0 || *part > TARE_ADJUST_MAX)
            tare_fail(&study->fault, TARE_ERR_INVALID, "a constant must be from 0 to %d",
                      TARE_ADJUST_MAX);
    }
}

/* Every condition gets its share, and what the clock cannot do goes to the lone timer. */
static void queue_conditions(struct tare_study *study, enum tare_metric wait, uint32_t count)
{
    const struct tare_adjusts adjust = study->result->adjust;
    int64_t left = count;
    for (const struct tare_setup *setup = tare_setups; setup < tare_setups + TARE_SETUPS; setup++) {
        int64_t share = count / 8 * (int64_t)setup->verify_eighths;
        if (setup->condition == TARE_LONE)
            share = tare_greater(share, left);
        else if (setup->condition == TARE_OVERLAPPING && tare_study_lone_differs(study))
            share = tare_greater(share, tare_study_gap_count(study));
        size_t queued = study->batch_count;
        tare_study_queue_wait(study, TARE_STAGE_VERIFY, wait, setup->flag, (uint32_t)share, adjust);
        if (study->batch_count > queued)
            left -= share;
    }
    if (tare_adjusts_known(study->result->adjust_lone))
        tare_study_queue_wait(study, TARE_STAGE_VERIFY_LONE, wait, 0, count / 4,
                              study->result->adjust_lone);
}

void tare_step_verify(struct tare_study *study)
{
    const struct tare_adjusts adjust = study->result->adjust;
    bool full = study->job->kind == TARE_CALIBRATE && !study->job->quick;
    /* A coarse clock's waits are long, and its constant is most often 0: a quarter will do. */
    uint32_t count = SAMPLES_WANTED / (tare_study_is_coarse(study) || study->job->marker ? 4 : 1);
    study->attempts++;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        queue_conditions(study, wait, tare_study_can(study, TARE_CAN_SET) ? count / 2 : count);
    tare_study_queue_ladder(study, TARE_STAGE_VERIFY_SWEEP, (full ? 37 : 5) * TARE_NS_PER_MS, 0,
                            full ? 4 : 2, adjust);
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        struct tare_plan plan = tare_study_wait_plan(study, wait, 0, 1, adjust);
        plan.base += (uint32_t)tare_study_units(study, TARE_LONG_WAIT_NS);
        tare_study_queue(study, TARE_STAGE_VERIFY_SWEEP, plan, adjust);
    }
    if (full)
        tare_study_queue_periods(study, TARE_STAGE_VERIFY, adjust);
    tare_study_queue_empty_periods(study, TARE_STAGE_VERIFY, adjust);
    if (tare_adjusts_known(study->result->adjust_lone))
        tare_study_queue_empty_periods(study, TARE_STAGE_VERIFY_LONE, study->result->adjust_lone);
}

static int64_t backed_off(const struct tare_study *study, int64_t constant, int64_t early_ns)
{
    if (early_ns != TARE_UNMEASURED)
        constant -= tare_study_units(study, early_ns + study->result->guard_ns);
    return tare_greater(0, constant);
}

/* Gives back what was early, and the guard. A wait with nothing left to give gets more pad. */
static void give_back(struct tare_study *study, const struct tare_check *check,
                      struct tare_adjusts *adjust)
{
    int64_t totals[TARE_WAITS], cold_ns = TARE_UNMEASURED, *pad = study->result->pad;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        const int64_t *by_ns = &check->early_by_ns[tare_case_of(wait, TARE_LONE)];
        int64_t early_ns = tare_greater(by_ns[TARE_CASE_ALONE], by_ns[TARE_CASE_OVERLAPPING]);
        if (adjust->clock_start)
            cold_ns = tare_greater(cold_ns, by_ns[TARE_CASE_COLD]);
        else
            early_ns = tare_greater(early_ns, by_ns[TARE_CASE_COLD]);
        int64_t total = tare_adjust_total(*adjust, wait, false);
        if (total == 0 && early_ns > 0 && check->of == TARE_CHECK_ADJUST && !check->runaway)
            pad[wait] =
                tare_study_pad_for(study, tare_study_ns(study, tare_or_zero(pad[wait])) + early_ns);
        totals[wait] = backed_off(study, total, early_ns);
    }
    *adjust = tare_adjust_of_totals(totals[TARE_SET], totals[TARE_SLEEP],
                                    backed_off(study, adjust->clock_start, cold_ns));
}

/* Returns whether it changed anything, and then keeps the failed check on record. */
static bool back_off(struct tare_study *study, struct tare_check check, struct tare_adjusts *adjust)
{
    give_back(study, &check, adjust);
    if (tare_adjust_equal(*adjust, check.adjust) &&
        memcmp(study->result->pad, check.pad, sizeof check.pad) == 0)
        return false;
    if (check.early_by_ns[tare_case_of(TARE_SET, TARE_OVERLAPPING)] > 0 &&
        check.early_by_ns[tare_case_of(TARE_SET, TARE_LONE)] <= 0 &&
        tare_study_can(study, TARE_CAN_CHAIN))
        tare_warn(&study->result->warnings,
                  "the port claims TARE_CAN_CHAIN, yet overlapping timers fired early");
    check.of = TARE_CHECK_BACKED_OFF;
    tare_profile_add_check(study->result, &check);
    return true;
}

void tare_step_back_off(struct tare_study *study)
{
    struct tare_profile *result = study->result;
    const struct tare_findings findings = tare_study_inspect(study, TARE_CHECK_ADJUST);
    if (study->attempts == ATTEMPTS_MAX || tare_study_finds_service_fault(study, &findings))
        return;
    bool changed =
        tare_adjusts_known(result->adjust_lone) &&
        back_off(study, tare_study_inspect(study, TARE_CHECK_LONE).check, &result->adjust_lone);
    if (!back_off(study, findings.check, &result->adjust) && !changed)
        return;
    /* What was early under the default constants would be so under the lone ones too. */
    const struct tare_ceiling ceiling = tare_ceiling_of_firings(result);
    tare_ceiling_enforce(&ceiling, result);
    tare_study_relabel(study, TARE_STAGE_VERIFY, TARE_STAGE_BACKED_OFF);
    tare_study_relabel(study, TARE_STAGE_VERIFY_SWEEP, TARE_STAGE_BACKED_OFF);
    tare_study_relabel(study, TARE_STAGE_VERIFY_LONE, TARE_STAGE_BACKED_OFF);
    tare_step_verify(study);
    study->repeat_step = true;
}

void tare_step_try_baked(struct tare_study *study)
{
    const struct tare_adjusts baked = study->result->baked;
    if (tare_adjust_equal(baked, TARE_ZERO_ADJUST))
        return;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        tare_study_queue_wait(study, TARE_STAGE_BAKED, wait, 0, BAKED_SAMPLES, baked);
        tare_study_queue_wait(study, TARE_STAGE_BAKED, wait, TARE_PLAN_OVERLAP,
                              tare_study_gap_count(study), baked);
    }
    tare_study_queue_empty_periods(study, TARE_STAGE_BAKED, baked);
}
