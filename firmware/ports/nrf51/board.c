/* nRF51822 with the pins of a micro:bit. Both clocks count on TIMER0, at 16 MHz: `usec` directly,
 * and `msec` divided down to a tick of 1,024 Hz. The console is UART0, the marker P0.03 (pad 0). */
#include "tare_board.h"

#include <stddef.h>

#include "nrf51.h"

#define TARE_TX_PIN 24
#define TARE_RX_PIN 25
#define TARE_MARKER_PIN 3
#define TARE_TIMER_HZ 16000000
#define TARE_COUNTS_PER_SLOW_TICK (TARE_TIMER_HZ / 1024)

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
    return tare_nrf51_count();
}

static void arm_fast(uint32_t ticks)
{
    tare_nrf51_arm(TARE_USEC_CHANNEL, ticks);
}

static uint32_t usec_to_ticks(uint32_t usec)
{
    return usec * (TARE_TIMER_HZ / 1000000);
}

static uint32_t read_slow(void)
{
    uint32_t passed = (read_fast() - slow_tick_start) / TARE_COUNTS_PER_SLOW_TICK;
    slow_tick_start += passed * TARE_COUNTS_PER_SLOW_TICK;
    slow_ticks += passed;
    return slow_ticks & 0xFFFF;
}

static void arm_slow(uint32_t ticks)
{
    int16_t ahead = (int16_t)(ticks - slow_ticks);
    tare_nrf51_arm(TARE_MSEC_CHANNEL,
                   slow_tick_start + (uint32_t)(ahead * TARE_COUNTS_PER_SLOW_TICK));
}

static uint32_t msec_to_ticks(uint32_t msec)
{
    return (msec * 128 + 124) / 125;
}

static const struct tare_counter fast = {.hz = 1000000,
                                         .tick_hz = TARE_TIMER_HZ,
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

/* Only in a program that makes precise waits. */
__attribute__((weak)) void tare_precise_expire(void);

/* One clock per entry, and `usec` last: its constants count on an entry of its own. */
void TIMER0_IRQHandler(void)
{
    if (TARE_TIMER_MATCHED(0, TARE_MSEC_CHANNEL))
        tare_clock_expire(&clocks[TARE_MSEC_CHANNEL]);
    else if (TARE_TIMER_MATCHED(0, TARE_PRECISE_CHANNEL) && tare_precise_expire)
        tare_precise_expire();
    else if (TARE_TIMER_MATCHED(0, TARE_USEC_CHANNEL))
        tare_clock_expire(&clocks[TARE_USEC_CHANNEL]);
}

/* It only ends an idle. */
void UART0_IRQHandler(void)
{
    TARE_UART_INTERRUPT_OFF = TARE_UART_ON_RECEIVED;
}

void tare_board_put(char byte)
{
    TARE_UART_SENT = 0;
    TARE_UART_TX_DATA = (uint8_t)byte;
    while (!TARE_UART_SENT) {
    }
}

void tare_board_drain(void)
{
    /* tare_board_put() has waited. */
}

char tare_board_get(void)
{
    unsigned key = tare_cpu_lock();
    while (!TARE_UART_RECEIVED) {
        TARE_UART_INTERRUPT_ON = TARE_UART_ON_RECEIVED;
        tare_cpu_idle();
    }
    TARE_UART_INTERRUPT_OFF = TARE_UART_ON_RECEIVED;
    tare_cpu_unlock(key);
    TARE_UART_RECEIVED = 0; /* First, because reading raises it again for a byte that waits. */
    return (char)TARE_UART_RX_DATA;
}

void tare_board_init(void)
{
    TARE_CLOCK_START_CRYSTAL = 1;
    while (!TARE_CLOCK_CRYSTAL_STARTED) {
    }
    TARE_GPIO_SET = 1U << TARE_TX_PIN;
    TARE_GPIO_MAKE_OUTPUT = 1U << TARE_TX_PIN | 1U << TARE_MARKER_PIN;
    TARE_GPIO_CONFIGURE(TARE_RX_PIN) = TARE_GPIO_INPUT;
    TARE_UART_TX_PIN = TARE_TX_PIN;
    TARE_UART_RX_PIN = TARE_RX_PIN;
    TARE_UART_BAUD = TARE_UART_115200;
    TARE_UART_ENABLE = TARE_UART_ENABLED;
    TARE_UART_START_TX = 1;
    TARE_UART_START_RX = 1;

    TARE_TIMER_WIDTH(0) = TARE_TIMER_32_BITS;
    TARE_TIMER_PRESCALER(0) = 0;
    TARE_TIMER_INTERRUPT_ON(0) =
        TARE_TIMER_ON_MATCH(TARE_USEC_CHANNEL) | TARE_TIMER_ON_MATCH(TARE_MSEC_CHANNEL);
    TARE_TIMER_START(0) = 1;
    tare_clock_init(&clocks[TARE_USEC_CHANNEL], &fast);
    tare_clock_init(&clocks[TARE_MSEC_CHANNEL], &slow);
    TARE_NVIC_ENABLE = 1U << TARE_TIMER0_IRQ | 1U << TARE_UART0_IRQ;
    tare_cpu_unlock(0);
}

struct tare_clock *tare_board_clock(uint8_t index, const char **name)
{
    if (name)
        *name = index == TARE_USEC_CHANNEL ? "usec" : "msec";
    return index <= TARE_MSEC_CHANNEL ? &clocks[index] : NULL;
}

bool tare_board_mark(bool high)
{
    *(high ? &TARE_GPIO_SET : &TARE_GPIO_CLEAR) = 1U << TARE_MARKER_PIN;
    return true;
}

bool tare_board_watchdog(bool on)
{
    (void)on;
    return false; /* Once started, this chip's cannot be stopped. */
}
