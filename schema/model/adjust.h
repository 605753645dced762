/* The constants that a timer service takes off each request, and how they add up. */
#ifndef TARE_ADJUST_H
#define TARE_ADJUST_H

#include <stdbool.h>

#include "figure.h"
#include "labels.h"

/** The largest constant: timer services keep them in 16 bits. */
#define TARE_ADJUST_MAX 65535
#define TARE_ADJUST_PARTS 3

/** In the clock's own units. `sleep` and `clock_start` come on top of `set`. */
struct tare_adjusts {
    union {
        struct {
            int64_t set, sleep, clock_start;
        };
        int64_t parts[TARE_ADJUST_PARTS];
    };
};

/** Of the parts, as JSON, CSV and queries give them. Ends with NULL. */
extern const char *const tare_adjust_names[TARE_ADJUST_PARTS + 1];

#define TARE_ZERO_ADJUST ((struct tare_adjusts){0})
#define TARE_NO_ADJUST \
    ((struct tare_adjusts){.parts = {TARE_UNMEASURED, TARE_UNMEASURED, TARE_UNMEASURED}})

bool tare_adjust_equal(struct tare_adjusts a, struct tare_adjusts b);
/** All that comes off a wait, on a running clock or a cold one. */
int64_t tare_adjust_total(struct tare_adjusts adjust, enum tare_metric wait, bool cold);
/** Whether no wait has more taken off by `a` than by `b`. */
bool tare_adjust_within(struct tare_adjusts a, struct tare_adjusts b);

/** Splits the most that may come off each wait into constants. A sleep loses `set` too, so `set`
 *  cannot exceed its total. Any argument may be unmeasured. */
struct tare_adjusts tare_adjust_of_totals(int64_t set, int64_t sleep_total, int64_t clock_start);
/** The largest constants that are within both. */
struct tare_adjusts tare_adjust_least(struct tare_adjusts a, struct tare_adjusts b);

#endif
