#include "gate.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "best_case.h"
#include "drift.h"
#include "leads.h"
#include "verdict.h"

#define LATENESS_NOISE_NS 500
#define NOISE_DIVISOR 8

TARE_PRINTF(3)
static struct tare_gate_check check(const char *name, enum tare_gate_outcome outcome,
                                    const char *format, ...)
{
    struct tare_gate_check made = {name,           outcome, "", TARE_UNMEASURED, TARE_UNMEASURED,
                                   TARE_UNMEASURED};
    TARE_FORMAT_ARGS(made.message, sizeof made.message, format);
    return made;
}

static struct tare_gate_check check_early(const struct tare_profile *result)
{
    if (result->status == TARE_REJECTED)
        return check("early", TARE_GATE_FAILED, "%s", result->reason);
    if (result->status == TARE_UNVERIFIED)
        return check("early", TARE_GATE_SKIPPED, "this run could not verify its constants");
    return check("early", TARE_GATE_PASSED, "none of %" PRId64 " timers fired early",
                 result->verification.samples);
}

/* Firmware that has become quicker fires early with the constants that builds have now. */
static struct tare_gate_check check_constants(const struct tare_profile *result,
                                              const struct tare_profile *baseline)
{
    if (strcmp(result->build.id, baseline->build.id) != 0)
        return check("constants", TARE_GATE_SKIPPED,
                     "the baseline is of build %s, whose constants build %s does not get",
                     baseline->build.id, result->build.id);
    if (!tare_is_comparable(result, baseline->status))
        return check("constants", TARE_GATE_SKIPPED, "this run cannot judge the baseline's");
    const struct tare_evidence evidence =
        tare_evidence_of(result, (struct tare_witness){"under test", true}, baseline->status);
    struct tare_profile judged = *baseline;
    tare_judge(&judged, &evidence);
    if (judged.health == TARE_UNSAFE)
        return check("constants", TARE_GATE_FAILED, "%s", judged.health_reason);
    return check("constants", TARE_GATE_PASSED, "the baseline's constants are safe on this image");
}

static int64_t allowed_ns(int64_t before_ns, struct tare_gate_limit limit, int64_t default_ns)
{
    if (limit.ns != TARE_UNMEASURED)
        return limit.ns;
    return isnan(limit.percent) ? default_ns : llround((double)before_ns * limit.percent / 100);
}

static struct tare_gate_check check_growth(const char *name, int64_t baseline_ns,
                                           int64_t measured_ns, int64_t allowed_ns)
{
    const int64_t growth_ns = measured_ns - baseline_ns;
    struct tare_gate_check made =
        check(name, growth_ns > allowed_ns ? TARE_GATE_FAILED : TARE_GATE_PASSED,
              "%.1f µs, was %.1f µs: %+.1f µs, and %+.1f µs is allowed", (double)measured_ns / 1e3,
              (double)baseline_ns / 1e3, (double)growth_ns / 1e3, (double)allowed_ns / 1e3);
    made.baseline_ns = baseline_ns;
    made.measured_ns = measured_ns;
    made.limit_ns = baseline_ns + allowed_ns;
    return made;
}

/* Precise waits end on their counter, so their lateness moves by far less than an overhead. */
static int64_t lateness_noise_ns(const struct tare_profile *result, int64_t late_ns)
{
    if (result->origin == TARE_HOST || result->origin == TARE_EMULATOR ||
        result->precise.counter_hz < 1)
        return tare_noise_ns(result, late_ns);
    return LATENESS_NOISE_NS + tare_units_to_ns(2, result->precise.counter_hz) +
           tare_greater(0, late_ns) / NOISE_DIVISOR;
}

