/* Timer 0 is ztimer's Timer1. Timer 1 is a spare one, Timer3. */
#include <avr/interrupt.h>

#include "standin.h"

#define PRESCALE_8 2
#define PRESCALE_64 3
#define HIGH_BITS 0x70000 /* With the module kinetis, timers are wider than tare is told. */

static void (*on_compare)(void *, int);

int timer_init(unsigned timer, uint32_t hz, void (*callback)(void *, int), void *arg)
{
    (void)arg;
    if (hz != F_CPU / 64 && hz != F_CPU / 8)
        return -1;
    *(timer ? &TCCR3B : &TCCR1B) = hz == F_CPU / 8 ? PRESCALE_8 : PRESCALE_64;
    *(timer ? &TCNT3 : &TCNT1) = 0;
    on_compare = callback;
    return 0;
}

/* On Kinetis, an interrupt in the middle of a reading makes it step back. Here, one comes in every
 * seventh reading that lets it. */
uint32_t timer_read(unsigned timer)
{
    uint32_t count = timer ? TCNT3 : TCNT1;
#ifdef MODULE_KINETIS
    count += HIGH_BITS;
    static uint8_t readings;
    if (irq_is_enabled() && ++readings == 7) {
        readings = 0;
        return count - 100;
    }
#endif
    return count;
}

void timer_set_absolute(unsigned timer, int channel, uint32_t count)
{
    (void)timer;
    (void)channel;
    if (count < HIGH_BITS)
        standin_halt("a compare that has long passed");
    OCR3A = (uint16_t)count;
    TIFR3 = _BV(OCF3A);
    TIMSK3 |= _BV(OCIE3A);
}

ISR(TIMER3_COMPA_vect)
{
    on_compare(NULL, 0);
}

ISR(TIMER3_COMPB_vect)
{
    on_compare(NULL, 1);
}
