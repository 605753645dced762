/* One try at a run: acquire, flash, reset, connect and measure, then always release. */
#ifndef TARE_ATTEMPT_H
#define TARE_ATTEMPT_H

#include "child.h"
#include "image_label.h"
#include "store.h"

struct tare_attempt;

/** Starts zeroed. Its owner frees the outcome and the log. */
struct tare_attempt_result {
    struct tare_outcome outcome;
    struct tare_error failure;     /* TARE_OK if there was none; TARE_ERR_CANCELLED after a stop. */
    struct tare_image_label image; /* Of the run's image. */
    struct tare_build stated;      /* What the board said that it runs. */
    bool flashed;                  /* The flash hook was started. */
    bool retryable;
    bool release_owed; /* The release hook could not start before a shutdown. */
    char *log;         /* May be NULL. */
};

/** What it points to is borrowed until on_end. */
struct tare_attempt_params {
    struct tare_reaper *reaper;
    struct tare_store *store;
    const struct tare_unit *unit;
    const struct tare_run *run;
    bool release_only; /* An earlier daemon died with the unit acquired. */
    const bool *shutting_down;
    struct tare_attempt_result *result;

    void *context;
    void (*on_progress)(void *context, const char *stage, double fraction);
    /** Last: the result is filled in, and the attempt is freed. */
    void (*on_end)(void *context);
};

/** Calls nothing before it returns. NULL if out of memory. */
struct tare_attempt *tare_attempt_start(const struct tare_attempt_params *params);

/** Goes straight on to the release. An attempt that has got that far keeps its result. */
void tare_attempt_stop(struct tare_attempt *attempt);

/* Reads the label of the image that a run flashes. */

/** Blocks. Leaves the label alone if the path is no regular file that can be read, which is for
 *  the flash hook to judge. */
void tare_image_file_read(const char *path, struct tare_image_label *label);

#endif
