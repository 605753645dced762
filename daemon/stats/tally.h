/* The distribution of a stream that is too long to keep. Count, least, greatest and mean are exact.
 * A percentile is a value that was seen, at most 1 % above the true one. Memory grows by 2 KiB for
 * each power of two that the values touch, and not with their number. */
#ifndef TARE_TALLY_H
#define TARE_TALLY_H

#include "stats.h"

#define TARE_TALLY_ROWS 116

/** Starts zeroed, and may be moved by assignment. The first four fields may be read. */
struct tare_tally {
    int64_t count;
    int64_t min_ns, max_ns; /* Once count is above 0. */
    size_t bytes;           /* That it has allocated. */
    uint64_t sum_low;       /* The sum has 128 bits. */
    int64_t sum_high;
    struct tare_bucket *rows[TARE_TALLY_ROWS];
};

/** Counts a value `weight` times; 0 changes nothing. Fails, leaving the tally as it was, with
 *  TARE_ERR_INVALID for a negative weight or TARE_UNMEASURED, TARE_ERR_TOO_LARGE if the count
 *  would overflow, and TARE_ERR_SYSTEM for lack of memory. */
enum tare_status tare_tally_add_many(struct tare_tally *tally, int64_t late_ns, int64_t weight);
enum tare_status tare_tally_add(struct tare_tally *tally, int64_t late_ns);
/** Adds all that `other` has counted. Fails as above, but may have added a part. */
enum tare_status tare_tally_merge(struct tare_tally *tally, const struct tare_tally *other);
/** The same, with each value raised. Leaves the mean only within 1 %. */
enum tare_status tare_tally_merge_raised(struct tare_tally *tally, const struct tare_tally *other,
                                         int64_t by_ns);

struct tare_summary tare_tally_summary(const struct tare_tally *tally);
/* These need a count above 0. */
int64_t tare_tally_percentile_ns(const struct tare_tally *tally, int percent);
double tare_tally_share_within(const struct tare_tally *tally, int64_t limit_ns);
/** Bins are a multiple of step_ns wide: pass the resolution of the values. */
void tare_tally_histogram(const struct tare_tally *tally, int64_t step_ns,
                          struct tare_histogram *histogram);

/** Leaves it empty and fit for use. */
void tare_tally_free(struct tare_tally *tally);

#endif
