/* The system's timer, and its sleep. A task may be deleted at any moment of a sleep, so the kernel
 * is given nothing that is on its stack. */
#include "tare_precise_port.h"

#include <nuttx/init.h>
#include <nuttx/irq.h>
#include <nuttx/sched.h>
#include <nuttx/semaphore.h>

tare_precise_port_timer *tare_nuttx_core_timer;
void (*tare_nuttx_after_callback)(const tare_precise_port_timer *timer);

static void call_back(const tare_precise_port_timer *timer)
{
    timer->callback(timer->argument);
    if (tare_nuttx_after_callback)
        tare_nuttx_after_callback(timer);
}

/* The last tick that is not after the time. NuttX's own calls round up, and add one. Where a tick
 * is long, the part of it that has passed is worth a division. */
static clock_t tick_within(uint32_t usec)
{
    if (CONFIG_TARE_COUNTER_ADDRESS && !TARE_FINE_TICK)
        return (clock_t)((clock_systime_nsec() + usec * (uint64_t)1000) / NSEC_PER_TICK);
    return clock_systime_ticks() + usec / CONFIG_USEC_PER_TICK;
}

static bool sleep_by_ticks(uint32_t usec)
{
    const clock_t tick = tick_within(usec);
    if (usec < CONFIG_USEC_PER_TICK && tick <= clock_systime_ticks())
        return false;
    nxsched_abstick_sleep(tick);
    return true;
}

#ifdef TARE_ON_HRTIMERS
/* Any more tasks than these sleep by ticks. */
#define TARE_SLEEPERS 8

/* One is free unless a task waits on it. The kernel sees to that after a signal or a deletion. */
static struct sleeper {
    hrtimer_t hrtimer;
    sem_t woken;
} sleepers[TARE_SLEEPERS];

static bool is_taken(struct sleeper *sleeper)
{
    int count;
    nxsem_get_value(&sleeper->woken, &count);
    return count < 0;
}

/* To restart the first hrtimer would set the alarm for it, even if another is then first. */
static void restart(hrtimer_t *hrtimer, uint32_t usec, hrtimer_entry_t function)
{
    const uint64_t due_ns = clock_systime_nsec() + usec * (uint64_t)1000;
    hrtimer_cancel(hrtimer);
    hrtimer_start(hrtimer, function, due_ns, HRTIMER_MODE_ABS);
}

static uint64_t wake(const hrtimer_t *hrtimer, uint64_t due_ns)
{
    (void)due_ns;
    struct sleeper *sleeper = (struct sleeper *)hrtimer;
    const irqstate_t state = enter_critical_section();
    if (is_taken(sleeper))
        nxsem_post(&sleeper->woken);
    leave_critical_section(state);
    return 0; /* No period. */
}

bool tare_nuttx_try_sleep(uint32_t usec)
{
    const irqstate_t state = enter_critical_section();
    for (struct sleeper *sleeper = sleepers; sleeper < sleepers + TARE_SLEEPERS; sleeper++) {
        if (!is_taken(sleeper)) {
            restart(&sleeper->hrtimer, usec, wake);
            nxsem_wait(&sleeper->woken);
            leave_critical_section(state);
            return true;
        }
    }
    leave_critical_section(state);
    return sleep_by_ticks(usec);
}

static uint64_t expire(const hrtimer_t *hrtimer, uint64_t due_ns)
{
    (void)due_ns;
    call_back((const tare_precise_port_timer *)hrtimer);
    return 0;
}

void tare_nuttx_start(tare_precise_port_timer *timer, uint32_t usec)
{
    restart(&timer->hrtimer, usec, expire);
}

void tare_precise_port_cancel(tare_precise_port_timer *timer)
{
    hrtimer_cancel(&timer->hrtimer);
}
#else
bool tare_nuttx_try_sleep(uint32_t usec)
{
    return sleep_by_ticks(usec);
}

static void expire(wdparm_t argument)
{
    call_back((const tare_precise_port_timer *)argument);
}

/* A callback may not spin through a long tick, so there it takes the tick after its time. */
void tare_nuttx_start(tare_precise_port_timer *timer, uint32_t usec)
{
    if (!TARE_FINE_TICK)
        usec += CONFIG_USEC_PER_TICK - 1;
    wd_start_abstick(&timer->wdog, tick_within(usec), expire, (wdparm_t)timer);
}

void tare_precise_port_cancel(tare_precise_port_timer *timer)
{
    wd_cancel(&timer->wdog);
}
#endif

void tare_precise_port_set(tare_precise_port_timer *timer, uint32_t usec, void (*callback)(void *),
                           void *argument)
{
    timer->callback = callback;
    timer->argument = argument;
    tare_nuttx_core_timer = timer;
    if (OSINIT_MM_READY()) /* Sooner, the kernel has no clock. */
        tare_nuttx_start(timer, usec);
}
