/* A pretend board with planted behaviour, which answers a study's batches. */
#ifndef PLANT_H
#define PLANT_H

#include "study.h"

struct plant {
    int64_t clock_hz, tick_ns, read_ns;
    int64_t overhead_ns[TARE_WAITS]; /* The truth: a lone timer's best case. */
    int64_t chained_ns;              /* Saved at one gap to another timer; 0 for none. */
    int64_t cold_ns;                 /* Added by a stopped clock; 0 if it never stops. */
    int64_t stop_ns;                 /* Saved by a sleep that stops the clock again. */
    bool runs_away;                  /* A periodic timer does, after an early first callback. */
    int64_t floor_ns;                /* Shorter requests are lengthened to this. */
    int64_t spin_below_ns, spin_ns;  /* Shorter requests spin, with this overhead. */
    int64_t jitter_ns;
    int64_t sly_ns;       /* Saved only when a constant is in force, so only verifying sees it. */
    uint32_t hangs_below; /* In units, after the constants. */
    int64_t nonsense;     /* If not 0, samples are random counts of up to this size. */
    int outliers_per_1000;
    int resets;                   /* Stray ones still to come. */
    int64_t cut_after;            /* The run is cut short after so many batches; 0 for never. */
    int64_t watch_ns;             /* The stopwatch's tick, if it is not the clock's. */
    int64_t wait_ppm, period_ppm; /* Waits, and periods, are longer by this. */
    int64_t runs_away_from; /* A periodic timer does, from this constant for set on; 0 for never. */
    int32_t held_up[2];     /* A schedule's first and last callbacks are late by so many counts. */
    int64_t counter_hz, counter_ppm; /* Of its precise waits, if it has them. */
    struct tare_adjusts baked;
    bool unadjustable;
    bool ignores_adjust, stopwatch_stands, until_does_nothing, early_in_survey, early_when_baked;
    int64_t pin_sooner_ns[2]; /* Plain and precise pulses are shorter than their waits by this. */

    /* What happened. */
    struct tare_series_list series;
    struct tare_profile result;
    struct tare_error fault;
    int64_t *pulses_ns; /* Of the marker pin. */
    size_t pulse_count;
    /* The least that was taken off a wait which the stopwatch showed to be early: alone, and at
     * all. It lasts over runs. */
    struct plant_early {
        bool seen;
        int64_t net_ns;
    } early[TARE_WAITS][2];
};

int64_t plant_random(int64_t below);
void plant_run(struct plant *plant, struct tare_job job, const struct tare_profile *stored);
void plant_free(struct plant *plant);

/** The least true lateness that any wait can have under these constants. */
int64_t plant_least_ns(const struct plant *plant, struct tare_adjusts adjust, bool overlapping);

#endif
