/* TARE_PRECISE=1: a ztimer_sleep() that is precise on ZTIMER_USEC. */
#include "tare_precise_core.h"

#ifdef TARE_PRECISE_SLEEPS

#include "assert.h"
#include "auto_init_utils.h"
#include "mutex.h"

#define TARE_AFTER_ZTIMER 1011

static ztimer_clock_t *precise_clock; /* NULL while ztimer_init() sleeps. */

static void tare_precise_auto_init(void)
{
    tare_precise_init(TARE_USEC_LEAD_SET, TARE_USEC_LEAD_SLEEP);
    precise_clock = ZTIMER_USEC;
}

AUTO_INIT(tare_precise_auto_init, TARE_AFTER_ZTIMER);

static void unlock(void *mutex)
{
    mutex_unlock(mutex);
}

/* Not inlined, so that a precise sleep has no stack frame to set up first. */
static TARE_NOINLINE void sleep_plainly(ztimer_clock_t *clock, uint32_t duration)
{
    mutex_t asleep = MUTEX_INIT_LOCKED;
    ztimer_t timer = {.callback = unlock, .arg = &asleep};

    assert(!irq_is_in());
    ztimer_set(clock, &timer, duration > clock->adjust_sleep ? duration - clock->adjust_sleep : 0);
    mutex_lock(&asleep);
}

/* On a narrow counter, a precise sleep wakes its thread this often. So ztimer serves all but the
 * last part of a longer one. */
#define TARE_PART_USEC \
    ((uint32_t)TARE_MIN(UINT64_C(1000000) * TARE_LONGEST_WAKE / TARE_HZ, INT32_MAX))

/* The core has a quicker way for these. */
#define TARE_SHORT_USEC 128

static TARE_NOINLINE struct tare_spin approach_end(uint32_t usec, tare_precise_count start)
{
    tare_instant deadline;
    tare_time_of(&deadline, start, false);
    tare_add_usec(&deadline, usec);
    if (usec > TARE_PART_USEC && tare_precise_port_can_block())
        sleep_plainly(ZTIMER_USEC, usec - TARE_PART_USEC / 2);
    return tare_approach(deadline.low, deadline.high, tare_left(deadline.low, deadline.high));
}

/* Replaces RIOT's, which weak_sleep.h makes weak. */
void ztimer_sleep(ztimer_clock_t *clock, uint32_t duration)
{
    if (clock != precise_clock) {
        sleep_plainly(clock, duration);
        return;
    }
    const tare_precise_count start = tare_precise_port_count();
    if (duration < TARE_SHORT_USEC)
        tare_precise_sleep(duration);
    else
        tare_spin(approach_end(duration, start));
}

#endif
