/* The probe's timed calls, on RIOT. tare_probe.h has the contract. */
#ifndef TARE_PORT_H
#define TARE_PORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Beside ztimer, xtimer is another name for ZTIMER_USEC or a layer on it. */
#if defined(MODULE_ZTIMER_USEC) || defined(MODULE_ZTIMER_MSEC)
#define TARE_ON_ZTIMER 1
#include "ztimer_calls.h"
#else
#define TARE_ON_ZTIMER 0
#include "xtimer_calls.h"
#endif

#ifdef TARE_MARKER_PIN
#include "periph/gpio.h"
#define TARE_MARKER GPIO_PIN(TARE_MARKER_PORT, TARE_MARKER_PIN)
#define tare_port_mark(high) ((high) ? gpio_set(TARE_MARKER) : gpio_clear(TARE_MARKER))
#else
#define tare_port_mark(high) ((void)(high))
#endif

static inline void tare_port_timer_init(tare_port_timer *timer, void (*callback)(void *))
{
    *timer = (tare_port_timer){.callback = callback};
}

/* Awake, since a processor that need not wake up is the best case. Without the barrier, LTO drops
 * stores to a timer on the stack, which nothing but the interrupt reads. */
static inline void tare_port_wait(const volatile bool *flag)
{
    do
        __asm__ volatile("" ::: "memory");
    while (!*flag);
}

#endif
