/* Distributions of lateness. */
#ifndef TARE_STATS_H
#define TARE_STATS_H

#include "series.h"

#define TARE_HISTOGRAM_BINS 32
#define TARE_CURVE_POINTS 64

/** With a count of 0 nothing was measured. Any figure may be TARE_UNMEASURED on its own. */
struct tare_summary {
    int64_t count, min_ns, p50_ns, p99_ns, max_ns, mean_ns;
};

struct tare_histogram {
    int64_t start_ns, width_ns;
    size_t bins; /* 0: not measured. */
    int64_t counts[TARE_HISTOGRAM_BINS];
    int64_t above; /* Outliers past the last bin. */
};

/** Lateness against request, by rising request. */
struct tare_curve {
    size_t count;
    struct tare_point {
        int64_t request_ns;
        struct tare_summary lateness;
    } points[TARE_CURVE_POINTS];
};

/* Each borrows the samples, takes a count of 0, and fails only for lack of memory. */
enum tare_status tare_summary_make(const struct tare_sample *samples, size_t count,
                                   struct tare_summary *summary);
/** Bins are a multiple of step_ns wide, so that a tick does not comb the picture. */
enum tare_status tare_histogram_make(const struct tare_sample *samples, size_t count,
                                     int64_t step_ns, struct tare_histogram *histogram);
/** Merges neighbouring requests when there are more than the curve has points. */
enum tare_status tare_curve_make(const struct tare_sample *samples, size_t count,
                                 struct tare_curve *curve);

#endif
