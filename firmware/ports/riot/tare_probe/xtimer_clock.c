/* xtimer, in an application without ztimer. */
#include "clocks.h"

#if !TARE_ON_ZTIMER

void tare_clocks_start(void)
{
}

bool tare_clocks_describe(uint8_t index, struct tare_probe_clock *clock)
{
    static struct tare_xtimer_adjust adjust;
    clock->name = "xtimer";
    clock->handle = &adjust;
    clock->hz = 1000000;
    clock->watch_hz = XTIMER_HZ;
    clock->tick_ns = clock->watch_tick_ns = tare_tick_ns(XTIMER_HZ);
    clock->abilities = TARE_CAN_SET | TARE_CAN_UNTIL;
    return index == 0;
}

void tare_clocks_cool(tare_port_clock clock, bool cold)
{
    (void)clock;
    (void)cold;
}

void tare_port_swap_adjust(tare_port_clock clock, struct tare_probe_adjust *adjust)
{
    const struct tare_probe_adjust was = {clock->set, clock->total - clock->set, 0};
    *clock = (struct tare_xtimer_adjust){adjust->set, adjust->set + adjust->sleep};
    *adjust = was;
}

#endif
