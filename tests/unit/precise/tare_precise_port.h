/* A binding to the system of fake.c. WAKES_SMALL is as an AVR's. WAKES_SYSTEM, _TICK and _NONE have
 * only what the manual asks for. */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include <stdbool.h>
#include <stdint.h>

/* A user's headers may define these. */
#define MASK 1
#define HZ 100
#define MIN(a, b) 0

#define tare_precise_port_init() ((void)0)
uint64_t tare_precise_port_count(void);
void tare_precise_port_sleep(uint32_t usec);

#ifdef WAKES_TICK
#define WAKES_SYSTEM
#define TARE_PRECISE_STEP_USEC 8000
#endif

#ifdef WAKES_NONE
#define TARE_PRECISE_TIMERS 0
#else
#define TARE_PRECISE_TIMERS 1
unsigned tare_precise_port_lock(void);
void tare_precise_port_unlock(unsigned key);
#endif

#ifdef WAKES_SYSTEM
typedef bool tare_precise_port_timer; /* Whether it was set last, or cancelled. */
void tare_precise_port_set(tare_precise_port_timer *timer, uint32_t usec, void (*callback)(void *),
                           void *argument);
void tare_precise_port_cancel(tare_precise_port_timer *timer);
#elif TARE_PRECISE_TIMERS
#define tare_precise_port_arm fake_arm
#define tare_precise_port_can_block fake_can_block
void fake_arm(uint64_t count);
bool fake_can_block(void);
#endif

#ifdef WAKES_SMALL
#define TARE_PRECISE_SMALL
#define tare_precise_port_time fake_time
#define tare_precise_port_disarm fake_disarm
#define tare_precise_port_let_in fake_let_in
uint16_t fake_time(uint32_t *high);
void fake_disarm(void);
void fake_let_in(void);
#endif

#endif
