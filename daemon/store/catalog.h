/* What the API reads and writes. Call these from a task's work (store.h).
 *
 * A failure of the database sticks to the transaction, which then fails whatever the work returns.
 * So a call that can fail in no other way has no status.
 *
 * A list is walked by key: each `_next` call gives the item that follows the key it is handed, and
 * at the end returns false, or fails with TARE_ERR_NOT_FOUND. */
#ifndef TARE_CATALOG_H
#define TARE_CATALOG_H

#include "json.h"
#include "store.h"

/* Units. Each write fails with TARE_ERR_CONFLICT if the name is taken, or the unit is in use. */

enum tare_status tare_db_unit_add(struct tare_db *db, const struct tare_unit *unit,
                                  struct tare_error *err);
enum tare_status tare_db_unit_update(struct tare_db *db, const struct tare_unit *unit,
                                     struct tare_error *err);
/** Cancels the unit's open runs if all of them are trials. */
void tare_db_cancel_trials(struct tare_db *db, const char *unit);
/** Its runs, profiles and evidence stay, but it leaves the pools. */
enum tare_status tare_db_unit_remove(struct tare_db *db, const char *name, struct tare_error *err);
bool tare_db_unit_next(struct tare_db *db, const char *after, struct tare_unit *unit);

/* Runs. */

/** An empty text matches all. */
struct tare_run_filter {
    const char *unit, *board, *status, *by;
    bool trial;
    bool failed; /* Only those that failed, were rejected, did not pass, or whose hook failed. */
};

/** Newest first. */
enum tare_status tare_db_run_next(struct tare_db *db, const struct tare_run_filter *filter,
                                  int64_t before, struct tare_run *run, struct tare_error *err);
/** A unit's latest run that shows whether it works: one that has ended, and is neither a trial,
 *  cancelled nor retracted. 0 if there is none. */
int64_t tare_db_run_conclusive(struct tare_db *db, const char *unit);
/** Replaces the verdict of any earlier gate. */
enum tare_status tare_db_gate_keep(struct tare_db *db, int64_t run, const char *outcome,
                                   const char *report, struct tare_error *err);
/** NULL if the run has none. The caller deletes it. */
cJSON *tare_db_gate_report(struct tare_db *db, int64_t run);
/** The caller frees *log, which is NULL if there is none. */
enum tare_status tare_db_run_notes(struct tare_db *db, int64_t id, char **log,
                                   struct tare_warnings *warnings, struct tare_error *err);
/** Advances *key, which starts at 0. */
enum tare_status tare_db_result_next(struct tare_db *db, int64_t run, int64_t *key,
                                     struct tare_profile *result, struct tare_error *err);

/** The result with which a unit took part in the revision that `profile` is, or is a copy of. */
bool tare_db_result_pooled(struct tare_db *db, const struct tare_profile *profile, const char *unit,
                           struct tare_profile *result);

/** Marks an ended run, or takes the mark away, and works out its profiles and health again. Fails
 *  with TARE_ERR_CONFLICT for a run that has no part in any. */
enum tare_status tare_db_run_retract(struct tare_db *db, int64_t id, bool retracted, const char *by,
                                     struct tare_error *err);

/** The same for every run of a unit, which may have been removed. Undoing it restores only the runs
 *  that it retracted. The caller deletes *ids, the list of those that changed. */
enum tare_status tare_db_unit_retract(struct tare_db *db, const char *unit, bool retracted,
                                      const char *by, cJSON **ids, struct tare_error *err);

/* Raw samples. */

#define TARE_PIECE_SAMPLES 4096

struct tare_label_texts {
    char stage[TARE_LABEL_SIZE], metric[TARE_LABEL_SIZE], condition[TARE_LABEL_SIZE];
};

/** Appends piece number `position` of a run's samples to the list, as a series of its own, whose
 *  labels are in *texts. */
enum tare_status tare_db_samples_piece(struct tare_db *db, int64_t run, int64_t position,
                                       struct tare_label_texts *texts,
                                       struct tare_series_list *list, struct tare_error *err);
/** Appends all of a run's series, whole. */
enum tare_status tare_db_samples_all(struct tare_db *db, int64_t run, struct tare_series_list *list,
                                     struct tare_error *err);
/** Drops the samples of some runs that ended before a time, but for those behind current and
 *  pinned profiles. Call it until *pruned is 0. */
enum tare_status tare_db_samples_prune(struct tare_db *db, int64_t before_s, int64_t *pruned,
                                       struct tare_error *err);

/* Imports. The file goes in chunk by chunk, unseen until tare_db_import_add() gives it a run. */

/** Sets *original, if it is 0, to a new one. */
enum tare_status tare_db_original_append(struct tare_db *db, int64_t *original, const void *bytes,
                                         size_t count, struct tare_error *err);
/** Drops an original that has no run; with 0, all such. */
void tare_db_original_discard(struct tare_db *db, int64_t original);
enum tare_status tare_db_original_size(struct tare_db *db, int64_t run, int64_t *size,
                                       struct tare_error *err);
/** Writes the chunk that starts at `start`. */
enum tare_status tare_db_original_read(struct tare_db *db, int64_t run, int64_t start, FILE *out,
                                       struct tare_error *err);
/** The run of the import with this identity, or 0. */
int64_t tare_db_import_find(struct tare_db *db, const char *identity);
/** Stores an ended run, and makes and judges profiles. The outcome has at least one result. */
enum tare_status tare_db_import_add(struct tare_db *db, const struct tare_run_request *request,
                                    const struct tare_outcome *outcome, int64_t original,
                                    const char *identity, int64_t *run, struct tare_error *err);

