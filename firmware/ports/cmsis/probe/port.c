/* The probe inside an application on any Cortex-M. */
#include "tare_probe.h"

#define TARE_PERIOD_NS(hz) (999999999 / (uint32_t)(hz) + 1)

static bool measures_ticks;

const char *tare_port_board(void)
{
    return TARE_BOARD;
}

const char *tare_port_facts(void)
{
    return "";
}

bool tare_port_describe(uint8_t index, struct tare_probe_clock *clock)
{
    static struct tare_cmsis_waits waits[] = {
        {.unit = TARE_IN_USEC}, {.unit = TARE_IN_MSEC}, {.unit = TARE_IN_TICKS}};
    const struct tare_probe_clock clocks[] = {
        {"usec", &waits[TARE_IN_USEC], 1000000, TARE_PERIOD_NS(TARE_PRECISE_HZ),
         .abilities = TARE_CAN_SET | TARE_PROBE_PRECISE | TARE_UNADJUSTABLE},
#ifdef tare_cmsis_delay_ms
        {"msec", &waits[TARE_IN_MSEC], 1000, TARE_PERIOD_NS(1000), .abilities = 0},
#endif
#ifdef TARE_THREADS
        {"tick", &waits[TARE_IN_TICKS], TARE_THREADS_TICK_HZ, TARE_PERIOD_NS(TARE_THREADS_TICK_HZ),
         .abilities = TARE_TICK_ABILITIES},
#endif
    };
    if (index >= sizeof clocks / sizeof clocks[0])
        return false;
    *clock = clocks[index];
    clock->watch_hz = TARE_PRECISE_HZ;
    clock->watch_tick_ns = TARE_PERIOD_NS(TARE_PRECISE_HZ);
    clock->abilities |= TARE_PORT_MARK;
    return true;
}

void tare_port_swap_adjust(tare_port_clock clock, struct tare_probe_adjust *adjust)
{
    const struct tare_probe_adjust was = {clock->adjust_set, clock->adjust_sleep, 0};
    *clock = (struct tare_cmsis_waits){clock->unit, adjust->set, adjust->sleep};
    *adjust = was;
}

/* The application's own interrupts and threads are the load. */
void tare_port_enter(tare_port_clock clock, uint32_t flags)
{
    measures_ticks = clock->unit == TARE_IN_TICKS;
    tare_rtos2_count_turns(flags & TARE_PLAN_SPARE);
}

void tare_port_leave(tare_port_clock clock, uint32_t flags)
{
    (void)clock;
    (void)flags;
    tare_rtos2_count_turns(false);
    tare_rtos2_release();
}

void tare_port_timer_init(tare_port_timer *timer, void (*callback)(void *))
{
    *timer = (tare_port_timer){.callback = callback};
    if (measures_ticks)
        tare_rtos2_lend(timer);
}

void tare_port_wait(const volatile bool *flag)
{
    if (measures_ticks)
        tare_rtos2_wait(flag);
    const unsigned key = tare_cortex_m_lock();
    while (!*flag)
        tare_cortex_m_idle();
    tare_cortex_m_unlock(key);
}

static _Noreturn void answer(void *unused)
{
    (void)unused;
    tare_precise_init(0, 0); /* The host gives the leads that it wants tried. */
    tare_probe_announce();
    for (;;)
        tare_probe_feed(tare_port_get());
}

void tare_cmsis_probe(void)
{
#ifdef TARE_RTOS2
    for (const char *fault = tare_rtos2_run(answer); *fault; fault++)
        tare_port_put(*fault);
    for (;;) {
    }
#else
    answer(NULL);
#endif
}
