/* Lets an application's own sources build into its probe before there is a profile. It has each
 * name that `tare gen` writes for a profile, with a value that is safe but was not measured. */
#ifndef TARE_UNCALIBRATED_CONSTANTS_H
#define TARE_UNCALIBRATED_CONSTANTS_H

#include <stdint.h>

#include "tare_precise_port.h"

#if defined TARE_THREADS && !defined configTICK_RATE_HZ
#include TARE_THREADS
#endif

#ifdef configCPU_CLOCK_HZ
#define TARE_PROBE_CPU_HZ configCPU_CLOCK_HZ
#elif defined SYS_CLK_HZ
#define TARE_PROBE_CPU_HZ SYS_CLK_HZ
#else
#define TARE_PROBE_CPU_HZ SystemCoreClock
#endif

/* Those of --conv. Time rounds down and ticks round up. Unlike gen's, these divide. */
#define TARE_PROBE_CONVERSION(name, times, over, round)                                            \
    static inline uint64_t name(uint64_t from)                                                     \
    {                                                                                              \
        const uint64_t whole = from / (over), rest = (from % (over) * (times) + (round)) / (over); \
        return whole > (UINT64_MAX - rest) / (times) ? UINT64_MAX : whole * (times) + rest;        \
    }                                                                                              \
    static inline uint32_t name##_short(uint32_t from)                                             \
    {                                                                                              \
        return name(from) < UINT32_MAX ? (uint32_t)name(from) : UINT32_MAX;                        \
    }
#define TARE_PROBE_CONVERSIONS(clock, hz)                                        \
    TARE_PROBE_CONVERSION(tare_##clock##_ticks_to_ns, 1000000000, hz, 0)         \
    TARE_PROBE_CONVERSION(tare_##clock##_ticks_to_us, 1000000, hz, 0)            \
    TARE_PROBE_CONVERSION(tare_##clock##_ns_to_ticks, hz, 1000000000, 999999999) \
    TARE_PROBE_CONVERSION(tare_##clock##_us_to_ticks, hz, 1000000, 999999)

#define TARE_USEC_HZ 1000000
#define TARE_USEC_CPU_HZ TARE_PROBE_CPU_HZ
#define TARE_USEC_ASSERT_CPU_HZ(hz) extern void tare_any_cpu_rate(char[1])
#define TARE_USEC_ADJUST_SET 0
#define TARE_USEC_ADJUST_SLEEP 0
#define TARE_USEC_ADJUST_CLOCK_START 0
#define TARE_USEC_PAD_SET 1
#define TARE_USEC_PAD_SLEEP 1
#define TARE_USEC_LEAD_SET 4294967295
#define TARE_USEC_LEAD_SLEEP 4294967295
#define TARE_USEC_FLOOR_SET 0
#define TARE_USEC_FLOOR_SLEEP 0
#define TARE_USEC_SHORTEST_SAFE_SET 0
#define TARE_USEC_SHORTEST_SAFE_SLEEP 0
TARE_PROBE_CONVERSIONS(usec, TARE_USEC_HZ)
#define TARE_USEC_TICKS_TO_NS_SHORT_MAX 4294967u
#define TARE_USEC_TICKS_TO_NS_SHORT_ERROR 0u
#define TARE_USEC_TICKS_TO_US_SHORT_MAX 4294967295u
#define TARE_USEC_TICKS_TO_US_SHORT_ERROR 0u
#define TARE_USEC_NS_TO_TICKS_SHORT_MAX 4294967295u
#define TARE_USEC_NS_TO_TICKS_SHORT_ERROR 0u
#define TARE_USEC_US_TO_TICKS_SHORT_MAX 4294967295u
#define TARE_USEC_US_TO_TICKS_SHORT_ERROR 0u

#ifdef tare_cmsis_delay_ms
#define TARE_MSEC_HZ 1000
#define TARE_MSEC_CPU_HZ TARE_PROBE_CPU_HZ
#define TARE_MSEC_ASSERT_CPU_HZ(hz) extern void tare_any_cpu_rate(char[1])
#define TARE_MSEC_ADJUST_SET 0
#define TARE_MSEC_ADJUST_SLEEP 0
#define TARE_MSEC_ADJUST_CLOCK_START 0
#define TARE_MSEC_PAD_SET 1
#define TARE_MSEC_PAD_SLEEP 1
#define TARE_MSEC_LEAD_SET 4294967295
#define TARE_MSEC_LEAD_SLEEP 4294967295
#define TARE_MSEC_FLOOR_SET 0
#define TARE_MSEC_FLOOR_SLEEP 0
#define TARE_MSEC_SHORTEST_SAFE_SET 0
#define TARE_MSEC_SHORTEST_SAFE_SLEEP 0
TARE_PROBE_CONVERSIONS(msec, TARE_MSEC_HZ)
#define TARE_MSEC_TICKS_TO_NS_SHORT_MAX 4294u
#define TARE_MSEC_TICKS_TO_NS_SHORT_ERROR 0u
#define TARE_MSEC_TICKS_TO_US_SHORT_MAX 4294967u
#define TARE_MSEC_TICKS_TO_US_SHORT_ERROR 0u
#define TARE_MSEC_NS_TO_TICKS_SHORT_MAX 4294967295u
#define TARE_MSEC_NS_TO_TICKS_SHORT_ERROR 0u
#define TARE_MSEC_US_TO_TICKS_SHORT_MAX 4294967295u
#define TARE_MSEC_US_TO_TICKS_SHORT_ERROR 0u
#endif

#ifdef configTICK_RATE_HZ
#define TARE_TICK_HZ configTICK_RATE_HZ
#elif defined TARE_THREADS
#define TARE_TICK_HZ TARE_THREADS_TICK_HZ
#endif
#ifdef TARE_TICK_HZ
#define TARE_TICK_CPU_HZ TARE_PROBE_CPU_HZ
#define TARE_TICK_ASSERT_CPU_HZ(hz) extern void tare_any_cpu_rate(char[1])
#define TARE_TICK_ADJUST_SET 0
#define TARE_TICK_ADJUST_SLEEP 0
#define TARE_TICK_ADJUST_CLOCK_START 0
#define TARE_TICK_PAD_SET 1
#define TARE_TICK_PAD_SLEEP 1
#define TARE_TICK_LEAD_SET 4294967295
#define TARE_TICK_LEAD_SLEEP 4294967295
#define TARE_TICK_FLOOR_SET 0
#define TARE_TICK_FLOOR_SLEEP 0
#define TARE_TICK_SHORTEST_SAFE_SET 0
#define TARE_TICK_SHORTEST_SAFE_SLEEP 0
TARE_PROBE_CONVERSIONS(tick, TARE_TICK_HZ)
#define TARE_TICK_TICKS_TO_NS_SHORT_MAX (4u * TARE_TICK_HZ)
#define TARE_TICK_TICKS_TO_NS_SHORT_ERROR 0u
#define TARE_TICK_TICKS_TO_US_SHORT_MAX (4294u * TARE_TICK_HZ)
#define TARE_TICK_TICKS_TO_US_SHORT_ERROR 0u
#define TARE_TICK_NS_TO_TICKS_SHORT_MAX 4294967295u
#define TARE_TICK_NS_TO_TICKS_SHORT_ERROR 0u
#define TARE_TICK_US_TO_TICKS_SHORT_MAX 4294967295u
#define TARE_TICK_US_TO_TICKS_SHORT_ERROR 0u
#endif

#endif
