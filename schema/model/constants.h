/* The figures of a profile that a build needs. One table describes them: the profile's JSON,
 * pooling, the lock file, the generators, check, diff and the views all walk it.
 *
 * A new constant is a member and a row in this file, and the step that derives it. */
#ifndef TARE_CONSTANTS_H
#define TARE_CONSTANTS_H

#include <stddef.h>

#include "adjust.h"

/** The share of wakes that a lead is meant to cover. */
enum tare_cover {
    TARE_COVER_P50,
    TARE_COVER_P90,
    TARE_COVER_P99,
    TARE_COVER_MAX,
    TARE_COVER_BUDGET, /* As p99, but a lone wait spins only so long for the others' sake. */
    TARE_COVERS,
    TARE_USUAL_COVER = TARE_COVER_BUDGET
};

extern const char *const tare_cover_names[TARE_COVERS];
extern const double tare_cover_shares[TARE_COVERS];

struct tare_leads {
    int64_t lead[TARE_WAITS]; /* In the clock's units. */
    double share;             /* What they do cover, in the worst condition; may be NAN. */
};

/* A macro, so that the daemon's profile can have them as members of its own. */
#define TARE_CONSTANT_MEMBERS                                                                      \
    int64_t clock_hz, tick_ns;                                                                     \
    struct tare_adjusts adjust;           /* Safe in every condition measured. */                  \
    struct tare_adjusts adjust_lone;      /* Safe for a lone timer only. */                        \
    int64_t pad[TARE_WAITS];              /* To add, where the service is early by design. */      \
    int64_t floor_ns[TARE_WAITS];         /* Shorter requests are late by more than usual. */      \
    int64_t shortest_safe_ns[TARE_WAITS]; /* Shorter ones hang the board, or were not tried. */    \
    struct {                                                                                       \
        int64_t irq, kernel, user;                                                                 \
    } overhead_ns;                                                                                 \
    int64_t alarm_ns; /* Safe to take off the hardware's alarm alone; the guard is off already. */ \
    int64_t guard_ns; /* To keep back from overhead_ns; the adjusts have it off already. */        \
    struct tare_leads covers[TARE_COVERS];                                                         \
    bool leads_tried /* Precise waits ran on the board, with the usual cover. */

struct tare_constants {
    TARE_CONSTANT_MEMBERS;
};

/* X(path in JSON, member, kind, unit, macro, label) */
// clang-format off
#define TARE_CONSTANT_ROWS(X) \
    X("clock_hz", clock_hz, CLOCK, HZ, "HZ", "Counts at") \
    X("tick_ns", tick_ns, CLOCK, NS, NULL, "Hardware tick") \
    TARE_BY_WAIT(X, "adjust", adjust.parts, ADJUST, TICKS, "ADJUST", "Adjust") \
    X("adjust.clock_start", adjust.clock_start, ADJUST, TICKS, "ADJUST_CLOCK_START", "Adjust") \
    X("adjust_lone.set", adjust_lone.set, ADJUST, TICKS, NULL, "If lone") \
    X("adjust_lone.sleep", adjust_lone.sleep, ADJUST, TICKS, NULL, "If lone") \
    X("adjust_lone.clock_start", adjust_lone.clock_start, ADJUST, TICKS, NULL, "If lone") \
    TARE_BY_WAIT(X, "pad", pad, PAD, TICKS, "PAD", "Pad") \
    TARE_BY_WAIT(X, "precise.lead", covers[TARE_USUAL_COVER].lead, LEAD, TICKS, "LEAD", "Lead") \
    TARE_BY_WAIT(X, "floor_ns", floor_ns, MARGIN, NS, "FLOOR", "Floor") \
    TARE_BY_WAIT(X, "shortest_safe_ns", shortest_safe_ns, MARGIN, NS, "SHORTEST_SAFE", \
                 "Shortest safe") \
    X("overhead_ns.irq", overhead_ns.irq, OVERHEAD, NS, NULL, "Overhead") \
    X("overhead_ns.kernel", overhead_ns.kernel, OVERHEAD, NS, NULL, "Overhead") \
    X("overhead_ns.user", overhead_ns.user, OVERHEAD, NS, NULL, "Overhead") \
    X("alarm_ns", alarm_ns, OVERHEAD, NS, NULL, "Alarm") \
    X("guard_ns", guard_ns, MARGIN, NS, NULL, "Guard")
#define TARE_BY_WAIT(X, path, array, kind, unit, macro, label) \
    X(path ".set", array[TARE_SET], kind, unit, macro "_SET", label) \
    X(path ".sleep", array[TARE_SLEEP], kind, unit, macro "_SLEEP", label)
// clang-format on
/** The member that holds a wait's usual lead. */
#define TARE_LEAD(wait) covers[TARE_USUAL_COVER].lead[wait]

/** A pool takes the least of an adjust or an overhead, and the greatest of the others. */
enum tare_constant_kind {
    TARE_KIND_CLOCK,    /* Describes the clock. */
    TARE_KIND_ADJUST,   /* Taken off a request: too much fires early. */
    TARE_KIND_OVERHEAD, /* The same, for a kernel that takes it off by itself. */
    TARE_KIND_PAD,      /* Added to a request: too little fires early. */
    TARE_KIND_LEAD,     /* Of a precise wait: no value fires early. */
    TARE_KIND_MARGIN,   /* More is the cautious side. */
};

enum tare_constant_unit {
    TARE_IN_HZ,
    TARE_IN_NS,
    TARE_IN_TICKS /* The clock's own units. */
};

struct tare_constant {
    const char *path;
    size_t offset;
    enum tare_constant_kind kind;
    enum tare_constant_unit unit;
    const char *macro; /* Generated as TARE_<CLOCK>_<macro>, unless NULL. */
    const char *label; /* For people. The last key of the path tells apart those that share one. */
};

/** Ends with {0}. */
extern const struct tare_constant tare_constant_rows[];
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define TARE_EACH_CONSTANT(row) \
    for (const struct tare_constant *row = tare_constant_rows; row->path; row++)

/** Marks them all as not measured. */
void tare_constants_init(struct tare_constants *constants);
int64_t tare_constant_get(const struct tare_constant *row, const struct tare_constants *constants);
void tare_constant_set(const struct tare_constant *row, struct tare_constants *constants,
                       int64_t value);

bool tare_waits_known(const int64_t waits[TARE_WAITS]);
bool tare_adjusts_known(struct tare_adjusts adjust);
/** Whether anything is taken off a request. */
bool tare_constants_have_adjust(const struct tare_constants *constants);
bool tare_constants_have_leads(const struct tare_constants *constants);
bool tare_constants_have_pad(const struct tare_constants *constants);
/** A profile has adjusts for a lone timer only where those gain something; else the usual ones. */
struct tare_adjusts tare_constants_lone(const struct tare_constants *constants);
/** What the usual leads go by: p99, unless the budget has cut them. */
enum tare_cover tare_usual_cover(const struct tare_constants *constants);
/** Whether those leads were capped, and so cover less than their name says. */
bool tare_leads_capped(const struct tare_constants *constants, enum tare_cover cover);

/** Makes *pooled as cautious as `other` too, in every figure. */
void tare_constants_pool(struct tare_constants *pooled, const struct tare_constants *other);

#endif
