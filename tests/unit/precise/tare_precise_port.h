/* A binding to the fake system of test_precise.c. */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include <stdint.h>

#define TARE_PRECISE_TIMERS 1
#if HAS_CLOCK
#define TARE_PRECISE_SERVICE_USEC() fake_service_usec()
#endif
#define tare_precise_port_init() ((void)0)
#define tare_precise_port_lock() 0U
#define tare_precise_port_unlock(key) ((void)(key))

typedef struct fake_timer {
    int64_t due_ns;
    void (*callback)(void *);
    void *argument;
} tare_precise_port_timer;

uint32_t fake_service_usec(void);
uint64_t tare_precise_port_count(void);
void tare_precise_port_sleep(uint32_t usec);
void tare_precise_port_set(tare_precise_port_timer *timer, uint32_t usec, void (*callback)(void *),
                           void *argument);
void tare_precise_port_cancel(tare_precise_port_timer *timer);

#endif
