/* Precise waits on the counter below ZTIMER_USEC.
 *
 * They use ZTIMER_USEC_BASE, the clock that has the counter's own unit. ztimer has widened that to
 * 32 bits, and a timer on it passes through one list where ZTIMER_USEC may have two. */
#include "tare_precise_core.h"

#ifndef TARE_PRECISE_TIMER

#include "mutex.h"
#include "panic.h"

/* A reading that is up to this far behind the last has stepped back, and not wrapped. */
#define TARE_LONGEST_STEP_BACK 0xFFFFUL

bool tare_ztimer_is_held;
static uint32_t last_counts, wraps;

static bool ztimer_has_started(void)
{
    return ZTIMER_USEC_BASE->ops != NULL;
}

static void read_time(void)
{
    uint32_t high;
    const unsigned key = irq_disable();
    tare_ztimer_time(&high);
    irq_restore(key);
}

/* Reads the time twice in each wrap of its 32 bits. */
static ztimer_t watch;

static void keep_watch(void *unused)
{
    (void)unused;
    read_time();
    watch.callback = keep_watch;
    ztimer_set(ZTIMER_USEC_BASE, &watch, INT32_MAX);
}

/* If so, a timer that is always set would keep the board awake. */
static bool counter_stops_in_deep_sleep(void)
{
#if defined MODULE_PM_LAYERED && !defined MODULE_ZTIMER_ONDEMAND
    return CONFIG_ZTIMER_TIMER_BLOCK_PM_MODE != ZTIMER_CLOCK_NO_REQUIRED_PM_MODE;
#else
    return false;
#endif
}

static TARE_NOINLINE uint32_t hold(void)
{
    static bool was_held;
    ztimer_acquire(ZTIMER_USEC_BASE);
    if (!was_held) /* ztimer_init() has reset the counter, which is no wrap. */
        last_counts = ztimer_now(ZTIMER_USEC_BASE);
    tare_ztimer_is_held = was_held = true;
    if (!counter_stops_in_deep_sleep())
        keep_watch(NULL);
    return ztimer_now(ZTIMER_USEC_BASE);
}

void tare_ztimer_release(void)
{
    const unsigned key = irq_disable();
    if (tare_ztimer_is_held) {
        ztimer_remove(ZTIMER_USEC_BASE, &watch);
        ztimer_release(ZTIMER_USEC_BASE);
    }
    tare_ztimer_is_held = false;
    irq_restore(key);
}

static TARE_NOINLINE uint32_t read_unheld(void)
{
    if (ztimer_has_started())
        return hold();
    const uint32_t count = tare_precise_port_count() + tare_precise_port_skew();
    return last_counts + ((count - last_counts) & TARE_MASK);
}

#ifdef TARE_ATMEGA_H
/* What ztimer_now() does there in 17 us. Each reading would add that to a lead. */
TARE_INLINE uint32_t read_held(void)
{
    ztimer_clock_t *clock = ZTIMER_USEC_BASE;
    const uint16_t count = tare_precise_port_count() + tare_precise_port_skew();
    clock->checkpoint += (uint16_t)(count - clock->lower_last);
    clock->lower_last = count;
    return clock->checkpoint;
}
#else
TARE_INLINE uint32_t read_held(void)
{
    return ztimer_now(ZTIMER_USEC_BASE);
}
#endif

uint32_t tare_ztimer_time(uint32_t *high)
{
    const uint32_t counts = tare_ztimer_is_held ? read_held() : read_unheld();
    if (last_counts - counts > TARE_LONGEST_STEP_BACK) {
        if (counts < last_counts)
            wraps++;
        last_counts = counts;
    }
    *high = TARE_LOW_BITS == 16 ? wraps << 16 | last_counts >> 16 : wraps;
    return last_counts;
}

static void ignore(void *unused, int channel)
{
    (void)unused;
    (void)channel;
}

/* Until ztimer starts the counter, we do. */
bool tare_counter_start(void)
{
    static bool started;
    if (!started && tare_has_its_rate())
        started = ztimer_has_started() ||
                  timer_init(TARE_PRECISE_DEV, TARE_PRECISE_HZ, ignore, NULL) == 0;
    return started;
}

void tare_precise_port_init(void)
{
    if (!tare_counter_start())
        core_panic(PANIC_GENERAL_ERROR, "tare: no counter at that rate");
    read_time(); /* Takes hold of the clock, so that the first wait need not. */
}

/* Rounds down. */
static uint32_t counts_of(uint32_t usec)
{
    if (TARE_RATIO_COUNTS == 1)
        return usec / TARE_RATIO_USEC;
    return (uint32_t)((uint64_t)usec * TARE_RATIO_COUNTS / TARE_RATIO_USEC);
}

/* What ztimer_set() takes off is added first, so that a lead holds whatever the constants are. */
static void set(ztimer_t *timer, uint32_t usec)
{
    ztimer_set(ZTIMER_USEC_BASE, timer, counts_of(usec) + ZTIMER_USEC_BASE->adjust_set);
}

void tare_precise_port_set(ztimer_t *timer, uint32_t usec, void (*callback)(void *), void *argument)
{
    /* Named, so that the linker can drop it: on an AVR it takes RAM. */
    static const char too_soon[] = "tare: a callback before ztimer_init";
    if (!tare_ztimer_is_held)
        core_panic(PANIC_GENERAL_ERROR, too_soon);
    timer->callback = callback;
    timer->arg = argument;
    set(timer, usec);
}

static void unlock(void *mutex)
{
    mutex_unlock(mutex);
}

void tare_precise_port_sleep(uint32_t usec)
{
    mutex_t asleep = MUTEX_INIT_LOCKED;
    ztimer_t timer = {.callback = unlock, .arg = &asleep};

    set(&timer, usec);
    mutex_lock(&asleep);
}

#endif
