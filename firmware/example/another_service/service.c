#include "service.h"

#include <stdbool.h>
#include <stddef.h>

#define COUNTER_HIGH (*(volatile uint32_t *)0x0200BFFC)
#define COMPARE (*(volatile uint64_t *)0x02004000)
#define UART_DATA (*(volatile uint8_t *)0x10000000)
#define UART_STATUS (*(volatile uint8_t *)0x10000005)

enum {
    RECEIVED = 0x01,
    HAS_ROOM = 0x20,
    ALL_SENT = 0x40
};
enum {
    MSTATUS_MIE = 1 << 3,
    MIE_TIMER = 1 << 7
};

static struct alarm *first;

unsigned interrupts_off(void)
{
    unsigned status;
    __asm__ volatile("csrrci %0, mstatus, %1" : "=r"(status) : "i"(MSTATUS_MIE) : "memory");
    return status & MSTATUS_MIE;
}

void interrupts_restore(unsigned key)
{
    __asm__ volatile("csrs mstatus, %0" ::"r"(key) : "memory");
}

static uint64_t now(void)
{
    for (;;) {
        uint32_t high = COUNTER_HIGH, low = COUNTER;
        if (high == COUNTER_HIGH)
            return (uint64_t)high << 32 | low;
    }
}

static void arm(void)
{
    COMPARE = first ? first->due : UINT64_MAX;
}

__attribute__((interrupt("machine"), aligned(4))) static void on_compare(void)
{
    for (struct alarm *alarm; (alarm = first) && alarm->due <= now();) {
        first = alarm->next;
        alarm->callback(alarm->argument);
    }
    arm();
}

void service_init(void)
{
    arm();
    __asm__ volatile("csrw mtvec, %0\n csrw mie, %1" ::"r"(on_compare), "r"(MIE_TIMER));
    interrupts_restore(MSTATUS_MIE);
}

void alarm_stop(struct alarm *alarm)
{
    unsigned key = interrupts_off();
    struct alarm **link = &first;
    while (*link && *link != alarm)
        link = &(*link)->next;
    if (*link)
        *link = alarm->next;
    interrupts_restore(key);
}

void alarm_start(struct alarm *alarm, uint32_t usec)
{
    unsigned key = interrupts_off();
    alarm_stop(alarm);
    alarm->due = now() + usec * (uint64_t)(COUNTER_HZ / 1000000);
    struct alarm **link = &first;
    while (*link && (*link)->due <= alarm->due)
        link = &(*link)->next;
    alarm->next = *link;
    *link = alarm;
    arm();
    interrupts_restore(key);
}

static void set_flag(void *flag)
{
    *(volatile bool *)flag = true;
}

void delay(uint32_t usec)
{
    static volatile bool done;
    static struct alarm alarm = {.callback = set_flag, .argument = (void *)&done};
    done = false;
    alarm_start(&alarm, usec);
    while (!done) {
    }
}

static void await_uart(uint8_t status)
{
    while (!(UART_STATUS & status)) {
    }
}

char console_get(void)
{
    await_uart(RECEIVED);
    return (char)UART_DATA;
}

void console_put(char byte)
{
    await_uart(HAS_ROOM);
    UART_DATA = (uint8_t)byte;
}

void console_flush(void)
{
    await_uart(ALL_SENT);
}
