/* Whether an overhead, or a set of constants, has moved by more than noise. */
#ifndef TARE_DRIFT_H
#define TARE_DRIFT_H

#include "profile.h"

/** One unit's overheads: those that it is held to, and its latest. */
struct tare_watch {
    int64_t baseline_ns[TARE_WAITS]; /* Unmeasured if it has only verified. */
    int64_t latest_ns[TARE_WAITS];
};

/** The least overhead of a wait, in any condition. */
int64_t tare_best_overhead_ns(const struct tare_profile *profile, enum tare_metric wait);
/** The overhead that repeats best. Unmeasured for a result that is rejected, or is a capture's.
 *  `derived` says that the result found its constants, where a verification only tries them. */
int64_t tare_steady_overhead_ns(const struct tare_profile *result, enum tare_metric wait,
                                bool derived);
/** How far an overhead of this size moves between two runs of one image. */
int64_t tare_noise_ns(const struct tare_profile *profile, int64_t overhead_ns);

/** If the unit has drifted, says how in `how`. One without a baseline is held to the profile. */
bool tare_has_drifted(const struct tare_watch *watch, const struct tare_profile *profile,
                      char how[TARE_NOTE_SIZE]);
/** Whether two profiles' constants differ by more than two calibrations of one image do. */
bool tare_constants_differ(const struct tare_profile *old, const struct tare_profile *current);

#endif
