/* Precise waits in a sketch. Like delay(), a sleep calls yield() until it is near its end. */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include "tare_choice.h"
#include "tare_context.h"

#if TARE_PRECISE_TIMER && !defined TARE_ON_AVR_TIMER
#error "TARE_PRECISE_TIMER is only for an ATmega on the classic AVR core"
#elif !defined TARE_CHOICE_POSSIBLE
#error "TARE_PRECISE_TIMER must be a 16-bit timer of this chip (1, 3, 4 or 5), at 8 or 16 MHz"
#elif TARE_PRECISE_TIMER
#include "tare_spare_timer.h"
#elif defined TARE_ON_AVR_TIMER
#include "tare_timer0.h"
#elif defined TARE_ON_SYSTICK
#include "tare_systick.h"
#elif defined TARE_ON_SYSTEM_TIMER
#include "tare_system_timer.h"
#else
#include "tare_micros.h"
#endif

#ifndef tare_precise_port_sleep
#define tare_precise_port_sleep tare_give_way
#endif
#define TARE_PRECISE_MOST_LEARNT_USEC 1000 /* A sketch's yield() may take long. */

#endif
