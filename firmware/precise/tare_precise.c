/* Waits that return at their deadline. */
#include "tare_precise_core.h"

#if defined __thumb__ && !defined __thumb2__ /* It has no tail calls. */
#define TARE_TAIL_CALLED TARE_INLINE
#else
#define TARE_TAIL_CALLED static TARE_NOINLINE
#endif

#ifdef tare_precise_port_idle
static void set_flag(void *flag)
{
    *(volatile bool *)flag = true;
}

/* With no threads there is one sleeper at most. */
static void tare_precise_port_sleep(uint32_t usec)
{
    static struct tare_precise_timer timer;
    static volatile bool woken;
    woken = false;
    tare_wake_after(&timer, usec, set_flag, (void *)&woken);
    const unsigned key = tare_precise_port_lock();
    while (!woken)
        tare_precise_port_idle();
    tare_precise_port_unlock(key);
}
#endif

/* With no timer to read the counter in each wrap, the sleeper has to. */
#define TARE_LONGEST_SLEEP (TARE_WIDENS && !TARE_PRECISE_TIMERS ? TARE_LONGEST_WAKE : TARE_SPAN_MAX)

/* A sleep that ends too soon, by a signal, a tick or an adjustment, goes round again. */
TARE_NOINLINE tare_span tare_draw_near(tare_low low, uint32_t high, tare_span left)
{
    for (bool sleeps = tare_is_far(left, &tare_lead_sleep) && tare_precise_port_can_block();
         sleeps;) {
        left -= (tare_span)tare_lead_sleep.counts;
        sleeps = tare_precise_port_try_sleep(tare_usec_of(TARE_MIN(left, TARE_LONGEST_SLEEP)));
        left = tare_left(low, high);
        if (sleeps && !tare_is_far(left, &tare_lead_sleep)) {
            /* It takes about a pass to get from here into the spin. */
            tare_learn(&tare_lead_sleep, left - (tare_span)TARE_COUNTS(TARE_PRECISE_PASS_USEC));
            break;
        }
    }
    tare_spun_counts = left > 0 ? (unsigned)left : 0;
    for (; left > (tare_span)TARE_LONGEST_SPIN; left = tare_left(low, high))
        tare_precise_port_poll();
    return left;
}

static TARE_NOINLINE struct tare_spin approach(tare_low low, uint32_t high)
{
    return tare_approach(low, high, tare_left(low, high));
}

/* Reached by a tail call, so that its caller's registers are restored before the spin. */
TARE_TAIL_CALLED void spin_and_return(tare_precise_count until, tare_precise_count counts)
{
    tare_spin((struct tare_spin){until, counts});
}

TARE_NOINLINE void tare_wait_until(tare_low low, uint32_t high)
{
    const struct tare_spin rest = approach(low, high);
    spin_and_return(rest.until, rest.counts);
}

static TARE_NOINLINE struct tare_spin approach_end(uint32_t usec, tare_precise_count start)
{
    tare_instant deadline;
    tare_time_of(&deadline, start, false);
    tare_add_usec(&deadline, usec);
    return approach(deadline.low, deadline.high);
}

/* These would be over before their deadline had been worked out. */
#define TARE_SHORT_SLEEP_USEC TARE_MIN(11U * TARE_PRECISE_PASS_USEC, TARE_USEC(TARE_LONGEST_SPIN))

TARE_TAIL_CALLED void sleep_from(uint32_t usec, tare_precise_count start)
{
    struct tare_spin rest;
    if (usec <= TARE_SHORT_SLEEP_USEC && tare_precise_port_is_intact()) {
        rest.counts = (tare_precise_count)tare_counts_of((unsigned)usec) + tare_step_counts;
        rest.until = start + rest.counts;
        tare_spun_counts = (unsigned)rest.counts;
    } else {
        rest = approach_end(usec, start);
    }
    spin_and_return(rest.until, rest.counts);
}

TARE_NOINLINE void tare_precise_sleep(uint32_t usec)
{
    sleep_from(usec, tare_precise_port_count());
}
