/* A profile or a result as the text of its row. Failures stick to the connection. */
#ifndef TARE_BODY_H
#define TARE_BODY_H

#include "sql.h"

/** The values ?1 to ?4 that name a line, and what they are compared with. A `line` is any profile
 *  or result of the board, clock, build and origin that are meant. */
#define LINE_VALUES(profile)                                                   \
    TEXT((profile)->board), TEXT((profile)->clock), TEXT((profile)->build.id), \
        TEXT(tare_origin_name((profile)->origin))
#define OF_LINE "board = ?1 AND clock = ?2 AND build = ?3 AND origin = ?4"

/** NULL after a failure. The caller frees it. */
char *tare_body_encode(struct tare_db *db, const struct tare_profile *profile);
void tare_body_decode(struct tare_db *db, const char *body, struct tare_profile *profile);
/** Loads a row of `results`. */
void tare_result_load(struct tare_db *db, int64_t id, struct tare_profile *result);
/** Loads a row of `profiles` as it was made. */
void tare_revision_body(struct tare_db *db, int64_t id, struct tare_profile *profile);

#endif
