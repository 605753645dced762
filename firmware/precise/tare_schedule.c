/* Deadlines that follow each other without drift. */
#include "tare_precise_core.h"

/* Up to this many periods are skipped one by one, which is quicker than by strides. */
#define TARE_FEW_PERIODS 256

TARE_INLINE void add(struct tare_precise_phase *sum, const struct tare_precise_phase *period)
{
    const uint32_t fraction = period->fraction;
    sum->fraction += fraction;
    if (sum->fraction < fraction)
        tare_add_counts(&sum->instant, 1);
    tare_add_counts(&sum->instant, period->instant.low);
    if (period->instant.high)
        sum->instant.high += period->instant.high;
}

TARE_NOINLINE void tare_add_period(struct tare_precise_schedule *schedule)
{
    add(&schedule->last, &schedule->period);
}

static struct tare_precise_phase sum_of(struct tare_precise_phase a, struct tare_precise_phase b)
{
    add(&a, &b);
    return a;
}

/* Rounds up to 2^-32 of a count. */
static struct tare_precise_phase period_of(uint32_t usec, uint32_t per)
{
    struct tare_precise_phase period = {0};
    const uint64_t product = (uint64_t)usec * TARE_RATIO_COUNTS;
    uint64_t counts = product / TARE_RATIO_USEC;
    uint64_t fraction = ((product % TARE_RATIO_USEC << 32) + TARE_RATIO_USEC - 1) / TARE_RATIO_USEC;
    if (per > 1) {
        fraction = ((counts % per << 32) + fraction + (per - 1)) / per;
        counts = counts / per + (fraction >> 32);
    }
    TARE_ADD_QUOTIENT(&period.instant, counts, 1);
    period.fraction = (uint32_t)fraction;
    return period;
}

void tare_precise_pace(struct tare_precise_schedule *schedule, uint32_t usec, uint32_t per,
                       enum tare_overrun overrun)
{
    const struct tare_precise_phase period = period_of(usec, per);
    const unsigned key = tare_precise_port_lock();
    schedule->period = period;
    schedule->overrun = (uint8_t)overrun;
    tare_precise_port_unlock(key);
}

static TARE_NOINLINE void start_at(struct tare_precise_schedule *schedule, tare_precise_count count)
{
    tare_instant now;
    tare_time_of(&now, count, false);
    const unsigned key = tare_precise_port_lock();
    schedule->last.instant = now;
    schedule->last.fraction = UINT32_MAX; /* Rounds up, as an instant's parts do. */
    tare_precise_port_unlock(key);
}

void tare_precise_start(struct tare_precise_schedule *schedule)
{
    start_at(schedule, tare_precise_port_count());
}

/* Overruns */

TARE_INLINE uint32_t saturated_sum(uint32_t a, uint32_t b)
{
    return a + b < a ? UINT32_MAX : a + b;
}

/* Moves `last` on by whole periods while it stays in the past, and returns how many. The stride
 * doubles, so an absence of hours takes few steps. */
static TARE_NOINLINE uint32_t skip_by_strides(struct tare_precise_phase *last,
                                              struct tare_precise_phase period)
{
    const tare_instant now = tare_last_reached();
    struct tare_precise_phase stride = period;
    uint32_t skipped = 0;
    for (uint32_t periods = 1; period.instant.low || period.instant.high || period.fraction;) {
        const struct tare_precise_phase next = sum_of(*last, stride);
        if (!tare_is_before(&now, &next.instant)) {
            *last = next;
            skipped = saturated_sum(skipped, periods);
            stride = sum_of(stride, stride);
            periods = saturated_sum(periods, periods);
        } else if (periods > 1) {
            stride = period;
            periods = 1;
        } else {
            break;
        }
    }
    return skipped;
}

static TARE_NOINLINE uint32_t drop(struct tare_precise_schedule *schedule, tare_span left)
{
    const tare_low period =
        schedule->period.instant.high ? (tare_low)-1 : schedule->period.instant.low;
    const tare_low behind = (tare_low)-left, now = schedule->last.instant.low + behind;
    uint32_t dropped = 0;
    if (left <= TARE_SPAN_MIN || behind / TARE_FEW_PERIODS >= period)
        dropped = skip_by_strides(&schedule->last, schedule->period);
    else
        for (; (tare_low)(now - schedule->last.instant.low) > period; dropped++)
            tare_add_period(schedule);
    if (dropped && schedule->overrun == TARE_RESTART)
        tare_precise_start(schedule);
    return dropped;
}

uint32_t tare_drop_passed(struct tare_precise_schedule *schedule, tare_span left)
{
    if (schedule->overrun == TARE_CATCH_UP)
        return 0;
    if (left > TARE_SPAN_MIN && (tare_low)-left <= schedule->period.instant.low)
        return 0;
    return drop(schedule, left);
}

static TARE_NOINLINE uint32_t restart(struct tare_precise_schedule *schedule, tare_span left)
{
    const uint32_t dropped = tare_drop_passed(schedule, left);
    tare_precise_start(schedule);
    return dropped;
}

/* Waits */

TARE_INLINE tare_span left_of(const struct tare_precise_phase *deadline)
{
    return tare_left(deadline->instant.low, deadline->instant.high);
}

TARE_INLINE void wait_for(const struct tare_precise_phase *deadline, tare_span left)
{
    tare_spin(tare_approach(deadline->instant.low, deadline->instant.high, left));
}

TARE_NOINLINE uint32_t tare_precise_wait(struct tare_precise_schedule *schedule)
{
    tare_precise_port_poll();
    tare_add_period(schedule);
    const tare_span left = left_of(&schedule->last);
    if (left > 0)
        wait_for(&schedule->last, left);
    else if (schedule->overrun != TARE_RESTART)
        return tare_drop_passed(schedule, left);
    else if (left < 0)
        return restart(schedule, left);
    return 0;
}

bool tare_precise_due(struct tare_precise_schedule *schedule)
{
    struct tare_precise_phase next;
    next.instant.low = schedule->last.instant.low;
    next.instant.high = schedule->last.instant.high;
    next.fraction = schedule->last.fraction;
    add(&next, &schedule->period);
    const tare_span left = left_of(&next);
    if (left > (tare_span)TARE_MIN(TARE_COUNTS(4 * TARE_PRECISE_PASS_USEC), TARE_LONGEST_SPIN))
        return false;
    tare_add_period(schedule);
    if (left > 0)
        tare_spin(tare_spin_until(next.instant.low, left));
    else
        tare_drop_passed(schedule, left);
    return true;
}

static TARE_NOINLINE uint32_t wait_for_a_later(struct tare_precise_phase *last, uint32_t usec,
                                               tare_span left)
{
    uint32_t missed = 0;
    if (left <= TARE_SPAN_MIN || tare_usec_of((tare_low)-left) / TARE_FEW_PERIODS >= usec)
        missed = skip_by_strides(last, period_of(usec, 1));
    for (const tare_instant now = tare_last_reached(); !tare_is_before(&now, &last->instant);) {
        tare_add_usec(&last->instant, usec);
        missed = saturated_sum(missed, 1);
    }
    tare_precise_until(last->instant);
    return missed;
}

TARE_NOINLINE uint32_t tare_precise_next(struct tare_precise_schedule *schedule,
                                         uint32_t period_usec)
{
    tare_precise_port_poll();
    tare_add_usec(&schedule->last.instant, period_usec);
    const tare_span left = left_of(&schedule->last);
    if (left > 0)
        wait_for(&schedule->last, left);
    else if (left < 0 && period_usec)
        return wait_for_a_later(&schedule->last, period_usec, left);
    return 0;
}
