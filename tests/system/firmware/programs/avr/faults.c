/* Plants a fault in the timer service of a probe linked with --wrap for each call below. */

#include "tare_board.h"

#ifndef SLEEP_USEC
#define SLEEP_USEC usec
#endif
#ifndef PERIOD_USEC
#define PERIOD_USEC usec
#endif
#ifndef BAKED_SET
#define BAKED_SET 0
#endif

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void __real_tare_board_init(void);
void __real_tare_sleep(struct tare_clock *clock, uint32_t usec);
void __real_tare_periodic_start(struct tare_clock *clock, struct tare_periodic_timer *periodic,
                                uint32_t usec, bool (*callback)(void *), void *argument);

void __wrap_tare_board_init(void)
{
    __real_tare_board_init();
    tare_clock_adjust(tare_board_clock(0, 0), BAKED_SET, 0);
}

void __wrap_tare_sleep(struct tare_clock *clock, uint32_t usec)
{
    __real_tare_sleep(clock, SLEEP_USEC);
}

void __wrap_tare_periodic_start(struct tare_clock *clock, struct tare_periodic_timer *periodic,
                                uint32_t usec, bool (*callback)(void *), void *argument)
{
    __real_tare_periodic_start(clock, periodic, PERIOD_USEC, callback, argument);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
