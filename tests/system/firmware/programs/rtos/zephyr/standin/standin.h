/* A tickless kernel that rounds as Zephyr 4.1 does, on QEMU's RISC-V virt. A timeout is in ticks.
 */
#ifndef STANDIN_H
#define STANDIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "autoconf.h"

#define MTIME (*(volatile uint32_t *)0x0200BFF8)
#define TICK_CYCLES (CONFIG_SYS_CLOCK_HW_CYCLES_PER_SEC / CONFIG_SYS_CLOCK_TICKS_PER_SEC)
#define TICK_USEC (1000000 / CONFIG_SYS_CLOCK_TICKS_PER_SEC)
#define NEVER INT64_MAX

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define ARRAY_SIZE(array) (sizeof(array) / sizeof *(array))
#define CONTAINER_OF(pointer, type, field) ((type *)((char *)(pointer) - offsetof(type, field)))
#define BUILD_ASSERT _Static_assert
#define USEC_PER_SEC 1000000
#define NSEC_PER_SEC 1000000000
#define DT_HAS_CHOSEN(name) 0
#define DT_NODE_HAS_COMPAT(node, compatible) 1
#define DT_PROP_OR(node, name, otherwise) (otherwise)
#define DEVICE_DT_GET(node) ((const struct device *)NULL)
#define device_is_ready(device) true
#define SYS_INIT(function, level, priority) int (*const standin_init)(void) = function

typedef int64_t k_ticks_t, k_timeout_t;
#define K_TICKS(ticks) ((k_timeout_t)(ticks))
#define K_USEC(usec) K_TICKS(k_us_to_ticks_ceil64(usec))
#define K_MSEC(msec) K_USEC((msec) * 1000LL)
#define K_NO_WAIT 0
#define K_FOREVER (-1)
#define K_TIMEOUT_ABS_TICKS(tick) (-2 - (tick))
#define k_us_to_ticks_floor32(usec) ((usec) / TICK_USEC)
#define k_us_to_ticks_ceil64(usec) (((usec) + TICK_USEC - 1) / TICK_USEC)
#define k_us_to_ticks_ceil32 k_us_to_ticks_ceil64
#define k_us_to_cyc_floor32(usec) ((usec) * 10)
#define sys_clock_hw_cycles_per_sec() 10000000
/* It is out of step with the ticks, and soon wraps. */
#define k_cycle_get_32() (MTIME - 2003456)

struct k_sem {
    bool given;
};
struct k_timer {
    void (*expire)(struct k_timer *timer);
    struct k_timer *next;
    int64_t tick, period;
};
struct k_thread {
    void (*entry)(void *, void *, void *);
    int priority, locks;
    int64_t wake_tick; /* 0 while it is ready. */
    struct k_sem *awaits;
    uint32_t *stack_pointer, stack[512];
};
struct k_msgq {
    uint8_t bytes[256], in, out;
    struct k_sem filled;
};
#define K_SEM_DEFINE(name, count, limit) struct k_sem name
#define K_TIMER_DEFINE(name, function, stop) struct k_timer name = {.expire = (function)}
#define K_MSGQ_DEFINE(name, size, count, align) struct k_msgq name
#define K_THREAD_DEFINE(name, size, function, a, b, c, its_priority, options, delay) \
    struct k_thread name = {.entry = (function), .priority = (its_priority)}
#define K_LOWEST_APPLICATION_THREAD_PRIO 14

static inline unsigned irq_lock(void)
{
    unsigned key;
    __asm__ volatile("csrrci %0, mstatus, 8" : "=r"(key)::"memory");
    return key & 8;
}

static inline void irq_unlock(unsigned key)
{
    __asm__ volatile("csrs mstatus, %0" ::"r"(key) : "memory");
}

