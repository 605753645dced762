/* The probe's clocks, its timers and its load. */
#include "tare_probe.h"

#define TARE_PERIOD_NS(hz) ((NSEC_PER_SEC - 1) / (hz) + 1)
#define TARE_LOAD_PRIORITY K_LOWEST_APPLICATION_THREAD_PRIO
#define TARE_HAS_LOAD (TARE_LOAD_PRIORITY >= 0 && CONFIG_TARE_PROBE_PRIORITY < TARE_LOAD_PRIORITY)

static K_SEM_DEFINE(called_back, 0, 1);
static K_SEM_DEFINE(load_wanted, 0, 1);
static volatile bool waiting, loaded;
static bool (*on_period)(void *unused);

const char *tare_port_board(void)
{
    return CONFIG_BOARD;
}

const char *tare_port_facts(void)
{
    return "";
}

bool tare_port_describe(uint8_t index, struct tare_probe_clock *clock)
{
    static struct tare_zephyr_clock clocks[] = {{.calls = TARE_ZEPHYR_USEC},
                                                {.calls = TARE_ZEPHYR_TICKS},
                                                {.calls = TARE_ZEPHYR_BUSY_WAIT}};
    if (index >= ARRAY_SIZE(clocks))
        return false;
    clock->handle = &clocks[index];
    clock->hz = USEC_PER_SEC;
    clock->watch_hz = TARE_PRECISE_HZ;
    clock->tick_ns = clock->watch_tick_ns = TARE_PERIOD_NS(TARE_PRECISE_HZ);
    clock->abilities = TARE_HAS_LOAD ? TARE_CAN_LOAD : 0;
    switch (clock->handle->calls) {
    case TARE_ZEPHYR_USEC:
        clock->name = "usec";
        clock->abilities |= TARE_PROBE_PRECISE | TARE_UNADJUSTABLE;
        if (!TARE_PRECISE_TIMERS)
            clock->tick_ns = TARE_PERIOD_NS(CONFIG_SYS_CLOCK_TICKS_PER_SEC);
        break;
    case TARE_ZEPHYR_TICKS:
        clock->name = "tick";
        clock->hz = CONFIG_SYS_CLOCK_TICKS_PER_SEC;
        clock->tick_ns = TARE_PERIOD_NS(CONFIG_SYS_CLOCK_TICKS_PER_SEC);
        clock->abilities |= TARE_CAN_SET | TARE_CAN_UNTIL | TARE_CAN_PERIODIC;
        break;
    case TARE_ZEPHYR_BUSY_WAIT:
        clock->name = "busy_wait";
        clock->abilities = 0;
        break;
    }
    return true;
}

void tare_port_swap_adjust(tare_port_clock clock, struct tare_probe_adjust *adjust)
{
    const struct tare_probe_adjust was = {clock->adjust_set, clock->adjust_sleep, 0};
    clock->adjust_set = adjust->set;
    clock->adjust_sleep = adjust->sleep;
    *adjust = was;
}

/* The wake of a precise sleep, with no lead and no spin. It has to block, since the daemon sizes
 * its precise requests by the shortest one. */
void tare_port_sleep_usec(uint32_t usec)
{
#if TARE_PRECISE_TIMERS
    const tare_instant deadline = tare_precise_after(tare_precise_now(), usec);
    do {
        const int64_t left_usec = tare_precise_between(tare_precise_now(), deadline) + 1;
        (void)tare_zephyr_try_sleep((uint32_t)MAX(left_usec, TARE_PRECISE_STEP_USEC));
    } while (!tare_precise_reached(deadline));
#else
    k_sleep(K_USEC(usec));
#endif
}

/* Timers */

void tare_zephyr_after_alarm(void)
{
    if (waiting)
        k_sem_give(&called_back);
}

/* Blocks, so that other threads run and the processor idles, as in the application. */
void tare_port_wait(const volatile bool *flag)
{
    for (waiting = true; !*flag;)
        k_sem_take(&called_back, K_FOREVER);
    waiting = false;
}

static void expire(struct k_timer *timer)
{
    CONTAINER_OF(timer, tare_port_timer, timer)->callback(NULL);
    tare_zephyr_after_alarm();
}

void tare_port_timer_init(tare_port_timer *timer, void (*callback)(void *))
{
    timer->callback = callback;
    k_timer_init(&timer->timer, expire, NULL);
}

static void end_period(struct k_timer *timer)
{
    if (!on_period(NULL)) {
        k_timer_stop(timer);
        tare_zephyr_after_alarm();
    }
}

static K_TIMER_DEFINE(periodic_timer, end_period, NULL);

void tare_port_periodic_start(tare_port_clock clock, tare_port_periodic *periodic, uint32_t ticks,
                              bool (*callback)(void *))
{
    (void)clock;
    *periodic = 0;
    on_period = callback;
    k_timer_start(&periodic_timer, K_TICKS(ticks), K_TICKS(ticks));
}

/* The load */

void tare_port_enter(tare_port_clock clock, uint32_t flags)
{
    (void)clock;
    loaded = flags & (TARE_PLAN_LOAD | TARE_PLAN_SPARE);
    if (loaded)
        k_sem_give(&load_wanted);
}

void tare_port_leave(tare_port_clock clock, uint32_t flags)
{
    (void)clock;
    (void)flags;
    loaded = false;
}

static void run_load(void *first, void *second, void *third)
{
    (void)first;
    (void)second;
    (void)third;
    while (k_sem_take(&load_wanted, K_FOREVER) == 0)
        while (loaded)
            tare_probe_turn();
}

K_THREAD_DEFINE(tare_load, 512, run_load, NULL, NULL, NULL, TARE_LOAD_PRIORITY, 0, 0);
