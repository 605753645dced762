/* The probe as a whole program, for any board that supplies tare_board.h. */
#include "tare_probe.h"

static uint32_t abilities =
    TARE_CAN_SET | TARE_CAN_UNTIL | TARE_CAN_PERIODIC | TARE_CAN_CHAIN | TARE_CAN_LOAD;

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
    clock->handle = tare_board_clock(index, &clock->name);
    if (!clock->handle)
        return false;
    const struct tare_counter *counter = clock->handle->counter;
    clock->hz = counter->hz;
    clock->watch_hz = counter->tick_hz;
    clock->tick_ns = (1000000000UL + counter->tick_hz - 1) / counter->tick_hz;
    clock->watch_tick_ns = clock->tick_ns;
    clock->abilities = abilities;
    if (index == 0)
        clock->abilities |= TARE_PROBE_PRECISE;
    return true;
}

void tare_port_swap_adjust(tare_port_clock clock, struct tare_probe_adjust *adjust)
{
    const struct tare_probe_adjust was = {clock->adjust_set, clock->adjust_sleep, 0};
    tare_clock_adjust(clock, (uint16_t)adjust->set, (uint16_t)adjust->sleep);
    *adjust = was;
}

static void turn(uint32_t flags, bool on)
{
    if (flags & TARE_PLAN_LOAD)
        tare_board_load(on);
    if (flags & TARE_PLAN_WATCHDOG)
        tare_board_watchdog(on);
}

void tare_port_enter(tare_port_clock clock, uint32_t flags)
{
    (void)clock;
    turn(flags, true);
}

void tare_port_leave(tare_port_clock clock, uint32_t flags)
{
    (void)clock;
    turn(flags, false);
}

void tare_port_put(char byte)
{
    tare_board_put(byte);
}

void tare_port_drain(void)
{
    tare_board_drain();
}

int main(void)
{
    tare_board_init();
    if (tare_board_mark(false))
        abilities |= TARE_CAN_MARK;
    if (tare_board_watchdog(false))
        abilities |= TARE_CAN_WATCHDOG;
    tare_probe_announce();
    for (;;)
        tare_probe_feed(tare_board_get());
}
