/* Precise waits on a 16-bit timer of an AVR: its counter, its overflow and its compare B.
 *
 * That is Timer5 at F_CPU / 8 where the chip has it. Else it is the timer service's Timer1, at the
 * service's rate. -DTARE_PRECISE_TIMER=N chooses another, or 1 to take no timer of its own. */
#ifndef TARE_PRECISE_COUNTER_H
#define TARE_PRECISE_COUNTER_H

#ifndef TARE_PRECISE_TIMER
#include <avr/io.h>
#ifdef TCNT5
#define TARE_PRECISE_TIMER 5
#else
#define TARE_PRECISE_TIMER 1
#endif
#endif

#define TARE_AVR_PRESCALER (TARE_PRECISE_TIMER == 1 ? 64 : 8)
#include "tare_avr_timer.h"

#define tare_precise_port_init tare_avr_timer_start
#define tare_precise_port_time tare_avr_time
#define tare_precise_port_arm(count) tare_avr_arm(count, 0)
#define tare_precise_port_disarm() tare_avr_disarm(0)

#endif
