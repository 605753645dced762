/* Precise waits on an nRF51: the timer service's own TIMER0, and the channel that it leaves free.
 */
#ifndef TARE_PRECISE_COUNTER_H
#define TARE_PRECISE_COUNTER_H

#include "nrf51.h"

#define TARE_PRECISE_BITS 32
#define TARE_PRECISE_HZ 16000000
#define TARE_PRECISE_PASS_USEC 6
#define tare_precise_port_init() \
    ((void)(TARE_TIMER_INTERRUPT_ON(0) = TARE_TIMER_ON_MATCH(TARE_PRECISE_CHANNEL)))
#define tare_precise_port_count tare_nrf51_count
#define tare_precise_port_arm(count) tare_nrf51_arm(TARE_PRECISE_CHANNEL, count)

#endif
