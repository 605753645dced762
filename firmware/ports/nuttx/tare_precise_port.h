/* Precise waits in a flat build of NuttX: on hrtimers where they are finer than the tick, and else
 * on watchdog timers. The counter is the register that Kconfig names, or else the tick count. */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include <nuttx/config.h>

#include <nuttx/clock.h>
#include <nuttx/wdog.h>
#include <stdbool.h>
#include <stdint.h>
#ifdef CONFIG_HRTIMER
#include <nuttx/hrtimer.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Whether the tick count moves on while the tick's interrupt cannot come. */
#if defined CONFIG_SCHED_TICKLESS || defined CONFIG_ALARM_ARCH
#define TARE_TICKS_RUN_FREE 1
#else
#define TARE_TICKS_RUN_FREE 0
#endif

/* Whether a callback may spin from the last tick before its deadline, with interrupts masked. */
#define TARE_FINE_TICK \
    (CONFIG_USEC_PER_TICK <= 100 && (CONFIG_TARE_COUNTER_ADDRESS || TARE_TICKS_RUN_FREE))

/* A periodic kernel serves its hrtimers at the ticks too. */
#if defined CONFIG_HRTIMER && defined CONFIG_SCHED_TICKLESS && \
    (CONFIG_TARE_COUNTER_ADDRESS || TARE_FINE_TICK)
#define TARE_ON_HRTIMERS
#endif

#define TARE_PRECISE_BITS 32
#define TARE_PRECISE_TIMERS 1
#if CONFIG_TARE_COUNTER_ADDRESS
#define TARE_PRECISE_HZ CONFIG_TARE_COUNTER_HZ
#define tare_precise_port_count() (*(volatile uint32_t *)CONFIG_TARE_COUNTER_ADDRESS)
#else /* Not clock_gettime(): it counts in ns, yet may be a tick behind. */
#define TARE_PRECISE_HZ ((1000000 + CONFIG_USEC_PER_TICK - 1) / CONFIG_USEC_PER_TICK)
#define tare_precise_port_poll() ((void)tare_precise_port_count())
uint32_t tare_precise_port_count(void);
#endif

#if TARE_FINE_TICK && !defined TARE_ON_HRTIMERS
#define TARE_PRECISE_STEP_USEC CONFIG_USEC_PER_TICK
#endif
/* A burst of callbacks outlasts a short tick. Then one tick is pending, and the next has begun. */
#if CONFIG_USEC_PER_TICK <= 250 && !defined TARE_ON_HRTIMERS
#define TARE_PRECISE_PAUSE_USEC (60 + 3 * CONFIG_USEC_PER_TICK)
#endif
#if CONFIG_TARE_COUNTER_ADDRESS || TARE_FINE_TICK
#define tare_precise_port_init() ((void)0)
#define TARE_PRECISE_PASS_USEC 4
#define TARE_PRECISE_FIRST_LEAD_USEC 100
#define TARE_PRECISE_MOST_LEARNT_USEC 400
#else /* The least lead would be a whole tick, so a wait blocks until its deadline. */
#define tare_precise_port_init() ((void)(tare_lead_sleep.counts = 0))
#define TARE_PRECISE_STEP_USEC 0
#define TARE_PRECISE_PASS_USEC 0
#define TARE_PRECISE_MOST_LEARNT_USEC 0
#define TARE_PRECISE_MOST_LEAD_SET_USEC 0
#endif

typedef struct {
#ifdef TARE_ON_HRTIMERS
    hrtimer_t hrtimer;
#else
    struct wdog_s wdog;
#endif
    void (*callback)(void *argument);
    void *argument;
} tare_precise_port_timer;

/* For the probe: the core's timer once it has been set, a call after each callback, and a way to
 * start timers of its own. */
extern tare_precise_port_timer *tare_nuttx_core_timer;
extern void (*tare_nuttx_after_callback)(const tare_precise_port_timer *timer);
void tare_nuttx_start(tare_precise_port_timer *timer, uint32_t usec);

#define tare_precise_port_try_sleep tare_nuttx_try_sleep
#define tare_precise_port_can_block tare_nuttx_can_block

bool tare_nuttx_try_sleep(uint32_t usec);
bool tare_nuttx_can_block(void);
void tare_precise_port_set(tare_precise_port_timer *timer, uint32_t usec, void (*callback)(void *),
                           void *argument);
void tare_precise_port_cancel(tare_precise_port_timer *timer);
unsigned tare_precise_port_lock(void);
void tare_precise_port_unlock(unsigned key);

#ifdef __cplusplus
}
#endif

#endif
