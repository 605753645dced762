/* What the daemon does by the clock: retention, giving back memory, the watchdog, and leaving
 * when idle. */
#ifndef TARE_UPKEEP_H
#define TARE_UPKEEP_H

#include "api.h"
#include "store.h"

/** Must outlive the store. */
struct tare_upkeep {
    struct tare_store *store;
    unsigned keep_samples_days;
    struct tare_api *api;
    uv_timer_t retention, watchdog, trim, idle;
    uv_check_t activity;
    struct tare_task discard_uploads, prune, look_for_work;
    uint64_t idle_exit_ms;
    bool pruning, has_work, stopped;
    int64_t pruned;
};

void tare_upkeep_start(struct tare_upkeep *upkeep, uv_loop_t *loop, struct tare_store *store,
                       unsigned keep_samples_days);
/** Raises SIGTERM once the API has been idle for so long, and the store has no work. */
void tare_upkeep_exit_when_idle(struct tare_upkeep *upkeep, struct tare_api *api, unsigned seconds);
/** Call it before the API stops. */
void tare_upkeep_forget_api(struct tare_upkeep *upkeep);
void tare_upkeep_stop(struct tare_upkeep *upkeep);

#endif
