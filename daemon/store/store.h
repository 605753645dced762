/* The database, and the threads that keep it off the loop.
 *
 * Work is handed over as a task. Its `work` runs on a thread of the store, inside one transaction,
 * and may call any tare_db_* function. Its `done` then runs on the loop. */
#ifndef TARE_STORE_H
#define TARE_STORE_H

#include <sys/queue.h>
#include <uv.h>

#include "outcome.h"
#include "records.h"

struct tare_store;
struct tare_db; /* A connection, lent to a task's work. */

/** The caller owns it, and keeps it until `done`, which may free it or submit it again. */
struct tare_task {
    /** TARE_OK commits; any other status undoes all that it wrote. */
    enum tare_status (*work)(struct tare_db *db, void *context, struct tare_error *err);
    /** err is NULL if the work succeeded and, for a write, is on disk. Never called before
     *  the submitting function has returned. */
    void (*done)(void *context, const struct tare_error *err);
    void *context;

    /* Private. */
    STAILQ_ENTRY(tare_task) link;
    struct tare_change *changes;
    struct tare_error error;
};

/** Takes the lock on the state folder, then opens and migrates the database. Blocks. Fails, with
 *  nothing changed, with TARE_ERR_BUSY (another daemon) or TARE_ERR_REFUSED (a newer database). */
enum tare_status tare_store_open(uv_loop_t *loop, const char *folder, struct tare_store **store,
                                 struct tare_error *err);
/** Frees the store once no task is left, counting those that `done` callbacks go on to submit. */
void tare_store_close(struct tare_store *store);

/** Writes run one at a time, and are done in the order submitted. */
void tare_store_write(struct tare_store *store, struct tare_task *task);
/** Reads run beside the writes, and see every write that was done before they were submitted. */
void tare_store_read(struct tare_store *store, struct tare_task *task);
/** For start-up, before any task is submitted: runs a read at once, and calls no `done`. */
enum tare_status tare_store_read_now(struct tare_store *store, struct tare_task task,
                                     struct tare_error *err);

/** What a write changed. */
struct tare_change {
    enum tare_change_kind {
        TARE_CHANGED_UNIT,
        TARE_REMOVED_UNIT,
        TARE_CHANGED_MORE_UNITS, /* Than one write reports. It has no record. */
        TARE_CHANGED_RUN,
        TARE_ENDED_RUN,
        /* These have a profile. */
        TARE_CHANGED_PROFILE,
        TARE_CHANGED_HEALTH,
        TARE_CHANGED_EVIDENCE /* Only an older revision's health may have changed. */

    } kind;
    union {
        void *record;
        struct tare_unit *unit;
        struct tare_run *run;
        struct tare_profile *profile;
    };
    struct tare_change *next;
};

/** Hears of each committed change, on the loop, before the task's `done`. The caller owns it. */
struct tare_watcher {
    void (*on_change)(void *context, const struct tare_change *change);
    void *context;
    LIST_ENTRY(tare_watcher) link;
};

/** Stores more with each change, in its transaction and so on the store's thread. */
typedef void tare_recorder(struct tare_db *db, const struct tare_change *change);
/** Call it before any write is submitted. */
void tare_store_record(struct tare_store *store, tare_recorder *recorder);

void tare_store_watch(struct tare_store *store, struct tare_watcher *watcher);
void tare_store_unwatch(struct tare_watcher *watcher);

/** False while a profile may have changed without the watchers having heard of it yet. */
bool tare_store_settled(const struct tare_store *store);

/** The number of the last migration. */
int64_t tare_store_version(void);

/* What the queue needs; catalog.h has the rest. Each call fails with TARE_ERR_NOT_FOUND for an
 * unknown unit or run. */

enum tare_status tare_db_unit_get(struct tare_db *db, const char *name, struct tare_unit *unit,
                                  struct tare_error *err);
enum tare_status tare_db_run_get(struct tare_db *db, int64_t id, struct tare_run *run,
                                 struct tare_error *err);

/** Queues a run from its kind, unit and request, and fills in the rest. Fails with TARE_ERR_BUSY if
 *  its uploaded image is too much on top of those that wait. */
enum tare_status tare_db_run_add(struct tare_db *db, struct tare_run *run, struct tare_error *err);

