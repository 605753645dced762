/* The few registers of the nRF51 and its Cortex-M0 that this port uses. */
#ifndef TARE_NRF51_H
#define TARE_NRF51_H

#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))

#define CLOCK_START_CRYSTAL REGISTER(0x40000000)
#define CLOCK_CRYSTAL_STARTED REGISTER(0x40000100)

#define UART_START_RX REGISTER(0x40002000)
#define UART_START_TX REGISTER(0x40002008)
#define UART_RECEIVED REGISTER(0x40002108)
#define UART_SENT REGISTER(0x4000211C)
#define UART_INTERRUPT_ON REGISTER(0x40002304)
#define UART_INTERRUPT_OFF REGISTER(0x40002308)
#define UART_ENABLE REGISTER(0x40002500)
#define UART_TX_PIN REGISTER(0x4000250C)
#define UART_RX_PIN REGISTER(0x40002514)
#define UART_RX_DATA REGISTER(0x40002518)
#define UART_TX_DATA REGISTER(0x4000251C)
#define UART_BAUD REGISTER(0x40002524)
#define UART_ON_RECEIVED (1U << 2)
#define UART_ENABLED 4
#define UART_115200 0x01D7E000

#define TIMER(n, offset) REGISTER(0x40008000 + 0x1000 * (n) + (offset))
#define TIMER_START(n) TIMER(n, 0x000)
#define TIMER_STOP(n) TIMER(n, 0x004)
#define TIMER_CAPTURE(n, channel) TIMER(n, 0x040 + 4 * (channel))
#define TIMER_MATCHED(n, channel) TIMER(n, 0x140 + 4 * (channel))
#define TIMER_SHORTCUTS(n) TIMER(n, 0x200)
#define TIMER_INTERRUPT_ON(n) TIMER(n, 0x304)
#define TIMER_WIDTH(n) TIMER(n, 0x508)
#define TIMER_PRESCALER(n) TIMER(n, 0x510)
#define TIMER_VALUE(n, channel) TIMER(n, 0x540 + 4 * (channel))
#define TIMER_ON_MATCH(channel) (1U << (16 + (channel)))
#define TIMER_CLEAR_ON_MATCH(channel) (1U << (channel))
#define TIMER_32_BITS 3

#define GPIO_SET REGISTER(0x50000508)
#define GPIO_CLEAR REGISTER(0x5000050C)
#define GPIO_MAKE_OUTPUT REGISTER(0x50000518)
#define GPIO_CONFIGURE(pin) REGISTER(0x50000700 + 4 * (pin))
#define GPIO_INPUT 0

#define NVIC_ENABLE REGISTER(0xE000E100)
#define NVIC_UNPEND REGISTER(0xE000E280)
#define SYSTEM_CONTROL REGISTER(0xE000ED0C)
#define SYSTEM_RESET 0x05FA0004

enum {
    UART0_IRQ = 2,
    TIMER0_IRQ = 8,
    TIMER1_IRQ = 9
};

/* Named as in Nordic's start-up files, which an application may use in place of start.c. */
void UART0_IRQHandler(void);
void TIMER0_IRQHandler(void);
void TIMER1_IRQHandler(void);

#endif
