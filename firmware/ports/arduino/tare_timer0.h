/* The counter of a sketch that has no spare timer: Timer0 and the core's count of its overflows.
 * Both are only read, so millis() and micros() are not affected. */
#ifndef TARE_TIMER0_H
#define TARE_TIMER0_H

#ifdef __cplusplus
extern "C" {
#endif

#define TARE_PRECISE_BITS 16
#define TARE_PRECISE_SMALL
#define TARE_PRECISE_HZ (F_CPU / 64)
#define TARE_PRECISE_TIMERS 0
#define tare_precise_port_init tare_timer0_start
#define tare_precise_port_time tare_timer0_time

extern volatile unsigned long timer0_overflow_count; /* The core's. */

extern struct tare_timer0 {
    /* With interrupts off, the core loses each overflow that comes while one is pending. */
    uint32_t lost_overflows;
    uint32_t pending_at; /* timer0_overflow_count, when one was last seen pending, */
    uint8_t pending_low; /* and the count then. */
    uint8_t top;         /* Widens the core's count of overflows. */
    uint8_t above_top;
} tare_timer0;

/* Constructors run before the core starts the timer. It will set the same two bits. */
TARE_AVR_INLINE void tare_timer0_start(void)
{
    if (!(TCCR0B & (_BV(CS02) | _BV(CS01) | _BV(CS00))))
        TCCR0B |= _BV(CS01) | _BV(CS00);
}

TARE_AVR_INLINE uint16_t tare_precise_port_count(void)
{
    const uint8_t status = tare_avr_lock();
    uint8_t low = TCNT0;
    uint8_t high = *(volatile uint8_t *)&timer0_overflow_count;
    if (__builtin_expect(TIFR0 & _BV(TOV0), 0)) {
        low = TCNT0;
        high++;
        if (tare_timer0.pending_at == timer0_overflow_count && low < tare_timer0.pending_low)
            tare_timer0.lost_overflows++;
        tare_timer0.pending_at = timer0_overflow_count;
        tare_timer0.pending_low = low;
    }
    high += (uint8_t)tare_timer0.lost_overflows;
    tare_avr_unlock(status);
    return (uint16_t)(high << 8 | low);
}

/** With interrupts off. */
TARE_AVR_INLINE uint16_t tare_timer0_time(uint32_t *high)
{
    tare_timer0_start();
    const uint16_t count = tare_precise_port_count();
    uint32_t overflows = timer0_overflow_count + tare_timer0.lost_overflows;
    if ((uint8_t)overflows != count >> 8) /* One is pending. */
        overflows++;
    if ((uint8_t)(overflows >> 24) < tare_timer0.top)
        tare_timer0.above_top++;
    tare_timer0.top = (uint8_t)(overflows >> 24);
    *high = (uint32_t)tare_timer0.above_top << 24 | overflows >> 8;
    return count;
}

#ifdef __cplusplus
}
#endif

#endif
