/* Precise waits on tare's own timer service, and on the board's first clock.
 * -DTARE_PRECISE_COUNTER='"file.h"' names a counter other than the port's. */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include <stddef.h>

#include "tare_board.h"

#ifndef TARE_PRECISE_COUNTER
#define TARE_PRECISE_COUNTER "tare_precise_counter.h"
#endif
#include TARE_PRECISE_COUNTER

#ifdef __AVR__ /* Around a call, registers would be saved before the counter is read. */
#include <avr/interrupt.h>
#define tare_precise_port_lock() \
    __extension__({              \
        uint8_t status = SREG;   \
        cli();                   \
        status;                  \
    })
#define tare_precise_port_unlock(key)      \
    do {                                   \
        __asm__ volatile("" ::: "memory"); \
        SREG = (uint8_t)(key);             \
    } while (0)
#else
#define tare_precise_port_lock tare_cpu_lock
#define tare_precise_port_unlock tare_cpu_unlock
#endif

#define TARE_PRECISE_TIMERS 1
typedef struct tare_timer tare_precise_port_timer;

#define tare_precise_port_clock() tare_board_clock(0, NULL)

#define tare_precise_port_sleep(usec) tare_sleep(tare_precise_port_clock(), usec)
#define tare_precise_port_cancel(timer) tare_timer_cancel(tare_precise_port_clock(), timer)

static inline void tare_precise_port_set(tare_precise_port_timer *timer, uint32_t usec,
                                         void (*callback)(void *), void *argument)
{
    timer->callback = callback;
    timer->argument = argument;
    tare_timer_set(tare_precise_port_clock(), timer, usec);
}

#endif
