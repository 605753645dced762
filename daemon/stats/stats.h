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

#define TARE_NO_SUMMARY                                                                           \
    ((struct tare_summary){0, TARE_UNMEASURED, TARE_UNMEASURED, TARE_UNMEASURED, TARE_UNMEASURED, \
                           TARE_UNMEASURED})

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
/** Bins are a multiple of step_ns wide, so that each covers equally many ticks. */
enum tare_status tare_histogram_make(const struct tare_sample *samples, size_t count,
                                     int64_t step_ns, struct tare_histogram *histogram);
/** Merges neighbouring requests when there are more than the curve has points. */
enum tare_status tare_curve_make(const struct tare_sample *samples, size_t count,
                                 struct tare_curve *curve);

/** The same samples, each that much later. */
struct tare_summary tare_summary_shifted(struct tare_summary summary, int64_t by_ns);

/** Lays out empty bins for a distribution, at least step_ns wide. They span it all unless its
 *  outliers span more than the rest: those are counted in `above`. */
void tare_histogram_start(struct tare_histogram *histogram, const struct tare_summary *summary,
                          int64_t step_ns);
void tare_histogram_add(struct tare_histogram *histogram, int64_t late_ns, int64_t weight);

/** The index of a percentile among `count` sorted values, by nearest rank. */
int64_t tare_percentile_index(int64_t count, int percent);

void tare_doubles_sort(double *values, size_t count);
/** A copy, by rising request and then lateness, for the caller to free. NULL if out of memory. */
struct tare_sample *tare_samples_sorted(const struct tare_sample *samples, size_t count);

/* In place, and of at least one sample. Equal requests go by lateness. */
void tare_samples_sort_by_lateness(struct tare_sample *samples, size_t count);
void tare_samples_sort_by_request(struct tare_sample *samples, size_t count);

#endif
