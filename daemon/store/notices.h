/* The events that --on-event has yet to deliver. Call these from a task's work (store.h). Times
 * are monotonic. */
#ifndef TARE_NOTICES_H
#define TARE_NOTICES_H

#include "store.h"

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
