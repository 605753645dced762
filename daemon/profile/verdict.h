/* The one verdict on a set of constants, from all the evidence on their board, clock, build and
 * origin. docs/profile.md states the rules. */
#ifndef TARE_VERDICT_H
#define TARE_VERDICT_H

#include "early.h"

/** What the verdict needs of one result. Plain data. */
struct tare_verdict_figures {
    enum tare_standing status;
    bool derived;                    /* It found constants; a verification only tries them. */
    struct tare_early_limits early;  /* From timers that fired early. */
    struct tare_early_limits excess; /* From the overhead that it found. */
    int64_t early_count, samples;    /* With none early, a periodic timer ran away. */
    int64_t net_ns[TARE_WAITS];      /* Its own constants. */
    int64_t overhead_ns[TARE_WAITS]; /* To watch for drift. */
    int64_t noise_ns[TARE_WAITS];
};

/** One result of one unit. Results are numbered in the order in which they were stored. */
struct tare_evidence {
    char unit[TARE_NAME_SIZE];
    bool present;    /* That unit is still in the lab, as this board and origin. */
    int64_t gone_at; /* If not: the number of the last result before it left. */
    bool accepted;   /* Someone said that its overhead is intended. */
    int64_t run;
    int64_t stored;   /* Its number. */
    int64_t measured; /* The same, but for a capture: the number of the marker run's result. */
    struct tare_verdict_figures figures;
};

/** Sorted by unit and `present`, then by `measured` and `stored`. */
struct tare_history {
    struct tare_evidence *items;
    size_t count;
};

struct tare_verdict_figures tare_verdict_figures_of(const struct tare_profile *result,
                                                    bool derived);

/** Sets the profile's health and health_reason. It was made from results up to number `as_of`. */
void tare_judge(struct tare_profile *profile, int64_t as_of, struct tare_history history);

/** Lowers a new profile's constants below any that its units have seen fire early, even if they
 *  have since passed with them. */
void tare_limit_by_history(struct tare_profile *profile, struct tare_history history);

/** How far an overhead of this size moves between two runs of one image. */
int64_t tare_noise_ns(const struct tare_profile *profile, int64_t overhead_ns);
/** Whether two profiles' constants differ by more than two calibrations of one image do. */
bool tare_constants_differ(const struct tare_profile *old, const struct tare_profile *current);

#endif
