#include "tare_precise_port.h"

#include <nuttx/irq.h>
#include <nuttx/sched.h>
#include <nuttx/semaphore.h>

/* An irqstate_t may not fit in the key, so the outermost one is kept here. */
static irqstate_t outer_state;
static unsigned depth;

void (*tare_nuttx_after_callback)(const tare_precise_port_timer *timer);

unsigned tare_precise_port_lock(void)
{
    irqstate_t state = enter_critical_section();
    if (depth)
        leave_critical_section(state);
    else
        outer_state = state;
    return depth++;
}

void tare_precise_port_unlock(unsigned key)
{
    depth = key;
    if (!depth)
        leave_critical_section(outer_state);
}

static void call_back(const tare_precise_port_timer *timer)
{
    timer->callback(timer->argument);
    if (tare_nuttx_after_callback)
        tare_nuttx_after_callback(timer);
}

#ifdef CONFIG_HRTIMER
static uint64_t expire(const hrtimer_t *hrtimer, uint64_t due_ns)
{
    (void)due_ns;
    call_back((const tare_precise_port_timer *)hrtimer);
    return 0; /* No period. */
}

void tare_precise_port_set(tare_precise_port_timer *timer, uint32_t usec, void (*callback)(void *),
                           void *argument)
{
    uint64_t due_ns = clock_systime_nsec() + usec * (uint64_t)1000;
    /* To restart the first hrtimer would set the alarm for it, even if another is then first. */
    hrtimer_cancel(&timer->hrtimer);
    timer->callback = callback;
    timer->argument = argument;
    hrtimer_start(&timer->hrtimer, expire, due_ns, HRTIMER_MODE_ABS);
}

void tare_precise_port_cancel(tare_precise_port_timer *timer)
{
    hrtimer_cancel(&timer->hrtimer);
}

static void wake(void *semaphore)
{
    nxsem_post(semaphore);
}

void tare_precise_port_sleep(uint32_t usec)
{
    sem_t woken = SEM_INITIALIZER(0);
    tare_precise_port_timer timer = {0};
    tare_precise_port_set(&timer, usec, wake, &woken);
    if (nxsem_wait(&woken) < 0) /* A signal came. */
        hrtimer_cancel_sync(&timer.hrtimer);
}
#else
/* The last tick that is not after the time. NuttX's own calls round up, and add one. */
static clock_t tick_within(uint32_t usec)
{
    return clock_systime_ticks() + usec / CONFIG_USEC_PER_TICK;
}

static void expire(wdparm_t argument)
{
    call_back((const tare_precise_port_timer *)argument);
}

void tare_precise_port_set(tare_precise_port_timer *timer, uint32_t usec, void (*callback)(void *),
                           void *argument)
{
    timer->callback = callback;
    timer->argument = argument;
    wd_start_abstick(&timer->wdog, tick_within(usec), expire, (wdparm_t)timer);
}

void tare_precise_port_cancel(tare_precise_port_timer *timer)
{
    wd_cancel(&timer->wdog);
}

void tare_precise_port_sleep(uint32_t usec)
{
    nxsched_abstick_sleep(tick_within(usec));
}
#endif
