/* The counter of precise waits on an nRF51: the timer service's own TIMER0. */
#ifndef TARE_PRECISE_COUNTER_H
#define TARE_PRECISE_COUNTER_H

#include <stdint.h>

#define TARE_PRECISE_BITS 32
#define TARE_PRECISE_HZ 16000000
#define tare_precise_port_init() ((void)0)

/* Through the channel that the service leaves free. An interrupt that captures in between leaves a
 * later time there, which has come too. */
static inline __attribute__((always_inline)) uint32_t tare_precise_port_count(void)
{
    *(volatile uint32_t *)0x4000804C = 1;    /* TASKS_CAPTURE[3] */
    return *(volatile uint32_t *)0x4000854C; /* CC[3] */
}

#endif
