/* The counter of the RP2040, the RP2350 and the ESP32s: 64 bits of microseconds that both cores
 * read alike. It runs before any constructor, and needs no interrupt. */
#ifndef TARE_SYSTEM_TIMER_H
#define TARE_SYSTEM_TIMER_H

#ifdef ARDUINO_ARCH_ESP32
#include <esp_timer.h>
#define TARE_SYSTEM_USEC() ((uint64_t)esp_timer_get_time())
#define tare_precise_port_count() ((uint32_t)esp_timer_get_time())
#else
#include <hardware/timer.h>
#define TARE_SYSTEM_USEC time_us_64
#define tare_precise_port_count time_us_32
#endif

#define TARE_COUNTER_NAME "system"
#define TARE_PRECISE_BITS 32
#define TARE_PRECISE_HZ 1000000
#define TARE_PRECISE_TIMERS 0
#define TARE_PRECISE_SHARED _Atomic
#define tare_precise_port_init() ((void)0)
#define tare_precise_port_time tare_system_time

static inline uint32_t tare_system_time(uint32_t *high)
{
    const uint64_t usec = TARE_SYSTEM_USEC();
    *high = (uint32_t)(usec >> 32);
    return (uint32_t)usec;
}

#endif
