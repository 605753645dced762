/* A sleep that the compare ends.
 *
 * A task may be deleted at any moment, so nothing of its own is on the core's list. It waits out
 * most of its ticks in the kernel, then borrows a timer and a semaphore. Its notifications are the
 * application's. */
#include "tare_freertos_private.h"

#include "semphr.h"

#if TARE_PRECISE_TIMERS
#if !configSUPPORT_STATIC_ALLOCATION
#error "tare_precise_port_arm needs configSUPPORT_STATIC_ALLOCATION"
#endif

/* How many tasks can be in the last two ticks of a sleep at once. Any more spin. */
#ifndef TARE_FREERTOS_SLEEPERS
#define TARE_FREERTOS_SLEEPERS 8
#endif

struct tare_sleeper {
    struct tare_precise_timer timer;
    SemaphoreHandle_t woken; /* Made at its first use, and kept. */
    StaticSemaphore_t memory;
    volatile bool is_lent;
};

void (*volatile tare_freertos_after_alarm)(void);

void tare_freertos_alarm(void)
{
    tare_precise_expire();
    if (tare_freertos_after_alarm)
        tare_freertos_after_alarm();
}

static void wake(void *semaphore)
{
    BaseType_t must_switch = pdFALSE;
    xSemaphoreGiveFromISR(semaphore, &must_switch);
    portYIELD_FROM_ISR(must_switch);
}

/* A deleted task gives nothing back. So if all are lent, this takes the one that fired longest
 * ago. Should its task be alive, and only kept from running, that one's wait times out. */
static struct tare_sleeper *find_unused(void)
{
    static struct tare_sleeper pool[TARE_FREERTOS_SLEEPERS];
    struct tare_sleeper *oldest = NULL;
    for (struct tare_sleeper *each = pool; each < pool + TARE_FREERTOS_SLEEPERS; each++) {
        if (each->timer.is_set)
            continue;
        if (!each->is_lent)
            return each;
        if (!oldest || tare_is_before(&each->timer.deadline, &oldest->timer.deadline))
            oldest = each;
    }
    return oldest;
}

/* Gives one whose timer is set, or NULL. */
static struct tare_sleeper *borrow(uint32_t usec)
{
    struct tare_sleeper *sleeper = find_unused();
    if (!sleeper)
        return NULL;
    if (!sleeper->woken)
        sleeper->woken = xSemaphoreCreateBinaryStatic(&sleeper->memory);
    if (!sleeper->woken) /* An MPU port's pool of kernel objects is full. */
        return NULL;
    sleeper->is_lent = true;
    tare_wake_after(&sleeper->timer, usec, wake, sleeper->woken);
    /* The compare is masked, so a wake that is there is one that the last borrower left. */
    (void)xSemaphoreTake(sleeper->woken, 0);
    return sleeper;
}

bool tare_freertos_try_sleep(uint32_t usec)
{
    const TickType_t ticks = tare_freertos_ticks_within(usec);
    if (ticks > 1) {
        vTaskDelay((TickType_t)(ticks - 1));
        return true;
    }
    taskENTER_CRITICAL();
    struct tare_sleeper *sleeper = borrow(usec);
    taskEXIT_CRITICAL();
    if (sleeper) {
        (void)xSemaphoreTake(sleeper->woken, (TickType_t)(ticks + 2));
        sleeper->is_lent = false;
    } else if (ticks) {
        vTaskDelay(1);
    }
    return sleeper || ticks;
}
#endif
