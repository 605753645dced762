/* What the binding keeps on an AVR's timers, and a spare timer's interrupts. */
#include "tare_precise.h"

#if TARE_PRECISE_TIMER
uint32_t tare_avr_wraps;
struct tare_spare tare_spare;

void tare_spare_start(void)
{
    const uint8_t status = tare_avr_lock();
    if (!tare_spare_is_intact())
        tare_spare_take_back();
    tare_avr_timer_start();
#ifdef OCIE1C
    TARE_AVR(OCR, C) = 1; /* A write of the count blocks a match at 0. */
#endif
    tare_avr_unlock(status);
}

/* Under other settings an overflow says nothing of the time. */
ISR(TARE_AVR(TIMER, _OVF_vect))
{
    if (tare_spare_is_intact()) {
        tare_avr_wraps++;
        tare_spare.last_count = 0;
    } else {
        tare_spare_take_back();
    }
}

ISR(TARE_AVR(TIMER, _COMPB_vect))
{
    tare_precise_expire();
}

#ifdef OCIE1C
ISR(TARE_AVR(TIMER, _COMPC_vect), ISR_ALIASOF(TARE_AVR(TIMER, _COMPB_vect)));
#endif

#elif defined TARE_ON_AVR_TIMER
struct tare_timer0 tare_timer0;
#endif
