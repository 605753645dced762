/* How each processor masks its interrupts, and where a sketch may give way to other work.
 * noInterrupts() cannot serve, since interrupts() does not put back what was there. */
#ifndef TARE_CONTEXT_H
#define TARE_CONTEXT_H

#include <Arduino.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined __AVR__
#include "tare_avr_cpu.h"
#if defined CPUINT_STATUS /* Its handlers leave the I bit set. */
#undef tare_precise_port_can_block
#define tare_precise_port_can_block() (SREG & _BV(SREG_I) && !CPUINT_STATUS)
#endif

#elif defined ARDUINO_ARCH_ESP32
#define TARE_HAS_THREADS
#define tare_precise_port_lock() portSET_INTERRUPT_MASK_FROM_ISR()
#define tare_precise_port_unlock(key) portCLEAR_INTERRUPT_MASK_FROM_ISR(key)
#define tare_precise_port_can_block() \
    (xPortCanYield() && xTaskGetSchedulerState() == taskSCHEDULER_RUNNING)

#elif defined ARDUINO_ARCH_ESP8266 /* Its yield() panics outside the sketch's own context. */
#define TARE_YIELD() optimistic_yield(1000)
#define tare_precise_port_lock() xt_rsil(15)
#define tare_precise_port_unlock(key) xt_wsr_ps(key)
#define tare_precise_port_can_block() tare_xtensa_is_unmasked()

static inline bool tare_xtensa_is_unmasked(void)
{
    const uint32_t status = xt_rsil(15);
    xt_wsr_ps(status);
    return !(status & 15);
}

#elif defined __ARM_ARCH_PROFILE && __ARM_ARCH_PROFILE == 'M'
#include "tare_cortex_m.h"
#define TARE_IS_UNMASKED() (!tare_cortex_m_is_masked())
#define tare_precise_port_lock tare_cortex_m_lock
#define tare_precise_port_unlock tare_cortex_m_unlock

/* A CH32 may run its sketch in user mode, which has no mstatus. */
#elif defined __riscv && !defined ARDUINO_ARCH_CH32 && !defined ARDUINO_ARCH_CH32V
#define TARE_RISCV_MIE 8
#define TARE_IS_UNMASKED tare_riscv_is_unmasked
#define tare_precise_port_lock tare_riscv_lock
#define tare_precise_port_unlock(key) __asm__ volatile("csrs mstatus, %0" ::"r"(key) : "memory")

static inline unsigned tare_riscv_lock(void)
{
    unsigned status;
    __asm__ volatile("csrrci %0, mstatus, %1" : "=r"(status) : "i"(TARE_RISCV_MIE) : "memory");
    return status & TARE_RISCV_MIE;
}

static inline bool tare_riscv_is_unmasked(void)
{
    const unsigned key = tare_riscv_lock();
    tare_precise_port_unlock(key);
#ifdef ARDUINO_ARCH_RP2040 /* Its handlers let interrupts in. */
    return key && !__get_current_exception();
#else
    return key;
#endif
}

#else /* Any wait may be in an interrupt for all we know, so none gives way. */
#define TARE_YIELD() ((void)0)
#define tare_precise_port_lock() 0U
#define tare_precise_port_unlock(key) ((void)(key))
#define tare_precise_port_can_block() true
#endif

#if defined ARDUINO_ARCH_RP2040 && defined __FREERTOS
extern volatile bool __freeRTOSinitted; /* The core's. */
#define TARE_HAS_THREADS
#define tare_precise_port_can_block() (TARE_IS_UNMASKED() && __freeRTOSinitted)
#elif defined TARE_IS_UNMASKED
#define tare_precise_port_can_block() TARE_IS_UNMASKED()
#endif

#if defined ARDUINO_ARCH_MBED || defined ARDUINO_NRF52_ADAFRUIT
#define TARE_HAS_THREADS
#endif
#ifndef TARE_YIELD
#define TARE_YIELD() yield()
#endif

/* Threads of a lower priority run only in delay(), which may be late by a tick or two. */
#ifdef TARE_HAS_THREADS
#define tare_give_way(usec) ((usec) >= 4000 ? delay((usec) / 2000) : TARE_YIELD())
#else
#define tare_give_way(usec) ((void)(usec), TARE_YIELD())
#endif

#ifdef __cplusplus
}
#endif

#endif
