#include "board.h"

#include "runtime.h"
#include "tare_freertos.h"
#include "task.h"

#define TIMER0 ((volatile uint32_t *)0x40000000)
#define TIMER1 ((volatile uint32_t *)0x40001000)
#define UART ((volatile uint32_t *)0x40004000)
#define NVIC_ENABLE (*(volatile uint32_t *)0xE000E100)
#define NVIC_UNPEND (*(volatile uint32_t *)0xE000E280)
#define NVIC_PRIORITY ((volatile uint8_t *)0xE000E400)
#define TIMER1_IRQ 9

enum {
    CONTROL,
    VALUE,
    RELOAD,
    ACKNOWLEDGE
};
enum {
    DATA,
    STATE,
    ENABLE,
    DIVISOR = 4
};
enum {
    SENDING = 1,
    RECEIVED = 2
};

void board_reset(void)
{
    *(volatile uint32_t *)0xE000ED0C = 0x05FA0004;
    for (;;) {
    }
}

void board_init(void)
{
    UART[DIVISOR] = 25000000 / 115200;
    UART[ENABLE] = 3;
    TIMER0[RELOAD] = TIMER1[RELOAD] = UINT32_MAX;
    TIMER0[CONTROL] = 1;
#ifdef WITH_COMPARE
    TIMER1[CONTROL] = 9; /* With its interrupt. */
    NVIC_PRIORITY[TIMER1_IRQ] = 0xC0;
    NVIC_ENABLE = 1U << TIMER1_IRQ;
#endif
}

void board_arm(uint32_t count)
{
    TIMER1[VALUE] = UINT32_MAX;
    TIMER1[ACKNOWLEDGE] = 1;
    NVIC_UNPEND = 1U << TIMER1_IRQ;
    TIMER1[VALUE] = count - tare_precise_port_count();
}

char tare_port_get(void)
{
    while (!(UART[STATE] & RECEIVED)) {
    }
    return (char)UART[DATA];
}

void tare_port_drain(void)
{
    while (UART[STATE] & SENDING) {
    }
}

void tare_port_put(char byte)
{
    tare_port_drain();
    UART[DATA] = (uint8_t)byte;
}

void vPortSVCHandler(void), xPortPendSVHandler(void), xPortSysTickHandler(void);

__attribute__((section(".start"), used)) static const struct {
    void *stack;
    void (*exceptions[15])(void);
    void (*interrupts[TIMER1_IRQ + 1])(void);
} vectors = {
    tare_stack_top,
    {tare_runtime_start, board_reset,
     board_reset, [10] = vPortSVCHandler, [13] = xPortPendSVHandler, xPortSysTickHandler},
#ifdef WITH_COMPARE
    {[TIMER1_IRQ] = tare_freertos_alarm},
#else
    {0},
#endif
};
