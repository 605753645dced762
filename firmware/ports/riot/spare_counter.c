/* Precise waits on a spare periph_timer. They wake from its compare, and never go through ztimer.
 */
#include "tare_precise_core.h"

#ifdef TARE_PRECISE_TIMER

#include "mutex.h"
#include "panic.h"
#ifdef MODULE_PM_LAYERED
#include "pm_layered.h"
#endif

_Static_assert(TARE_PRECISE_DEV != CONFIG_ZTIMER_USEC_DEV,
               "tare: TARE_PRECISE_TIMER names the timer that ztimer uses");

#ifdef TARE_ATMEGA_H
uint32_t tare_atmega_wraps;

static void on_compare(void *unused, int channel)
{
    uint32_t wraps;
    (void)unused;
    if (channel == TARE_WAKE_CHANNEL)
        tare_precise_expire();
    else
        tare_atmega_time(&wraps);
}
#else
static void on_compare(void *unused, int channel)
{
    (void)unused;
    (void)channel;
    tare_precise_expire();
}

/* The timer may be wider than TARE_PRECISE_BITS, and compares all its bits. */
void tare_spare_arm(uint32_t count)
{
    const uint32_t now = timer_read(TARE_PRECISE_DEV);
    timer_set_absolute(TARE_PRECISE_DEV, 0, now + ((count - now) & TARE_MASK));
}
#endif

static bool start(void)
{
    if (!tare_has_its_rate() ||
        timer_init(TARE_PRECISE_DEV, TARE_PRECISE_HZ, on_compare, NULL) != 0)
        return false;
#ifdef TARE_ATMEGA_H
    const unsigned key = irq_disable();
    tare_atmega_arm(TARE_WRAP_CHANNEL, 1);
    irq_restore(key);
#endif
#ifdef MODULE_PM_LAYERED
    /* A mode that stops ztimer's timer would stop this one, and no wake would come. */
    const unsigned mode = CONFIG_ZTIMER_TIMER_BLOCK_PM_MODE;
    if (mode != ZTIMER_CLOCK_NO_REQUIRED_PM_MODE)
        pm_block(mode);
#endif
    return true;
}

/* Once only: timer_init() resets the count. */
bool tare_counter_start(void)
{
    static bool started;
    started = started || start();
    return started;
}

void tare_precise_port_init(void)
{
    if (!tare_counter_start())
        core_panic(PANIC_GENERAL_ERROR, "tare: no counter at that rate");
}

static void unlock(void *mutex)
{
    mutex_unlock(mutex);
}

void tare_precise_port_sleep(uint32_t usec)
{
    mutex_t asleep = MUTEX_INIT_LOCKED;
    struct tare_precise_timer timer;

    timer.is_set = false;
    tare_wake_after(&timer, usec, unlock, &asleep);
    mutex_lock(&asleep);
}

#endif
