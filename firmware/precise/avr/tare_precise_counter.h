/* The counter of precise waits on an AVR: Timer5 at 2 MHz where the chip has it, else the timer
 * service's own Timer1. -DTARE_PRECISE_TIMER=N chooses another 16-bit timer, or 1 to take none. */
#ifndef TARE_PRECISE_COUNTER_H
#define TARE_PRECISE_COUNTER_H

#include <avr/interrupt.h>
#include <avr/io.h>

#ifndef TARE_PRECISE_TIMER
#ifdef TCNT5
#define TARE_PRECISE_TIMER 5
#else
#define TARE_PRECISE_TIMER 1
#endif
#endif

#define TARE_PRECISE_JOIN(name, number, letter) name##number##letter
#define TARE_PRECISE_REGISTER(name, number, letter) TARE_PRECISE_JOIN(name, number, letter)

#define TARE_PRECISE_BITS 16
#define TARE_PRECISE_HZ (F_CPU / (TARE_PRECISE_TIMER == 1 ? 64 : 8))
#define TARE_PRECISE_SERVICE_USEC() (tare_clock_ticks(tare_precise_port_clock()) * 4)

static inline void tare_precise_port_init(void)
{
#if TARE_PRECISE_TIMER != 1
    TARE_PRECISE_REGISTER(TCCR, TARE_PRECISE_TIMER, A) = 0;
    TARE_PRECISE_REGISTER(TCCR, TARE_PRECISE_TIMER, B) = _BV(CS11);
#endif
}

/* The high byte comes from a latch. If an interrupt read the timer between our two bytes, we would
 * get its later one, and a time that has not come yet. */
static inline __attribute__((always_inline)) uint16_t tare_precise_port_count(void)
{
    uint8_t status = SREG;
    cli();
    uint16_t count = TARE_PRECISE_REGISTER(TCNT, TARE_PRECISE_TIMER, );
    SREG = status;
    return count;
}

#endif
