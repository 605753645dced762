/* A claimed run: starts an attempt, tracks its progress and stores its result. */
#ifndef TARE_ACTIVE_RUN_H
#define TARE_ACTIVE_RUN_H

#include "attempt.h"
#include "queue.h"

#define TARE_ATTEMPTS_MAX 3

struct tare_active_run;

/** What all active runs share. */
struct tare_run_context {
    struct tare_reaper *reaper;
    struct tare_store *store;
    tare_progress_callback *on_progress;
    void *progress_context;
    /** Called last. The callee frees the run. */
    void (*on_end)(struct tare_run_context *shared, struct tare_active_run *active);
};

/** The queue allocates it zeroed, and fills in the first group. */
struct tare_active_run {
    TAILQ_ENTRY(tare_active_run) link;
    struct tare_run run;
    struct tare_unit unit;
    bool release_only; /* All that is left of this run is its release hook. */

    struct tare_run_context *shared; /* NULL until it starts. */
    struct tare_attempt *attempt;
    struct tare_progress progress;
    uint64_t base_ms, reported_ms;
    double base_fraction; /* The first progress, at base_ms: the pace is measured from there. */
    struct tare_attempt_result result;
    struct tare_task task, salvage;
    bool salvaged;                 /* Only the store's thread uses this. */
    struct tare_error store_error; /* Why the samples could not be stored, or TARE_OK. */
    uv_timer_t timer;
    bool stopped, shutting_down;
    bool waiting; /* For room in the store. */
};

void tare_active_run_start(struct tare_active_run *active, struct tare_run_context *shared);

/** Cuts it short, started or not. Unless the run was cancelled, it goes back in the queue. With
 *  `shutting_down`, a record that cannot be written is left for the next daemon to recover. */
void tare_active_run_stop(struct tare_active_run *active, bool shutting_down);

#endif
