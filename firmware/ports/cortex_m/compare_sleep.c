/* A thread's sleep that the compare ends, on any kernel. The binding names the header of the
 * kernel's calls as TARE_THREADS: docs/porting.md lists them.
 *
 * A thread may be deleted at any moment, so nothing of its own is on the core's list. It waits out
 * most of its ticks in the kernel, then borrows a timer and a semaphore. */
#include "tare_precise_core.h"

#ifdef TARE_THREADS
#include TARE_THREADS

/* How many threads can be in the last two ticks of a sleep at once. Any more spin. */
#ifndef TARE_SLEEPERS
#define TARE_SLEEPERS 8
#endif

struct tare_sleeper {
    struct tare_precise_timer timer;
    tare_semaphore woken; /* Made at its first use, and kept. */
    bool is_made;
    volatile bool is_lent;
};

static void wake(void *semaphore)
{
    tare_semaphore_give((tare_semaphore *)semaphore);
}

/* A deleted thread gives nothing back. So if all are lent, this takes the one that fired longest
 * ago. Should its thread be alive, and only kept from running, that one's wait times out. */
static struct tare_sleeper *find_unused(void)
{
    static struct tare_sleeper pool[TARE_SLEEPERS];
    struct tare_sleeper *oldest = NULL;
    for (struct tare_sleeper *each = pool; each < pool + TARE_SLEEPERS; each++) {
        if (each->timer.is_set)
            continue;
        if (!each->is_lent)
            return each;
        if (!oldest || tare_is_before(&each->timer.deadline, &oldest->timer.deadline))
            oldest = each;
    }
    return oldest;
}

/* Gives one whose timer is set, or NULL. */
static struct tare_sleeper *borrow(uint32_t usec)
{
    struct tare_sleeper *sleeper = find_unused();
    if (!sleeper)
        return NULL;
    if (!sleeper->is_made)
        sleeper->is_made = tare_semaphore_create(&sleeper->woken);
    if (!sleeper->is_made)
        return NULL;
    sleeper->is_lent = true;
    tare_semaphore_take(&sleeper->woken, 0); /* The last borrower may have left a wake. */
    tare_wake_after(&sleeper->timer, usec, wake, &sleeper->woken);
    return sleeper;
}

bool tare_threads_try_sleep(uint32_t usec)
{
    const uint32_t ticks = usec / (999999 / (uint32_t)TARE_THREADS_TICK_HZ + 1);
    if (ticks > 1) {
        /* The tick may have a slower oscillator than the counter. */
        tare_threads_delay(ticks - 1 - ticks / 32);
        return true;
    }
    const unsigned key = tare_threads_lock();
    struct tare_sleeper *sleeper = borrow(usec);
    tare_threads_unlock(key);
    if (sleeper) {
        tare_semaphore_take(&sleeper->woken, ticks + 2);
        sleeper->is_lent = false;
    } else if (ticks) {
        tare_threads_delay(1);
    }
    return sleeper || ticks;
}
#endif
