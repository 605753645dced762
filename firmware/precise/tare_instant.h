/* Instants, and exact arithmetic on them. Private to tare_precise.h.
 *
 * It is inline, so that a constant time is converted when compiling, and so that an instant stays
 * in registers: for an AVR, GCC copies a struct that it passes through memory, byte by byte. */
#ifndef TARE_INSTANT_H
#define TARE_INSTANT_H

#include <stdbool.h>
#include <stdint.h>

#include "tare_precise_port.h"

#define TARE_INLINE static inline __attribute__((always_inline))

#define TARE_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TARE_MAX(a, b) ((a) > (b) ? (a) : (b))

/* The counter's rate */

#define TARE_HZ ((uint64_t)(TARE_PRECISE_HZ))

/* Its greatest common divisors with 10^6 and with 10^9. */
#define TARE_FIVE(power) (TARE_HZ % (power) ? 1 : 5)
#define TARE_GCD_USEC                                                                   \
    (TARE_MIN(TARE_HZ & -TARE_HZ, 64) * TARE_FIVE(5) * TARE_FIVE(25) * TARE_FIVE(125) * \
     TARE_FIVE(625) * TARE_FIVE(3125) * TARE_FIVE(15625))
#define TARE_GCD_NSEC                                                                         \
    (TARE_GCD_USEC * TARE_MAX(TARE_MIN(TARE_HZ & -TARE_HZ, 512) / 64, 1) * TARE_FIVE(78125) * \
     TARE_FIVE(390625) * TARE_FIVE(1953125))

/* TARE_RATIO_COUNTS counts last exactly TARE_RATIO_USEC microseconds. */
#define TARE_RATIO_COUNTS ((uint32_t)(TARE_HZ / TARE_GCD_USEC))
#define TARE_RATIO_USEC ((uint32_t)(1000000 / TARE_GCD_USEC))
/* A part is the longest time that divides both a count and a nanosecond. */
#define TARE_PARTS_PER_COUNT ((tare_parts)(1000000000 / TARE_GCD_NSEC))
#define TARE_PARTS_PER_NSEC ((uint32_t)(TARE_HZ / TARE_GCD_NSEC))

/* Types */

#if TARE_PRECISE_BITS > 32
typedef uint64_t tare_precise_count, tare_low;
#elif TARE_PRECISE_BITS > 16
typedef uint32_t tare_precise_count, tare_low;
#elif defined TARE_PRECISE_SMALL
typedef uint16_t tare_precise_count, tare_low;
#else
typedef uint16_t tare_precise_count;
typedef uint32_t tare_low;
#endif
#define TARE_LOW_BITS (8 * sizeof(tare_low))

#ifndef TARE_PRECISE_SMALL
typedef uint32_t tare_parts;
#elif TARE_PRECISE_HZ % 15625 == 0
typedef uint16_t tare_parts;
#else
typedef uint32_t tare_parts;
#endif

/* An instant starts with all but one of a count's parts. So whatever is added to it, `high` and
 * `low` are its time in counts, rounded up. A length of time is reckoned from 0 instead. */
typedef struct {
    tare_low low;
    uint32_t high;
    tare_parts parts;
} tare_instant;

#define TARE_FIRST_PARTS ((tare_parts)(TARE_PARTS_PER_COUNT - 1))

/* Arithmetic */

TARE_INLINE void tare_add_counts(tare_instant *instant, tare_low counts)
{
    instant->low += counts;
    if (instant->low < counts)
        instant->high++;
}

TARE_INLINE void tare_subtract_counts(tare_instant *instant, tare_low counts)
{
    if (instant->low < counts)
        instant->high--;
    instant->low -= counts;
}

/** Up to a count's worth. */
TARE_INLINE void tare_add_parts(tare_instant *instant, tare_parts parts)
{
    const tare_parts room = TARE_PARTS_PER_COUNT - parts;
    if (instant->parts < room) {
        instant->parts += parts;
    } else {
        instant->parts -= room;
        tare_add_counts(instant, 1);
    }
}

/* Adds `product` / `divisor` counts, in the width of `product`. */
#define TARE_ADD_QUOTIENT(instant, product, divisor)                                     \
    do {                                                                                 \
        __typeof__(product) tare_counts = (product);                                     \
        if ((divisor) > 1) {                                                             \
            tare_add_parts(instant, (tare_parts)(tare_counts % (divisor)) *              \
                                        (tare_parts)(TARE_PARTS_PER_COUNT / (divisor))); \
            tare_counts /= (divisor);                                                    \
        }                                                                                \
        tare_add_counts(instant, (tare_low)tare_counts);                                 \
        if (sizeof tare_counts > sizeof(tare_low))                                       \
            (instant)->high +=                                                           \
                (uint32_t)(tare_counts >> TARE_LOW_BITS % (8 * sizeof tare_counts));     \
    } while (0)

/** Adds a time of which `units` last `counts`. At the usual rates 32 bits hold seconds of it, so a
 *  small processor need not divide in 64. */
TARE_INLINE void tare_add_time(tare_instant *instant, uint32_t time, uint32_t counts,
                               uint32_t units)
{
    if (counts > 512) {
        TARE_ADD_QUOTIENT(instant, (uint64_t)time * counts, units);
        return;
    }
    do {
        const uint32_t some = TARE_MIN(time, 0xFFFFFFFF / counts);
        TARE_ADD_QUOTIENT(instant, some * counts, units);
        time -= some;
    } while (time);
}

#endif