/** Takes the next run of a unit that has none running: the oldest, with trials last, once it is
 * due. Marks it running and counts the attempt; run->error is why the last one failed. Sets run->id
 * to 0 if there is none. A scheduled run, or one that may meet a trial's image, gets the unit's
 * probe to flash. */
enum tare_status tare_db_run_claim(struct tare_db *db, struct tare_run *run, struct tare_unit *unit,
                                   struct tare_error *err);

/** Ends a queued or running run. With no `failure` it is done, or rejected if it is a calibration
 *  whose every result is; profiles are made and judged. With one it is cancelled
 *  (TARE_ERR_CANCELLED) or failed, and only the samples and warnings are kept. `outcome` is
 *  borrowed and may be NULL. Fails with TARE_ERR_CONFLICT if the run has ended already. */
enum tare_status tare_db_run_finish(struct tare_db *db, int64_t id,
                                    const struct tare_outcome *outcome,
                                    const struct tare_error *failure, struct tare_error *err);

/** Keeps those results of an attempt that speak against any constants, where the attempt fails, is
 *  stopped or is to be tried again. They make no revision. The run may have ended. */
enum tare_status tare_db_run_salvage(struct tare_db *db, int64_t id,
                                     const struct tare_outcome *outcome, struct tare_error *err);

/** Puts a running run back in the queue, due after delay_ms. Fails with TARE_ERR_CONFLICT if it is
 *  not running. */
enum tare_status tare_db_run_retry(struct tare_db *db, int64_t id, const struct tare_error *cause,
                                   uint32_t delay_ms, struct tare_error *err);

/** Adds to a run's warnings, ended or not. */
void tare_db_run_warn(struct tare_db *db, int64_t id, const struct tare_warnings *warnings);

/** Appends to a run's log, ended or not. The log keeps its last 64 K characters. */
enum tare_status tare_db_run_log(struct tare_db *db, int64_t id, const char *text,
                                 struct tare_error *err);

/** For start-up: queues again each run that was left running, or fails it if it has had
 *  max_attempts. Cancels those of revoked tokens. */
enum tare_status tare_db_recover(struct tare_db *db, uint32_t max_attempts, struct tare_error *err);

/** Queues the calibrations and verifications that the units' schedules call for. */
enum tare_status tare_db_schedule(struct tare_db *db, struct tare_error *err);
/** The time until tare_db_schedule or tare_db_run_claim has something to do; -1 for never. */
enum tare_status tare_db_next_due(struct tare_db *db, int64_t *after_ms, struct tare_error *err);

/** Marks that a run's release hook has yet to run, or that it has. Meanwhile its unit cannot be
 *  changed or removed, and no run of that unit is claimed. */
enum tare_status tare_db_release_set_pending(struct tare_db *db, int64_t id, bool owed,
                                             struct tare_error *err);
/** The first run with an id above `after` that is so marked. Sets run->id to 0 if there is none. */
enum tare_status tare_db_release_next(struct tare_db *db, int64_t after, struct tare_run *run,
                                      struct tare_unit *unit, struct tare_error *err);

/** Describes the image that an attempt of a trial has left, by its facts; with none, it could be
 *  any. NULL if the attempt flashed nothing. */
void tare_db_image_left(struct tare_db *db, const struct tare_run *trial,
                        const struct tare_build *flashed);
/** For a run that is no trial and was carried out: what its board stated may make profiles, and
 *  what it flashed has replaced the images of trials. */
void tare_db_image_trust(struct tare_db *db, const struct tare_run *run,
                         const struct tare_build *stated);
/** Fails with TARE_ERR_CONFLICT if the unit's board may run an image that a trial flashed. `stated`
 *  is what the board says that it runs; NULL if that is not known, as `board` may be empty. */
enum tare_status tare_db_image_check(struct tare_db *db, const char *unit, const char *board,
                                     const struct tare_build *stated, struct tare_error *err);

/** The current profile of each clock of a board's build. The build gets the id that it is stored
 *  under. The caller frees *profiles. */
enum tare_status tare_db_profiles_current(struct tare_db *db, const char *board,
                                          struct tare_build *build, enum tare_origin origin,
                                          struct tare_profile **profiles, size_t *count,
                                          struct tare_error *err);

#endif
