/* Connects to a board, and runs a dialect on the link until it has finished. */
#ifndef TARE_CONNECTION_H
#define TARE_CONNECTION_H

#include "dialect.h"
#include "link.h"
#include "store.h"

struct tare_connection;

/** What could make a second try go better than a failed first. */
enum tare_remedy {
    TARE_REMEDY_NONE,
    TARE_REMEDY_RECONNECT, /* The link broke. */
    TARE_REMEDY_RESET,     /* The board stopped in mid-run. */
};

struct tare_connection_params {
    struct tare_reaper *reaper;
    struct tare_store *store;
    const struct tare_dialect *dialect;
    struct tare_job job;
    struct tare_address address;
    /* Each may be NULL, and is borrowed until on_end. */
    const struct tare_image_label *image; /* What was flashed. */
    const char *guarded_unit; /* Set if the run must not measure an image that a trial flashed. */

    uint32_t timeout_ms;          /* For a link that is absent or busy. */
    struct tare_outcome *outcome; /* Takes what the dialect found. */
    struct tare_build *stated;    /* Takes what the board says that it runs. */

    void *context;
    void (*on_progress)(void *context, const char *stage, double fraction);
    /** Last: the link is closed, and the connection is freed. err is NULL on success. */
    void (*on_end)(void *context, const struct tare_error *err, enum tare_remedy remedy);
};

/** Copies the params. NULL if out of memory. */
struct tare_connection *tare_connection_start(const struct tare_connection_params *params);

/** Ends it with TARE_ERR_CANCELLED, unless it is ending already. */
void tare_connection_stop(struct tare_connection *connection);

#endif
