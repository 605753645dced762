/* What a binding may leave out. docs/precise.md has the meaning of each name. */
#ifndef TARE_PRECISE_DEFAULTS_H
#define TARE_PRECISE_DEFAULTS_H

#include "tare_precise.h"

#if TARE_PRECISE_BITS > 64 || TARE_PRECISE_BITS < 8 || \
    (TARE_PRECISE_BITS < 16 && !defined tare_precise_port_time)
#error "tare: TARE_PRECISE_BITS must be from 16 to 64"
#endif

/* The core widens the counter, unless the port does or it is wide already. */
#if TARE_PRECISE_BITS < 64 && !defined tare_precise_port_time
#define TARE_WIDENS 1
#else
#define TARE_WIDENS 0
#endif

#if TARE_WIDENS && !TARE_PRECISE_TIMERS && defined TARE_PRECISE_SERVICE_USEC
#error "tare: TARE_PRECISE_SERVICE_USEC is gone. See docs/changelog.md"
#endif

/* A binding with callbacks has a lock of its own. */
#if TARE_PRECISE_TIMERS || defined tare_precise_port_lock
#elif TARE_PRECISE_BITS == 64
#define tare_precise_port_lock() 0U
#define tare_precise_port_unlock(key) ((void)(key))
#elif defined __ARM_ARCH_PROFILE && __ARM_ARCH_PROFILE == 'M'
#define tare_precise_port_lock()                                                  \
    __extension__({                                                               \
        unsigned tare_key;                                                        \
        __asm__ volatile("mrs %0, primask\n cpsid i" : "=r"(tare_key)::"memory"); \
        tare_key;                                                                 \
    })
#define tare_precise_port_unlock(key) __asm__ volatile("msr primask, %0" ::"r"(key) : "memory")
#elif defined __AVR__
#define tare_precise_port_lock()                                              \
    __extension__({                                                           \
        uint8_t tare_key;                                                     \
        __asm__ volatile("in %0, __SREG__\n cli" : "=r"(tare_key)::"memory"); \
        tare_key;                                                             \
    })
#define tare_precise_port_unlock(key) \
    __asm__ volatile("out __SREG__, %0" ::"r"((uint8_t)(key)) : "memory")
#elif defined __unix__
#include <pthread.h>
#define TARE_LOCKS_BY_MUTEX
extern pthread_mutex_t tare_time_mutex;
#define tare_precise_port_lock() ((unsigned)pthread_mutex_lock(&tare_time_mutex))
#define tare_precise_port_unlock(key) ((void)(key), pthread_mutex_unlock(&tare_time_mutex))
#else
#error "tare: the binding needs the macro tare_precise_port_lock. See docs/changelog.md"
#endif

#ifndef tare_precise_port_can_block
#define tare_precise_port_can_block() true
#endif
#ifndef tare_precise_port_poll
#define tare_precise_port_poll() ((void)0)
#endif
#ifndef tare_precise_port_try_sleep
#define tare_precise_port_try_sleep(usec) (tare_precise_port_sleep(usec), true)
#endif
#ifndef tare_precise_port_relax
#define tare_precise_port_relax() ((void)0)
#endif
#ifndef tare_precise_port_disarm
#define tare_precise_port_disarm() ((void)0)
#endif
#ifndef tare_precise_port_is_intact
#define tare_precise_port_is_intact() true
#endif
#ifndef tare_precise_port_skew
#define tare_precise_port_skew() 0U
#endif

#ifndef TARE_PRECISE_SHARED
#define TARE_PRECISE_SHARED
#endif
#ifndef TARE_PRECISE_STEP_USEC
#define TARE_PRECISE_STEP_USEC 1
#endif
#ifdef TARE_PRECISE_PASS_USEC
#elif defined __AVR__
#define TARE_PRECISE_PASS_USEC 6
#else
#define TARE_PRECISE_PASS_USEC 2
#endif
#ifndef TARE_PRECISE_FIRST_LEAD_USEC
#define TARE_PRECISE_FIRST_LEAD_USEC 50
#endif
#ifndef TARE_PRECISE_MOST_LEARNT_USEC
#define TARE_PRECISE_MOST_LEARNT_USEC 250
#endif
#ifndef TARE_PRECISE_TOLERANCE_USEC
#define TARE_PRECISE_TOLERANCE_USEC 0
#endif
#ifndef TARE_PRECISE_WAKES_PER_CUT
#define TARE_PRECISE_WAKES_PER_CUT 32
#endif
#ifndef TARE_PRECISE_MOST_LEAD_SET_USEC
#ifdef tare_precise_port_arm
#define TARE_PRECISE_MOST_LEAD_SET_USEC 50
#else
#define TARE_PRECISE_MOST_LEAD_SET_USEC 200
#endif
#endif

#endif
