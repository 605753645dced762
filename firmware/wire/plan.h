/* A plan is one batch of measurements. Both ends work out its requests from the same few numbers,
 * so only the results cross the wire. What is here is frozen with the protocol's version. */
#ifndef TARE_PLAN_H
#define TARE_PLAN_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The most samples that a probe takes between two lines of output. */
#define TARE_PLAN_CHUNK 50

enum tare_op {
    /* Costs. A sample is a time on the stopwatch. */
    TARE_OP_READ,        /* Of the measurement itself, with nothing to measure. */
    TARE_OP_SPIN,        /* Of `request` turns of the loop that picks the phase. */
    TARE_OP_SET_COST,    /* Of the call. */
    TARE_OP_CANCEL_COST, /* Of the call. */
    TARE_OP_ENTRY,       /* Taken from the thread before the callback starts. */
    TARE_OP_EXPIRY,      /* Taken from the thread in all. */
    /* Waits. A sample is the time it took, less tare_plan_expected(). */
    TARE_OP_SET,
    TARE_OP_SLEEP,
    TARE_OP_UNTIL,          /* Sleep until an absolute time. */
    TARE_OP_EVERY_ABSOLUTE, /* A sample per period, at most one chunk of them. */
    TARE_OP_EVERY_RELATIVE,
    TARE_OP_EVERY_EMPTY, /* One sample for `span` periods of a callback that does nothing. */
    /* Periods of `base` that do nothing; precise ones are of `base` / `gap`. A sample is the time
     * from their start to each, on the precise counter for those. Or a flag says what it is, of
     * `span` periods. */
    TARE_OP_PACE_SET,   /* By a periodic callback. */
    TARE_OP_PACE_SLEEP, /* By a thread's schedule, or where there is none by sleeps in a row. */
    TARE_OP_COUNT,
};

enum tare_plan_flag {
    TARE_PLAN_OVERLAP = 1 << 0,  /* Another timer is due within `gap` either side. */
    TARE_PLAN_PENDING = 1 << 1,  /* Several timers are due much later. */
    TARE_PLAN_LOAD = 1 << 2,     /* The processor is kept busy. */
    TARE_PLAN_COLD = 1 << 3,     /* Nothing else keeps the clock running. */
    TARE_PLAN_MARK = 1 << 4,     /* The marker pin is high during each sample. */
    TARE_PLAN_WATCHDOG = 1 << 5, /* The batch takes under half a second, or resets the board. */
    TARE_PLAN_LADDER = 1 << 6,   /* Requests fall from `base` towards 1, `span` times each. */
    TARE_PLAN_PRECISE = 1 << 7,  /* A set or a sleep is a precise one. */
    TARE_PLAN_FINE = 1 << 8,   /* With that: a sample is the whole wait, on the precise counter. */
    TARE_PLAN_SPUN = 1 << 9,   /* With that: a sample is the wait's spin, on the precise counter. */
    TARE_PLAN_ALARM = 1 << 10, /* A sample is tare_port_alarm_delay(), after a set. */
    TARE_PLAN_SPARE = 1 << 11, /* A sample is the turns that an idle loop had left. */
    TARE_PLAN_MASKED = 1 << 12, /* A sample is the longest that interrupts waited; 0 if unknown. */
    TARE_PLAN_DEADLINES = 1 << 13, /* Precise periods are a chain of deadlines, not a schedule. */
};

/** A probe refuses a flag that it does not know. A new flag comes with a new ability, so the daemon
 *  never sends it to an older probe. Each set has room for 16. */
#define TARE_PLAN_FLAGS_KNOWN (2U * TARE_PLAN_DEADLINES - 1)

/** What a clock can do. */
enum tare_ability {
    TARE_CAN_SET = 1 << 0,      /* Callbacks. Every clock can sleep. */
    TARE_CAN_UNTIL = 1 << 1,    /* Absolute waits. */
    TARE_CAN_PERIODIC = 1 << 2, /* A periodic callback of its own. */
    TARE_CAN_CHAIN = 1 << 3,    /* It makes up for the entry cost that a chained timer skips. */
    TARE_CAN_LOAD = 1 << 4,
    TARE_CAN_COLD = 1 << 5, /* It stops when unused, and the stopwatch does not. */
    TARE_CAN_MARK = 1 << 6,
    TARE_CAN_WATCHDOG = 1 << 7,
    TARE_CAN_PRECISE = 1 << 8, /* Precise sleeps wait on this clock, whose unit is 1 us. */
    TARE_CAN_PRECISE_SET = 1 << 9,
    TARE_CAN_TASK_CALLBACKS = 1 << 10, /* They run in a task, which a busy probe would starve. */
    TARE_CAN_ALARM = 1 << 11,
    TARE_UNADJUSTABLE = 1 << 12, /* Applications do not call it as the probe does. */
    TARE_CAN_PACE = 1 << 13,     /* TARE_OP_PACE_SET and _SLEEP, and their flags. */
    TARE_CAN_WITNESS = 1 << 14, /* An interrupt samples TARE_PLAN_MASKED, on the precise counter. */
};

/** The arguments of a `run` request. Times are in the clock's units. */
struct tare_plan {
    uint8_t op;
    uint16_t flags;
    uint16_t count, seed;
    uint32_t base; /* Requests cover base .. base + span - 1 evenly. */
    uint16_t span;
    uint16_t phase; /* Each sample starts after 0 .. phase - 1 turns of a loop. */
    uint16_t gap;
};

/** The most that `span` and `gap` can be. */
#define TARE_PLAN_SPAN_MAX 16000

/** Visits each of 0 .. span - 1 once per round, and any part of a round covers them evenly. */
struct tare_walk {
    uint16_t at, stride, span;
};

struct tare_plan_cursor {
    uint32_t request; /* This sample's. */
    uint32_t other;   /* The overlapping timer's. */
    uint16_t spins;   /* This sample's phase. */
    uint16_t random;
    struct tare_walk requests, gaps;
};

bool tare_plan_valid(const struct tare_plan *plan);
/** Whether a clock with these abilities can run it. Without a watchdog, it runs unguarded. */
bool tare_plan_possible(const struct tare_plan *plan, uint32_t abilities);
/** Puts the cursor on the first sample of a valid plan. */
void tare_plan_start(const struct tare_plan *plan, struct tare_plan_cursor *cursor);
void tare_plan_next(const struct tare_plan *plan, struct tare_plan_cursor *cursor);

/** The request one rung down a ladder. */
uint32_t tare_plan_rung_below(uint32_t request);

/** Whether the probe takes tare_plan_expected() off the plan's samples. */
bool tare_plan_is_relative(const struct tare_plan *plan);
/** Roughly the request in stopwatch counts. It only keeps samples short: the host adds it back. */
uint32_t tare_plan_expected(uint32_t request, uint32_t clock_hz, uint32_t watch_hz);

#ifdef __cplusplus
}
#endif

#endif