/* Profiles. */

/** An empty build or origin matches all. */
struct tare_profile_filter {
    const char *board, *clock, *build, *origin;
};

typedef enum tare_status tare_profile_visitor(void *context, const struct tare_profile *profile,
                                              struct tare_error *err);

/** Visits the current profiles until a visit fails, best first: pinned ones, then verified before
 *  unverified, then by origin, then the newest. `facts` has lines of KEY=VALUE that their build
 *  must all have stated, or is empty. With an empty clock, it visits each clock in turn. */
enum tare_status tare_db_profiles_visit(struct tare_db *db,
                                        const struct tare_profile_filter *filter, const char *facts,
                                        tare_profile_visitor *visit, void *context,
                                        struct tare_error *err);
/** The first of them. */
enum tare_status tare_db_profile_best(struct tare_db *db, const struct tare_profile_filter *filter,
                                      struct tare_profile *profile, struct tare_error *err);
/** Every revision, newest first. */
enum tare_status tare_db_profile_next(struct tare_db *db, const struct tare_profile_filter *filter,
                                      int64_t before, struct tare_profile *profile,
                                      struct tare_error *err);
/** Makes a revision the current one of its build, in place of any other pin on that build. */
enum tare_status tare_db_profile_pin(struct tare_db *db, const char *board, const char *clock,
                                     int64_t revision, const char *by, struct tare_error *err);
/** Sets the health of constants that name their board, clock, build and origin, and perhaps their
 *  revision. */
void tare_db_constants_judge(struct tare_db *db, struct tare_profile *constants);
/** From now on, the units of the profile's build and origin are held to their latest overheads.
 *  If a verification found waits later than the profile says, that makes a revision. */
enum tare_status tare_db_drift_accept(struct tare_db *db, const struct tare_profile *profile,
                                      const char *by, struct tare_error *err);
/** Ignores the filter's origin. */
enum tare_status tare_db_profile_unpin(struct tare_db *db, const struct tare_profile_filter *filter,
                                       struct tare_error *err);
/** Of those that have a current profile. Each advances its last name, which starts empty. */
bool tare_db_board_next(struct tare_db *db, char board[TARE_NAME_SIZE]);
bool tare_db_clock_next(struct tare_db *db, const char *board, char clock[TARE_NAME_SIZE]);

/* Tokens. */

/** Fails with TARE_ERR_CONFLICT if the name is taken. */
enum tare_status tare_db_token_add(struct tare_db *db, const struct tare_token *token,
                                   struct tare_error *err);
enum tare_status tare_db_token_remove(struct tare_db *db, const char *name, struct tare_error *err);
/** Cancels the open runs of the tokens that are gone. */
void tare_db_cancel_revoked(struct tare_db *db);
/** Whether a caller may queue one more run. Fails with TARE_ERR_REFUSED for a token that is gone,
 *  and with TARE_ERR_BUSY for a trial token that has too many open. */
enum tare_status tare_db_token_admit(struct tare_db *db, const char *caller,
                                     struct tare_error *err);
/** All of them, by name. The caller frees the items. */
struct tare_tokens tare_db_tokens(struct tare_db *db);

/* Totals. */

struct tare_totals {
    int64_t units, boards, bytes;
};

struct tare_totals tare_db_totals(struct tare_db *db);
int64_t tare_db_count_runs(struct tare_db *db, enum tare_run_status status);
/** Whether a run is open, or a unit has a schedule. */
bool tare_db_has_work(struct tare_db *db);

/* Uploaded firmware images. Each is a file in the state folder's images/, until its run ends.
 * These calls block. */

/** Makes an empty file, whose entry is on disk, and gives its absolute path. Of `name`, only a
 *  known extension is used: flashing tools tell the format by it. The caller closes *file. */
enum tare_status tare_image_create(const char *folder, const char *name,
                                   char path[TARE_COMMAND_SIZE], int *file, struct tare_error *err);

/** For start-up: removes the files that no queued or running run needs. */
void tare_db_images_sweep(struct tare_db *db, const char *folder);

/* The events that --on-event has yet to deliver. Times are monotonic. */

/** The first goes first, so that no number of failed trials holds up a change of health. */
enum tare_notice_rank {
    TARE_NOTICE_OF_HEALTH,
    TARE_NOTICE_OF_RUN,
    TARE_NOTICE_OF_TRIAL
};

struct tare_notice {
    int64_t id;
    char event[16];
    char subject[4 * TARE_NAME_SIZE]; /* Notices of one subject are tried together, in order. */
    enum tare_notice_rank rank;
    char summary[768];
    char *data; /* JSON, from malloc. */
    int64_t failures;
};

/** A failure, or a notice with no data, undoes the write that caused it. */
void tare_db_notice_add(struct tare_db *db, const struct tare_notice *notice);

/** The first notice that is due; the caller frees its data, which is the whole event. If there is
 * none, its id is 0 and *after_ms is the time until there is, or -1 for never. */
enum tare_status tare_db_notice_next(struct tare_db *db, int64_t now_ms, struct tare_notice *notice,
                                     int64_t *after_ms, struct tare_error *err);

/* A failure of these sticks to the transaction. */

void tare_db_notice_delivered(struct tare_db *db, int64_t id);
void tare_db_notice_failed(struct tare_db *db, const struct tare_notice *notice, int64_t due_ms);
/** For start-up: makes all of them due. */
void tare_db_notices_recover(struct tare_db *db);

#endif
