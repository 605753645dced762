/* The 16-bit timer TARE_PRECISE_TIMER at F_CPU / TARE_AVR_PRESCALER, for a binding of precise
 * waits. avr_timer.c has its two interrupts. */
#ifndef TARE_AVR_TIMER_H
#define TARE_AVR_TIMER_H

#include "tare_avr_cpu.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TARE_AVR_JOIN(before, number, after) before##number##after
#define TARE_AVR_JOIN_VALUE(before, number, after) TARE_AVR_JOIN(before, number, after)
/** With Timer4, TARE_AVR(TCCR, B) is TCCR4B. Bits are in the same places for every timer. */
#define TARE_AVR(before, after) TARE_AVR_JOIN_VALUE(before, TARE_PRECISE_TIMER, after)

#define TARE_AVR_CLOCK_SELECT (TARE_AVR_PRESCALER == 8 ? _BV(CS11) : _BV(CS11) | _BV(CS10))
#define TARE_AVR_CAPTURE_BITS (_BV(ICNC1) | _BV(ICES1))

#define TARE_PRECISE_BITS 16
#define TARE_PRECISE_SMALL
#if TARE_AVR_PRESCALER <= 8 /* It takes more cycles than that to act on a reading. */
#define TARE_PRECISE_BRIEF_COUNT
#endif
#define TARE_PRECISE_HZ (F_CPU / TARE_AVR_PRESCALER)
#define TARE_PRECISE_MOST_LEAD_SET_USEC (8 * TARE_PRECISE_PASS_USEC)
#define TARE_PRECISE_FIRST_LEAD_USEC (8 * TARE_PRECISE_PASS_USEC)

/* The instruction after sei runs before any interrupt. simavr runs two. */
#define tare_precise_port_let_in() \
    __extension__({ __asm__ volatile("sei\n nop\n nop\n cli" ::: "memory"); })

extern uint32_t tare_avr_wraps;

/* The high byte comes from a latch. If an interrupt read the timer between our two bytes, we would
 * get its later one, and a time that has not come yet. */
TARE_AVR_INLINE uint16_t tare_precise_port_count(void)
{
    const uint8_t status = SREG;
    __asm__ volatile("cli");
    const uint16_t count = TARE_AVR(TCNT, );
    SREG = status;
    return count;
}

/** Leaves the count as it is, and what the application has set up for input capture and outputs. */
TARE_AVR_INLINE void tare_avr_timer_start(void)
{
    const uint8_t status = tare_avr_lock();
    TARE_AVR(TCCR, A) &= (uint8_t)~(_BV(WGM11) | _BV(WGM10));
    TARE_AVR(TCCR, B) = (TARE_AVR(TCCR, B) & TARE_AVR_CAPTURE_BITS) | TARE_AVR_CLOCK_SELECT;
    TARE_AVR(TIMSK, ) |= _BV(TOIE1);
    tare_avr_unlock(status);
}

/* The rest are called with interrupts off. */

/** Takes an overflow that is pending, so that the next one does not hide it. */
TARE_AVR_INLINE uint16_t tare_avr_time(uint32_t *wraps)
{
    uint16_t count = TARE_AVR(TCNT, );
    *wraps = tare_avr_wraps;
    if (TARE_AVR(TIFR, ) & _BV(TOV1)) {
        TARE_AVR(TIFR, ) = _BV(TOV1);
        tare_avr_wraps = ++*wraps;
        count = TARE_AVR(TCNT, );
    }
    return count;
}

/** Compare B, since Servo has the vector of compare A even on a timer that it does not use. `also`
 *  names other interrupts of the timer that are on for as long. */
TARE_AVR_INLINE void tare_avr_arm(uint16_t count, uint8_t also)
{
    TARE_AVR(OCR, B) = count - 1; /* The flag rises as the counter leaves the matching value. */
    TARE_AVR(TIFR, ) = _BV(OCF1B) | also;
    TARE_AVR(TIMSK, ) |= _BV(OCIE1B) | also;
}

TARE_AVR_INLINE void tare_avr_disarm(uint8_t also)
{
    TARE_AVR(TIMSK, ) &= (uint8_t)~(_BV(OCIE1B) | also);
}

#ifdef __cplusplus
}
#endif

#endif
