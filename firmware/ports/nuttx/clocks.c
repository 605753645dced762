/* The ways to wait. */
#include "tare_probe.h"

#include <nuttx/semaphore.h>

#ifdef TARE_ON_HRTIMERS
#define TARE_WDOG_OF(timer) (&(timer)->wdog)
#define TARE_CLOCKS 3
#define TARE_STEP_USEC 1
#else
#define TARE_WDOG_OF(timer) (&(timer)->binding.wdog)
#define TARE_CLOCKS 2
#define TARE_STEP_USEC CONFIG_USEC_PER_TICK
#endif

/* On a long tick a precise callback waits for the tick, whatever its lead. */
#define TARE_LEADS (TARE_CLOCKS == 3 || TARE_FINE_TICK ? TARE_PROBE_PRECISE : TARE_CAN_PRECISE)

/* CONFIG_TIMER_ADJUST_USEC sets the alarm sooner. The handler then reads the clock into the
 * kernel's g_wdexpired, and takes a second interrupt if no timer is due by it. So the right value
 * is the time from the alarm to that reading. Under another value it could be the second one's. */
#if defined(CONFIG_SCHED_TICKLESS_ALARM) && !defined(CONFIG_HRTIMER) && !CONFIG_TIMER_ADJUST_USEC
extern clock_t g_wdexpired;
#define TARE_ALARM TARE_CAN_ALARM
#define TARE_ALARM_TICKS(timer) (g_wdexpired - (timer)->wdog.expired)
#else
#define TARE_ALARM 0
#define TARE_ALARM_TICKS(timer) ((void)(timer), 0)
#endif

int32_t tare_nuttx_alarm_counts;
static uint32_t shared_abilities, own_usec;
static sem_t called_back = SEM_INITIALIZER(0);
static volatile bool waiting;

static void after_callback(const tare_precise_port_timer *timer)
{
    int64_t alarm_usec = (int64_t)TARE_ALARM_TICKS(timer) * CONFIG_USEC_PER_TICK;
    tare_nuttx_alarm_counts = (int32_t)(alarm_usec * TARE_PRECISE_HZ / 1000000);
    if (waiting) {
        waiting = false;
        nxsem_post(&called_back);
    }
}

/* Blocks, so that the processor can idle, as in an application. */
void tare_port_wait(const volatile bool *flag)
{
    while (waiting = true, !*flag)
        nxsem_wait(&called_back);
    waiting = false;
}

bool tare_port_describe(uint8_t index, struct tare_probe_clock *clock)
{
    static const char *const names[] = {"usec", "wdog", "hrtimer"};
    static struct tare_nuttx_waits waits[TARE_CLOCKS];
    if (index >= TARE_CLOCKS)
        return false;
    waits[index].kind = index;
    waits[index].own_usec = index == TARE_BINDING ? 0 : own_usec;
    clock->name = names[index];
    clock->handle = &waits[index];
    clock->hz = 1000000;
    clock->watch_hz = TARE_PRECISE_HZ;
    clock->watch_tick_ns = 999999999 / TARE_PRECISE_HZ + 1;
    clock->tick_ns =
        TARE_CLOCKS == 3 && index != TARE_WDOG ? clock->watch_tick_ns : CONFIG_USEC_PER_TICK * 1000;
    clock->abilities = shared_abilities | TARE_CAN_SET | TARE_ALARM;
    if (index == TARE_BINDING)
        clock->abilities |= TARE_LEADS | TARE_UNADJUSTABLE;
    else if (index == TARE_WDOG)
        clock->abilities |= TARE_CAN_UNTIL;
    return true;
}

void tare_port_swap_adjust(tare_port_clock clock, struct tare_probe_adjust *adjust)
{
    const struct tare_probe_adjust was = {clock->adjust_set, clock->adjust_sleep, 0};
    clock->adjust_set = adjust->set;
    clock->adjust_sleep = adjust->sleep;
    *adjust = was;
}

/* Never less than a step. A sleep of 0 only yields, and would pass for the best case of all. */
static uint32_t less(uint32_t usec, uint32_t adjust)
{
    return usec > adjust + TARE_STEP_USEC ? usec - adjust : TARE_STEP_USEC;
}

static struct timespec span_of(uint32_t usec)
{
    return (struct timespec){.tv_sec = usec / 1000000, .tv_nsec = (long)(usec % 1000000) * 1000};
}

void tare_port_sleep(tare_port_clock clock, uint32_t usec)
{
    usec = less(usec, clock->own_usec + clock->adjust_set + clock->adjust_sleep);
    if (clock->kind == TARE_WDOG) {
        const struct timespec span = span_of(usec);
        clock_nanosleep(CLOCK_MONOTONIC, 0, &span, NULL);
    } else {
        tare_nuttx_try_sleep(usec);
    }
}

void tare_port_sleep_next(tare_port_clock clock, tare_port_schedule *schedule, uint32_t usec)
{
    (void)clock;
    const struct timespec span = span_of(usec);
    clock_timespec_add(schedule, &span, schedule);
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, schedule, NULL);
}

__attribute__((noinline)) static void expire(wdparm_t argument)
{
    const tare_precise_port_timer *timer = (const tare_precise_port_timer *)argument;
    timer->callback(NULL);
    after_callback(timer);
}

#ifdef TARE_ON_HRTIMERS
static uint64_t expire_hrtimer(const hrtimer_t *hrtimer, uint64_t due_ns)
{
    (void)due_ns;
    expire((wdparm_t)hrtimer);
    return 0;
}
#endif

__attribute__((noinline)) void tare_port_set(tare_port_clock clock, tare_port_timer *timer,
                                             uint32_t usec)
{
    usec = less(usec, clock->own_usec + clock->adjust_set);
    if (clock->kind == TARE_WDOG)
        wd_start(TARE_WDOG_OF(timer), USEC2TICK(usec), expire, (wdparm_t)&timer->binding);
#ifdef TARE_ON_HRTIMERS
    else if (clock->kind == TARE_HRTIMER)
        hrtimer_start(&timer->binding.hrtimer, expire_hrtimer, usec * (uint64_t)1000,
                      HRTIMER_MODE_REL);
#endif
    else if (clock->kind == TARE_AT_ONCE)
        expire((wdparm_t)&timer->binding);
    else
        tare_nuttx_start(&timer->binding, usec);
}

void tare_port_cancel(tare_port_clock clock, tare_port_timer *timer)
{
    if (clock->kind == TARE_WDOG)
        wd_cancel(TARE_WDOG_OF(timer));
    else
        tare_precise_port_cancel(&timer->binding);
}

static uint32_t called_at;

static void note_time(void *unused)
{
    (void)unused;
    called_at = tare_precise_port_count();
}

void tare_nuttx_clocks_start(uint32_t abilities)
{
    struct tare_nuttx_waits at_once = {.kind = TARE_AT_ONCE};
    tare_port_timer timer;
    tare_port_timer_init(&timer, note_time);
    uint32_t least = UINT32_MAX;
    for (int i = 0; i < 8; i++) {
        uint32_t start = tare_precise_port_count();
        tare_port_set(&at_once, &timer, 1000);
        if (called_at - start < least)
            least = called_at - start;
    }
    own_usec = (uint32_t)((least * 1000000ULL + TARE_PRECISE_HZ - 1) / TARE_PRECISE_HZ);
    shared_abilities = abilities;
    tare_nuttx_after_callback = after_callback;
}
