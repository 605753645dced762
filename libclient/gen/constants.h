/* The figures of a profile that a build needs. One table describes them, and the lock file, the
 * generators, check, diff and the views all walk it.
 *
 * A new constant is a member here, and a row in constants.c. */
#ifndef TARE_CONSTANTS_H
#define TARE_CONSTANTS_H

#include "tare.h"

/** In the clock's own units. `sleep` and `clock_start` come on top of `set`. */
struct tare_adjusts {
    int64_t set, sleep, clock_start;
};

struct tare_waits {
    int64_t set, sleep;
};

/** A member's name is its path in JSON. One that was not measured is TARE_UNKNOWN. */
struct tare_constants {
    int64_t clock_hz, tick_ns;
    struct tare_adjusts adjust, adjust_lone;
    struct tare_waits pad, floor_ns, shortest_safe_ns;
    struct {
        struct tare_waits lead;
    } precise;
    struct {
        int64_t irq, kernel, user;
    } overhead_ns;
    int64_t alarm_ns; /* Safe to take off the hardware's alarm alone; the guard is off already. */
    int64_t guard_ns; /* To keep back from overhead_ns; the adjusts have it off already. */
};

enum tare_field_kind {
    TARE_FIELD_CLOCK,    /* Describes the clock. */
    TARE_FIELD_ADJUST,   /* Taken off a request: too much fires early. */
    TARE_FIELD_OVERHEAD, /* The same, for a kernel that takes it off by itself. */
    TARE_FIELD_PAD,      /* Added to a request: too little fires early. */
    TARE_FIELD_LEAD,     /* Of a precise wait: no value fires early. */
    TARE_FIELD_MARGIN,   /* More is the cautious side. */
};

enum tare_field_unit {
    TARE_IN_HZ,
    TARE_IN_NS,
    TARE_IN_TICKS /* The clock's own units. */
};

struct tare_field {
    const char *path;
    size_t offset;
    enum tare_field_kind kind;
    enum tare_field_unit unit;
    const char *macro; /* Generated as TARE_<CLOCK>_<macro>, unless NULL. */
};

/** Ends with {0}. */
extern const struct tare_field tare_fields[];
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define TARE_EACH_FIELD(field) \
    for (const struct tare_field *field = tare_fields; field->path; field++)

int64_t tare_field_get(const struct tare_field *field, const struct tare_constants *constants);
void tare_field_set(const struct tare_field *field, struct tare_constants *constants,
                    int64_t value);
/** The keys of a group such as "adjust", in order; NULL past the last. */
const char *tare_group_key(const char *group, size_t index);

bool tare_waits_known(const struct tare_waits *waits);
bool tare_adjusts_known(const struct tare_adjusts *adjust);
/** A profile has adjusts for a lone timer only where those gain something. */
const struct tare_adjusts *tare_constants_lone(const struct tare_constants *constants);
/** Makes *constants as cautious as `other` too, in every figure. */
void tare_constants_merge(struct tare_constants *constants, const struct tare_constants *other);

#endif
