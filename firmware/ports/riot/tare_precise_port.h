/* Precise waits on RIOT. The counter is the periph_timer below ZTIMER_USEC (ztimer_counter.c), or
 * the spare one that TARE_PRECISE_TIMER names (spare_counter.c). docs/riot.md has the variables.
 *
 * A callback's spin lets no interrupt in. On an ATmega they run on the stack of whichever thread
 * they find, and the idle thread's has room for one. */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include <stdbool.h>

#include "irq.h"
#include "periph/timer.h"
#include "thread.h"
#include "ztimer.h"
#include "ztimer/config.h"

#ifndef MODULE_ZTIMER_USEC
#error "tare: precise waits need USEMODULE += ztimer_usec"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* `make tare-gen` defines these. */
#ifndef TARE_USEC_LEAD_SET
#define TARE_USEC_LEAD_SET TARE_LEAD_LEARN
#endif
#ifndef TARE_USEC_LEAD_SLEEP
#define TARE_USEC_LEAD_SLEEP TARE_LEAD_LEARN
#endif

#if defined CLOCK_CORECLOCK && !defined CPU_NATIVE
#define TARE_CYCLES_USEC(cycles) ((cycles) * 1000UL / (CLOCK_CORECLOCK / 1000))
#else
#define TARE_CYCLES_USEC(cycles) ((cycles) / 16)
#endif
#define TARE_PRECISE_FIRST_LEAD_USEC TARE_MAX(TARE_CYCLES_USEC(4000), 100)
#define TARE_PRECISE_MOST_LEARNT_USEC TARE_MAX(TARE_CYCLES_USEC(6400), 250)
/* A callback's lead should outlast another ztimer's interrupt, and must not outlast the UART's
 * receiver: two bytes at 57600 baud on a slow processor, and one at 115200 on a quick one. */
#define TARE_PRECISE_MOST_LEAD_SET_USEC TARE_MIN(TARE_MAX(TARE_CYCLES_USEC(3400), 80), 212)

#define TARE_PRECISE_TIMERS 1
#define tare_precise_port_lock irq_disable
#define tare_precise_port_unlock irq_restore
#define tare_is_in_thread() (irq_is_enabled() && !irq_is_in() && thread_get_active())

void tare_precise_port_init(void);
void tare_precise_port_sleep(uint32_t usec);

/** False if the counter cannot run at TARE_PRECISE_HZ. tare_precise_init() then panics. */
bool tare_counter_start(void);

/** The rate that a timer runs at when it is asked for `hz`. */
#ifdef MODULE_PERIPH_TIMER_QUERY_FREQS
#define tare_real_hz timer_get_closest_freq
#else
#define tare_real_hz(dev, hz) (hz)
#endif

#ifdef TARE_PRECISE_TIMER

#define TARE_PRECISE_DEV TIMER_DEV(TARE_PRECISE_TIMER)
#if !defined TARE_PRECISE_HZ && !defined MEGA_TIMER1
#error "tare: set TARE_PRECISE_HZ to a rate that the spare timer can run at"
#endif
#ifndef TARE_PRECISE_BITS
#define TARE_PRECISE_BITS 16 /* RIOT does not say how wide a timer is. */
#endif

#define tare_precise_port_can_block tare_is_in_thread
#ifndef MEGA_TIMER1
void tare_spare_arm(uint32_t count);
#define tare_precise_port_arm tare_spare_arm
#endif

#else

#define TARE_PRECISE_DEV CONFIG_ZTIMER_USEC_DEV
#define TARE_PRECISE_HZ CONFIG_ZTIMER_USEC_BASE_FREQ
#define TARE_PRECISE_BITS CONFIG_ZTIMER_USEC_WIDTH

typedef ztimer_t tare_precise_port_timer;

extern bool tare_ztimer_is_held;

uint32_t tare_ztimer_time(uint32_t *high);
/** Leaves ztimer as it is in an application with no precise waits, until the next one. */
void tare_ztimer_release(void);
void tare_precise_port_set(ztimer_t *timer, uint32_t usec, void (*callback)(void *),
                           void *argument);

#define tare_precise_port_time(high) ((tare_low)tare_ztimer_time(high))
#ifdef ZTIMER_PERIPH_TIMER_OFFSET
#define tare_precise_port_skew() ZTIMER_PERIPH_TIMER_OFFSET
#endif
#define tare_precise_port_is_intact() tare_ztimer_is_held
#define tare_precise_port_can_block() (tare_ztimer_is_held && tare_is_in_thread())
#define tare_precise_port_cancel(timer) ztimer_remove(ZTIMER_USEC_BASE, timer)

#endif

#ifdef MEGA_TIMER1
#include "tare_atmega.h"
#else
/* Masked: on Kinetis, the timer's interrupt between the two halves of a reading makes it wrong. */
static inline uint32_t tare_precise_port_count(void)
{
    const unsigned key = irq_disable();
    const uint32_t count = timer_read(TARE_PRECISE_DEV);
    irq_restore(key);
    return count;
}
#endif

static inline bool tare_has_its_rate(void)
{
    const uint32_t real_hz = tare_real_hz(TARE_PRECISE_DEV, TARE_PRECISE_HZ);
    return real_hz == TARE_PRECISE_HZ;
}

#ifdef __cplusplus
}
#endif

#endif
