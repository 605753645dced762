/* What a run, live or imported, hands to the store. */
#ifndef TARE_OUTCOME_H
#define TARE_OUTCOME_H

#include "profile.h"

/** Starts zeroed. Owns all that it points to. */
struct tare_outcome {
    struct tare_series_list series;
    struct tare_profile *results; /* One per clock (and, in an import, per board). */
    size_t result_count;
    struct tare_warnings warnings;
};

/** Appends an initialised result; NULL if out of memory. The pointer lasts until the next add. */
struct tare_profile *tare_outcome_add(struct tare_outcome *outcome);
void tare_outcome_free(struct tare_outcome *outcome);

#endif
