/* nRF51822 with the pins of a micro:bit. Both clocks count on TIMER0, at 16 MHz: `usec` directly,
 * and `msec` divided down to a tick of 1,024 Hz. The console is UART0, the marker P0.03 (pad 0). */
#include "tare_board.h"

#include <stddef.h>

#include "nrf51.h"

#define TX_PIN 24
#define RX_PIN 25
#define MARKER_PIN 3
#define TIMER_HZ 16000000
#define COUNTS_PER_SLOW_TICK (TIMER_HZ / 1024)

enum channel {
    USEC,
    MSEC,
    READING
};

static struct tare_clock clocks[2];
static uint32_t slow_ticks, slow_tick_start; /* The count at which the last one read began. */

unsigned tare_cpu_lock(void)
{
    unsigned key;
    __asm__ volatile("mrs %0, primask\n cpsid i" : "=r"(key)::"memory");
    return key;
}

void tare_cpu_unlock(unsigned key)
{
    __asm__ volatile("msr primask, %0" ::"r"(key) : "memory");
}

void tare_cpu_idle(void)
{
    __asm__ volatile("wfi\n cpsie i\n isb\n cpsid i" ::: "memory");
}

static uint32_t read_fast(void)
{
    TIMER_CAPTURE(0, READING) = 1;
    return TIMER_VALUE(0, READING);
}

static void arm_channel(enum channel channel, uint32_t count)
{
    TIMER_VALUE(0, channel) = count;
    TIMER_MATCHED(0, channel) = 0;
    (void)TIMER_MATCHED(0, channel); /* The write must arrive first, or the interrupt pends anew. */
    NVIC_UNPEND = 1U << TIMER0_IRQ;
}

static void arm_fast(uint32_t ticks)
{
    arm_channel(USEC, ticks);
}

static uint32_t usec_to_ticks(uint32_t usec)
{
    return usec * (TIMER_HZ / 1000000);
}

static uint32_t read_slow(void)
{
    uint32_t passed = (read_fast() - slow_tick_start) / COUNTS_PER_SLOW_TICK;
    slow_tick_start += passed * COUNTS_PER_SLOW_TICK;
    slow_ticks += passed;
    return slow_ticks & 0xFFFF;
}

static void arm_slow(uint32_t ticks)
{
    int16_t ahead = (int16_t)(ticks - slow_ticks);
    arm_channel(MSEC, slow_tick_start + (uint32_t)(ahead * COUNTS_PER_SLOW_TICK));
}

static uint32_t msec_to_ticks(uint32_t msec)
{
    return (msec * 128 + 124) / 125;
}

static const struct tare_counter fast = {.hz = 1000000,
                                         .tick_hz = TIMER_HZ,
                                         .mask = UINT32_MAX,
                                         .margin_ticks = 2,
                                         .arm_ticks = 128,
                                         .read = read_fast,
                                         .arm = arm_fast,
                                         .to_ticks = usec_to_ticks};

static const struct tare_counter slow = {.hz = 1000,
                                         .tick_hz = 1024,
                                         .mask = 0xFFFF,
                                         .read = read_slow,
                                         .arm = arm_slow,
                                         .to_ticks = msec_to_ticks};

/* One clock per entry, and `usec` last: its constants count on an entry of its own. */
void TIMER0_IRQHandler(void)
{
    if (TIMER_MATCHED(0, MSEC))
        tare_clock_expire(&clocks[MSEC]);
    else if (TIMER_MATCHED(0, USEC))
        tare_clock_expire(&clocks[USEC]);
}

/* It only ends an idle. */
void UART0_IRQHandler(void)
{
    UART_INTERRUPT_OFF = UART_ON_RECEIVED;
}

void tare_board_put(char byte)
{
    UART_SENT = 0;
    UART_TX_DATA = (uint8_t)byte;
    while (!UART_SENT) {
    }
}

void tare_board_drain(void)
{
    /* tare_board_put() has waited. */
}

char tare_board_get(void)
{
    unsigned key = tare_cpu_lock();
    while (!UART_RECEIVED) {
        UART_INTERRUPT_ON = UART_ON_RECEIVED;
        tare_cpu_idle();
    }
    UART_INTERRUPT_OFF = UART_ON_RECEIVED;
    tare_cpu_unlock(key);
    UART_RECEIVED = 0; /* First, because reading raises it again for a byte that waits. */
    return (char)UART_RX_DATA;
}

void tare_board_init(void)
{
    CLOCK_START_CRYSTAL = 1;
    while (!CLOCK_CRYSTAL_STARTED) {
    }
    GPIO_SET = 1U << TX_PIN;
    GPIO_MAKE_OUTPUT = 1U << TX_PIN | 1U << MARKER_PIN;
    GPIO_CONFIGURE(RX_PIN) = GPIO_INPUT;
    UART_TX_PIN = TX_PIN;
    UART_RX_PIN = RX_PIN;
    UART_BAUD = UART_115200;
    UART_ENABLE = UART_ENABLED;
    UART_START_TX = 1;
    UART_START_RX = 1;

    TIMER_WIDTH(0) = TIMER_32_BITS;
    TIMER_PRESCALER(0) = 0;
    TIMER_INTERRUPT_ON(0) = TIMER_ON_MATCH(USEC) | TIMER_ON_MATCH(MSEC);
    TIMER_START(0) = 1;
    tare_clock_init(&clocks[USEC], &fast);
    tare_clock_init(&clocks[MSEC], &slow);
    NVIC_ENABLE = 1U << TIMER0_IRQ | 1U << UART0_IRQ;
    tare_cpu_unlock(0);
}

struct tare_clock *tare_board_clock(uint8_t index, const char **name)
{
    if (name)
        *name = index == USEC ? "usec" : "msec";
    return index <= MSEC ? &clocks[index] : NULL;
}

bool tare_board_mark(bool high)
{
    *(high ? &GPIO_SET : &GPIO_CLEAR) = 1U << MARKER_PIN;
    return true;
}

bool tare_board_watchdog(bool on)
{
    (void)on;
    return false; /* Once started, this chip's cannot be stopped. */
}
