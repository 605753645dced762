/* What the method is given: the job that was asked for, and a clock as its probe describes it. */
#ifndef TARE_JOB_H
#define TARE_JOB_H

#include "best_case.h"
#include "profile.h"

enum tare_job_kind {
    TARE_CALIBRATE,
    TARE_VERIFY
};

struct tare_job {
    enum tare_job_kind kind;
    char board[TARE_NAME_SIZE]; /* The board that must answer; empty for any. */
    char clock[TARE_NAME_SIZE]; /* Empty: every clock; in marker mode, the default one. */
    enum tare_origin origin;
    uint32_t baud; /* 0 if the link has none. */
    uint32_t seed; /* Random, and new for each attempt. */
    bool quick;
    bool marker; /* Verify with the pin pulsing. */
    uint32_t rate_seconds;
    bool adjust_given; /* Verify `adjust` in place of the stored constants. */
    struct tare_adjusts adjust;
};

struct tare_study_clock {
    char name[TARE_NAME_SIZE];
    uint32_t index;
    struct tare_timebase timebase;
    uint32_t watch_hz;
    uint32_t abilities; /* enum tare_ability */
    uint32_t cold_bits;
    uint32_t counter_hz, counter_bits; /* Of its precise waits. */
    uint32_t most_lead_set; /* The cap of their callbacks' lead; 0 if the probe does not say. */
    bool probe_has_precise; /* On this clock or another, which then has the board's only leads. */
    struct tare_adjusts baked;
};

#endif
