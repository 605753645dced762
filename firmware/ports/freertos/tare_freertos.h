/* tare in a FreeRTOS application. TARE_PROBE is defined while it is built as the probe. */
#ifndef TARE_FREERTOS_H
#define TARE_FREERTOS_H

#include "tare_precise.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Creates the probe's task, at the priority of the task whose waits matter. Only in the probe.
 *  False if the heap has no room. */
bool tare_freertos_probe_start(UBaseType_t priority);

/* For the probe, the application supplies a console that nothing else uses. */

/** Waits for a byte. */
char tare_port_get(void);
void tare_port_put(char byte);
/** Returns when the last bit has left. */
void tare_port_drain(void);

#ifdef __cplusplus
}
#endif

#endif