#define arch_irq_unlocked(key) ((key) != 0)
#define k_sem_init(semaphore, count, limit) ((semaphore)->given = (count))
#define k_timer_init(timer, function, stop) ((timer)->expire = (function))
#define k_current_get() standin_current
#define k_thread_priority_get(thread) ((thread)->priority)
#define k_thread_priority_set(thread, value) ((thread)->priority = (value))
#define k_thread_abort(thread) ((thread)->wake_tick = NEVER, (thread)->awaits = NULL)
#define k_sched_lock() (standin_current->locks++)
#define k_panic() standin_exit()

extern struct k_thread *volatile standin_current;
bool k_can_yield(void);
void k_sched_unlock(void);
int64_t k_uptime_ticks(void);
int32_t k_sleep(k_timeout_t timeout);
void k_busy_wait(uint32_t usec);
void k_timer_start(struct k_timer *timer, k_timeout_t duration, k_timeout_t period);
void k_timer_stop(struct k_timer *timer);
int k_sem_take(struct k_sem *semaphore, k_timeout_t timeout);
void k_sem_give(struct k_sem *semaphore);
int k_msgq_put(struct k_msgq *queue, const void *byte, k_timeout_t timeout);
int k_msgq_get(struct k_msgq *queue, void *byte, k_timeout_t timeout);
void standin_start(struct k_thread *thread);

/* Drivers. The counter has 16 bits at 5 MHz. */

struct device;
struct shell;
struct counter_alarm_cfg {
    void (*callback)(const struct device *, uint8_t, uint32_t, void *);
    uint32_t ticks, flags;
};
#define COUNTER_ALARM_CFG_ABSOLUTE 1
#define counter_get_frequency(device) 5000000
#define counter_get_top_value(device) 0xFFFF
#define counter_is_counting_up(device) true
#define counter_get_num_of_channels(device) 1
#define counter_start(device) (device)
#define counter_get_value(device, count) (*(count) = MTIME / 2 & 0xFFFF)
int counter_set_channel_alarm(const struct device *device, uint8_t channel,
                              const struct counter_alarm_cfg *alarm);
int counter_cancel_channel_alarm(const struct device *device, uint8_t channel);

/* With CONFIG_CLOCK_CONTROL_NRF, a crystal that takes CONFIG_STANDIN_CRYSTAL_USEC to start. */
struct onoff_client {
    int64_t notify;
};
#define sys_notify_init_spinwait(ready_cycles) (*(ready_cycles) = NEVER)
#define onoff_request(manager, client) \
    ((client)->notify = standin_cycles() + k_us_to_cyc_floor32(CONFIG_STANDIN_CRYSTAL_USEC))
#define sys_notify_fetch_result(ready_cycles, result) \
    (standin_cycles() < *(ready_cycles) ? -1 : (*(result) = 0))

#define UART ((volatile uint8_t *)0x10000000)
#define uart_poll_out(device, byte) (UART[0] = (uint8_t)(byte))
#define uart_irq_update(device) (device)
#define uart_irq_rx_enable(device) ((void)0)
#define uart_irq_rx_ready(device) (UART[5] & 1)
#define uart_fifo_read(device, byte, size) (*(byte) = UART[0], 1)
#define uart_irq_callback_set(device, callback) (standin_on_input = (callback), 0)
#define shell_fprintf(shell, colour, format, byte) ((void)(shell), uart_poll_out(NULL, byte))
#define shell_help(shell) ((void)0)
#define SHELL_CMD_HELP_PRINTED 1
#define SHELL_CMD_ARG_REGISTER(name, subcommands, help, function, mandatory, optional) \
    int (*const standin_command)(const struct shell *, size_t, char **) = function

extern void (*standin_on_input)(const struct device *, void *);
void printk(const char *format, uint32_t value);
void standin_exit(void);
int64_t standin_cycles(void);
/** Sets the interrupt for that tick, or sooner if a driver needs it. */
void standin_wake_at(int64_t tick);
void standin_serve_drivers(void);

#endif
