/* The rest of the port, and the probe's main(). It also compiles as C++. */
#include "tare_probe.h"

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
    static struct adjusts adjusts;
    clock->name = "usec";
    clock->handle = &adjusts;
    clock->hz = 1000000;
    clock->watch_hz = COUNTER_HZ;
    clock->tick_ns = clock->watch_tick_ns = 1000000000 / COUNTER_HZ;
    clock->abilities = TARE_CAN_SET | TARE_PROBE_PRECISE;
    return index == 0;
}

void tare_port_swap_adjust(tare_port_clock clock, struct tare_probe_adjust *adjust)
{
    const struct tare_probe_adjust was = {clock->set, clock->sleep, 0};
    clock->set = adjust->set;
    clock->sleep = adjust->sleep;
    *adjust = was;
}

void tare_port_enter(tare_port_clock clock, uint32_t flags)
{
    (void)clock;
    (void)flags;
}

void tare_port_leave(tare_port_clock clock, uint32_t flags)
{
    (void)clock;
    (void)flags;
}

void tare_port_put(char byte)
{
    console_put(byte);
}

void tare_port_drain(void)
{
    console_flush();
}

int main(void)
{
    service_init();
    tare_probe_announce();
    for (;;)
        tare_probe_feed(console_get());
}
