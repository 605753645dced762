/* UART0's receiver as the datasheet has it. simavr's own holds 64 bytes, and so hides every
 * overrun. Here bytes arrive back to back at the programmed rate, and a third unread one is lost.
 */
#ifndef SIM_RECEIVER_H
#define SIM_RECEIVER_H

#include <avr_uart.h>

#include "console.h"

struct receiver {
    avr_uart_t *uart;
    struct console *console;
    uint8_t held[2];
    unsigned held_count;
    unsigned long received, overrun;
};

/** Takes the console's input from now on. False if the chip has no UART0. */
bool receiver_attach(struct receiver *receiver, avr_t *avr, struct console *console);
/** After each reset of the chip. */
void receiver_reset(struct receiver *receiver);

#endif
