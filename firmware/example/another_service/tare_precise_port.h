/* Optional: precise waits on the service. */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include "service.h"

#define TARE_PRECISE_HZ COUNTER_HZ
#define TARE_PRECISE_BITS 32
#define tare_precise_port_count() COUNTER
#define tare_precise_port_init() ((void)0)
#define tare_precise_port_sleep delay

#define TARE_PRECISE_TIMERS 1
typedef struct alarm tare_precise_port_timer;
#define tare_precise_port_set(timer, usec, function, data) \
    ((timer)->callback = (function), (timer)->argument = (data), alarm_start(timer, usec))
#define tare_precise_port_cancel alarm_stop
#define tare_precise_port_lock interrupts_off
#define tare_precise_port_unlock interrupts_restore

#endif
