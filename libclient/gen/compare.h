/* Whether a pinned entry is still what the lab would give. */
#ifndef TARE_COMPARE_H
#define TARE_COMPARE_H

#include "choose.h"

/** From best to worst. */
enum tare_grade {
    TARE_GRADE_OK,
    TARE_GRADE_UNKNOWN, /* The lab has nothing to compare it with. */
    TARE_GRADE_STALE,
    TARE_GRADE_UNSAFE
};

extern const char *const tare_grade_names[];

/** `lab` holds the daemon's current profiles of the entry's board. Fills the empty object `report`
 *  with the entry's part of `tare check --json`. */
enum tare_grade tare_compare_pinned(const struct tare_entry *pinned, const struct tare_entries *lab,
                                    struct tare_value *report);

#endif
