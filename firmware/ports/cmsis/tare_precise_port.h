/* Precise waits on any Cortex-M with one core: bare, under CMSIS-RTOS2, or under the kernel whose
 * calls TARE_THREADS names. "tare_precise_counter.h" gives a counter and its compare, by the
 * vendor's library. See docs/porting.md. */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include "tare_cortex_m.h"
#include "tare_precise_counter.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TARE_PRECISE_TIMERS 1
#define tare_precise_port_lock tare_cortex_m_lock
#define tare_precise_port_unlock tare_cortex_m_unlock
#define tare_precise_port_can_block tare_cmsis_can_block
#ifndef tare_precise_port_init
#define tare_precise_port_init() ((void)0)
#endif

#if !defined TARE_THREADS && __has_include("cmsis_os2.h")
#define TARE_THREADS "tare_rtos2.h"
#define TARE_RTOS2
#endif

#ifdef TARE_THREADS
#define tare_precise_port_try_sleep tare_threads_try_sleep
bool tare_threads_try_sleep(uint32_t usec);
#else
#define tare_precise_port_idle tare_cmsis_idle
void tare_cmsis_idle(void);
#endif

bool tare_cmsis_can_block(void);

#ifdef __cplusplus
}
#endif

#endif
