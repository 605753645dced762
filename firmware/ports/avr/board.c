/* ATmega2560 and ATmega328P at 16 MHz. The clock is Timer1, the console UART0, the marker PB0. */
#include "tare_board.h"

#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <avr/wdt.h>
#include <stddef.h>

#if F_CPU != 16000000
#error "This port needs F_CPU to be 16000000, for a tick of 4 microseconds"
#endif
#ifndef TARE_BAUD
#define TARE_BAUD 115200
#endif
#ifdef USART0_RX_vect
#define TARE_UART_VECTOR(name) USART0_##name##_vect
#else
#define TARE_UART_VECTOR(name) USART_##name##_vect
#endif

#define TARE_UART_ON (_BV(RXEN0) | _BV(TXEN0))

static struct tare_clock usec;
static bool sending;

unsigned tare_cpu_lock(void)
{
    uint8_t key = SREG & _BV(SREG_I);
    cli();
    return key;
}

void tare_cpu_unlock(unsigned key)
{
    __asm__ volatile("" ::: "memory");
    SREG = (uint8_t)key;
}

bool tare_probe_turn(void) __attribute__((weak)); /* Only a probe has it. */

void tare_cpu_idle(void)
{
    if (tare_probe_turn && tare_probe_turn()) {
        __asm__ volatile("sei\n nop\n nop\n cli" ::: "memory");
        return;
    }
    /* Silicon needs no nop here; simavr needs two to serve an interrupt that was pending. */
    __asm__ volatile("sei\n sleep\n nop\n nop\n cli" ::: "memory");
}

static uint32_t read_timer1(void)
{
    return TCNT1;
}

static void arm_timer1(uint32_t ticks)
{
    OCR1A = (uint16_t)(ticks - 1); /* The flag rises as the counter leaves the matching value. */
    TIFR1 = _BV(OCF1A);
}

static uint32_t usec_to_ticks(uint32_t usec_count)
{
    return (usec_count + 3) / 4;
}

static const struct tare_counter timer1 = {.hz = 1000000,
                                           .tick_hz = F_CPU / 64,
                                           .mask = 0xFFFF,
                                           .margin_ticks = 1,
                                           .arm_ticks = 3,
                                           .read = read_timer1,
                                           .arm = arm_timer1,
                                           .to_ticks = usec_to_ticks};

ISR(TIMER1_COMPA_vect)
{
    tare_clock_expire(&usec);
}

/* The console's interrupts only end an idle. */
ISR(TARE_UART_VECTOR(RX))
{
    UCSR0B = TARE_UART_ON;
}
ISR(TARE_UART_VECTOR(UDRE), ISR_ALIASOF(TARE_UART_VECTOR(RX)));

static void wait_for_uart(uint8_t ready, uint8_t interrupt)
{
    unsigned key = tare_cpu_lock();
    while (!(UCSR0A & ready)) {
        UCSR0B = TARE_UART_ON | interrupt;
        if (!(UCSR0A & ready))
            tare_cpu_idle();
    }
    UCSR0B = TARE_UART_ON;
    tare_cpu_unlock(key);
}

void tare_board_put(char byte)
{
    wait_for_uart(_BV(UDRE0), _BV(UDRIE0));
    unsigned key = tare_cpu_lock(); /* The flag must be cleared before this byte can end. */
    UDR0 = (uint8_t)byte;
    UCSR0A = _BV(U2X0) | _BV(TXC0);
    sending = true;
    tare_cpu_unlock(key);
}

void tare_board_drain(void)
{
    while (sending && !(UCSR0A & _BV(TXC0))) {
    }
    sending = false;
}

char tare_board_get(void)
{
    wait_for_uart(_BV(RXC0), _BV(RXCIE0));
    return (char)UDR0;
}

void tare_board_init(void)
{
    MCUSR = 0; /* After a watchdog reset, the watchdog stays on until this is cleared. */
    wdt_disable();
    UCSR0A = _BV(U2X0);
    UBRR0 = (F_CPU / 8 + TARE_BAUD / 2) / TARE_BAUD - 1;
    UCSR0B = TARE_UART_ON;
    DDRB |= _BV(PB0);
    SMCR = _BV(SE); /* Idle mode, in which the timers run. */
    TCCR1A = 0;
    TCCR1B = _BV(CS11) | _BV(CS10);
    TIMSK1 |= _BV(OCIE1A);
    tare_clock_init(&usec, &timer1);
    sei();
}

struct tare_clock *tare_board_clock(uint8_t index, const char **name)
{
    if (name)
        *name = "usec";
    return index == 0 ? &usec : NULL;
}

bool tare_board_mark(bool high)
{
    if (high)
        PORTB |= _BV(PB0);
    else
        PORTB &= (uint8_t)~_BV(PB0);
    return true;
}

bool tare_board_watchdog(bool on)
{
    if (on)
        wdt_enable(WDTO_1S);
    else
        wdt_disable();
    return true;
}
