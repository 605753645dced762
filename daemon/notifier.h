/* --on-event: runs a command for each change of health and each run that fails, one at a time. */
#ifndef TARE_NOTIFIER_H
#define TARE_NOTIFIER_H

#include "child.h"
#include "store.h"
#include "tail.h"

/** Starts zeroed. */
struct tare_notifier {
    const char *command;
    unsigned timeout_s;
    struct tare_reaper *reaper;
    struct tare_watcher watcher;

    STAILQ_HEAD(, tare_notice) waiting; /* The first is the one being delivered. */
    size_t count;
    struct tare_child *child;
    struct tare_tail output;
    uv_write_t write;
    uv_timer_t timer;

    uint64_t give_up_ms; /* Set by a stop. */
    void (*on_stopped)(void *context);
    void *stop_context;
};

/** Borrows the command. */
void tare_notifier_start(struct tare_notifier *notifier, struct tare_reaper *reaper,
                         struct tare_store *store, const char *command, unsigned timeout_s);
/** Goes on with the waiting events for one more timeout at most, then calls on_stopped. */
void tare_notifier_stop(struct tare_notifier *notifier, void (*on_stopped)(void *context),
                        void *context);

#endif
