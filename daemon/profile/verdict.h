/* The one verdict on a set of constants, from all the evidence on their board, clock, build and
 * origin. docs/profile.md states the rule. */
#ifndef TARE_VERDICT_H
#define TARE_VERDICT_H

#include "ceiling.h"

/** What one result comes to, or many. Of many, each case has the lowest ceiling, with its cause. */
struct tare_evidence {
    struct tare_ceiling ceiling;
    char causes[TARE_CASES][TARE_NOTE_SIZE];
    bool by_overhead[TARE_CASES]; /* The cause is a smaller overhead, and no early timer. */
    char fault[TARE_NOTE_SIZE];   /* Of the service itself: no constants are safe. Or empty. */
};

/** Where a result is from, and so what it can show. */
struct tare_witness {
    const char *unit; /* Empty for another lab's export. */
    bool derived;     /* It found constants; a verification only tries them. */
};

/** What a result shows about the profiles of one status. */
struct tare_evidence tare_evidence_of(const struct tare_profile *result,
                                      struct tare_witness witness, enum tare_standing status);
/** An unverified result, such as another test's, has a bias of its own. So its overhead says
 *  nothing about a verified profile. */
bool tare_is_comparable(const struct tare_profile *result, enum tare_standing status);

/** Gives the profile the ceiling, and a health of ok or unsafe. */
void tare_judge(struct tare_profile *profile, const struct tare_evidence *evidence);
/** Keeps a new profile's constants under the ceiling, and says so if that changes them. */
void tare_keep_under(struct tare_profile *profile, const struct tare_evidence *evidence);

#endif
