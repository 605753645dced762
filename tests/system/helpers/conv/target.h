/* The least that a program needs on a simulated ATmega2560, an emulated Cortex-M0 or the host:
 * output, a stopwatch, and an end. The including file defines run(). */
#ifndef TARGET_H
#define TARGET_H

#include <stdint.h>

static void run(void);

#if defined(__AVR__)
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>

#define STORED const PROGMEM
#define LOAD(to, from) memcpy_P(&(to), &(from), sizeof(to))

static void put(char byte)
{
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UCSR0A = _BV(TXC0);
    UDR0 = (uint8_t)byte;
}

/* In cycles; it wraps at 16 bits. */
typedef uint16_t stopwatch_t;
static inline stopwatch_t stopwatch(void)
{
    return TCNT1;
}

int main(void)
{
    UCSR0B = _BV(TXEN0);
    TCCR1B = _BV(CS10);
    run();
    loop_until_bit_is_set(UCSR0A, TXC0);
    cli();
    sleep_mode();
}

#elif defined(__thumb__) && !defined(__linux__)
#define STORED const
#define LOAD(to, from) ((to) = (from))
#define TIMER0(offset) (*(volatile uint32_t *)(0x40008000u + (offset)))

enum {
    SYS_WRITEC = 3,
    SYS_EXIT = 0x18,
    APPLICATION_EXIT = 0x20026
};

static void semihost(uint32_t call, uintptr_t argument)
{
    register uint32_t r0 __asm__("r0") = call;
    register uintptr_t r1 __asm__("r1") = argument;

    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static void put(char byte)
{
    semihost(SYS_WRITEC, (uintptr_t)&byte);
}

/* At 16 MHz of the emulator's time, in which each instruction takes as long as any other. */
typedef uint32_t stopwatch_t;
static inline stopwatch_t stopwatch(void)
{
    TIMER0(0x040) = 1; /* Capture. */
    return TIMER0(0x540);
}

static void reset(void)
{
    TIMER0(0x508) = 3; /* 32 bits. */
    TIMER0(0x510) = 0; /* No prescaler. */
    TIMER0(0x000) = 1;
    run();
    semihost(SYS_EXIT, APPLICATION_EXIT);
}

__attribute__((used, section(".vectors"))) static const struct {
    uint32_t stack;
    void (*reset)(void);
} vectors = {0x20004000, reset};

#else
#include <stdio.h>

#define STORED const
#define LOAD(to, from) ((to) = (from))

static void put(char byte)
{
    putchar(byte);
}

int main(void)
{
    run();
    return 0;
}
#endif

static void put_hex(uint64_t value)
{
    char digits[16];
    uint8_t count = 0;

    do {
        const uint8_t digit = value & 15;

        digits[count++] = (char)(digit < 10 ? '0' + digit : 'a' - 10 + digit);
    } while (value >>= 4);
    while (count)
        put(digits[--count]);
    put('\n');
}

#endif
