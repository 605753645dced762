#include "ceiling.h"

#include "best_case.h"
#include "drift.h"
#include "formats.h"

#define NONE TARE_UNMEASURED

static enum tare_metric wait_of(int which)
{
    return which / TARE_CASES_PER_WAIT;
}

static bool is_cold(int which)
{
    return which % TARE_CASES_PER_WAIT == TARE_CASE_COLD;
}

static bool overlaps(int which)
{
    return which % TARE_CASES_PER_WAIT == TARE_CASE_OVERLAPPING;
}

static int64_t to_ns(const struct tare_profile *profile, int64_t units)
{
    return profile->clock_hz > 0 ? tare_units_to_ns(units, profile->clock_hz) : 0;
}

/* If a wait was early by some time, taking off that much less would have been just on time. */
static void add_check(struct tare_ceiling *ceiling, const struct tare_check *check,
                      const struct tare_profile *result)
{
    for (int i = 0; i < TARE_CASES && result->clock_hz > 0; i++) {
        if (check->early_by_ns[i] == NONE)
            continue;
        int64_t net = tare_adjust_total(check->adjust, wait_of(i), is_cold(i)) -
                      tare_or_zero(check->pad[wait_of(i)]);
        int64_t certain_ns = tare_greater(0, check->early_by_ns[i] - check->resolution_ns - 1);
        ceiling->ns[i] = tare_lesser(ceiling->ns[i], to_ns(result, net) - certain_ns);
    }
}

/* A result of the first release has no checks, and shows only a lone timer's lateness. */
static struct tare_check implied_check(const struct tare_profile *result)
{
    struct tare_check check = tare_check_start(TARE_CHECK_ADJUST, result->adjust, result->pad,
                                               tare_or_zero(result->verification.resolution_ns));
    bool failed = result->verification.early > 0, shown = false;
    for (size_t i = 0; i < result->periodic_count; i++)
        failed |= result->periodic[i].adjusted && result->periodic[i].runaway;
    for (enum tare_metric wait = 0; failed && wait < TARE_WAITS; wait++) {
        int64_t least_ns = tare_or_zero(result->waits[wait].lateness.min_ns);
        if (least_ns < 0)
            check.early_by_ns[tare_case_of(wait, TARE_LONE)] = -least_ns;
        shown |= least_ns < 0;
    }
    for (enum tare_metric wait = 0; failed && !shown && wait < TARE_WAITS; wait++)
        check.early_by_ns[tare_case_of(wait, TARE_OVERLAPPING)] = 0;
    return check;
}

struct tare_ceiling tare_ceiling_of_firings(const struct tare_profile *result)
{
    struct tare_ceiling ceiling = TARE_NO_CEILING;
    for (size_t i = 0; i < result->check_count; i++)
        add_check(&ceiling, &result->checks[i], result);
    if (result->check_count == 0) {
        const struct tare_check check = implied_check(result);
        add_check(&ceiling, &check, result);
    }
    return ceiling;
}

/* Compare overheads, not constants: two runs may have used different guards. A constant with its
 * guard and its rounding given back is the best case over all conditions. */
static int64_t above_overhead_ns(const struct tare_profile *result, struct tare_adjusts adjust,
                                 enum tare_metric wait, int64_t overhead_ns)
{
    const int64_t taken_ns = tare_greater(tare_net_ns(result, adjust, wait, false),
                                          wait == TARE_SET ? result->alarm_ns : NONE);
    if (adjust.parts[wait] != NONE && result->guard_ns != NONE)
        overhead_ns = tare_lesser(overhead_ns, taken_ns + result->guard_ns + to_ns(result, 1));
    int64_t blind_ns = result->verification.reference == TARE_PIN
                           ? result->verification.resolution_ns
                           : result->tick_ns;
    return overhead_ns == NONE ? NONE : tare_greater(0, overhead_ns + tare_or_zero(blind_ns)) + 1;
}

struct tare_ceiling tare_ceiling_of_overhead(const struct tare_profile *result)
{
    struct tare_ceiling ceiling = TARE_NO_CEILING;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        const int64_t any_ns =
            above_overhead_ns(result, result->adjust, wait, tare_best_overhead_ns(result, wait));
        ceiling.ns[tare_case_of(wait, TARE_OVERLAPPING)] = any_ns;
        ceiling.ns[tare_case_of(wait, TARE_LONE)] =
            tare_adjusts_known(result->adjust_lone)
                ? above_overhead_ns(result, result->adjust_lone, wait,
                                    tare_steady_overhead_ns(result, wait, true))
                : any_ns;
    }
    return ceiling;
}

struct tare_ceiling tare_ceiling_of_adjusts(const struct tare_profile *profile)
{
    struct tare_ceiling ceiling = TARE_NO_CEILING;
    for (int i = 0; i < TARE_CASES; i++)
        if (tare_adjust_total(profile->adjust, wait_of(i), is_cold(i)) > 0)
            ceiling.ns[i] = tare_net_ns(profile, profile->adjust, wait_of(i), is_cold(i));
    return ceiling;
}

/* The most that a kernel's format takes off a wait. None of them takes a profile with a pad. */
static int64_t kernel_takes_ns(const struct tare_profile *profile, enum tare_metric wait)
{
    int64_t most_ns = wait == TARE_SET ? profile->alarm_ns : NONE;
    for (int i = 0; i < TARE_GRAVITIES; i++)
        if (tare_gravity_wait(&profile->constants, i) == wait)
            most_ns = tare_greater(most_ns, tare_gravity_ns(&profile->constants, i));
    return tare_constants_have_pad(&profile->constants) ? NONE : most_ns;
}

