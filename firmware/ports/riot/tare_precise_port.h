/* Precise waits on RIOT's ZTIMER_USEC. The counter is the periph_timer below that clock, or the
 * spare one that TARE_PRECISE_TIMER names. docs/riot.md has the variables. */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include <stdbool.h>

#include "irq.h"
#include "periph/timer.h"
#include "ztimer.h"
#include "ztimer/config.h"

#ifndef MODULE_ZTIMER_USEC
#error "tare: precise waits need USEMODULE += ztimer_usec"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* `make tare-gen` defines these. Until then a wait is late, and still never early. */
#ifndef TARE_USEC_LEAD_SET
#define TARE_USEC_LEAD_SET 0
#endif
#ifndef TARE_USEC_LEAD_SLEEP
#define TARE_USEC_LEAD_SLEEP 0
#endif

#ifdef TARE_PRECISE_TIMER
#define TARE_PRECISE_DEV TIMER_DEV(TARE_PRECISE_TIMER)
#if !defined(TARE_PRECISE_HZ) && defined(MEGA_TIMER1)
#define TARE_PRECISE_HZ (CLOCK_CORECLOCK / 8)
#elif !defined(TARE_PRECISE_HZ)
#error "tare: set TARE_PRECISE_HZ to a rate that the spare timer can run at"
#endif
#ifndef TARE_PRECISE_BITS
#define TARE_PRECISE_BITS 16 /* RIOT does not say how wide a timer is. */
#endif
#else
#define TARE_PRECISE_DEV CONFIG_ZTIMER_USEC_DEV
#define TARE_PRECISE_HZ CONFIG_ZTIMER_USEC_BASE_FREQ
#define TARE_PRECISE_BITS CONFIG_ZTIMER_USEC_WIDTH
#endif

#define TARE_PRECISE_STEP_USEC (999999 / CONFIG_ZTIMER_USEC_BASE_FREQ + 1)

/* Beside a spare timer an on-demand clock is left to stop, and then cannot tell the time. */
#if !defined(TARE_PRECISE_TIMER) || !defined(MODULE_ZTIMER_ONDEMAND)
#define TARE_PRECISE_SERVICE_USEC() ((uint32_t)ztimer_now(ZTIMER_USEC))
#endif

#if defined(MEGA_TIMER1) && defined(TIMER_0)
/* On an ATmega, a call of timer_read() would make each wait later by microseconds. */
static inline __attribute__((always_inline)) uint16_t tare_precise_port_count(void)
{
    const mega_timer_t *timer = TIMER_0;
#ifdef TIMER_1
    timer = TARE_PRECISE_DEV == 1 ? TIMER_1 : timer;
#endif
#ifdef TIMER_2
    timer = TARE_PRECISE_DEV == 2 ? TIMER_2 : timer;
#endif
#ifdef TIMER_3
    timer = TARE_PRECISE_DEV == 3 ? TIMER_3 : timer;
#endif
    const uint8_t status = SREG;
    __asm__ volatile("cli"); /* An interrupt could change the latch that holds the high byte. */
    const uint16_t count = timer->CNT;
    SREG = status;
    return count;
}
#else
#define tare_precise_port_count() ((tare_precise_count)timer_read(TARE_PRECISE_DEV))
#endif

#define TARE_PRECISE_TIMERS 1
typedef ztimer_t tare_precise_port_timer;

#define tare_precise_port_lock irq_disable
#define tare_precise_port_unlock irq_restore
#define tare_precise_port_cancel(timer) ztimer_remove(ZTIMER_USEC, timer)

void tare_precise_port_init(void);
void tare_precise_port_sleep(uint32_t usec);
void tare_precise_port_set(ztimer_t *timer, uint32_t usec, void (*callback)(void *),
                           void *argument);

/* The probe needs these too. */

/** The rate of the counter below ZTIMER_USEC, as ztimer takes it. */
uint32_t tare_ztimer_base_hz(void);
/** False if the counter cannot run at TARE_PRECISE_HZ. tare_precise_init() then panics. */
bool tare_precise_port_start(void);
/** Keeps an on-demand clock running for its counter's sake, or ends that. Does not nest. */
void tare_precise_port_hold(bool hold);

#ifdef __cplusplus
}
#endif

#endif
