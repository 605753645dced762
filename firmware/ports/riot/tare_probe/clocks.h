/* What the rest of the module needs of the timer service, whichever that is. */
#ifndef TARE_CLOCKS_H
#define TARE_CLOCKS_H

#include "tare_probe.h"

/** Keeps the clocks running from now on, but for the time that they are cold. */
void tare_clocks_start(void);
/** Like tare_port_describe(), with only the abilities that are the service's own. */
bool tare_clocks_describe(uint8_t index, struct tare_probe_clock *clock);
/** Lets the clock stop whenever no timer is set, or ends that. */
void tare_clocks_cool(tare_port_clock clock, bool cold);

static inline uint32_t tare_tick_ns(uint32_t hz)
{
    return (1000000000UL + hz - 1) / hz;
}

#endif
