#include "tare_precise.h"

#include "assert.h"
#include "mutex.h"
#include "panic.h"

/* Only a conversion by fraction heeds the rate that the timer really has. */
uint32_t tare_ztimer_base_hz(void)
{
    const uint32_t hz = CONFIG_ZTIMER_USEC_BASE_FREQ;
#ifdef MODULE_PERIPH_TIMER_QUERY_FREQS
#if !CONFIG_ZTIMER_PERIPH_TIMER_FORCE_CONVERSION
    if (hz == 1000000 || hz == 500000 || hz == 250000)
        return hz;
#endif
    return timer_get_closest_freq(CONFIG_ZTIMER_USEC_DEV, hz);
#else
    return hz;
#endif
}

#ifdef TARE_PRECISE_TIMER
_Static_assert(TARE_PRECISE_DEV != CONFIG_ZTIMER_USEC_DEV,
               "tare: TARE_PRECISE_TIMER names the timer that ztimer uses");

static void ignore(void *unused, int channel)
{
    (void)unused;
    (void)channel;
}

/* Once only: timer_init() resets the count, which would end a wait that is under way. */
bool tare_precise_port_start(void)
{
    static bool started;
#ifdef MODULE_PERIPH_TIMER_QUERY_FREQS
    if (!started && timer_get_closest_freq(TARE_PRECISE_DEV, TARE_PRECISE_HZ) != TARE_PRECISE_HZ)
        return false;
#endif
    started = started || timer_init(TARE_PRECISE_DEV, TARE_PRECISE_HZ, ignore, NULL) == 0;
    return started;
}
#else
bool tare_precise_port_start(void)
{
    return tare_ztimer_base_hz() == TARE_PRECISE_HZ;
}
#endif

void tare_precise_port_hold(bool hold)
{
#if defined(MODULE_ZTIMER_ONDEMAND) && !defined(TARE_PRECISE_TIMER)
    static bool held;
    const unsigned key = irq_disable();
    if (hold != held)
        (hold ? ztimer_acquire : ztimer_release)(ZTIMER_USEC);
    held = hold;
    irq_restore(key);
#else
    (void)hold;
#endif
}

void tare_precise_port_init(void)
{
    if (!tare_precise_port_start())
        core_panic(PANIC_GENERAL_ERROR, "tare: no counter at that rate");
    tare_precise_port_hold(true);
}

/* What ztimer_set() takes off is added first, so that a lead holds whatever the constants are. */
void tare_precise_port_set(ztimer_t *timer, uint32_t usec, void (*callback)(void *), void *argument)
{
#ifdef MODULE_ZTIMER_ONDEMAND
    if (ZTIMER_USEC->users == 0)
        usec += ZTIMER_USEC->adjust_clock_start;
#endif
    timer->callback = callback;
    timer->arg = argument;
    ztimer_set(ZTIMER_USEC, timer, usec + ZTIMER_USEC->adjust_set);
}

static void unlock(void *mutex)
{
    mutex_unlock(mutex);
}

/* Not by ztimer_sleep(), which may be ours. */
void tare_precise_port_sleep(uint32_t usec)
{
    mutex_t asleep = MUTEX_INIT_LOCKED;
    ztimer_t timer = {.arg = NULL};

    assert(!irq_is_in());
    tare_precise_port_set(&timer, usec, unlock, &asleep);
    mutex_lock(&asleep);
}

#ifdef TARE_PRECISE_SLEEPS
#include "auto_init_utils.h"

#define AFTER_ZTIMER 1011

static ztimer_clock_t *precise_clock; /* NULL while ztimer_init() sleeps. */

static void tare_precise_auto_init(void)
{
    tare_precise_init(TARE_USEC_LEAD_SET, TARE_USEC_LEAD_SLEEP);
    precise_clock = ZTIMER_USEC;
}

AUTO_INIT(tare_precise_auto_init, AFTER_ZTIMER);

/* Apart, so that a precise sleep has no stack frame to set up first. */
static __attribute__((noinline)) void sleep_plainly(ztimer_clock_t *clock, uint32_t duration)
{
    mutex_t asleep = MUTEX_INIT_LOCKED;
    ztimer_t timer = {.callback = unlock, .arg = &asleep};

    assert(!irq_is_in());
    ztimer_set(clock, &timer, duration > clock->adjust_sleep ? duration - clock->adjust_sleep : 0);
    mutex_lock(&asleep);
}

/* Replaces RIOT's, which weak_sleep.h makes weak. */
void ztimer_sleep(ztimer_clock_t *clock, uint32_t duration)
{
    if (clock == precise_clock)
        tare_precise_sleep(duration);
    else
        sleep_plainly(clock, duration);
}
#endif
