/* What the port's files share. Not for applications. */
#ifndef TARE_FREERTOS_PRIVATE_H
#define TARE_FREERTOS_PRIVATE_H

#include "tare_precise_core.h"

#include "task.h"

#define TARE_USEC_PER_TICK ((uint32_t)((1000000UL + configTICK_RATE_HZ - 1) / configTICK_RATE_HZ))
/* The longest delay that is finite, however narrow TickType_t is. */
#define TARE_MOST_TICKS ((uint32_t)TARE_MIN((uint64_t)portMAX_DELAY / 2, UINT32_MAX / 2))

/** The whole ticks that are safe to block for. The tick may have a slower oscillator than the
 *  counter, so this leaves out one in 32, and a long sleep goes round again. */
TARE_INLINE TickType_t tare_freertos_ticks_within(uint32_t usec)
{
    const uint32_t ticks = TARE_MIN(usec / TARE_USEC_PER_TICK, TARE_MOST_TICKS);
    return (TickType_t)(ticks - ticks / 32);
}

/** A task calls this when a tick has just woken it. */
void tare_freertos_note_tick(void);
/** Has the watcher do so at the next tick. */
void tare_freertos_watch_tick(void);

#endif
