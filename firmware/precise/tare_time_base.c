/* The one time base: the counter, widened so that it neither wraps nor steps back. */
#include "tare_precise_core.h"

#ifdef TARE_LOCKS_BY_MUTEX
pthread_mutex_t tare_time_mutex = PTHREAD_MUTEX_INITIALIZER;
#endif

#if TARE_WIDENS
/* A reading that is up to this far behind the last has stepped back, and any other has moved on.
 * With no timer to read the counter, a caller who was away for nearly a wrap waits for as long. */
#define TARE_LONGEST_STEP_BACK \
    (TARE_PRECISE_TIMERS ? TARE_MASK / 8 : TARE_MIN(TARE_MASK / 256, TARE_LONGEST_SPIN))

static tare_instant last_reading;

TARE_INLINE tare_precise_count counts_since_last(void)
{
    return (tare_precise_count)(tare_precise_port_count() - last_reading.low) & TARE_MASK;
}

/* Only counts that were seen are added, so a wrap that is missed makes a wait late. */
TARE_INLINE tare_low tare_precise_port_time(uint32_t *high)
{
    tare_precise_count counts = counts_since_last();
    if (counts > TARE_MASK / 2) /* Perhaps a torn reading. */
        counts = counts_since_last();
    if (counts <= TARE_MASK - TARE_LONGEST_STEP_BACK)
        tare_add_counts(&last_reading, counts);
    *high = last_reading.high;
    return last_reading.low;
}
#elif !defined tare_precise_port_time
#define tare_precise_port_time(high) (*(high) = 0, tare_precise_port_count())
#endif

TARE_INLINE tare_low read_time(uint32_t *high)
{
    const unsigned key = tare_precise_port_lock();
    const tare_low low = tare_precise_port_time(high);
    tare_precise_port_unlock(key);
    return low;
}

#ifdef TARE_PRECISE_COARSE
#define TARE_STEPS_MEASURED 8

TARE_PRECISE_SHARED unsigned tare_step_counts = 1;

/* A preemption makes a step look longer, so the least one counts. The clock may be steered. A
 * program on such a system need not call tare_precise_init(). */
__attribute__((constructor)) static void measure_step(void)
{
    tare_precise_count least = UINT_MAX / 2, last = tare_precise_port_count();
    for (int steps = 0; steps < TARE_STEPS_MEASURED;) {
        const tare_precise_count count = tare_precise_port_count();
        if (count != last) {
            least = TARE_MIN(least, (count - last) & TARE_MASK);
            steps++;
        }
        last = count;
    }
    tare_step_counts = (unsigned)(least + least / 512 + 1);
}
#endif

void tare_time_init(void)
{
    tare_precise_port_init();
#if TARE_WIDENS
    const unsigned key = tare_precise_port_lock();
    if (!last_reading.low && !last_reading.high)
        last_reading.low = tare_precise_port_count() & TARE_MASK;
    tare_precise_port_unlock(key);
#endif
#ifdef TARE_PRECISE_COARSE
    if (tare_step_counts == 1)
        measure_step();
#endif
}

/* A wait's own reading is moments old. If it seems older, the counter may have stepped. */
void tare_time_of(tare_instant *instant, tare_precise_count count, bool captured)
{
    const bool was_intact = tare_precise_port_is_intact();
    tare_instant now;
    now.low = read_time(&now.high);
    const tare_precise_count age =
        (tare_precise_count)(now.low - tare_precise_port_skew() - count) & TARE_MASK;
    if (was_intact && age < (captured ? TARE_MASK - TARE_SIXTEENTH : TARE_SIXTEENTH))
        tare_subtract_counts(&now, age);
#if TARE_WIDENS || TARE_PRECISE_BITS == 64
    else if (age > TARE_MASK - TARE_SIXTEENTH) /* The later reading has stepped back. */
        tare_add_counts(&now, (tare_precise_count)-age & TARE_MASK);
#endif
    instant->low = now.low;
    instant->high = now.high;
    instant->parts = TARE_FIRST_PARTS;
}

tare_instant tare_last_reached(void)
{
    tare_instant now = {0};
    now.low = read_time(&now.high);
    tare_subtract_counts(&now, tare_step_counts);
    return now;
}

tare_span tare_left(tare_low low, uint32_t high)
{
    uint32_t now_high;
    const tare_low now_low = read_time(&now_high), counts = low - now_low;
    if (TARE_PRECISE_BITS <= 32) {
        high -= now_high;
        if (low < now_low)
            high--;
        if ((int32_t)high < 0) {
            if (high != UINT32_MAX || counts < (tare_low)TARE_SPAN_MIN)
                return TARE_SPAN_MIN;
        } else if (high || counts >= TARE_SPAN_MAX / 2 * 2) {
            return TARE_SPAN_MAX;
        }
    }
    return (tare_span)(counts + tare_step_counts);
}

bool tare_has_reached(tare_low low, uint32_t high)
{
    return tare_left(low, high) <= 0;
}