static bool reaches(const struct tare_ceiling *ceiling, int which, int64_t taken_ns)
{
    return ceiling->ns[which] != NONE && taken_ns >= ceiling->ns[which];
}

static int reached_by(const struct tare_ceiling *ceiling, const struct tare_profile *profile,
                      struct tare_adjusts adjust, bool lone)
{
    for (int i = 0; i < TARE_CASES; i++)
        if (!(lone && overlaps(i)) &&
            reaches(ceiling, i, tare_net_ns(profile, adjust, wait_of(i), is_cold(i))))
            return i;
    return -1;
}

int tare_ceiling_reached(const struct tare_ceiling *ceiling, const struct tare_profile *profile)
{
    for (int i = 0; i < TARE_CASES; i++)
        if (reaches(ceiling, i, kernel_takes_ns(profile, wait_of(i))))
            return i;
    return reached_by(ceiling, profile, profile->adjust, false);
}

int tare_ceiling_reached_lone(const struct tare_ceiling *ceiling,
                              const struct tare_profile *profile)
{
    return tare_adjusts_known(profile->adjust_lone)
               ? reached_by(ceiling, profile, profile->adjust_lone, true)
               : -1;
}

/* A ceiling is where a wait is surely early, which is the stopwatch's resolution above the likely
 * best case. */
static struct tare_best_case best_case_under(int64_t ceiling_ns, const struct tare_profile *profile)
{
    const int64_t resolution_ns = profile->verification.resolution_ns;
    return (struct tare_best_case){
        ceiling_ns - tare_greater(1, resolution_ns == NONE ? profile->tick_ns : resolution_ns),
        tare_or_zero(profile->guard_ns)};
}

static void raise_pad(const struct tare_ceiling *ceiling, int which, struct tare_profile *profile)
{
    const enum tare_metric wait = wait_of(which);
    if (!reaches(ceiling, which, tare_net_ns(profile, TARE_ZERO_ADJUST, wait, false)))
        return;
    const struct tare_best_case best = best_case_under(ceiling->ns[which], profile);
    profile->pad[wait] = tare_lesser(
        tare_ns_to_units(best.guard_ns - best.overhead_ns, profile->clock_hz), TARE_ADJUST_MAX);
}

static void lower_adjusts(const struct tare_ceiling *ceiling, const struct tare_profile *profile,
                          struct tare_adjusts *adjust, bool lone)
{
    if (!tare_adjusts_known(*adjust) || reached_by(ceiling, profile, *adjust, lone) < 0)
        return;
    int64_t totals[TARE_WAITS] = {tare_adjust_total(*adjust, TARE_SET, false),
                                  tare_adjust_total(*adjust, TARE_SLEEP, false)};
    for (int i = 0; i < TARE_CASES; i++) {
        const enum tare_metric wait = wait_of(i);
        if ((lone && overlaps(i)) ||
            !reaches(ceiling, i, tare_net_ns(profile, *adjust, wait, is_cold(i))))
            continue;
        struct tare_best_case best = best_case_under(ceiling->ns[i], profile);
        best.overhead_ns += to_ns(profile, tare_or_zero(profile->pad[wait]));
        totals[wait] = tare_lesser(totals[wait], tare_best_constant(best, profile->clock_hz));
    }
    const struct tare_adjusts lowered =
        tare_adjust_of_totals(totals[TARE_SET], totals[TARE_SLEEP], 0);
    /* No part grows: a sleep runs through the path of a callback, so it gains what that has. */
    for (size_t part = 0; part < TARE_ADJUST_PARTS; part++)
        if (adjust->parts[part] != NONE)
            adjust->parts[part] = tare_lesser(adjust->parts[part], lowered.parts[part]);
}

/* Gravities follow the adjusts down, but only to within one of the clock's units. */
static void lower_overheads(const struct tare_ceiling *ceiling, int which,
                            struct tare_profile *profile)
{
    int64_t *overheads_ns[TARE_GRAVITIES] = {
        &profile->overhead_ns.irq, &profile->overhead_ns.kernel, &profile->overhead_ns.user};
    const enum tare_metric wait = wait_of(which);
    if (!reaches(ceiling, which, kernel_takes_ns(profile, wait)))
        return;
    const struct tare_best_case best = best_case_under(ceiling->ns[which], profile);
    for (int i = 0; i < TARE_GRAVITIES; i++)
        if (tare_gravity_wait(&profile->constants, i) == wait && *overheads_ns[i] != NONE &&
            reaches(ceiling, which, tare_gravity_ns(&profile->constants, i)))
            *overheads_ns[i] = tare_greater(0, best.overhead_ns);
    if (wait == TARE_SET && reaches(ceiling, which, profile->alarm_ns))
        profile->alarm_ns = tare_greater(0, best.overhead_ns - best.guard_ns);
}

void tare_ceiling_enforce(const struct tare_ceiling *ceiling, struct tare_profile *profile)
{
    if (profile->clock_hz > 0) {
        for (int i = 0; i < TARE_CASES; i++)
            raise_pad(ceiling, i, profile);
        lower_adjusts(ceiling, profile, &profile->adjust, false);
        lower_adjusts(ceiling, profile, &profile->adjust_lone, true);
    }
    for (int i = 0; i < TARE_CASES; i++)
        lower_overheads(ceiling, i, profile);
}
