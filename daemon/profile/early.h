/* What early firings under one set of constants say about all others. */
#ifndef TARE_EARLY_H
#define TARE_EARLY_H

#include "profile.h"

#define TARE_NEVER_EARLY INT64_MAX
#define TARE_ALWAYS_EARLY (INT64_MIN + 1)

/** For each case, the least that is known to be too much to take off, in ns. At 0 or below, the
 *  service is early by itself. */
struct tare_early_limits {
    int64_t from_ns[TARE_CASES];
};

extern const struct tare_early_limits tare_never_early;

/** Of all the constants that a result put in force. */
struct tare_early_limits tare_early_limits_of(const struct tare_profile *result);

/** All that the profile takes off a wait, less its pad, in ns. */
int64_t tare_net_ns(const struct tare_profile *profile, struct tare_adjusts adjust,
                    enum tare_metric wait, bool cold);

enum tare_early {
    TARE_NOT_EARLY,
    TARE_LONE_EARLY, /* Only the constants for a lone timer. */
    TARE_EARLY
};

enum tare_early tare_early_under(const struct tare_early_limits *limits,
                                 const struct tare_profile *profile);

/** Lowers the profile's constants to a guard below the limits, or to 0. */
void tare_early_avoid(const struct tare_early_limits *limits, struct tare_profile *profile);

#endif
