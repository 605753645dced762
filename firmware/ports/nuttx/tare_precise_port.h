/* Precise waits in a flat build of NuttX: on hrtimers where it has them, and else on watchdog
 * timers. The counter is the register that Kconfig names, or else the system's tick count. */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include <nuttx/config.h>

#include <nuttx/clock.h>
#include <nuttx/wdog.h>
#include <stdint.h>
#ifdef CONFIG_HRTIMER
#include <nuttx/hrtimer.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define TARE_PRECISE_BITS 32
#if CONFIG_TARE_COUNTER_ADDRESS
#define TARE_PRECISE_HZ CONFIG_TARE_COUNTER_HZ
#define tare_precise_port_count() (*(volatile uint32_t *)CONFIG_TARE_COUNTER_ADDRESS)
#else /* Not clock_gettime(): it counts in ns, yet may be a tick behind. */
#define TARE_PRECISE_HZ ((1000000 + CONFIG_USEC_PER_TICK - 1) / CONFIG_USEC_PER_TICK)
#define tare_precise_port_count() ((uint32_t)clock_systime_ticks())
#endif
#define tare_precise_port_init() ((void)0)

#ifdef CONFIG_HRTIMER
#define TARE_PRECISE_STEP_USEC 1
#else
#define TARE_PRECISE_STEP_USEC CONFIG_USEC_PER_TICK
#endif
/* A callback spins for up to a step, with interrupts masked. */
#define TARE_PRECISE_TIMERS (TARE_PRECISE_STEP_USEC <= 100)

typedef struct {
#ifdef CONFIG_HRTIMER
    hrtimer_t hrtimer;
#else
    struct wdog_s wdog;
#endif
    void (*callback)(void *argument);
    void *argument;
} tare_precise_port_timer;

/** Private: what the probe has called after each callback. */
extern void (*tare_nuttx_after_callback)(const tare_precise_port_timer *timer);

void tare_precise_port_sleep(uint32_t usec);
void tare_precise_port_set(tare_precise_port_timer *timer, uint32_t usec, void (*callback)(void *),
                           void *argument);
void tare_precise_port_cancel(tare_precise_port_timer *timer);
#define tare_precise_port_lock tare_precise_port_lock
unsigned tare_precise_port_lock(void);
void tare_precise_port_unlock(unsigned key);

#ifdef __cplusplus
}
#endif

#endif
