/* Connects to a board, and hosts a dialect until it has finished. */
#ifndef TARE_DIALOGUE_H
#define TARE_DIALOGUE_H

#include "dialect.h"
#include "link.h"
#include "store.h"

struct tare_dialogue;

/** What could make a second try go better than a failed first. */
enum tare_remedy {
    TARE_REMEDY_NONE,
    TARE_REMEDY_RECONNECT, /* The link broke. */
    TARE_REMEDY_RESET,     /* The board stopped in mid-run. */
};

struct tare_dialogue_plan {
    struct tare_reaper *reaper;
    struct tare_store *store;
    const struct tare_dialect *dialect;
    struct tare_job job;
    struct tare_address address;
    uint32_t patience_ms;         /* For a link that is absent or busy. */
    struct tare_outcome *outcome; /* Takes what the dialect found. */

    void *context;
    void (*on_progress)(void *context, const char *stage, double fraction);
    /** Last: the link is closed, and the dialogue is freed. err is NULL on success. */
    void (*on_end)(void *context, const struct tare_error *err, enum tare_remedy remedy);
};

/** Copies the plan. NULL if out of memory. */
struct tare_dialogue *tare_dialogue_start(const struct tare_dialogue_plan *plan);

/** Ends it with TARE_ERR_CANCELLED, unless it is ending already. */
void tare_dialogue_stop(struct tare_dialogue *dialogue);

#endif
