/* What periodic work costs: its shortest period, its share of the CPU, and how long it keeps other
 * interrupts waiting. Each is measured for both waits, by the system's calls and by precise ones.
 */
#include "steps.h"

#include <math.h>

#define LONGEST_PERIOD_NS (2 * TARE_LOAD_PERIOD_NS) /* A search gives up above this. */
#define SEARCH_DIVISOR 25                           /* It ends within 4 %. */
#define SEARCH_PERIODS 32
#define SPARE_PERIODS 12
#define ABSENCE_SAMPLES 5
#define ABSENCE_PERIODS 6
/* A witness comes every 1,024 µs at 16 MHz. In this many periods it meets them about every 3 µs. */
#define WITNESS_PERIOD_NS 302000
#define WITNESS_PERIODS 350

#define EACH_PACE(calls, wait)                                       \
    for (enum tare_calls calls = 0; (calls) < TARE_CALLS; (calls)++) \
        for (enum tare_metric wait = 0; (wait) < TARE_WAITS; (wait)++)

static void queue(struct tare_study *study, enum tare_calls calls, enum tare_metric wait,
                  struct tare_plan plan)
{
    plan.op = TARE_OP_PACE_SET + wait;
    plan.flags |= calls == TARE_PRECISE ? TARE_PLAN_PRECISE : 0;
    tare_study_queue(study, TARE_STAGE_LOAD, plan, TARE_ZERO_ADJUST);
}

static bool has_schedule(const struct tare_study *study, enum tare_calls calls,
                         enum tare_metric wait)
{
    return calls == TARE_PRECISE || wait == TARE_SET || tare_study_can(study, TARE_CAN_UNTIL);
}

/* A period that is overrun makes the shortest of requests, which may hang the service. */
static bool can_search(const struct tare_study *study, enum tare_calls calls, enum tare_metric wait)
{
    return has_schedule(study, calls, wait) && study->hang.state != TARE_HANGS_IF_SHORT;
}

/* Such a run is rejected, and must not be lost to a hang in the same faulty service. */
static bool service_is_faulty(struct tare_study *study)
{
    const struct tare_findings findings = tare_study_inspect(study, TARE_CHECK_ADJUST);
    return tare_study_finds_service_fault(study, &findings);
}

/* Bisects by ratio, as periods span three orders of magnitude. */
void tare_step_find_shortest_periods(struct tare_study *study)
{
    const uint32_t beyond = (uint32_t)tare_study_units(study, LONGEST_PERIOD_NS) + 1;
    if (service_is_faulty(study))
        return;
    EACH_PACE(calls, wait)
    {
        const struct tare_pace *pace = &study->paces[calls][wait];
        const uint32_t low = pace->too_short, high = pace->kept ? pace->kept : beyond;
        if (!can_search(study, calls, wait) || high - low <= 1 + low / SEARCH_DIVISOR ||
            tare_study_ns(study, low + 1) > LONGEST_PERIOD_NS)
            continue;
        const uint32_t period = (uint32_t)tare_greater(low + 1, llround(sqrt((low + 0.5) * high)));
        queue(
            study, calls, wait,
            (struct tare_plan){.count = SEARCH_PERIODS, .base = period < high ? period : high - 1});
    }
    study->repeat_step = study->batch_count > 0;
}

static bool keeps_up(const struct tare_study *study, enum tare_calls calls, enum tare_metric wait,
                     int64_t period_ns)
{
    const uint32_t kept = study->paces[calls][wait].kept;
    if (!can_search(study, calls, wait))
        return tare_study_ns(study, study->base) <= period_ns;
    return kept && tare_study_ns(study, kept) <= period_ns;
}