/* A lead differs between two calibrations, and what it adds to the spin it adds to each cost. */
static int64_t cost_noise_ns(const struct tare_profile *result, const struct tare_profile *before,
                             enum tare_metric wait, int64_t cost_ns)
{
    const int64_t spin_ns = tare_or_zero(result->precise.spin[wait].p50_ns) -
                            tare_or_zero(before->precise.spin[wait].p50_ns);
    return tare_greater(tare_noise_ns(result, cost_ns), cost_ns / NOISE_DIVISOR) +
           tare_lesser(tare_greater(0, spin_ns), TARE_LEAD_BUDGET_NS);
}

static int64_t cpu_ns(const struct tare_load *load, enum tare_metric wait)
{
    return isnan(load->cpu_share[wait])
               ? TARE_UNMEASURED
               : llround(fmin(fabs(load->cpu_share[wait]), 1) * TARE_LOAD_PERIOD_NS);
}

/* Adds a check for each figure of a precise wait that both have, and returns how many. */
static size_t check_precise(const struct tare_profile *result, const struct tare_profile *before,
                            enum tare_metric wait, struct tare_gate_limit limit,
                            struct tare_gate_check *checks)
{
    const struct tare_load *was = &before->load[TARE_PRECISE], *is = &result->load[TARE_PRECISE];
    const struct {
        const char *names[TARE_WAITS];
        int64_t before_ns, now_ns;
    } figures[] = {
        {{"precise.lateness.set", "precise.lateness.sleep"},
         before->precise.lateness[wait].p50_ns,
         result->precise.lateness[wait].p50_ns},
        {{"precise.cpu.set", "precise.cpu.sleep"}, cpu_ns(was, wait), cpu_ns(is, wait)},
        {{"precise.masked.set", "precise.masked.sleep"}, was->masked_ns[wait], is->masked_ns[wait]},
        /* On a host, one preemption decides the shortest period. */
        {{"precise.period.set", "precise.period.sleep"},
         was->shortest_period_ns[wait],
         result->origin == TARE_HOST ? TARE_UNMEASURED : is->shortest_period_ns[wait]},
    };
    size_t count = 0;
    for (size_t i = 0; i < TARE_COUNT(figures); i++) {
        const int64_t before_ns = figures[i].before_ns;
        if (before_ns == TARE_UNMEASURED || figures[i].now_ns == TARE_UNMEASURED)
            continue;
        const int64_t noise_ns = i == 0 ? lateness_noise_ns(result, before_ns)
                                        : cost_noise_ns(result, before, wait, before_ns);
        checks[count++] = check_growth(figures[i].names[wait], before_ns, figures[i].now_ns,
                                       tare_greater(noise_ns, allowed_ns(before_ns, limit, 0)));
    }
    return count;
}

size_t tare_gate(const struct tare_profile *result, const struct tare_profile *baseline,
                 const struct tare_profile *own, struct tare_gate_limit limit,
                 struct tare_gate_check checks[TARE_GATE_CHECKS_MAX])
{
    size_t count = 0;
    checks[count++] = check_early(result);
    if (!baseline) {
        checks[count++] = check("baseline", TARE_GATE_SKIPPED, "there is nothing to compare with");
        return count;
    }
    checks[count++] = check_constants(result, baseline);
    const struct tare_profile *before = own ? own : baseline;
    const struct {
        const char *name;
        int64_t before_ns, now_ns;
    } overheads[] = {
        {"overhead.irq", before->overhead_ns.irq, result->overhead_ns.irq},
        {"overhead.kernel", before->overhead_ns.kernel, result->overhead_ns.kernel},
        {"overhead.user", before->overhead_ns.user, result->overhead_ns.user},
    };
    for (size_t i = 0; i < TARE_COUNT(overheads); i++) {
        if (overheads[i].before_ns != TARE_UNMEASURED && overheads[i].now_ns != TARE_UNMEASURED)
            checks[count++] =
                check_growth(overheads[i].name, overheads[i].before_ns, overheads[i].now_ns,
                             allowed_ns(overheads[i].before_ns, limit,
                                        tare_noise_ns(result, overheads[i].before_ns)));
    }
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        count += check_precise(result, before, wait, limit, checks + count);
    return count;
}
