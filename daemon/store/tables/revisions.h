/* Profiles and results as rows. Failures stick to the connection. */
#ifndef TARE_REVISIONS_H
#define TARE_REVISIONS_H

#include "sql.h"

/** The values ?1 to ?4 that name a profile's line of revisions, and what they are compared with. */
#define LINE_VALUES(profile)                                                   \
    TEXT((profile)->board), TEXT((profile)->clock), TEXT((profile)->build.id), \
        TEXT(tare_origin_name((profile)->origin))
#define OF_LINE "board = ?1 AND clock = ?2 AND build = ?3 AND origin = ?4"

/** NULL after a failure. The caller frees it. */
char *tare_body_encode(struct tare_db *db, const struct tare_profile *profile);
void tare_body_decode(struct tare_db *db, const char *body, struct tare_profile *profile);

/** Loads a row of `profiles`, with its pin and its health. */
void tare_revision_load(struct tare_db *db, int64_t id, struct tare_profile *profile);
/** Reports the profile, as it is now, to the watcher. */
void tare_note_profile(struct tare_db *db, enum tare_change_kind kind, int64_t id);
/** Chooses anew the best and the current profile of the line that `member` is of. */
void tare_revision_elect(struct tare_db *db, const struct tare_profile *member);

/** Stores one result of a run that is ending: judges the profiles before it, and makes the next
 *  revision unless the run only verified. */
void tare_result_publish(struct tare_db *db, const struct tare_run *run,
                         const struct tare_profile *found);

#endif
