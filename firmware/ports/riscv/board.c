/* 32-bit RISC-V in machine mode, with the addresses of QEMU's `virt`. The clock is the CLINT's
 * mtime, the console a 16550 behind the TARE_PLIC. There is no marker, load or watchdog. */
#include "tare_board.h"

#include <stddef.h>

#define TARE_MTIME_HZ 10000000
#define TARE_MTIME ((volatile uint32_t *)0x0200BFF8) /* The low word, then the high one. */
#define TARE_MTIMECMP ((volatile uint32_t *)0x02004000)
#define TARE_PLIC(offset) (*(volatile uint32_t *)(0x0C000000 + (offset)))
#define TARE_UART ((volatile uint8_t *)0x10000000)
#define TARE_UART_IRQ 10
#define TARE_UART_DIVISOR (3686400 / 16 / 115200)

enum {
    PLIC_PRIORITY = 4 * TARE_UART_IRQ,
    PLIC_ENABLE = 0x2000,
    PLIC_THRESHOLD = 0x200000,
    PLIC_CLAIM = 0x200004
};
enum {
    DATA = 0,
    INTERRUPTS = 1,
    FORMAT = 3,
    STATUS = 5
};
enum {
    RECEIVED = 0x01,
    HAS_ROOM = 0x20,
    ALL_SENT = 0x40
};
enum {
    MSTATUS_MIE = 1 << 3,
    TIMER_CAUSE = 7,
    EXTERNAL_CAUSE = 11
};

static struct tare_clock usec;

unsigned tare_cpu_lock(void)
{
    unsigned status;
    __asm__ volatile("csrrci %0, mstatus, %1" : "=r"(status) : "i"(MSTATUS_MIE) : "memory");
    return status & MSTATUS_MIE;
}

void tare_cpu_unlock(unsigned key)
{
    __asm__ volatile("csrs mstatus, %0" ::"r"(key) : "memory");
}

void tare_cpu_idle(void)
{
    __asm__ volatile("wfi\n csrsi mstatus, %0\n csrci mstatus, %0" ::"i"(MSTATUS_MIE) : "memory");
}

static uint32_t read_mtime(void)
{
    return TARE_MTIME[0];
}

static void arm_mtime(uint32_t ticks)
{
    uint32_t high, low;
    do {
        high = TARE_MTIME[1];
        low = TARE_MTIME[0];
    } while (high != TARE_MTIME[1]);
    uint64_t at = ((uint64_t)high << 32 | low) + (uint64_t)(int32_t)(ticks - low);
    TARE_MTIMECMP[1] =
        (uint32_t)(at >> 32); /* Interrupts are masked, so the mixed value does no harm. */
    TARE_MTIMECMP[0] = (uint32_t)at;
}

static uint32_t usec_to_ticks(uint32_t usec_count)
{
    return usec_count * (TARE_MTIME_HZ / 1000000);
}

static const struct tare_counter mtime = {.hz = 1000000,
                                          .tick_hz = TARE_MTIME_HZ,
                                          .mask = UINT32_MAX,
                                          .arm_ticks = 32,
                                          .read = read_mtime,
                                          .arm = arm_mtime,
                                          .to_ticks = usec_to_ticks};

__attribute__((interrupt("machine"), aligned(4))) static void trap(void)
{
    int32_t cause;
    __asm__ volatile("csrr %0, mcause" : "=r"(cause));
    if (cause == INT32_MIN + TIMER_CAUSE) {
        tare_clock_expire(&usec);
    } else if (cause == INT32_MIN + EXTERNAL_CAUSE) { /* The console's only ends an idle. */
        uint32_t source = TARE_PLIC(PLIC_CLAIM);
        TARE_UART[INTERRUPTS] = 0;
        TARE_PLIC(PLIC_CLAIM) = source;
    }
}

static void wait_for_uart(uint8_t status)
{
    while (!(TARE_UART[STATUS] & status)) {
    }
}

void tare_board_put(char byte)
{
    wait_for_uart(HAS_ROOM);
    TARE_UART[DATA] = (uint8_t)byte;
}

void tare_board_drain(void)
{
    wait_for_uart(ALL_SENT);
}

char tare_board_get(void)
{
    unsigned key = tare_cpu_lock();
    while (!(TARE_UART[STATUS] & RECEIVED)) {
        TARE_UART[INTERRUPTS] = RECEIVED;
        tare_cpu_idle();
    }
    TARE_UART[INTERRUPTS] = 0;
    tare_cpu_unlock(key);
    return (char)TARE_UART[DATA];
}

void tare_board_init(void)
{
    TARE_UART[FORMAT] = 0x83; /* With the top bit, the first two registers are the divisor. */
    TARE_UART[0] = TARE_UART_DIVISOR;
    TARE_UART[1] = 0;
    TARE_UART[FORMAT] = 0x03; /* 8N1 */
    TARE_PLIC(PLIC_PRIORITY) = 1;
    TARE_PLIC(PLIC_ENABLE) = 1U << TARE_UART_IRQ;
    TARE_PLIC(PLIC_THRESHOLD) = 0;
    tare_clock_init(&usec, &mtime);
    __asm__ volatile("csrw mtvec, %0\n csrw mie, %1" ::"r"(trap),
                     "r"(1 << TIMER_CAUSE | 1 << EXTERNAL_CAUSE));
    tare_cpu_unlock(MSTATUS_MIE);
}

struct tare_clock *tare_board_clock(uint8_t index, const char **name)
{
    if (name)
        *name = "usec";
    return index == 0 ? &usec : NULL;
}

bool tare_board_mark(bool high)
{
    (void)high;
    return false;
}

void tare_board_load(bool on)
{
    (void)on;
}

bool tare_board_watchdog(bool on)
{
    (void)on;
    return false;
}
