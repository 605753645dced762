/* tare in a FreeRTOS application. TARE_PROBE is defined while it is built as the probe. */
#ifndef TARE_FREERTOS_H
#define TARE_FREERTOS_H

#include "tare_precise.h"
#include "tare_probe_console.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The ticks to wait so that at least `ms` pass, where pdMS_TO_TICKS() would round down. `pad` is
 *  TARE_TICK_PAD_SLEEP or _SET. The most that it gives is portMAX_DELAY. */
#define TARE_MS_TO_TICKS(ms, pad) \
    tare_freertos_ticks(tare_ticks_at_least(ms, (uint32_t)configTICK_RATE_HZ * 1000, pad))

static inline TickType_t tare_freertos_ticks(uint32_t ticks)
{
    return (TickType_t)ticks == ticks ? (TickType_t)ticks : portMAX_DELAY;
}

/** Creates the probe's task, at the priority of the task whose waits matter. Only in the probe.
 *  False if the heap has no room. */
bool tare_freertos_probe_start(UBaseType_t priority);

#ifdef __cplusplus
}
#endif

#endif
