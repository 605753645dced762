/* A run's turn on its unit: an attempt, with its progress, and the record of how it ended. */
#ifndef TARE_TURN_H
#define TARE_TURN_H

#include "attempt.h"
#include "queue.h"

#define TARE_ATTEMPTS_MAX 3

struct tare_turn;

/** What all turns share. */
struct tare_turn_host {
    struct tare_reaper reaper;
    struct tare_store *store;
    tare_progress_callback *on_progress;
    void *progress_context;
    /** Last: the turn is the host's to free. */
    void (*on_over)(struct tare_turn_host *host, struct tare_turn *turn);
};

/** The queue allocates it zeroed, and fills in the first group. */
struct tare_turn {
    struct tare_turn *next;
    struct tare_run run;
    struct tare_unit unit;
    bool release_only; /* All that is left of this run is its release hook. */

    struct tare_turn_host *host; /* NULL until it starts. */
    struct tare_attempt *attempt;
    struct tare_progress progress;
    uint64_t base_ms, told_ms;
    double base_fraction; /* The first progress, at base_ms: the pace is measured from there. */
    struct tare_attempt_report report;
    struct tare_task task;
    struct tare_error unstorable; /* Why the report did not fit; TARE_OK while that is untried. */
    uv_timer_t timer;
    bool stopped, last_call;
    bool waiting; /* For room in the store. */
};

void tare_turn_start(struct tare_turn *turn, struct tare_turn_host *host);

/** Cuts it short, started or not. Unless the run was cancelled, it goes back in the queue. With
 *  `last_call`, a record that cannot be written is left for the next daemon to put right. */
void tare_turn_stop(struct tare_turn *turn, bool last_call);

#endif
