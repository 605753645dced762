/* The arithmetic on instants that is not inline. */
#include "tare_precise_core.h"

void tare_add_usec(tare_instant *instant, uint32_t usec)
{
    tare_add_time(instant, usec, TARE_RATIO_COUNTS, TARE_RATIO_USEC);
}

int64_t tare_precise_between_ns(tare_instant from, tare_instant to)
{
    const int64_t per_count = TARE_PARTS_PER_COUNT, per_nsec = TARE_PARTS_PER_NSEC;
    const bool backwards =
        tare_is_before(&to, &from) || (!tare_is_before(&from, &to) && to.parts < from.parts);
    const tare_instant *earlier = backwards ? &to : &from, *later = backwards ? &from : &to;
    uint64_t counts = (tare_low)(later->low - earlier->low);
    if (TARE_PRECISE_BITS <= 32)
        counts += (uint64_t)(later->high - earlier->high - (later->low < earlier->low))
                  << TARE_LOW_BITS % 64;

    /* In two steps, or the product would overflow. One count is moved to the second step, so that
     * its sum is not negative. */
    const int64_t whole = counts ? (int64_t)(counts - 1) / per_nsec : 0;
    const int64_t parts =
        ((int64_t)counts - whole * per_nsec) * per_count + later->parts - earlier->parts;
    const int64_t nsec = whole * per_count + parts / per_nsec;
    return backwards ? -nsec : nsec;
}

int64_t tare_precise_between(tare_instant from, tare_instant to)
{
    return tare_precise_between_ns(from, to) / 1000;
}
