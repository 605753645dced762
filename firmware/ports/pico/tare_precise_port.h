/* Precise waits on the Raspberry Pi Pico's SDK, by the system timer. A sleep may be on either core.
 * Timers belong to the core that first called tare_precise_init(). */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include "hardware/timer.h"
#include "tare_timer.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TARE_PRECISE_BITS 32
#define TARE_PRECISE_HZ 1000000
#define TARE_PRECISE_TIMERS 1
#define tare_precise_port_count time_us_32
#define tare_precise_port_lock tare_cpu_lock
#define tare_precise_port_unlock tare_cpu_unlock

typedef struct tare_timer tare_precise_port_timer;

void tare_precise_port_init(void);
void tare_precise_port_sleep(uint32_t usec);
void tare_precise_port_set(tare_precise_port_timer *timer, uint32_t usec, void (*callback)(void *),
                           void *argument);
void tare_precise_port_cancel(tare_precise_port_timer *timer);

#ifdef __cplusplus
}
#endif

#endif
