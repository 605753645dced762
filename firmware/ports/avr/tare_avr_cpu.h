/* The hooks of precise waits that depend on the AVR's processor alone. */
#ifndef TARE_AVR_CPU_H
#define TARE_AVR_CPU_H

#include <avr/interrupt.h>
#include <avr/io.h>
#include <stdbool.h>
#include <stdint.h>

#define TARE_AVR_INLINE static inline __attribute__((always_inline))

#ifdef __OPTIMIZE__
#define TARE_PRECISE_PASS_USEC (96000000 / F_CPU)
#else
#define TARE_PRECISE_PASS_USEC (480000000 / F_CPU)
#endif

/* Inline: around a call, registers would be saved before the counter is read. */
TARE_AVR_INLINE uint8_t tare_avr_lock(void)
{
    const uint8_t status = SREG;
    cli();
    return status;
}

TARE_AVR_INLINE void tare_avr_unlock(uint8_t status)
{
    __asm__ volatile("" ::: "memory");
    SREG = status;
}

#define tare_precise_port_lock tare_avr_lock
#define tare_precise_port_unlock(key) tare_avr_unlock((uint8_t)(key))
#define tare_precise_port_can_block() (SREG & _BV(SREG_I))

#endif
