/* The system timer, the counter's alarm and the console, all on the machine timer's interrupt. */
#include "standin.h"

static volatile uint32_t *const compare = (uint32_t *)0x02004000;
static struct counter_alarm_cfg alarm;
static int64_t alarm_cycles = NEVER, tick_cycles = NEVER;

#ifdef CONFIG_SHELL
extern int (*const standin_command)(const struct shell *, size_t, char **) __attribute__((weak));

static void run_shell(void *first, void *second, void *third)
{
    static char line[128];
    (void)first, (void)second, (void)third;
    for (size_t length = 0; &standin_command; length = (length + 1) % sizeof line) {
        while (!uart_irq_rx_ready(NULL))
            k_sleep(K_TICKS(1));
        uart_poll_out(NULL, line[length] = (char)UART[0]);
        if (line[length] != '\n')
            continue;
        line[length] = '\0';
        if (length > sizeof "tare")
            standin_command(NULL, 2, (char *[]){"tare", line + sizeof "tare"});
        length = sizeof line - 1;
    }
}

K_THREAD_DEFINE(shell_thread, 0, run_shell, 0, 0, 0, K_LOWEST_APPLICATION_THREAD_PRIO - 1, 0, 0);
#endif

void (*standin_on_input)(const struct device *, void *);

int64_t standin_cycles(void)
{
    for (;;) {
        const uint32_t high = (&MTIME)[1], low = MTIME;
        if (high == (&MTIME)[1])
            return (int64_t)high << 32 | low;
    }
}

static void set_compare(void)
{
    int64_t cycles = MIN(tick_cycles, alarm_cycles);
    if (standin_on_input && !k_can_yield()) /* The UART is polled. */
        cycles = MIN(cycles, (standin_cycles() | 0xFFFFF) + 1);
    compare[1] = UINT32_MAX;
    compare[0] = (uint32_t)cycles;
    compare[1] = (uint32_t)(cycles >> 32);
}

void standin_wake_at(int64_t tick)
{
    tick_cycles = tick == NEVER ? NEVER : tick * TICK_CYCLES;
    set_compare();
}

int counter_set_channel_alarm(const struct device *device, uint8_t channel,
                              const struct counter_alarm_cfg *wanted)
{
    (void)device, (void)channel;
    if (alarm_cycles != NEVER)
        return -1;
    const int64_t count = standin_cycles() / 2 + 1;
    alarm = *wanted;
    alarm_cycles = 2 * (count + ((alarm.ticks - count) & 0xFFFF));
    set_compare();
    return 0;
}

int counter_cancel_channel_alarm(const struct device *device, uint8_t channel)
{
    (void)device, (void)channel;
    alarm_cycles = NEVER;
    return 0;
}

void standin_serve_drivers(void)
{
    if (alarm_cycles <= standin_cycles()) {
        alarm_cycles = NEVER;
        alarm.callback(NULL, 0, alarm.ticks, NULL);
    }
    if (standin_on_input)
        standin_on_input(NULL, NULL);
}

int k_msgq_put(struct k_msgq *queue, const void *byte, k_timeout_t timeout)
{
    (void)timeout;
    queue->bytes[queue->in++] = *(const uint8_t *)byte;
    k_sem_give(&queue->filled);
    return 0;
}

int k_msgq_get(struct k_msgq *queue, void *byte, k_timeout_t timeout)
{
    while (queue->out == queue->in)
        k_sem_take(&queue->filled, timeout);
    *(uint8_t *)byte = queue->bytes[queue->out++];
    return 0;
}

void printk(const char *format, uint32_t value)
{
    for (; *format; format++) {
        if (*format != '%') {
            uart_poll_out(NULL, *format);
            continue;
        }
        for (uint32_t place = 1000000000; place; place /= 10)
            if (value >= place || place == 1)
                uart_poll_out(NULL, '0' + value / place % 10);
        format++;
    }
}

void standin_exit(void)
{
    for (;;)
        *(volatile uint32_t *)0x100000 = 0x5555;
}