void tare_step_measure_load(struct tare_study *study)
{
    const uint32_t period = (uint32_t)tare_study_units(study, TARE_LOAD_PERIOD_NS);
    const struct tare_plan rest = {
        .flags = TARE_PLAN_SPARE, .count = 1, .span = 1, .base = SPARE_PERIODS * period};
    const struct tare_plan work = {
        .flags = TARE_PLAN_SPARE, .count = 1, .span = SPARE_PERIODS, .base = period};
    const struct tare_plan absences = {.flags = TARE_PLAN_MASKED,
                                       .count = ABSENCE_SAMPLES,
                                       .span = ABSENCE_PERIODS,
                                       .base = period};
    const struct tare_plan witnessed = {.flags = TARE_PLAN_MASKED,
                                        .count = 1,
                                        .span = WITNESS_PERIODS,
                                        .base =
                                            (uint32_t)tare_study_units(study, WITNESS_PERIOD_NS)};
    if (service_is_faulty(study))
        return;
    EACH_PACE(calls, wait)
    {
        if (!keeps_up(study, calls, wait, tare_study_ns(study, period)) ||
            tare_study_ns(study, period) > LONGEST_PERIOD_NS)
            continue;
        queue(study, calls, wait, rest);
        queue(study, calls, wait, work);
        if (!tare_study_can(study, TARE_CAN_WITNESS) && wait == TARE_SET)
            queue(study, calls, wait, absences);
        else if (tare_study_can(study, TARE_CAN_WITNESS) &&
                 keeps_up(study, calls, wait, WITNESS_PERIOD_NS))
            queue(study, calls, wait, witnessed);
    }
}

/* Whether each period came before the next was due. */
static bool periods_were_kept(const struct tare_study *study, const struct tare_plan *plan,
                              const int32_t *values, int64_t read_ns)
{
    for (uint32_t i = 0; i < plan->count; i++)
        if (tare_study_period(study, plan, i, values[i]).late_ns - read_ns >=
            tare_study_ns(study, plan->base))
            return false;
    return true;
}

/* The idle loop ran through as long a time with one period in it, and with many. */
static double cpu_share(const struct tare_study *study, const struct tare_plan *plan,
                        double turns_per_ns, double free_turns_per_ns)
{
    const double share = (1 - turns_per_ns / free_turns_per_ns) * plan->span / (plan->span - 1) *
                         (double)tare_study_ns(study, plan->base) / TARE_LOAD_PERIOD_NS;
    return round(1e4 * fmin(fmax(share, 0), 1)) / 1e4;
}

/* The median leaves out the samples in which another interrupt came next to ours. */
static int64_t masked_ns(const struct tare_study *study, const struct tare_plan *plan,
                         const int32_t *values)
{
    const struct tare_study_clock *clock = study->clock;
    double counts[ABSENCE_SAMPLES];
    for (uint32_t i = 0; i < plan->count; i++)
        counts[i] = (uint32_t)values[i];
    tare_doubles_sort(counts, plan->count);
    const int64_t median = (int64_t)counts[plan->count / 2];
    /* The longest absence was rounded up by the stopwatch, and the shortest down. */
    const int64_t ns =
        tare_study_can(study, TARE_CAN_WITNESS) && clock->counter_hz
            ? tare_units_to_ns(median, clock->counter_hz)
            : tare_units_to_ns(median, clock->watch_hz) - clock->timebase.watch_tick_ns;
    return ns > 0 ? ns : TARE_UNMEASURED;
}

void tare_study_record_load(struct tare_study *study, const struct tare_plan *plan,
                            const int32_t *values, int64_t spent_ns)
{
    const enum tare_calls calls = plan->flags & TARE_PLAN_PRECISE ? TARE_PRECISE : TARE_STOCK;
    const enum tare_metric wait = plan->op - TARE_OP_PACE_SET;
    struct tare_pace *pace = &study->paces[calls][wait];
    struct tare_load *load = &study->result->load[calls];
    const int64_t read_ns = calls == TARE_PRECISE ? study->fine_read_ns : study->read_ns[false];
    study->load_ns += spent_ns;
    if (plan->flags & TARE_PLAN_MASKED) {
        load->masked_ns[wait] = masked_ns(study, plan, values);
    } else if (plan->flags & TARE_PLAN_SPARE) {
        const double turns_per_ns = (uint32_t)values[0] / (double)tare_greater(spent_ns, 1);
        if (plan->span == 1)
            pace->free_turns_per_ns = turns_per_ns;
        else if (pace->free_turns_per_ns > 0)
            load->cpu_share[wait] = cpu_share(study, plan, turns_per_ns, pace->free_turns_per_ns);
    } else if (periods_were_kept(study, plan, values, read_ns)) {
        pace->kept = plan->base;
        /* Each period had a reading in it, which work that does nothing would not have. */
        const int64_t units = tare_study_units(study, tare_study_ns(study, plan->base) - read_ns);
        load->shortest_period_ns[wait] = tare_study_ns(study, tare_greater(units, 1));
    } else {
        pace->too_short = plan->base;
    }
}
