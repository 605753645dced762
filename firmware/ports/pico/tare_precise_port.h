/* Precise waits on the Raspberry Pi Pico's SDK, by the system timer. Every call works on either
 * core. Callbacks run on the one that first called tare_precise_init(). */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include "hardware/timer.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TARE_PRECISE_BITS 32
#define TARE_PRECISE_HZ 1000000
#define TARE_PRECISE_TIMERS 1
#define TARE_PRECISE_SHARED _Atomic
#define TARE_PRECISE_FIRST_LEAD_USEC 20

#define tare_precise_port_count time_us_32
#define tare_precise_port_time tare_pico_time
#define tare_precise_port_arm tare_pico_arm
#define tare_precise_port_disarm tare_pico_disarm
#define tare_precise_port_can_block tare_pico_can_block

static inline uint32_t tare_pico_time(uint32_t *high)
{
    const uint64_t usec = time_us_64();
    *high = (uint32_t)(usec >> 32);
    return (uint32_t)usec;
}

void tare_pico_arm(uint32_t usec);
void tare_pico_disarm(void);
bool tare_pico_can_block(void);
void tare_precise_port_init(void);
void tare_precise_port_sleep(uint32_t usec);
unsigned tare_precise_port_lock(void);
void tare_precise_port_unlock(unsigned key);

#ifdef __cplusplus
}
#endif

#endif
