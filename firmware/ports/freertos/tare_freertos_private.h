/* What the port's files share. Not for applications. */
#ifndef TARE_FREERTOS_PRIVATE_H
#define TARE_FREERTOS_PRIVATE_H

#include "tare_precise_core.h"

#include "task.h"

#define TARE_USEC_PER_TICK ((uint32_t)((1000000UL + configTICK_RATE_HZ - 1) / configTICK_RATE_HZ))
/* The longest delay that is finite, however narrow TickType_t is. */
#define TARE_MOST_TICKS ((uint32_t)TARE_MIN((uint64_t)portMAX_DELAY / 2, UINT32_MAX / 2))

/** A task calls this when a tick has just woken it. */
void tare_freertos_note_tick(void);
/** Has the watcher do so at the next tick. */
void tare_freertos_watch_tick(void);

#endif
