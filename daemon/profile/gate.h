/* Whether a result may replace a baseline: no timer early, no overhead much larger, and no precise
 * wait later or costlier. */
#ifndef TARE_GATE_H
#define TARE_GATE_H

#include "profile.h"

#define TARE_GATE_CHECKS_MAX 13

/** How much an overhead may grow. With neither given, by what two calibrations differ. */
struct tare_gate_limit {
    int64_t ns;     /* Or TARE_UNMEASURED. */
    double percent; /* Of the baseline's overhead; or NAN. */
};

struct tare_gate_check {
    const char *name;
    enum tare_gate_outcome {
        TARE_GATE_PASSED,
        TARE_GATE_FAILED,
        TARE_GATE_SKIPPED
    } outcome;
    char message[TARE_NOTE_SIZE];
    int64_t baseline_ns, measured_ns, limit_ns; /* TARE_UNMEASURED unless it is of a time. */
};

/** `baseline` may be NULL. `own` is what the result's unit had found when the baseline was pooled,
 *  or NULL: its overheads then count, so that a slow unit neither fails nor hides a fast one.
 *  Returns the number of checks. */
size_t tare_gate(const struct tare_profile *result, const struct tare_profile *baseline,
                 const struct tare_profile *own, struct tare_gate_limit limit,
                 struct tare_gate_check checks[TARE_GATE_CHECKS_MAX]);

#endif
