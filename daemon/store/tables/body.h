/* A profile or a result as the text of its row. Failures stick to the connection. */
#ifndef TARE_BODY_H
#define TARE_BODY_H

#include "sql.h"

/** NULL after a failure. The caller frees it. */
char *tare_body_encode(struct tare_db *db, const struct tare_profile *profile);
void tare_body_decode(struct tare_db *db, const char *body, struct tare_profile *profile);
/** Loads a row of `results`. */
void tare_result_load(struct tare_db *db, int64_t id, struct tare_profile *result);

#endif
