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

/** What `gen --update` would put in the entry's place. `lab` holds the current profiles. */
bool tare_find_current(const struct tare_entry *pinned, const struct tare_entries *lab,
                       struct tare_entry *current);

/** Grades an entry by the daemon's verdict on it, and fills the empty object `report` with its part
 *  of `tare check --json`. `current` is NULL if the lab has nothing in its place. */
enum tare_grade tare_compare_pinned(const struct tare_entry *pinned,
                                    const struct tare_entry *current,
                                    const struct tare_verdict *verdict, struct tare_value *report);

#endif
