/* What tare uses of the Pico's SDK, on QEMU's mps2-an385. Like the real one, it counts a wait from
 * a microsecond that has begun, and a sleep wakes a fixed lead before its end. */
#ifndef STANDIN_H
#define STANDIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef PICO_TIME_SLEEP_OVERHEAD_ADJUST_US
#define PICO_TIME_SLEEP_OVERHEAD_ADJUST_US 6
#endif
#define PICO_SDK_VERSION_STRING "0.1"
#define SYS_CLK_HZ 25000000U
#define MIN(a, b) ((a) < (b) ? (a) : (b))

typedef uint64_t absolute_time_t;
typedef int32_t alarm_id_t;

uint64_t time_us_64(void);
#define time_us_32() ((uint32_t)time_us_64())
#define get_absolute_time time_us_64
#define delayed_by_us(time, usec) ((time) + (usec))
#define make_timeout_time_us(usec) (time_us_64() + (usec))
#define time_reached(time) (time_us_64() >= (time))

void sleep_until(absolute_time_t time);
#define sleep_us(usec) sleep_until(make_timeout_time_us(usec))

/** Negative if the pool is full. */
alarm_id_t add_alarm_at(absolute_time_t time, int64_t (*callback)(alarm_id_t, void *),
                        void *argument, bool fire_if_past);
#define add_alarm_in_us(usec, ...) add_alarm_at(make_timeout_time_us(usec), __VA_ARGS__)
bool cancel_alarm(alarm_id_t id);

/* Writes take effect at the next reading of the time, or as interrupts are restored. */
extern volatile struct standin_timer {
    uint64_t alarm[2]; /* Wider than a write, so that one is seen. */
    uint32_t armed, intr, inte;
} standin_timer;
#define timer_hw (&standin_timer)
#define hw_set_bits(address, bits) (*(address) |= (bits))

#define hardware_alarm_claim_unused(required) 1
#define hardware_alarm_get_irq_num(number) (number)
void irq_set_exclusive_handler(unsigned irq, void (*handler)(void));
#define irq_set_enabled(irq, enabled) ((void)0)
unsigned __get_current_exception(void);

uint32_t save_and_disable_interrupts(void);
void restore_interrupts(uint32_t status);
void __wfe(void);
#define __sev() ((void)0)
#define __dmb() __asm__ volatile("dmb" ::: "memory")

/* A program may play the other core's part, in turns. */
extern unsigned standin_core;
extern void (*standin_while_spinning)(void);
#define get_core_num() standin_core
#define tight_loop_contents() standin_while_spinning()

struct systick {
    volatile uint32_t csr, rvr, cvr;
};
#define systick_hw ((struct systick *)0xE000E010)
#define clock_get_hz(clock) SYS_CLK_HZ

#define gpio_init(gpio) ((void)0)
#define gpio_set_dir(gpio, out) ((void)0)
#define gpio_set_mask(mask) ((void)0)
#define gpio_clr_mask(mask) ((void)0)

void stdio_init_all(void);
void stdio_flush(void);
void putchar_raw(int byte);
int getchar_timeout_us(uint32_t usec);

/** Moves the time on, unseen by the program. */
void standin_skip(uint64_t usec);
/** Ends QEMU, if that has -no-reboot. */
void standin_reset(void);

#endif
