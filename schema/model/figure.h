/* Whole numbers that may not have been measured. */
#ifndef TARE_FIGURE_H
#define TARE_FIGURE_H

#include <stdint.h>

/** Marks an integer that was not measured; NAN marks a double. Both are left out of JSON. */
#define TARE_UNMEASURED INT64_MIN

#define TARE_NS_PER_MS 1000000LL

/* These pass over a figure that was not measured. */

static inline int64_t tare_lesser(int64_t a, int64_t b)
{
    return a == TARE_UNMEASURED || (b != TARE_UNMEASURED && b < a) ? b : a;
}

static inline int64_t tare_greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t tare_or_zero(int64_t figure)
{
    return figure == TARE_UNMEASURED ? 0 : figure;
}

/** A figure as people read it; empty if it was not measured. */
struct tare_words {
    char text[48];
};

/** In the greatest of four units, each 1,000 of the last, that keeps it at 1 or more. */
struct tare_words tare_scaled(int64_t amount, const char *const units[4], int digits);
/** "3,072" */
struct tare_words tare_count(int64_t count);
/** "125.6 µs", to four digits. */
struct tare_words tare_duration(int64_t ns);

#endif
