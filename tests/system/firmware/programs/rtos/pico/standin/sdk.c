#include "standin.h"

#include "runtime.h"

#define WAKE_USEC 12 /* Planted: more than the default lead covers. */
#define POOL_SIZE 16
#define COUNTS_PER_USEC (SYS_CLK_HZ / 1000000)
#define ALARM_IRQ 9
#define SPARE 1
#define UNWRITTEN UINT64_MAX

static volatile struct timer {
    uint32_t control, value, reload, acknowledge;
} *const counter = (void *)0x40000000, *const countdown = (void *)0x40001000;

static volatile struct uart {
    uint32_t data, state, enable, interrupts, divisor;
} *const uart = (void *)0x40004000;

/* The first is the spare hardware alarm, and the rest are the pool. */
static struct alarm {
    absolute_time_t time;
    int64_t (*callback)(alarm_id_t, void *); /* NULL unless it is set. */
    void *argument;
} alarms[1 + POOL_SIZE];

volatile struct standin_timer standin_timer = {.alarm = {[SPARE] = UNWRITTEN}};
unsigned standin_core;
void (*standin_while_spinning)(void);

static void (*spare_handler)(void);
static uint64_t now_usec;
static uint32_t count_at_now;
static volatile bool event;

static void take_writes(void);

uint32_t save_and_disable_interrupts(void)
{
    uint32_t status;
    __asm__ volatile("mrs %0, primask\n cpsid i" : "=r"(status)::"memory");
    return status;
}

void restore_interrupts(uint32_t status)
{
    if (standin_timer.armed || standin_timer.alarm[SPARE] != UNWRITTEN)
        take_writes();
    __asm__ volatile("msr primask, %0" ::"r"(status) : "memory");
}

unsigned __get_current_exception(void)
{
    unsigned number;
    __asm__ volatile("mrs %0, ipsr" : "=r"(number));
    return number;
}

/* QEMU's own WFE does not wait. */
void __wfe(void)
{
    uint32_t status = save_and_disable_interrupts();
    if (!event)
        __asm__ volatile("wfi");
    event = false;
    restore_interrupts(status);
}

uint64_t time_us_64(void)
{
    uint32_t status = save_and_disable_interrupts();
    uint32_t passed_usec = (~counter->value - count_at_now) / COUNTS_PER_USEC;
    count_at_now += passed_usec * COUNTS_PER_USEC;
    uint64_t usec = now_usec += passed_usec;
    restore_interrupts(status);
    return usec;
}

static void spin_until(absolute_time_t time)
{
    while (!time_reached(time)) {
    }
}

static struct alarm *soonest(void)
{
    struct alarm *found = NULL;
    for (struct alarm *alarm = alarms; alarm <= alarms + POOL_SIZE; alarm++)
        if (alarm->callback && (!found || alarm->time < found->time))
            found = alarm;
    return found;
}

static void arm(void)
{
    const struct alarm *next = soonest();
    uint64_t now = time_us_64();
    uint64_t ahead_usec = !next ? UINT64_MAX : next->time > now ? next->time - now : 0;
    uint32_t at = count_at_now + (uint32_t)MIN(ahead_usec, 60000000) * COUNTS_PER_USEC;
    int32_t counts = (int32_t)(at - ~counter->value);
    countdown->value = counts > 0 ? (uint32_t)counts : 1;
}

static void on_interrupt(void)
{
    countdown->acknowledge = 1;
    spin_until(time_us_64() + WAKE_USEC);
    for (struct alarm *due; (due = soonest()) && time_reached(due->time);) {
        const struct alarm fired = *due;
        due->callback = NULL;
        fired.callback(due - alarms, fired.argument);
    }
    arm();
    event = true;
}

static void set(alarm_id_t id, struct alarm alarm)
{
    uint32_t status = save_and_disable_interrupts();
    alarms[id] = alarm;
    arm();
    restore_interrupts(status);
}

alarm_id_t add_alarm_at(absolute_time_t time, int64_t (*callback)(alarm_id_t, void *),
                        void *argument, bool fire_if_past)
{
    if (!fire_if_past && time < time_us_64())
        return 0;
    for (alarm_id_t id = 1; id <= POOL_SIZE; id++) {
        if (!alarms[id].callback) {
            set(id, (struct alarm){time, callback, argument});
            return id;
        }
    }
    return -1;
}

bool cancel_alarm(alarm_id_t id)
{
    set(id, (struct alarm){0});
    return true;
}

/* Its interrupt comes again and again until it is cleared. */
static int64_t on_spare(alarm_id_t id, void *unused)
{
    (void)id;
    (void)unused;
    for (standin_timer.intr = 0; standin_timer.inte & ~standin_timer.intr & 1U << SPARE;)
        spare_handler();
    return 0;
}

void irq_set_exclusive_handler(unsigned irq, void (*handler)(void))
{
    (void)irq;
    spare_handler = handler;
}

/* An alarm compares 32 bits for equality, so one that has passed comes a wrap later. */
static void take_writes(void)
{
    const uint64_t written = standin_timer.alarm[SPARE];
    standin_timer.alarm[SPARE] = UNWRITTEN;
    standin_timer.armed = 0;
    alarms[0].time = now_usec + 1 + (uint32_t)(written - now_usec - 1);
    alarms[0].callback = written == UNWRITTEN ? NULL : on_spare;
    arm();
}

static int64_t only_wake(alarm_id_t id, void *unused)
{
    (void)id;
    (void)unused;
    return 0;
}

void sleep_until(absolute_time_t time)
{
    absolute_time_t wake = time - MIN(time, PICO_TIME_SLEEP_OVERHEAD_ADJUST_US);
    if (!time_reached(wake) && add_alarm_at(wake, only_wake, NULL, false) > 0)
        while (!time_reached(wake))
            __wfe();
    spin_until(time);
}

void stdio_init_all(void)
{
    uart->divisor = SYS_CLK_HZ / 115200;
    uart->enable = 3;
    counter->reload = counter->value = countdown->reload = countdown->value = UINT32_MAX;
    counter->control = 1;
    countdown->control = 9; /* With its interrupt. */
    *(volatile uint32_t *)0xE000E100 = 1U << ALARM_IRQ;
}

void stdio_flush(void)
{
    while (uart->state & 1) {
    }
}

void putchar_raw(int byte)
{
    stdio_flush();
    uart->data = (uint8_t)byte;
}

int getchar_timeout_us(uint32_t usec)
{
    for (absolute_time_t until = make_timeout_time_us(usec); !time_reached(until);)
        if (uart->state & 2)
            return (int)uart->data;
    return -1;
}

void standin_skip(uint64_t usec)
{
    now_usec += usec;
}

void standin_reset(void)
{
    *(volatile uint32_t *)0xE000ED0C = 0x05FA0004;
}

__attribute__((section(".start"), used)) static void (*const vectors[])(void) = {
    (void (*)(void))tare_stack_top, tare_runtime_start, [16 + ALARM_IRQ] = on_interrupt};
