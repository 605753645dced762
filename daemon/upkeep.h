/* What the daemon does by the clock: retention, giving back memory, and the watchdog. */
#ifndef TARE_UPKEEP_H
#define TARE_UPKEEP_H

#include "store.h"

/** Must outlive the store. */
struct tare_upkeep {
    struct tare_store *store;
    unsigned keep_samples_days;
    uv_timer_t retention, watchdog, trim;
    uv_check_t activity;
    struct tare_task discard_uploads, prune;
    bool pruning, stopped;
    int64_t pruned;
};

void tare_upkeep_start(struct tare_upkeep *upkeep, uv_loop_t *loop, struct tare_store *store,
                       unsigned keep_samples_days);
void tare_upkeep_stop(struct tare_upkeep *upkeep);

#endif
