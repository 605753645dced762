/* Whether a pinned entry is still what the lab would give. */
#ifndef TARE_VERDICT_H
#define TARE_VERDICT_H

#include "choose.h"

/** From best to worst. */
enum tare_grade {
    TARE_GRADE_OK,
    TARE_GRADE_UNKNOWN, /* The lab has nothing to compare it with. */
    TARE_GRADE_STALE,
    TARE_GRADE_UNSAFE
};

struct tare_verdict {
    enum tare_grade grade;
    char reason[512];
    int64_t revision; /* The lab's, or TARE_UNKNOWN. */
    size_t change_count;
    struct tare_change {
        const char *path;
        int64_t pinned, current; /* Either may be TARE_UNKNOWN. */
    } changes[16];
};

/** `lab` holds the daemon's current profiles of the entry's board. */
void tare_judge(const struct tare_entry *pinned, const struct tare_entries *lab,
                struct tare_verdict *verdict);

const char *tare_grade_name(enum tare_grade grade);

#endif
