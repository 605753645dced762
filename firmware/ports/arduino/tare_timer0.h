/* The counter of a sketch that has no spare timer: Timer0 and the core's count of its overflows.
 * Both are only read, so millis() and micros() are not affected. */
#ifndef TARE_TIMER0_H
#define TARE_TIMER0_H

#ifdef __cplusplus
extern "C" {
#endif

#define TARE_PRECISE_BITS 8
#define TARE_PRECISE_SMALL
#define TARE_PRECISE_HZ (F_CPU / 64)
#define TARE_PRECISE_TIMERS 0
#define tare_precise_port_count() TCNT0
#define tare_precise_port_init tare_timer0_start
#define tare_precise_port_time tare_timer0_time

extern volatile unsigned long timer0_overflow_count; /* The core's. */

extern struct tare_timer0 {
    uint32_t lost_overflows; /* With interrupts off, the core loses those that come while one is
                                pending. */
    uint32_t last_overflows; /* Of the last reading. */
    uint8_t last_count;
    uint8_t overflow_wraps;
} tare_timer0;

/* Constructors run before the core starts the timer. It will set the same two bits. */
TARE_AVR_INLINE void tare_timer0_start(void)
{
    if (!(TCCR0B & (_BV(CS02) | _BV(CS01) | _BV(CS00))))
        TCCR0B |= _BV(CS01) | _BV(CS00);
}

/** With interrupts off. */
TARE_AVR_INLINE uint16_t tare_timer0_time(uint32_t *high)
{
    tare_timer0_start();
    uint32_t overflows = timer0_overflow_count + tare_timer0.lost_overflows;
    uint8_t count = TCNT0;
    if (TIFR0 & _BV(TOV0)) {
        count = TCNT0;
        overflows++;
    }
    const int32_t ahead =
        (int32_t)(overflows - tare_timer0.last_overflows) - (count < tare_timer0.last_count);
    if (ahead < 0) {
        tare_timer0.lost_overflows -= (uint32_t)ahead;
        overflows -= (uint32_t)ahead;
    }
    if (overflows < tare_timer0.last_overflows)
        tare_timer0.overflow_wraps++;
    tare_timer0.last_overflows = overflows;
    tare_timer0.last_count = count;
    *high = (uint32_t)tare_timer0.overflow_wraps << 24 | overflows >> 8;
    return (uint16_t)((uint16_t)overflows << 8 | count);
}

#ifdef __cplusplus
}
#endif

#endif
