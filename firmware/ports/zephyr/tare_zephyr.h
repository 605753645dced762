/* tare in a Zephyr application. Precise waits are started at boot, with the baked leads. */
#ifndef TARE_ZEPHYR_H
#define TARE_ZEPHYR_H

#include "tare_constants.h"
#include "tare_precise.h"

#if defined TARE_TICK_PAD_SET && !defined TARE_TICK_UNCALIBRATED
#define TARE_TIMER_PAD_TICKS TARE_TICK_PAD_SET
#else
#define TARE_TIMER_PAD_TICKS 1 /* What k_timer_start() takes off, in some kernels. */
#endif

/** In place of K_USEC() as the duration of k_timer_start(), which can otherwise end a tick early.
 *  A period takes no pad. */
#define TARE_TIMER_USEC(usec) K_TICKS((k_ticks_t)k_us_to_ticks_ceil64(usec) + TARE_TIMER_PAD_TICKS)

#endif
