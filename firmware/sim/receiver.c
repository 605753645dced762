#include "receiver.h"

#include <string.h>

#define BITS_PER_BYTE 10 /* 8N1 */
#define DISABLED_POLL_CYCLES 1000

/* The interrupt lasts while a byte is held. simavr takes it once for each raise. */
static void show_held(struct receiver *receiver)
{
    avr_uart_t *uart = receiver->uart;
    if (receiver->held_count) {
        avr_raise_interrupt(uart->io.avr, &uart->rxc);
    } else {
        avr_clear_interrupt(uart->io.avr, &uart->rxc);
        avr_regbit_clear(uart->io.avr, uart->rxc.raised);
    }
}

static uint8_t read_data(avr_t *avr, avr_io_addr_t address, void *context)
{
    (void)address;
    struct receiver *receiver = context;
    const uint8_t byte = receiver->held[0];
    receiver->held[0] = receiver->held[1];
    receiver->held_count -= receiver->held_count > 0;
    avr_regbit_clear(avr, receiver->uart->dor);
    show_held(receiver);
    return byte;
}

static avr_cycle_count_t end_byte(avr_t *avr, avr_cycle_count_t when, void *context)
{
    struct receiver *receiver = context;
    const avr_uart_t *uart = receiver->uart;
    struct console *console = receiver->console;
    if (!avr_regbit_get(avr, uart->rxen))
        return when + DISABLED_POLL_CYCLES;

    if (console->in_next == console->in_count)
        console_wait(console, 0);
    if (console->in_next < console->in_count) {
        const uint8_t byte = console->in[console->in_next++];
        receiver->received++;
        if (receiver->held_count < sizeof receiver->held) {
            receiver->held[receiver->held_count++] = byte;
        } else {
            receiver->overrun++;
            avr_regbit_set(avr, uart->dor);
        }
    }
    show_held(receiver);

    const unsigned divisor =
        avr_regbit_get(avr, uart->ubrrh) << 8 | avr_regbit_get(avr, uart->ubrrl);
    return when + (avr_cycle_count_t)(divisor + 1) * (avr_regbit_get(avr, uart->u2x) ? 8 : 16) *
                      BITS_PER_BYTE;
}

bool receiver_attach(struct receiver *receiver, avr_t *avr, struct console *console)
{
    for (avr_io_t *io = avr->io_port; io; io = io->next) {
        avr_uart_t *uart = (avr_uart_t *)io;
        if (strcmp(io->kind, "uart") == 0 && uart->name == '0') {
            *receiver = (struct receiver){.uart = uart, .console = console};
            avr->io[AVR_DATA_TO_IO(uart->r_udr)].r.c = read_data;
            avr->io[AVR_DATA_TO_IO(uart->r_udr)].r.param = receiver;
            return true;
        }
    }
    return false;
}

void receiver_reset(struct receiver *receiver)
{
    receiver->held_count = 0;
    avr_cycle_timer_register(receiver->uart->io.avr, DISABLED_POLL_CYCLES, end_byte, receiver);
}
