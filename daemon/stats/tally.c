#include "tally.h"

#include <math.h>
#include <stdlib.h>

/* Buckets are numbered by rising value, with a row for each power of two of each sign. */
#define ROW_BITS 7
#define ROW_SIZE (1u << ROW_BITS)
#define BUCKETS (TARE_TALLY_ROWS * ROW_SIZE)

struct tare_bucket {
    int64_t count;
    int64_t max_ns; /* Stands for the bucket, so that whole microseconds stay whole. */
};

static unsigned bucket_of(int64_t late_ns)
{
    uint64_t size = (uint64_t)(late_ns < 0 ? ~late_ns : late_ns);
    unsigned shift = 63 - ROW_BITS - (unsigned)__builtin_clzll(size | ROW_SIZE);
    unsigned from_zero = shift * ROW_SIZE + (unsigned)(size >> shift);
    return late_ns < 0 ? BUCKETS / 2 - 1 - from_zero : BUCKETS / 2 + from_zero;
}

/* The first bucket in use from *number on, which moves past it; NULL at the end. */
static const struct tare_bucket *next_bucket(const struct tare_tally *tally, unsigned *number)
{
    while (*number < BUCKETS) {
        const struct tare_bucket *row = tally->rows[*number / ROW_SIZE];
        unsigned column = *number % ROW_SIZE;
        *number += row ? 1 : ROW_SIZE;
        if (row && row[column].count)
            return &row[column];
    }
    return NULL;
}

/* Counts a value in all but the sum. */
static inline enum tare_status count_value(struct tare_tally *tally, int64_t late_ns,
                                           int64_t weight)
{
    if (weight > INT64_MAX - tally->count)
        return TARE_ERR_TOO_LARGE;
    unsigned number = bucket_of(late_ns);
    struct tare_bucket **row = &tally->rows[number / ROW_SIZE];
    if (!*row) {
        *row = calloc(ROW_SIZE, sizeof **row);
        if (!*row)
            return TARE_ERR_SYSTEM;
        tally->bytes += ROW_SIZE * sizeof **row;
    }
    struct tare_bucket *bucket = *row + number % ROW_SIZE;
    if (bucket->count == 0 || late_ns > bucket->max_ns)
        bucket->max_ns = late_ns;
    if (tally->count == 0 || late_ns < tally->min_ns)
        tally->min_ns = late_ns;
    if (tally->count == 0 || late_ns > tally->max_ns)
        tally->max_ns = late_ns;
    bucket->count += weight;
    tally->count += weight;
    return TARE_OK;
}

static void add_to_sum(struct tare_tally *tally, int64_t high, uint64_t low)
{
    tally->sum_low += low;
    tally->sum_high += high + (tally->sum_low < low);
}

enum tare_status tare_tally_add(struct tare_tally *tally, int64_t late_ns)
{
    if (late_ns == TARE_UNMEASURED)
        return TARE_ERR_INVALID;
    enum tare_status status = count_value(tally, late_ns, 1);
    if (status == TARE_OK)
        add_to_sum(tally, -(late_ns < 0), (uint64_t)late_ns);
    return status;
}

enum tare_status tare_tally_add_many(struct tare_tally *tally, int64_t late_ns, int64_t weight)
{
    if (weight < 0 || late_ns == TARE_UNMEASURED)
        return TARE_ERR_INVALID;
    enum tare_status status = weight ? count_value(tally, late_ns, weight) : TARE_OK;
    if (status != TARE_OK)
        return status;
    /* Shift and add, because a 32-bit host has no 128-bit product. */
    uint64_t low = (uint64_t)late_ns, high = late_ns < 0 ? UINT64_MAX : 0;
    for (; weight; weight >>= 1, high = high << 1 | low >> 63, low <<= 1)
        if (weight & 1)
            add_to_sum(tally, (int64_t)high, low);
    return TARE_OK;
}

enum tare_status tare_tally_merge(struct tare_tally *tally, const struct tare_tally *other)
{
    unsigned number = 0;
    for (const struct tare_bucket *bucket; (bucket = next_bucket(other, &number));) {
        enum tare_status status = count_value(tally, bucket->max_ns, bucket->count);
        if (status != TARE_OK)
            return status;
    }
    if (other->count && other->min_ns < tally->min_ns)
        tally->min_ns = other->min_ns;
    add_to_sum(tally, other->sum_high, other->sum_low);
    return TARE_OK;
}

enum tare_status tare_tally_merge_raised(struct tare_tally *tally, const struct tare_tally *other,
                                         int64_t by_ns)
{
    enum tare_status status = TARE_OK;
    unsigned number = 0;
    for (const struct tare_bucket *bucket; !status && (bucket = next_bucket(other, &number));)
        status = tare_tally_add_many(tally, bucket->max_ns + by_ns, bucket->count);
    return status;
}

int64_t tare_tally_percentile_ns(const struct tare_tally *tally, int percent)
{
    int64_t before = tare_percentile_index(tally->count, percent);
    unsigned number = 0;
    for (const struct tare_bucket *bucket; (bucket = next_bucket(tally, &number));) {
        before -= bucket->count;
        if (before < 0)
            return bucket->max_ns;
    }
    return tally->max_ns;
}

double tare_tally_share_within(const struct tare_tally *tally, int64_t limit_ns)
{
    int64_t within = 0;
    unsigned number = 0;
    for (const struct tare_bucket *bucket; (bucket = next_bucket(tally, &number));)
        within += bucket->max_ns <= limit_ns ? bucket->count : 0;
    return (double)within / (double)tally->count;
}

static int64_t mean_ns(const struct tare_tally *tally)
{
    /* A signed low half keeps a small negative sum from being a difference of two large numbers. */
    int64_t low = (int64_t)tally->sum_low;
    double sum = ldexp((double)(tally->sum_high + (low < 0)), 64) + (double)low;
    double mean = sum / (double)tally->count;
    if (mean >= (double)tally->max_ns)
        return tally->max_ns;
    return mean <= (double)tally->min_ns ? tally->min_ns : llround(mean);
}

struct tare_summary tare_tally_summary(const struct tare_tally *tally)
{
    if (tally->count == 0)
        return TARE_NO_SUMMARY;
    return (struct tare_summary){
        .count = tally->count,
        .min_ns = tally->min_ns,
        .p50_ns = tare_tally_percentile_ns(tally, 50),
        .p99_ns = tare_tally_percentile_ns(tally, 99),
        .max_ns = tally->max_ns,
        .mean_ns = mean_ns(tally),
    };
}

void tare_tally_histogram(const struct tare_tally *tally, int64_t step_ns,
                          struct tare_histogram *histogram)
{
    struct tare_summary summary = tare_tally_summary(tally);
    tare_histogram_start(histogram, &summary, step_ns);
    unsigned number = 0;
    for (const struct tare_bucket *bucket; (bucket = next_bucket(tally, &number));)
        tare_histogram_add(histogram, bucket->max_ns, bucket->count);
}

void tare_tally_free(struct tare_tally *tally)
{
    for (size_t i = 0; i < TARE_TALLY_ROWS; i++)
        free(tally->rows[i]);
    *tally = (struct tare_tally){0};
}
