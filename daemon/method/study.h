/* A study is all that one run does with one clock. It hands out batches, takes their samples, and
 * ends with a result; it knows nothing of the wire. */
#ifndef TARE_STUDY_H
#define TARE_STUDY_H

#include "gather.h"
#include "job.h"
#include "plan.h"

#define PROBE_BATCHES_MAX 192

struct probe_batch {
    const char *stage;
    struct tare_plan plan;
    struct tare_adjust adjust;
};

enum probe_wait {
    PROBE_SET,
    PROBE_SLEEP,
    PROBE_WAITS
};

struct probe_study {
    const struct tare_job *job;
    const struct probe_clock *clock;
    const struct tare_profile *stored; /* Or NULL. */
    struct tare_series_list *series;   /* The whole run's. */
    struct tare_profile *result;
    struct tare_error fault; /* Once set, the study is over. */

    /* A step queues batches, and the next step runs when they are all in. */
    size_t step;
    bool repeat_step;
    struct probe_batch batches[PROBE_BATCHES_MAX];
    size_t batch, batch_count;
    uint32_t random;

    /* What the steps have learnt. Requests are in the clock's units. */
    int64_t read_ns[2]; /* With the clock running, and cold. */
    uint32_t phase;
    uint32_t base, span, gap;
    struct {
        bool seen;
        bool now;       /* In the batch just past. */
        uint32_t hangs; /* A request that hangs... */
        uint32_t works; /* ...and a longer one that does not; 0 if none hangs. */
        uint32_t trying;
    } hang;
    unsigned attempts;
    int64_t derive_ns, verify_ns;
};

struct probe_step {
    void (*run)(struct probe_study *study);
    unsigned jobs;    /* The kinds that take it. */
    const char *name; /* What its batches do, for people. */
    unsigned weight;  /* Its rough share of the time. */
};

/** Borrows all for the study's life. *result is initialised, with its identity filled in. */
void probe_study_start(struct probe_study *study, const struct tare_job *job,
                       const struct probe_clock *clock, const struct tare_profile *stored,
                       struct tare_series_list *series, struct tare_profile *result);
/** The batch to run now. NULL at the end: then study->fault says whether the result stands. */
const struct probe_batch *probe_study_next(struct probe_study *study);
/** Takes the batch's values as the probe sent them, and the stopwatch counts that it spent. */
void probe_study_record(struct probe_study *study, const int32_t *values, uint64_t spent);
/** The board reset during the batch. True if the study expected that, and goes on. */
bool probe_study_survives_reset(struct probe_study *study);
double probe_study_fraction(const struct probe_study *study);

/** The longest that a chunk of the batch should take on the board. */
int64_t probe_batch_chunk_ms(const struct probe_batch *batch, const struct probe_clock *clock);

/* For the steps. */

/** Every step, in order, up to one whose `run` is NULL. */
extern const struct probe_step probe_steps[];
bool probe_step_is_for(const struct probe_step *step, const struct tare_job *job);

/** Queues a batch if the clock is able to run it. Fills in the seed and the phase. */
void probe_study_queue(struct probe_study *study, const char *stage, struct tare_plan plan,
                       struct tare_adjust adjust);
bool probe_study_can(const struct probe_study *study, enum tare_ability ability);
int64_t probe_study_units(const struct probe_study *study, int64_t ns);
int64_t probe_study_ns(const struct probe_study *study, int64_t units);
const char *probe_wait_name(enum probe_wait wait);
struct tare_wait *probe_study_wait(const struct probe_study *study, enum probe_wait wait);

/** This clock's samples under those labels, each of which may be NULL; the caller frees them. */
struct tare_series probe_study_gather(struct probe_study *study, const char *stage,
                                      const char *metric, const char *condition, bool add_back);
/** Their typical value. */
int64_t probe_study_typical_ns(struct probe_study *study, const char *stage, const char *metric,
                               const char *condition);
/** Gives this clock's series of one stage another. */
void probe_study_relabel(struct probe_study *study, const char *stage, const char *new_stage);
/** Records a failure of the analysis, which can only be a lack of memory. */
void probe_study_check(struct probe_study *study, enum tare_status status);

#endif
