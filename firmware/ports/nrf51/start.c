/* The vector table. */
#include "nrf51.h"
#include "runtime.h"

/* A fault restarts the board, which the host notices at once. */
static void restart(void)
{
    TARE_SYSTEM_CONTROL = TARE_SYSTEM_RESET;
    for (;;) {
    }
}

void TIMER1_IRQHandler(void) __attribute__((weak, alias("restart")));

__attribute__((section(".start"), used)) static const struct {
    void *stack;
    void (*exceptions[15])(void);
    void (*interrupts[32])(void);
} vectors = {
    tare_stack_top,
    {tare_runtime_start, restart, restart},
    {[TARE_UART0_IRQ] = UART0_IRQHandler,
     [TARE_TIMER0_IRQ] = TIMER0_IRQHandler,
     [TARE_TIMER1_IRQ] = TIMER1_IRQHandler},
};
