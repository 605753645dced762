#include "board.h"

#include "runtime.h"
#include "tare_freertos.h"
#include "task.h"

#define TIMER0 ((volatile uint32_t *)0x40000000)
#define TIMER1 ((volatile uint32_t *)0x40001000)
#define DUAL_TIMER ((volatile uint32_t *)0x40002000)
#define UART ((volatile uint32_t *)0x40004000)
#define NVIC_ENABLE (*(volatile uint32_t *)0xE000E100)
#define NVIC_UNPEND (*(volatile uint32_t *)0xE000E280)
#define NVIC_PRIORITY ((volatile uint8_t *)0xE000E400)
#define TIMER1_IRQ 9
#define DUAL_TIMER_IRQ 10

enum {
    CONTROL,
    VALUE,
    RELOAD,
    ACKNOWLEDGE
};
enum {
    DUAL_LOAD,
    DUAL_CONTROL = 2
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
    TIMER1[VALUE] = (count - tare_precise_port_count()) & BOARD_MASK;
}

static void (*urgent_handler)(void);

static void on_dual_timer(void)
{
    DUAL_TIMER[ACKNOWLEDGE] = 1;
    urgent_handler();
}

void board_interrupt_every(uint32_t counts, void (*handler)(void))
{
    urgent_handler = handler;
    DUAL_TIMER[DUAL_LOAD] = counts;
    DUAL_TIMER[DUAL_CONTROL] = counts ? 0xE2 : 0; /* Periodic, of 32 bits, with its interrupt. */
    NVIC_ENABLE = 1U << DUAL_TIMER_IRQ;
}

void board_print(const char *name, int32_t value)
{
    while (*name)
        tare_port_put(*name++);
    tare_port_put(' ');
    for (int shift = 28; shift >= 0; shift -= 4)
        tare_port_put("0123456789abcdef"[(uint32_t)value >> shift & 15]);
    tare_port_put('\n');
}

void board_work(uint32_t usec)
{
    for (const uint32_t start = BOARD_COUNT; BOARD_COUNT - start < usec * BOARD_COUNTS_PER_USEC;)
        for (volatile int turns = 8; turns; turns--) { /* QEMU is slow to read a device. */
        }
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
    void (*interrupts[DUAL_TIMER_IRQ + 1])(void);
} vectors = {
    tare_stack_top,
    {tare_runtime_start, board_reset,
     board_reset, [10] = vPortSVCHandler, [13] = xPortPendSVHandler, xPortSysTickHandler},
#ifdef WITH_COMPARE
    {[TIMER1_IRQ] = tare_freertos_alarm, on_dual_timer},
#else
    {[DUAL_TIMER_IRQ] = on_dual_timer},
#endif
};
