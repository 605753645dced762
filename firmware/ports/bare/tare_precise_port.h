/* Precise waits on a bare board. The port's "tare_precise_counter.h" names the counter, or the file
 * that -DTARE_PRECISE_COUNTER='"file.h"' names. Unless that gives a compare too, wakes come from
 * tare's timer service, on the board's first clock. */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include <stddef.h>

#include "tare_board.h"

#ifndef TARE_PRECISE_COUNTER
#define TARE_PRECISE_COUNTER "tare_precise_counter.h"
#endif
#include TARE_PRECISE_COUNTER

#define TARE_PRECISE_TIMERS 1
#define tare_precise_port_idle tare_cpu_idle
#ifndef tare_precise_port_lock
#define tare_precise_port_lock tare_cpu_lock
#define tare_precise_port_unlock tare_cpu_unlock
#define tare_precise_port_can_block tare_board_can_block

static inline bool tare_board_can_block(void)
{
    const unsigned key = tare_cpu_lock();
    const bool can = tare_cpu_can_idle(key);
    tare_cpu_unlock(key);
    return can;
}
#endif

#ifndef tare_precise_port_arm
typedef struct tare_timer tare_precise_port_timer;

#define tare_precise_port_cancel(timer) tare_timer_cancel(tare_board_clock(0, NULL), timer)

static inline void tare_precise_port_set(tare_precise_port_timer *timer, uint32_t usec,
                                         void (*callback)(void *), void *argument)
{
    timer->callback = callback;
    timer->argument = argument;
    tare_timer_set(tare_board_clock(0, NULL), timer, usec);
}
#endif

#endif
