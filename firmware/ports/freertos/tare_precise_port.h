/* Precise waits on FreeRTOS. The application's "tare_precise_counter.h" names a running counter:
 *
 *   TARE_PRECISE_HZ, TARE_PRECISE_BITS, tare_precise_port_count()
 *   tare_precise_port_arm(count)    optional: interrupt at that count, and drop a pending interrupt
 *   tare_freertos_is_masked()       where context.c does not know the processor
 *
 * Without a compare, a task sleeps until a tick and spins the rest, with no callbacks. */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include <stdbool.h>
#include <stdint.h>

#include "FreeRTOS.h"
#include "tare_precise_counter.h"

#ifdef __cplusplus
extern "C" {
#endif

bool tare_freertos_can_block(void);
#define tare_precise_port_can_block tare_freertos_can_block

#ifdef tare_precise_port_arm
#if __ARM_ARCH_PROFILE != 'M' || configNUMBER_OF_CORES > 1
#error "tare_precise_port_arm is for a Cortex-M with FreeRTOS on one core"
#endif
#include "tare_cortex_m.h"

/** The compare's interrupt handler calls this, at a priority that may call FreeRTOS. Callbacks run
 *  inside it. */
void tare_freertos_alarm(void);
/** Private: what the probe has called after each interrupt. */
extern void (*volatile tare_freertos_after_alarm)(void);

bool tare_threads_try_sleep(uint32_t usec);
#define tare_precise_port_try_sleep tare_threads_try_sleep
#define TARE_THREADS "tare_freertos_threads.h"

#define TARE_PRECISE_TIMERS 1
#define tare_precise_port_init() ((void)0)
/* Only arming drops a pending interrupt. */
#define tare_precise_port_disarm() tare_precise_port_arm(tare_precise_port_count() - 1)

#define tare_precise_port_unlock tare_cortex_m_unlock
static inline unsigned tare_precise_port_lock(void)
{
    const unsigned key = tare_cortex_m_lock();
#if portUSING_MPU_WRAPPERS
    configASSERT(TARE_CORTEX_M_READ(primask)); /* An unprivileged task cannot take the lock. */
#endif
    return key;
}
#else
#define TARE_PRECISE_TIMERS 0
#define TARE_PRECISE_STEP_USEC 50 /* Less is not worth two task switches. */
/* A wake comes at a tick, so a larger lead only gives up ticks. */
#define TARE_PRECISE_FIRST_LEAD_USEC 10
#define TARE_PRECISE_MOST_LEARNT_USEC 50
#define TARE_PRECISE_MOST_LEAD_SET_USEC 50

bool tare_freertos_try_sleep(uint32_t usec);
void tare_freertos_start_watcher(void);
#define tare_precise_port_try_sleep tare_freertos_try_sleep
#define tare_precise_port_init tare_freertos_start_watcher

/* FreeRTOS has no lock for every context and port, so this time base needs none. */
#define tare_precise_port_lock() 0U
#define tare_precise_port_unlock(key) ((void)(key))
#if TARE_PRECISE_BITS < 64
uint64_t tare_freertos_time(uint32_t *high);
#define tare_precise_port_time(high) ((tare_low)tare_freertos_time(high))
#endif
#endif

#ifdef __cplusplus
}
#endif

#endif
