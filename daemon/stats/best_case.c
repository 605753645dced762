#include "best_case.h"

#include "stats.h"

#define NS_PER_S 1000000000
#define RESIDUES_MAX 32
#define FLOOR_SAMPLES 6
/* The two readings and the timer each round to a tick. A wider scatter has another cause. */
#define ROUNDING_SCATTER_TICKS 3
/* Caches and idle states move the best case of such a system between runs, by about this share. */
#define NOISY_GUARD_DIVISOR 8

static const struct tare_best_case no_best_case = {TARE_UNMEASURED, 0};

int64_t tare_units_to_ns(int64_t units, int64_t hz)
{
    return units / hz * NS_PER_S + units % hz * NS_PER_S / hz;
}

int64_t tare_ns_to_units(int64_t ns, int64_t hz)
{
    return ns / NS_PER_S * hz + (ns % NS_PER_S * hz + NS_PER_S - 1) / NS_PER_S;
}

int64_t tare_timebase_step_ns(const struct tare_timebase *timebase)
{
    return tare_greater(timebase->tick_ns, timebase->watch_tick_ns);
}

int64_t tare_timebase_residues(const struct tare_timebase *timebase)
{
    for (int64_t units = 1; units <= RESIDUES_MAX; units++)
        if (tare_units_to_ns(units, timebase->clock_hz) % timebase->tick_ns == 0)
            return units;
    return 1;
}

/* Where lateness scatters by more than ticks explain, more samples would find a lower least. Then
 * the guard grows by the scatter, and by a share of the overhead. */
static struct tare_best_case guarded(int64_t overhead_ns, int64_t scatter_ns,
                                     const struct tare_timebase *timebase)
{
    int64_t step_ns = tare_timebase_step_ns(timebase);
    int64_t guard_ns = step_ns + timebase->slack_ns;
    if (scatter_ns > ROUNDING_SCATTER_TICKS * step_ns)
        guard_ns += scatter_ns + tare_greater(0, overhead_ns) / NOISY_GUARD_DIVISOR;
    return (struct tare_best_case){overhead_ns, guard_ns};
}

struct tare_best_case tare_best_by_average(struct tare_sample *samples, size_t count,
                                           const struct tare_timebase *timebase)
{
    if (count == 0)
        return no_best_case;
    tare_samples_sort_by_lateness(samples, count);

    struct {
        int64_t least_ns, sum_ns, count;
    } residues[RESIDUES_MAX] = {0};
    int64_t period = tare_timebase_residues(timebase);
    int64_t window_ns = tare_timebase_step_ns(timebase) + 1; /* A tick may be rounded. */
    for (size_t i = 0; i < count; i++) {
        int64_t at = tare_ns_to_units(samples[i].request_ns, timebase->clock_hz) % period;
        if (residues[at].count == 0)
            residues[at].least_ns = samples[i].late_ns;
        if (samples[i].late_ns - residues[at].least_ns <= window_ns) {
            residues[at].sum_ns += samples[i].late_ns;
            residues[at].count++;
        }
    }

    /* Over a random phase lateness spans one tick, so its least is half a tick below its mean. */
    int64_t overhead_ns = samples[0].late_ns;
    for (int64_t at = 0; at < period; at++)
        if (residues[at].count)
            overhead_ns = tare_lesser(overhead_ns, residues[at].sum_ns / residues[at].count -
                                                       timebase->tick_ns / 2);
    if (tare_units_to_ns(period, timebase->clock_hz) % timebase->tick_ns != 0)
        overhead_ns -= timebase->tick_ns; /* The worst residue may not be among the samples. */
    return guarded(overhead_ns, samples[count / 2].late_ns - samples[0].late_ns, timebase);
}

struct tare_best_case tare_best_by_least(struct tare_sample *samples, size_t count,
                                         const struct tare_timebase *timebase)
{
    if (count == 0)
        return no_best_case;
    tare_samples_sort_by_lateness(samples, count);
    return guarded(samples[0].late_ns - timebase->watch_tick_ns, 0, timebase);
}

int64_t tare_typical_ns(struct tare_sample *samples, size_t count, int64_t tick_ns)
{
    if (count == 0)
        return TARE_UNMEASURED;
    tare_samples_sort_by_lateness(samples, count);
    int64_t limit_ns = samples[count / 2].late_ns + tick_ns + 1;
    int64_t sum_ns = samples[0].late_ns;
    size_t kept = 1;
    for (; kept < count && samples[kept].late_ns <= limit_ns; kept++)
        sum_ns += samples[kept].late_ns;
    return sum_ns / (int64_t)kept;
}

int64_t tare_floor_ns(struct tare_sample *samples, size_t count,
                      const struct tare_timebase *timebase)
{
    if (count == 0)
        return TARE_UNMEASURED;
    tare_samples_sort_by_request(samples, count);
    struct tare_sample waits[FLOOR_SAMPLES];
    count = count < FLOOR_SAMPLES ? count : FLOOR_SAMPLES;
    for (size_t i = 0; i < count; i++)
        waits[i] = (struct tare_sample){0, samples[i].request_ns + samples[i].late_ns};
    tare_samples_sort_by_lateness(waits, count);

    int64_t limit_ns = waits[(count - 1) / 2].late_ns + 2 * tare_timebase_step_ns(timebase);
    while (count > 1 && waits[count - 1].late_ns > limit_ns)
        count--;
    return tare_greater(0, waits[count - 1].late_ns) + timebase->watch_tick_ns;
}

struct tare_best_case tare_best_lesser(struct tare_best_case a, struct tare_best_case b)
{
    if (a.overhead_ns == TARE_UNMEASURED || b.overhead_ns == TARE_UNMEASURED)
        return a.overhead_ns == TARE_UNMEASURED ? b : a;
    int64_t overhead_ns = tare_lesser(a.overhead_ns, b.overhead_ns);
    int64_t allowed_ns = tare_lesser(a.overhead_ns - a.guard_ns, b.overhead_ns - b.guard_ns);
    return (struct tare_best_case){overhead_ns, overhead_ns - allowed_ns};
}

int64_t tare_best_constant(struct tare_best_case best, int64_t clock_hz)
{
    if (best.overhead_ns <= best.guard_ns)
        return 0;
    int64_t allowed_ns = best.overhead_ns - best.guard_ns;
    int64_t units = tare_ns_to_units(allowed_ns, clock_hz);
    return tare_lesser(units - (tare_units_to_ns(units, clock_hz) > allowed_ns), TARE_ADJUST_MAX);
}
