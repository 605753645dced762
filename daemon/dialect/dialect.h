/* A dialect carries out one run with one kind of firmware. It is a pure state machine: bytes and
 * time come in as arguments, and all that it wants done goes out through its host. */
#ifndef TARE_DIALECT_H
#define TARE_DIALECT_H

#include "image_label.h"
#include "job.h"
#include "outcome.h"

static inline int64_t dialect_ms(struct tare_instant instant)
{
    return instant.raw_ns / 1000000;
}

/** None of these may call back into the dialect, or destroy it, before returning. */
struct tare_dialect_host {
    void *context;
    /** Copies the bytes and writes them at once. */
    void (*send)(void *context, const char *bytes, size_t count);
    /** Asks for one call of on_timer, in place of any that is pending. */
    void (*set_timer)(void *context, uint32_t after_ms);
    void (*progress)(void *context, const char *stage, double fraction);
    /** Says what the board runs. Unless the host then ends the run, it calls on_profiles: for a
     *  verification, with the current profile of each clock of that build, at the job's origin. */
    void (*look_up)(void *context, const char *board, const struct tare_build *build);
    /** Called once, last. err is NULL on success. The host may move what it wants out of the
     *  outcome, leaving it zeroed; after a failure that holds the samples and results so far. */
    void (*finish)(void *context, struct tare_outcome *outcome, const struct tare_error *err);
    /** What has just been flashed; NULL if nothing has. Lasts as long as the dialect. */
    const struct tare_image_label *image;
};

struct tare_dialect {
    const char *name;
    uint32_t default_baud;
    /** Copies the job and the host, and starts once the link is open. NULL if out of memory. */
    void *(*start)(const struct tare_job *job, const struct tare_dialect_host *host,
                   struct tare_instant now);
    void (*on_bytes)(void *self, const char *bytes, size_t count, struct tare_instant now);
    void (*on_timer)(void *self, struct tare_instant now);
    /** The other end closed the link, for the given reason. The dialect finishes. */
    void (*on_hangup)(void *self, const char *cause);
    /** Borrows the profiles. May be NULL in a dialect that never looks up. */
    void (*on_profiles)(void *self, const struct tare_profile *profiles, size_t count,
                        struct tare_instant now);
    /** Safe at any time, finished or not. */
    void (*destroy)(void *self);
};

extern const struct tare_dialect tare_dialect_tare; /* Our probe. */
extern const struct tare_dialect tare_dialect_riot; /* RIOT's own test firmware. */

/* The dialects that this daemon speaks. */

/** NULL, with the cause in *err, if there is none of that name. */
const struct tare_dialect *tare_dialect_find(const char *name, struct tare_error *err);

#endif
