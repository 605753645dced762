/* For probe/pace.c alone: an interrupt that notes how long it is kept waiting. It is compare B of
 * Timer0, at the rate that Arduino's core runs it at, so it comes every 64 x 256 cycles. */
#ifndef TARE_AVR_WITNESS_H
#define TARE_AVR_WITNESS_H

#include <avr/interrupt.h>

#define TARE_WITNESS_PERIOD (64U * 256 / TARE_AVR_PRESCALER) /* On the precise counter. */

static struct {
    uint16_t origin; /* Half a period before the first interrupt. */
    uint16_t soonest, latest;
    uint8_t skips, control, compare;
    bool on;
} witness;

ISR(TIMER0_COMPB_vect)
{
    const uint16_t count = TARE_AVR(TCNT, );
    if (witness.skips) {
        witness.skips--;
        return;
    }
    if (!witness.latest)
        witness.origin = count - TARE_WITNESS_PERIOD / 2;
    const uint16_t phase = (uint16_t)(count - witness.origin) % TARE_WITNESS_PERIOD;
    witness.soonest = TARE_MIN(witness.soonest, phase);
    witness.latest = TARE_MAX(witness.latest, phase);
}

static void tare_witness_start(void)
{
    witness.soonest = UINT16_MAX;
    witness.latest = 0;
    witness.control = TCCR0B;
    witness.compare = OCR0B;
    witness.on = true;
    TCCR0B = _BV(CS01) | _BV(CS00);
    if (!(TCCR0A & _BV(COM0B1))) /* Away from the overflow's interrupt, unless it drives a pin. */
        OCR0B = 128;
    /* The flag may be up from before, and a new compare takes effect at the next overflow. */
    witness.skips = 2;
    TIMSK0 |= _BV(OCIE0B);
}

static inline void tare_witness_stop(void)
{
    if (!witness.on)
        return;
    witness.on = false;
    TIMSK0 &= (uint8_t)~_BV(OCIE0B);
    OCR0B = witness.compare;
    TCCR0B = witness.control;
}

/** The longest wait between start and stop. */
static uint16_t tare_witness_counts(void)
{
    return witness.latest ? witness.latest - witness.soonest : 0;
}

#endif
