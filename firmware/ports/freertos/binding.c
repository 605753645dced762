#include "tare_precise_port.h"

#include "semphr.h"
#include "task.h"

/* For tare's timer service, which keeps the timers on the compare. */

unsigned tare_cpu_lock(void)
{
    return (unsigned)taskENTER_CRITICAL_FROM_ISR();
}

void tare_cpu_unlock(unsigned key)
{
    taskEXIT_CRITICAL_FROM_ISR(key);
    (void)key;
}

void tare_cpu_idle(void)
{
}

/* Until the scheduler runs, and while it is suspended, a sleep ends at once and so is all spin. */
static bool can_block(void)
{
#if INCLUDE_xTaskGetSchedulerState || configUSE_TIMERS
    return xTaskGetSchedulerState() == taskSCHEDULER_RUNNING;
#else
    return true;
#endif
}

#if !TARE_PRECISE_TIMERS
void tare_precise_port_sleep(uint32_t usec)
{
    if (can_block())
        vTaskDelay((TickType_t)(usec / TARE_PRECISE_STEP_USEC));
}
#else

/* On other ports, the lock above does nothing in a task, or does not keep the other core out. */
#if __ARM_ARCH_PROFILE != 'M' || configNUMBER_OF_CORES > 1
#error "tare_precise_port_arm is for a Cortex-M with FreeRTOS on one core"
#elif !configSUPPORT_STATIC_ALLOCATION
#error "tare_precise_port_arm needs configSUPPORT_STATIC_ALLOCATION"
#endif
_Static_assert(TARE_PRECISE_HZ <= 100000000, "prescale a compare's counter to 100 MHz or less");

struct tare_clock tare_freertos_clock;
void (*volatile tare_freertos_after_alarm)(void);

static uint32_t read_counter(void)
{
    return (uint32_t)tare_precise_port_count();
}

static void arm_compare(uint32_t count)
{
    tare_precise_port_arm(count & tare_freertos_clock.counter->mask);
}

static uint32_t usec_to_counts(uint32_t usec)
{
    if (TARE_PRECISE_HZ % 1000000 == 0)
        return usec * (uint32_t)(TARE_PRECISE_HZ / 1000000);
    return (uint32_t)(((uint64_t)usec * TARE_PRECISE_HZ + 999999) / 1000000);
}

void tare_precise_port_init(void)
{
    static const struct tare_counter counter = {
        .hz = 1000000,
        .tick_hz = TARE_PRECISE_HZ,
        .mask = (uint32_t)(UINT64_MAX >> (64 - TARE_PRECISE_BITS)),
        .margin_ticks = 1,
        .read = read_counter,
        .arm = arm_compare,
        .to_ticks = usec_to_counts};
    if (!tare_freertos_clock.counter)
        tare_clock_init(&tare_freertos_clock, &counter);
}

void tare_freertos_alarm(void)
{
    if (!tare_freertos_clock.counter)
        tare_precise_port_init(); /* The application has enabled the interrupt first. */
    tare_clock_expire(&tare_freertos_clock);
    if (tare_freertos_after_alarm)
        tare_freertos_after_alarm();
}

static void wake(void *semaphore)
{
    BaseType_t must_switch = pdFALSE;
    xSemaphoreGiveFromISR(semaphore, &must_switch);
    portYIELD_FROM_ISR(must_switch);
}

/* On a semaphore, since the task's notifications are the application's. */
void tare_precise_port_sleep(uint32_t usec)
{
    if (!can_block())
        return;
    StaticSemaphore_t memory;
    SemaphoreHandle_t woken = xSemaphoreCreateBinaryStatic(&memory);
    struct tare_timer timer;
    tare_precise_port_set(&timer, usec, wake, woken);
    if (!xSemaphoreTake(woken, portMAX_DELAY)) /* After xTaskAbortDelay(), say. */
        tare_precise_port_cancel(&timer);
}
#endif
