/* Precise waits in a sketch. Like delay(), a sleep calls yield() until it is near its end. */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include "tare_avr_cpu.h"
#include "tare_choice.h"

#ifndef TARE_CHOICE_POSSIBLE
#error "TARE_PRECISE_TIMER must be a 16-bit timer of this chip (1, 3, 4 or 5), at 8 or 16 MHz"
#elif TARE_PRECISE_TIMER == 0
#include "tare_timer0.h"
#else
#include "tare_spare_timer.h"
#endif

#define tare_precise_port_sleep(usec) ((void)(usec), yield())
#define TARE_PRECISE_MOST_LEARNT_USEC 1000 /* A sketch's yield() may take long. */

#endif
