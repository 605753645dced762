/* The ceiling and the faults of each line. Failures stick to the connection. */
#ifndef TARE_CEILINGS_H
#define TARE_CEILINGS_H

#include "sql.h"
#include "verdict.h"

/** Lowers the ceiling by result number `id`, and starts or ends faults. */
void tare_ceilings_fold(struct tare_db *db, int64_t id, const struct tare_profile *result,
                        struct tare_witness witness);
/** All that bears on the profiles of this one's line and status. */
struct tare_evidence tare_ceilings_load(struct tare_db *db, const struct tare_profile *profile);

#endif
