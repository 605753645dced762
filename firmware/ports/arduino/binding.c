/* What the binding keeps: with a spare timer, tare's own timer service on it. */
#include "tare_precise_port.h"

#if TARE_PRECISE_TIMER == 0
uint8_t tare_unserved_overflows;

#else
struct tare_clock tare_spare_clock;

static uint32_t read_spare(void)
{
    return TARE_CHOSEN(TCNT, );
}

/* Compare B, since Servo has the vector of compare A even on a timer that it does not use. Bits
 * are in the same places for every timer. */
static void arm_spare(uint32_t ticks)
{
    TARE_CHOSEN(OCR, B) = (uint16_t)(ticks - 1);
    TARE_CHOSEN(TIFR, ) = _BV(OCF1B);
}

static uint32_t usec_to_counts(uint32_t usec)
{
    return usec * (TARE_PRECISE_HZ / 1000000);
}

static const struct tare_counter spare = {.hz = 1000000,
                                          .tick_hz = TARE_PRECISE_HZ,
                                          .mask = 0xFFFF,
                                          .margin_ticks = 1,
                                          .arm_ticks = 24,
                                          .read = read_spare,
                                          .arm = arm_spare,
                                          .to_ticks = usec_to_counts};

ISR(TARE_CHOSEN(TIMER, _COMPB_vect))
{
    tare_clock_expire(&tare_spare_clock);
}

void tare_precise_port_init(void)
{
    if (tare_spare_clock.counter)
        return;
    TARE_CHOSEN(TCCR, A) = 0;
    TARE_CHOSEN(TCCR, B) = _BV(CS11);
    tare_clock_init(&tare_spare_clock, &spare);
    TARE_CHOSEN(TIMSK, ) = _BV(OCIE1B);
}
#endif
