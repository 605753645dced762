/* The interrupts of tare_avr_timer.h. */
#include "tare_precise.h"

#ifdef TARE_AVR_TIMER_H /* The application may have named another counter. */
uint32_t tare_avr_wraps;

ISR(TARE_AVR(TIMER, _OVF_vect))
{
    tare_avr_wraps++;
}

ISR(TARE_AVR(TIMER, _COMPB_vect))
{
    tare_precise_expire();
}
#endif
