/* --on-event: runs a command for each change of health and each run that fails, one at a time,
 * until it succeeds. An event is stored with its change, so it outlives the daemon. */
#ifndef TARE_NOTIFIER_H
#define TARE_NOTIFIER_H

#include "catalog.h"
#include "child.h"
#include "tail.h"

/** Starts zeroed. */
struct tare_notifier {
    const char *command;
    unsigned timeout_s;
    struct tare_reaper *reaper;
    struct tare_store *store;
    struct tare_watcher watcher;
    enum {
        TARE_NOTIFIER_IDLE,
        TARE_NOTIFIER_FETCHING,
        TARE_NOTIFIER_DELIVERING
    } state;
    bool woken; /* An event was stored since the fetch began. */
    uv_timer_t timer;

    /* The task that stores how `last` went, and fetches `next`. */
    struct tare_task fetch;
    struct tare_notice last, next;
    bool recovered, delivered, store_failing;
    int64_t after_ms;

    struct tare_child *child;
    char *line;
    struct tare_tail output;
    uv_write_t write;

    uint64_t give_up_ms; /* Set by a stop. */
    void (*on_stopped)(void *context);
    void *stop_context;
};

/** Borrows the command. Call it before the store has any task. */
void tare_notifier_start(struct tare_notifier *notifier, struct tare_reaper *reaper,
                         struct tare_store *store, const char *command, unsigned timeout_s);
/** Goes on until nothing is due, a command fails or one more timeout has passed, and then calls
 *  on_stopped. The rest stay stored. */
void tare_notifier_stop(struct tare_notifier *notifier, void (*on_stopped)(void *context),
                        void *context);

#endif
