/* The few registers of the nRF51 and its Cortex-M0 that this port uses. */
#ifndef TARE_NRF51_H
#define TARE_NRF51_H

#include <stdint.h>

#define TARE_REGISTER(address) (*(volatile uint32_t *)(address))

#define TARE_CLOCK_START_CRYSTAL TARE_REGISTER(0x40000000)
#define TARE_CLOCK_CRYSTAL_STARTED TARE_REGISTER(0x40000100)

#define TARE_UART_START_RX TARE_REGISTER(0x40002000)
#define TARE_UART_START_TX TARE_REGISTER(0x40002008)
#define TARE_UART_RECEIVED TARE_REGISTER(0x40002108)
#define TARE_UART_SENT TARE_REGISTER(0x4000211C)
#define TARE_UART_INTERRUPT_ON TARE_REGISTER(0x40002304)
#define TARE_UART_INTERRUPT_OFF TARE_REGISTER(0x40002308)
#define TARE_UART_ENABLE TARE_REGISTER(0x40002500)
#define TARE_UART_TX_PIN TARE_REGISTER(0x4000250C)
#define TARE_UART_RX_PIN TARE_REGISTER(0x40002514)
#define TARE_UART_RX_DATA TARE_REGISTER(0x40002518)
#define TARE_UART_TX_DATA TARE_REGISTER(0x4000251C)
#define TARE_UART_BAUD TARE_REGISTER(0x40002524)
#define TARE_UART_ON_RECEIVED (1U << 2)
#define TARE_UART_ENABLED 4
#define TARE_UART_115200 0x01D7E000

#define TARE_TIMER(n, offset) TARE_REGISTER(0x40008000 + 0x1000 * (n) + (offset))
#define TARE_TIMER_START(n) TARE_TIMER(n, 0x000)
#define TARE_TIMER_STOP(n) TARE_TIMER(n, 0x004)
#define TARE_TIMER_CAPTURE(n, channel) TARE_TIMER(n, 0x040 + 4 * (channel))
#define TARE_TIMER_MATCHED(n, channel) TARE_TIMER(n, 0x140 + 4 * (channel))
#define TARE_TIMER_SHORTCUTS(n) TARE_TIMER(n, 0x200)
#define TARE_TIMER_INTERRUPT_ON(n) TARE_TIMER(n, 0x304)
#define TARE_TIMER_WIDTH(n) TARE_TIMER(n, 0x508)
#define TARE_TIMER_PRESCALER(n) TARE_TIMER(n, 0x510)
#define TARE_TIMER_VALUE(n, channel) TARE_TIMER(n, 0x540 + 4 * (channel))
#define TARE_TIMER_ON_MATCH(channel) (1U << (16 + (channel)))
#define TARE_TIMER_CLEAR_ON_MATCH(channel) (1U << (channel))
#define TARE_TIMER_32_BITS 3

#define TARE_GPIO_SET TARE_REGISTER(0x50000508)
#define TARE_GPIO_CLEAR TARE_REGISTER(0x5000050C)
#define TARE_GPIO_MAKE_OUTPUT TARE_REGISTER(0x50000518)
#define TARE_GPIO_CONFIGURE(pin) TARE_REGISTER(0x50000700 + 4 * (pin))
#define TARE_GPIO_INPUT 0

#define TARE_NVIC_ENABLE TARE_REGISTER(0xE000E100)
#define TARE_NVIC_UNPEND TARE_REGISTER(0xE000E280)
#define TARE_SYSTEM_CONTROL TARE_REGISTER(0xE000ED0C)
#define TARE_SYSTEM_RESET 0x05FA0004

enum {
    TARE_UART0_IRQ = 2,
    TARE_TIMER0_IRQ = 8,
    TARE_TIMER1_IRQ = 9
};

/* Named as in Nordic's start-up files, which an application may use in place of start.c. */
void UART0_IRQHandler(void);
void TIMER0_IRQHandler(void);
void TIMER1_IRQHandler(void);

/* TIMER0's channels. The first two are also the clocks' indexes. */
enum tare_channel {
    TARE_USEC_CHANNEL,
    TARE_MSEC_CHANNEL,
    TARE_READING_CHANNEL,
    TARE_PRECISE_CHANNEL
};

/* An interrupt that captures in between leaves a later time there, which has come too. */
static inline __attribute__((always_inline)) uint32_t tare_nrf51_count(void)
{
    TARE_TIMER_CAPTURE(0, TARE_READING_CHANNEL) = 1;
    return TARE_TIMER_VALUE(0, TARE_READING_CHANNEL);
}

static inline void tare_nrf51_arm(enum tare_channel channel, uint32_t count)
{
    TARE_TIMER_VALUE(0, channel) = count;
    TARE_TIMER_MATCHED(0, channel) = 0;
    (void)TARE_TIMER_MATCHED(
        0, channel); /* The write must arrive first, or the interrupt pends anew. */
    TARE_NVIC_UNPEND = 1U << TARE_TIMER0_IRQ;
}

#endif
