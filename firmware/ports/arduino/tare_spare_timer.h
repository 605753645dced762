/* The counter and the compare of a sketch that has a spare timer. Other code may still write to
 * that timer: the core's init() after a constructor, or Servo once it has many servos. That makes
 * waits late, never early. */
#ifndef TARE_SPARE_TIMER_H
#define TARE_SPARE_TIMER_H

#define TARE_AVR_PRESCALER 8
#include "tare_avr_timer.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TARE_PRECISE_TIMERS 1
#define tare_precise_port_init tare_spare_start
#define tare_precise_port_time tare_spare_time
#define tare_precise_port_arm tare_spare_arm
#define tare_precise_port_disarm() tare_avr_disarm(TARE_SPARE_RESTARTS)
#define tare_precise_port_is_intact tare_spare_is_intact
#define tare_precise_port_skew() tare_spare.skew

/* The time is tare_avr_wraps and the count, plus `skew`. */
extern struct tare_spare {
    uint16_t last_count; /* Since the last overflow. */
    uint16_t skew;       /* The counts by which other code has set the timer back. */
} tare_spare;

TARE_AVR_INLINE bool tare_spare_is_intact(void)
{
    return (TARE_AVR(TCCR, B) & ~TARE_AVR_CAPTURE_BITS) == TARE_AVR_CLOCK_SELECT;
}

void tare_spare_start(void);

/* The rest are called with interrupts off. */

/** How much time has passed under other settings is not known, so it goes on from the last reading.
 */
TARE_AVR_INLINE void tare_spare_take_back(void)
{
    tare_avr_timer_start();
    TARE_AVR(TCNT, ) = tare_spare.last_count;
    TARE_AVR(TIFR, ) = _BV(TOV1);
}

TARE_AVR_INLINE uint16_t tare_spare_time(uint32_t *high)
{
    if (!tare_spare_is_intact())
        tare_spare_take_back();
    uint16_t count = TARE_AVR(TCNT, );
    bool wrapped = TARE_AVR(TIFR, ) & _BV(TOV1);
    if (wrapped) {
        TARE_AVR(TIFR, ) = _BV(TOV1);
        count = TARE_AVR(TCNT, );
    } else if (count < tare_spare.last_count) {
        const uint16_t set_back = tare_spare.last_count - count;
        tare_spare.skew += set_back;
        wrapped = tare_spare.skew < set_back;
    }
    if (wrapped)
        tare_avr_wraps++;
    tare_spare.last_count = count;
    const uint16_t low = count + tare_spare.skew;
    *high = tare_avr_wraps;
    if (low < count)
        ++*high;
    return low;
}

/* A counter that is set back may never reach compare B. So compare C wakes us as it starts again,
 * and from then on we look every millisecond. */
#ifdef OCIE1C
#define TARE_SPARE_RESTARTS _BV(OCIE1C)
#else
#define TARE_SPARE_RESTARTS 0
#endif

TARE_AVR_INLINE void tare_spare_arm(uint16_t count)
{
    const uint16_t millisecond = TARE_PRECISE_HZ / 1000;
    if (tare_spare.skew && (uint16_t)(count - TARE_AVR(TCNT, )) > millisecond)
        count = TARE_AVR(TCNT, ) + millisecond;
    tare_avr_arm(count, TARE_SPARE_RESTARTS);
}

#ifdef __cplusplus
}
#endif

#endif
