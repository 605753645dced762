/* The RIOT calls that our modules make, by name only: behind them is our own timer service, with
 * delays planted in it. */
#ifndef STANDIN_H
#define STANDIN_H

#include <avr/io.h>
#include <stdlib.h>

#include "tare_board.h"

/* What a test may look at. */
extern volatile struct standin {
    uint16_t sets, blocks; /* Calls of ztimer_set() and of mutex_lock(). */
    bool has_threads, keeps_awake;
} standin;

/** Moves ztimer's clock on, as if the counter had wrapped so often. */
void standin_skip_wraps(uint32_t wraps);
void standin_print(const char *text);
__attribute__((noreturn)) void standin_halt(const char *last_words);

typedef struct standin_clock ztimer_clock_t;
typedef struct {
    void (*start)(ztimer_clock_t *), (*stop)(ztimer_clock_t *);
    uint32_t (*now)(ztimer_clock_t *);
} ztimer_ops_t;

struct standin_clock {
    const ztimer_ops_t *ops;
    uint32_t max_value, lower_last, checkpoint;
    uint16_t unit_us, users, adjust_set, adjust_sleep, adjust_clock_start;
};

typedef struct {
    void (*callback)(void *), *arg;
    ztimer_clock_t *clock;
    struct tare_timer below;
} ztimer_t;

typedef struct {
    bool (*callback)(void *);
    ztimer_clock_t *clock;
    uint32_t period, due;
    ztimer_t timer;
} ztimer_periodic_t;

extern ztimer_clock_t standin_usec, standin_msec, standin_counter;
#define ZTIMER_USEC (&standin_usec)
#define ZTIMER_MSEC (&standin_msec)
#define ZTIMER_USEC_BASE (&standin_counter)
#define ZTIMER_CLOCK_NO_REQUIRED_PM_MODE 255
extern ztimer_clock_t *const ZTIMER_MSEC_BASE;

void ztimer_init(void);
bool ztimer_acquire(ztimer_clock_t *clock);
bool ztimer_release(ztimer_clock_t *clock);
uint32_t _ztimer_now_extend(ztimer_clock_t *clock);
uint32_t ztimer_now(ztimer_clock_t *clock);
uint32_t ztimer_set(ztimer_clock_t *clock, ztimer_t *timer, uint32_t duration);
void ztimer_remove(ztimer_clock_t *clock, ztimer_t *timer);
void ztimer_sleep(ztimer_clock_t *clock, uint32_t duration);
void ztimer_periodic_wakeup(ztimer_clock_t *clock, uint32_t *last, uint32_t period);
void ztimer_periodic_init(ztimer_clock_t *clock, ztimer_periodic_t *periodic,
                          bool (*callback)(void *), void *arg, uint32_t period);
void ztimer_periodic_start(ztimer_periodic_t *periodic);

typedef ztimer_t xtimer_t;
typedef struct {
    uint32_t ticks32;
} xtimer_ticks32_t;
#define XTIMER_HZ 250000UL
#define xtimer_now() ((xtimer_ticks32_t){_ztimer_now_extend(&standin_counter)})
#define xtimer_usleep(duration) ztimer_sleep(ZTIMER_USEC, duration)
#define xtimer_set(timer, duration) ztimer_set(ZTIMER_USEC, timer, duration)
#define xtimer_remove(timer) ztimer_remove(ZTIMER_USEC, timer)
void xtimer_periodic_wakeup(xtimer_ticks32_t *last, uint32_t period);

#define irq_disable tare_cpu_lock
#define irq_restore tare_cpu_unlock
#define irq_is_in() (!(SREG & _BV(SREG_I)))
#define irq_is_enabled() (SREG & _BV(SREG_I))
#define core_panic(code, message) standin_halt(message)
#define pm_block(mode) (void)(standin.keeps_awake = true)

typedef struct {
    volatile bool locked;
} mutex_t;
#define MUTEX_INIT_LOCKED {true}
#define mutex_unlock(mutex) (void)(((mutex_t *)(mutex))->locked = false)
void mutex_lock(mutex_t *mutex);

/* With the module kinetis, only periph_timer's calls reach a timer. */
#ifndef MODULE_KINETIS
typedef struct {
    volatile uint16_t control[2], CNT, capture, OCR[3];
} mega_timer_t;
#define MEGA_TIMER1 ((mega_timer_t *)&TCCR1A)
#define TIMER_0 MEGA_TIMER1
#define TIMER_0_FLAG &TIFR1
#define TIMER_0_MASK &TIMSK1
#define TIMER_1 ((mega_timer_t *)&TCCR3A)
#define TIMER_1_FLAG &TIFR3
#define TIMER_1_MASK &TIMSK3
#endif
#define TIMER_NUMOF 2
#define TIMER_DEV(number) (number)
int timer_init(unsigned timer, uint32_t hz, void (*callback)(void *, int), void *arg);
uint32_t timer_read(unsigned timer);
void timer_set_absolute(unsigned timer, int channel, uint32_t count);
/* Only with the module periph_timer_query_freqs, where no timer has the rate that it should. */
#define timer_get_closest_freq(timer, hz) ((hz) + (hz) / 25)

#define GPIO_PIN(port, pin) _BV(pin)
#define gpio_init(pin, mode) (DDRB |= (pin), 0)
#define gpio_set(pin) (void)(PORTB |= (pin))
#define gpio_clear(pin) (void)(PORTB &= ~(pin))

#define WDT_HAS_STOP 1
#define wdt_setup_reboot(least_ms, most_ms) (void)(most_ms)
#define wdt_start() tare_board_watchdog(true)
#define wdt_stop() tare_board_watchdog(false)

/* There are no threads, so a load changes nothing. */
typedef int kernel_pid_t;
#define KERNEL_PID_UNDEF 0
#define THREAD_STACKSIZE_IDLE 1
#define thread_create(stack, size, priority, flags, run, arg, name) ((void)(stack), (void)(run), 1)
#define thread_get_active() standin.has_threads
#define thread_sleep() (void)0
#define thread_wakeup(thread) (void)(thread)

#define STDIO_UART_BAUDRATE 115200
void stdio_write(const char *byte, size_t one);
#define stdio_read(byte, one) (*(byte) = tare_board_get(), 1)

#define AUTO_INIT(function, priority) void (*const standin_auto_init)(void) = function
#define SHELL_COMMAND(name, help, function) int (*const standin_##name)(int, char **) = function

#endif
