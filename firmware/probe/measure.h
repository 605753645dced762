/* The timed loops. */
#ifndef TARE_MEASURE_H
#define TARE_MEASURE_H

#include "tare_probe.h"

/** Takes the plan's next `count` samples, as times on the stopwatch, and moves the cursor on. */
void tare_measure(const struct tare_probe_clock *clock, const struct tare_plan *plan,
                  struct tare_plan_cursor *cursor, uint32_t *elapsed, uint8_t count);

/** The same for TARE_OP_PACE_SET and _SLEEP, in pace.c. */
void tare_pace(const struct tare_probe_clock *clock, const struct tare_plan *plan,
               uint32_t *samples, uint8_t count);
/** What that adds to the abilities which a port states. */
uint16_t tare_pace_abilities(uint32_t abilities);

#endif
