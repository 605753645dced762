#include "stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int by_lateness(const void *a, const void *b)
{
    const struct tare_sample *left = a, *right = b;
    return compare(left->late_ns, right->late_ns);
}

static int by_request(const void *a, const void *b)
{
    const struct tare_sample *left = a, *right = b;
    int order = compare(left->request_ns, right->request_ns);
    return order ? order : by_lateness(a, b);
}

static int ascending(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

void tare_doubles_sort(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
}

void tare_samples_sort_by_lateness(struct tare_sample *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, by_lateness);
}

void tare_samples_sort_by_request(struct tare_sample *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, by_request);
}

struct tare_sample *tare_samples_sorted(const struct tare_sample *samples, size_t count)
{
    struct tare_sample *copy = calloc(count + 1, sizeof *copy);
    if (copy && count) {
        memcpy(copy, samples, count * sizeof *copy);
        tare_samples_sort_by_request(copy, count);
    }
    return copy;
}

int64_t tare_percentile_index(int64_t count, int percent)
{
    return count / 100 * percent + (count % 100 * percent + 99) / 100 - 1;
}

/* Reorders the samples, of which there is at least one. */
static struct tare_summary summarise(struct tare_sample *samples, size_t count)
{
    tare_samples_sort_by_lateness(samples, count);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)samples[i].late_ns;
    return (struct tare_summary){
        .count = (int64_t)count,
        .min_ns = samples[0].late_ns,
        .p50_ns = samples[tare_percentile_index((int64_t)count, 50)].late_ns,
        .p99_ns = samples[tare_percentile_index((int64_t)count, 99)].late_ns,
        .max_ns = samples[count - 1].late_ns,
        .mean_ns = llround(sum / (double)count),
    };
}

enum tare_status tare_summary_make(const struct tare_sample *samples, size_t count,
                                   struct tare_summary *summary)
{
    *summary = TARE_NO_SUMMARY;
    if (count == 0)
        return TARE_OK;
    struct tare_sample *copy = calloc(count, sizeof *copy);
    if (!copy)
        return TARE_ERR_SYSTEM;
    *summary = summarise(memcpy(copy, samples, count * sizeof *copy), count);
    free(copy);
    return TARE_OK;
}

/* Unsigned, because two times can lie further apart than a signed one holds. */
static uint64_t distance(int64_t from, int64_t to)
{
    return (uint64_t)to - (uint64_t)from;
}

void tare_histogram_start(struct tare_histogram *histogram, const struct tare_summary *summary,
                          int64_t step_ns)
{
    *histogram = (struct tare_histogram){0};
    if (summary->count == 0)
        return;
    uint64_t step = step_ns > 0 ? (uint64_t)step_ns : 1;
    uint64_t whole = distance(summary->min_ns, summary->max_ns);
    uint64_t bulk = distance(summary->min_ns, summary->p99_ns);
    uint64_t span = whole / 2 > bulk ? bulk : whole;
    uint64_t width = (span / TARE_HISTOGRAM_BINS / step + 1) * step;
    histogram->start_ns = summary->min_ns;
    histogram->width_ns = (int64_t)width;
    histogram->bins = whole / width < TARE_HISTOGRAM_BINS ? whole / width + 1 : TARE_HISTOGRAM_BINS;
}

void tare_histogram_add(struct tare_histogram *histogram, int64_t late_ns, int64_t weight)
{
    uint64_t bin = distance(histogram->start_ns, late_ns) / (uint64_t)histogram->width_ns;
    if (bin < histogram->bins)
        histogram->counts[bin] += weight;
    else
        histogram->above += weight;
}

enum tare_status tare_histogram_make(const struct tare_sample *samples, size_t count,
                                     int64_t step_ns, struct tare_histogram *histogram)
{
    struct tare_summary summary;
    enum tare_status status = tare_summary_make(samples, count, &summary);
    tare_histogram_start(histogram, &summary, step_ns);
    for (size_t i = 0; i < count && histogram->bins; i++)
        tare_histogram_add(histogram, samples[i].late_ns, 1);
    return status;
}

/* The end of the point that starts at `first`: it takes requests up to `reach` of it beyond. */
static size_t point_end(const struct tare_sample *sorted, size_t count, size_t first, double reach)
{
    int64_t start_ns = sorted[first].request_ns;
    double limit_ns = (fabs((double)start_ns) + 1) * reach;
    size_t end = first + 1;
    while (end < count && (double)distance(start_ns, sorted[end].request_ns) <= limit_ns)
        end++;
    return end;
}

static bool points_fit(const struct tare_sample *sorted, size_t count, double reach)
{
    size_t next = 0;
    for (size_t point = 0; point < TARE_CURVE_POINTS && next < count; point++)
        next = point_end(sorted, count, next, reach);
    return next == count;
}

enum tare_status tare_curve_make(const struct tare_sample *samples, size_t count,
                                 struct tare_curve *curve)
{
    curve->count = 0;
    struct tare_sample *sorted = tare_samples_sorted(samples, count);
    if (!sorted)
        return TARE_ERR_SYSTEM;
    /* Neighbours are near by ratio, since a curve is drawn on a logarithmic axis. */
    double reach = 0;
    while (!points_fit(sorted, count, reach))
        reach = reach * 1.25 + 0.001;
    for (size_t first = 0, end; first < count; first = end) {
        end = point_end(sorted, count, first, reach);
        struct tare_point *point = &curve->points[curve->count++];
        point->request_ns = sorted[first + (end - first) / 2].request_ns;
        point->lateness = summarise(sorted + first, end - first);
    }
    free(sorted);
    return TARE_OK;
}

struct tare_summary tare_summary_shifted(struct tare_summary summary, int64_t by_ns)
{
    int64_t *const figures[] = {&summary.min_ns, &summary.p50_ns, &summary.p99_ns, &summary.max_ns,
                                &summary.mean_ns};
    for (size_t i = 0; i < TARE_COUNT(figures); i++)
        if (*figures[i] != TARE_UNMEASURED)
            *figures[i] += by_ns;
    return summary;
}
