/* What the timer service asks of a board. */
#include <Arduino.h>
#include <avr/cpufunc.h>

#include "tare_timer.h"

unsigned tare_cpu_lock(void)
{
    uint8_t status = SREG;
    cli();
    return status;
}

void tare_cpu_unlock(unsigned key)
{
    _MemoryBarrier();
    SREG = (uint8_t)key;
}

void tare_cpu_idle(void)
{
    sei();
    _NOP(); /* The instruction after sei runs before any interrupt; simavr runs two. */
    _NOP();
    yield();
    cli();
}
