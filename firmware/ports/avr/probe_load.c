/* Background load for the probe. Apart from board.c, so that applications keep Timer0. */
#include "tare_board.h"

#include <avr/interrupt.h>
#include <avr/io.h>

ISR(TIMER0_OVF_vect)
{
    for (volatile uint8_t turns = 24; turns; turns--) {
    }
}

void tare_board_load(bool on)
{
    TIMSK0 = on ? _BV(TOIE0) : 0;
    TCCR0B = on ? _BV(CS01) : 0; /* Every 128 microseconds. */
}
