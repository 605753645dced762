/* Carries out the runs that the store holds: one at a time on a unit, all units in parallel.
 * The store is the queue's only memory, so what was queued outlives the daemon. */
#ifndef TARE_QUEUE_H
#define TARE_QUEUE_H

#include "child.h"
#include "store.h"

struct tare_queue;

struct tare_progress {
    char stage[2 * TARE_NAME_SIZE]; /* A hook's name, "connect", or one of the dialect's. */
    double fraction;                /* From 0 to 1. */
    double eta_s;                   /* NAN if it cannot be told yet. */
};

/** Called at each new stage, and a few times a second within one. */
typedef void tare_progress_callback(void *context, const struct tare_run *run,
                                    const struct tare_progress *progress);

/** Picks up what an earlier daemon left, then starts on the queued runs. NULL if out of memory. */
struct tare_queue *tare_queue_start(struct tare_reaper *reaper, struct tare_store *store,
                                    tare_progress_callback *on_progress, void *context);

/** Call it once a run was added or cancelled, or a unit was changed. */
void tare_queue_wake(struct tare_queue *queue);

/** Call it once the store has marked a run as cancelled. Stops any work on it, and wakes. */
void tare_queue_cancel(struct tare_queue *queue, int64_t id);

/** NULL unless the run is being worked on. Lasts until the loop next runs. */
const struct tare_progress *tare_queue_progress(const struct tare_queue *queue, int64_t id);

/** Stops each run in hand, releases its unit, and leaves it queued for the next start. Then calls
 *  on_stopped, never before returning, and frees the queue. Until then the calls above are safe,
 *  and the store must stay open. */
void tare_queue_stop(struct tare_queue *queue, void (*on_stopped)(void *context), void *context);

/** Fails with TARE_ERR_INVALID, naming the cause, if no run on such a unit could work. */
enum tare_status tare_unit_check(const struct tare_unit *unit, struct tare_error *err);

#endif
