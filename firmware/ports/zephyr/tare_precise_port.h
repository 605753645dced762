/* Precise waits on Zephyr. With a counter chosen as tare,counter they wake by its alarm, and there
 * are callbacks. Otherwise a thread sleeps until a tick, and spins on the cycle counter. */
#ifndef TARE_PRECISE_PORT_H
#define TARE_PRECISE_PORT_H

#include <zephyr/kernel.h>
#ifdef CONFIG_TARE_COUNTER
#include <zephyr/drivers/counter.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

#if DT_HAS_CHOSEN(tare_counter) && !defined CONFIG_TARE_COUNTER
#error "tare: the node that is chosen as tare,counter needs the status okay"
#elif !CONFIG_TARE_COUNTER_HZ
#error "tare: set CONFIG_TARE_COUNTER_HZ to the rate of the counter"
#endif

#define TARE_PRECISE_HZ CONFIG_TARE_COUNTER_HZ
#define TARE_PRECISE_BITS CONFIG_TARE_COUNTER_BITS
#define tare_precise_port_init() ((void)0) /* It is started at boot. */
#define tare_precise_port_lock() irq_lock()
#define tare_precise_port_unlock(key) irq_unlock(key)
#define tare_precise_port_can_block tare_zephyr_can_block
#define tare_precise_port_try_sleep tare_zephyr_try_sleep

bool tare_zephyr_can_block(void);
bool tare_zephyr_try_sleep(uint32_t usec);
/** Private: starts the counter, and stops the system unless it is as Kconfig says. */
void tare_zephyr_start_counter(void);
void tare_zephyr_require(bool holds, const char *format, uint32_t value);

#ifdef CONFIG_TARE_COUNTER
#define TARE_PRECISE_TIMERS 1
#define TARE_PRECISE_STEP_USEC 20 /* Less is not worth two thread switches. */
#define TARE_ZEPHYR_COUNTER DEVICE_DT_GET(DT_CHOSEN(tare_counter))
#define tare_precise_port_arm(count) ((void)tare_zephyr_arm(count))

int tare_zephyr_arm(uint32_t count);
/** Private: the probe's, called after each alarm. */
void tare_zephyr_after_alarm(void);

static inline uint32_t tare_precise_port_count(void)
{
    uint32_t count;
    (void)counter_get_value(TARE_ZEPHYR_COUNTER, &count);
    return count;
}
#else
#define TARE_PRECISE_TIMERS 0
#define tare_precise_port_count k_cycle_get_32

/* No wake comes sooner than the system timer's shortest delay. */
#if defined CONFIG_CORTEX_M_SYSTICK && defined CONFIG_TICKLESS_KERNEL
#define TARE_ZEPHYR_SHORTEST_CYCLES MAX(1024, TARE_PRECISE_HZ / CONFIG_SYS_CLOCK_TICKS_PER_SEC / 16)
#else
#define TARE_ZEPHYR_SHORTEST_CYCLES 3
#endif
#define TARE_PRECISE_STEP_USEC (50 + TARE_USEC(TARE_ZEPHYR_SHORTEST_CYCLES))

/* Other drivers may scale a slower counter up to the cycle rate. */
#if !defined CONFIG_CORTEX_M_SYSTICK && !defined CONFIG_RISCV_MACHINE_TIMER && \
    !defined CONFIG_NRF_RTC_TIMER
#define TARE_PRECISE_COARSE
#endif
#endif

#ifdef __cplusplus
}
#endif

#endif
