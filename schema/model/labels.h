/* What a series of samples is of. These are text only in the database, CSV and JSON. */
#ifndef TARE_LABELS_H
#define TARE_LABELS_H

#include <stdbool.h>

/** The part of a run that took the samples. docs/dashboard.md describes each. */
enum tare_stage {
    TARE_STAGE_SCOUT,
    TARE_STAGE_SWEEP,      /* Requests of every length up to 100 ms, with no constants. */
    TARE_STAGE_SWEEP_LONG, /* The same, above 100 ms. */
    TARE_STAGE_COST,
    TARE_STAGE_COMPARE, /* Absolute against relative waits. */
    TARE_STAGE_DERIVE,
    TARE_STAGE_VERIFY,
    TARE_STAGE_VERIFY_SWEEP,
    TARE_STAGE_VERIFY_LONE, /* With the constants for a lone timer. */
    TARE_STAGE_BACKED_OFF,  /* A verification whose constants were then lowered. */
    TARE_STAGE_RULER,       /* Pulses that give a capture its zero and its scale. */
    TARE_STAGE_MARKER,      /* Pulses under the constants being checked. */
    TARE_STAGE_CANDIDATE,   /* Pulses under tighter ones. */
    TARE_STAGE_BAKED,       /* With the constants that the firmware came with. */
    TARE_STAGE_ALARM,   /* From the hardware's alarm to the service's own reading of the clock. */
    TARE_STAGE_LEAD,    /* Precise waits with no lead. */
    TARE_STAGE_PRECISE, /* With the leads. */
    TARE_STAGE_PRECISE_SWEEP, /* The shortest requests. */
    TARE_STAGE_PRECISE_LONG,
    TARE_STAGE_PRECISE_SPIN, /* A sample is the time spent spinning. */
    TARE_STAGE_PRECISE_MARKER,
    TARE_STAGE_LOAD, /* What periodic work costs. Only its figures are kept. */
    TARE_STAGE_IMPORT,
    TARE_STAGES
};

/** What was timed. */
enum tare_metric {
    TARE_SET,   /* From the call to the callback. */
    TARE_SLEEP, /* From the call to its return. */
    TARE_METRIC_UNTIL,
    TARE_METRIC_PERIOD_ABSOLUTE,
    TARE_METRIC_PERIOD_RELATIVE,
    TARE_METRIC_PERIOD_EMPTY,
    TARE_METRIC_READ,
    TARE_METRIC_SPIN,
    TARE_METRIC_SET_CALL,
    TARE_METRIC_CANCEL_CALL,
    TARE_METRIC_ENTRY,
    TARE_METRIC_EXPIRY,
    /* Only imports have these. */
    TARE_METRIC_CLOCK_START,
    TARE_METRIC_IRQ,
    TARE_METRIC_KERNEL,
    TARE_METRIC_USER,
    TARE_METRICS
};

/** The first two metrics are the two ways to wait, and index whatever is kept for each. */
#define TARE_WAITS 2

/** What else was going on. */
enum tare_condition {
    TARE_LONE,
    TARE_OVERLAPPING,
    TARE_PERIODIC,
    TARE_PENDING, /* Several later timers on the list. */
    TARE_LOADED,  /* Background work. */
    TARE_COLD,    /* The clock was stopped. */
    /* An import states at most how its tool waited. */
    TARE_UNSTATED,
    TARE_ABSOLUTE,
    TARE_RELATIVE,
    TARE_CONDITION_LABELS
};

/** How many conditions a probe can set up. */
#define TARE_CONDITIONS TARE_UNSTATED

struct tare_labels {
    enum tare_stage stage;
    enum tare_metric metric;
    enum tare_condition condition;
};

extern const char *const tare_stage_names[TARE_STAGES];
extern const char *const tare_metric_names[TARE_METRICS];
extern const char *const tare_condition_names[TARE_CONDITION_LABELS];

/** False if one of the names is unknown. */
bool tare_labels_parse(const char *stage, const char *metric, const char *condition,
                       struct tare_labels *labels);

#endif
