/* A study is one run of the method on one clock. It hands out batches, takes their samples, and
 * ends with a result; it knows nothing of the wire. */
#ifndef TARE_STUDY_H
#define TARE_STUDY_H

#include "job.h"
#include "plan.h"

#define TARE_BATCHES_MAX 192

struct tare_batch {
    enum tare_stage stage;
    struct tare_plan plan;
    struct tare_adjusts adjust;
    uint32_t lead[TARE_WAITS];
    uint32_t pad; /* Of each request in the plan. */
};

struct tare_study {
    const struct tare_job *job;
    const struct tare_study_clock *clock;
    const struct tare_profile *stored; /* Or NULL. */
    struct tare_series_list *series;   /* The whole run's. */
    struct tare_profile *result;
    struct tare_error fault; /* Once set, the study is over. */

    /* A step queues batches, and the next step runs when they are all in. */
    size_t step;
    bool repeat_step;
    struct tare_batch batches[TARE_BATCHES_MAX];
    size_t batch, batch_count;
    uint32_t random;

    /* What the steps have learnt. Requests are in the clock's units. */
    int64_t read_ns[2];   /* With the clock running, and cold. */
    int64_t fine_read_ns; /* Of the precise counter. */
    uint32_t phase;
    uint32_t base, span, gap;
    struct {
        enum {
            TARE_NO_HANG,
            TARE_HUNG_ONCE,     /* Perhaps by a loose cable. */
            TARE_HANGS_IF_SHORT /* Only then are the requests below set. */
        } state;
        bool in_last_batch;
        uint32_t hanging_request, safe_request, tried_request;
    } hang;
    struct tare_pace {
        uint32_t too_short, kept; /* Periods. The search is over when they are close. */
        double free_turns_per_ns; /* Of the idle loop, with no work. */
    } paces[TARE_CALLS][TARE_WAITS];
    unsigned attempts;
    int64_t derive_ns, verify_ns, precise_ns, load_ns;
};

struct tare_step {
    void (*run)(struct tare_study *study);
    unsigned jobs;    /* The kinds that take it. */
    const char *name; /* What its batches do, for people. */
    unsigned weight;  /* Its rough share of the time. */
};

/** Borrows all for the study's life. *result is initialised, with its identity filled in. */
void tare_study_start(struct tare_study *study, const struct tare_job *job,
                      const struct tare_study_clock *clock, const struct tare_profile *stored,
                      struct tare_series_list *series, struct tare_profile *result);
/** The batch to run now. NULL at the end: then study->fault says whether the result stands. */
const struct tare_batch *tare_study_next(struct tare_study *study);
/** Takes the batch's values as the probe sent them, and the stopwatch counts that it spent. */
void tare_study_record(struct tare_study *study, const int32_t *values, uint64_t spent);
/** The board reset during the batch. True if the study expected that, and goes on. */
bool tare_study_survives_reset(struct tare_study *study);
/** Ends a study before its time. Its result is rejected, and has the checks that were made. */
void tare_study_abandon(struct tare_study *study);
double tare_study_fraction(const struct tare_study *study);

/** The longest that a chunk of the batch should take on the board. */
int64_t tare_batch_chunk_ms(const struct tare_batch *batch, const struct tare_study_clock *clock);

/** Every step, in order, up to one whose `run` is NULL. */
extern const struct tare_step tare_steps[];

#endif
