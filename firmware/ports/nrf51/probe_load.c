/* Background load for the probe. Apart from board.c, so that applications keep TIMER1. */
#include "tare_board.h"

#include "nrf51.h"

void TIMER1_IRQHandler(void)
{
    TARE_TIMER_MATCHED(1, 0) = 0;
    for (volatile uint8_t turns = 24; turns; turns--) {
    }
}

void tare_board_load(bool on)
{
    TARE_TIMER_STOP(1) = 1;
    if (!on)
        return;
    TARE_TIMER_VALUE(1, 0) = 127;
    TARE_TIMER_PRESCALER(1) = 4; /* 1 MHz */
    TARE_TIMER_SHORTCUTS(1) = TARE_TIMER_CLEAR_ON_MATCH(0);
    TARE_TIMER_INTERRUPT_ON(1) = TARE_TIMER_ON_MATCH(0);
    TARE_NVIC_ENABLE = 1U << TARE_TIMER1_IRQ;
    TARE_TIMER_START(1) = 1;
}
