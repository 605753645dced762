#include "gate.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "drift.h"
#include "verdict.h"

TARE_PRINTF(3)
static struct tare_gate_check check(const char *name, enum tare_gate_outcome outcome,
                                    const char *format, ...)
{
    struct tare_gate_check made = {name,           outcome, "", TARE_UNMEASURED, TARE_UNMEASURED,
                                   TARE_UNMEASURED};
    va_list args;
    va_start(args, format);
    tare_text_vformat(made.message, sizeof made.message, format, args);
    va_end(args);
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

static int64_t allowed_ns(const struct tare_profile *result, int64_t overhead_ns,
                          struct tare_gate_limit limit)
{
    if (limit.ns != TARE_UNMEASURED)
        return limit.ns;
    if (!isnan(limit.percent))
        return llround((double)overhead_ns * limit.percent / 100);
    return tare_noise_ns(result, overhead_ns);
}

static struct tare_gate_check check_overhead(const char *name, int64_t baseline_ns,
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
                check_overhead(overheads[i].name, overheads[i].before_ns, overheads[i].now_ns,
                               allowed_ns(result, overheads[i].before_ns, limit));
    }
    return count;
}
