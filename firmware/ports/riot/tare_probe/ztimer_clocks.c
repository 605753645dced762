/* ZTIMER_USEC and ZTIMER_MSEC. The stopwatch of each is the hardware counter below it. */
#include "clocks.h"

#if TARE_ON_ZTIMER

#include "irq.h"
#include "periph/timer.h"
#include "ztimer/config.h"

static ztimer_clock_t *base_of(const ztimer_clock_t *clock)
{
    (void)clock;
#if !defined(MODULE_ZTIMER_MSEC)
    return ZTIMER_USEC_BASE;
#elif !defined(MODULE_ZTIMER_USEC)
    return ZTIMER_MSEC_BASE;
#else
    return clock == ZTIMER_USEC ? ZTIMER_USEC_BASE : ZTIMER_MSEC_BASE;
#endif
}

#if defined(MODULE_ZTIMER_PERIPH_LPTIMER) && CONFIG_ZTIMER_LPTIMER_FREQ >= 1000
#define TARE_MSEC_BASE_HZ CONFIG_ZTIMER_LPTIMER_FREQ
#elif defined(MODULE_ZTIMER_PERIPH_RTT)
#include "periph/rtt.h"
#define TARE_MSEC_BASE_HZ (RTT_FREQUENCY >= 1000 ? RTT_FREQUENCY : CONFIG_ZTIMER_USEC_BASE_FREQ)
#else
#define TARE_MSEC_BASE_HZ CONFIG_ZTIMER_USEC_BASE_FREQ
#endif

#ifdef MODULE_ZTIMER_USEC
/* The rate as ztimer takes it. Only a conversion by fraction heeds the timer's real one. */
static uint32_t usec_base_hz(void)
{
    const uint32_t hz = CONFIG_ZTIMER_USEC_BASE_FREQ;
#if !CONFIG_ZTIMER_PERIPH_TIMER_FORCE_CONVERSION
    if (hz == 1000000 || hz == 500000 || hz == 250000)
        return hz;
#endif
    return tare_real_hz(CONFIG_ZTIMER_USEC_DEV, hz);
}
#endif

static bool find(uint8_t index, struct tare_probe_clock *clock)
{
#ifdef MODULE_ZTIMER_USEC
    if (index-- == 0) {
        *clock = (struct tare_probe_clock){
            .name = "usec", .handle = ZTIMER_USEC, .hz = 1000000, .watch_hz = usec_base_hz()};
        return true;
    }
#endif
#ifdef MODULE_ZTIMER_MSEC
    if (index == 0) {
        *clock = (struct tare_probe_clock){
            .name = "msec", .handle = ZTIMER_MSEC, .hz = 1000, .watch_hz = TARE_MSEC_BASE_HZ};
        return true;
    }
#endif
    return false;
}

#if defined(TARE_STOPWATCH) && defined(MODULE_ZTIMER_USEC) && defined(MODULE_ZTIMER_ONDEMAND)
#define TARE_HAS_SPARE 1
#define TARE_SPARE TIMER_DEV(TARE_STOPWATCH)
static bool spare_works, on_spare;

static void ignore(void *unused, int channel)
{
    (void)unused;
    (void)channel;
}
#else
#define TARE_HAS_SPARE 0
#endif

/* Not ztimer_now(), which under DEVELHELP prints a warning when the clock is cold. */
uint32_t tare_port_read(tare_port_clock clock)
{
#if TARE_HAS_SPARE
    if (on_spare)
        return timer_read(TARE_SPARE);
#endif
    ztimer_clock_t *base = base_of(clock);
    return base->max_value < UINT32_MAX ? _ztimer_now_extend(base) : base->ops->now(base);
}

#ifdef MODULE_ZTIMER_ONDEMAND
/* All of them, because two clocks may share a counter. */
static void hold_clocks(bool hold)
{
    struct tare_probe_clock clock;
    for (uint8_t index = 0; find(index, &clock); index++)
        (hold ? ztimer_acquire : ztimer_release)(clock.handle);
}

/* With no spare timer, the counter must run on to be the stopwatch. The time that its driver takes
 * to start and stop it then goes unmeasured, which can only make the constants smaller. */
static void keep_counting(ztimer_clock_t *base, bool keep)
{
    static const ztimer_ops_t *whole;
    static ztimer_ops_t unstoppable;

    unsigned key = irq_disable();
    if (keep) {
        whole = base->ops;
        unstoppable = *whole;
        unstoppable.start = unstoppable.stop = NULL;
    }
    base->ops = keep ? &unstoppable : whole;
    irq_restore(key);
}

static void keep_watch(ztimer_clock_t *clock, bool cold)
{
#if TARE_HAS_SPARE
    if (spare_works && clock == ZTIMER_USEC) {
        on_spare = cold;
        return;
    }
#endif
    keep_counting(base_of(clock), cold);
}

void tare_clocks_start(void)
{
    hold_clocks(true);
#if TARE_HAS_SPARE
    spare_works = TARE_SPARE != CONFIG_ZTIMER_USEC_DEV &&
                  timer_init(TARE_SPARE, usec_base_hz(), ignore, NULL) == 0;
#endif
}

void tare_clocks_cool(tare_port_clock clock, bool cold)
{
    if (!cold)
        hold_clocks(true);
    keep_watch(clock, cold);
    if (cold)
        hold_clocks(false);
}

static void describe_cold(struct tare_probe_clock *clock)
{
    uint32_t max = base_of(clock->handle)->max_value;
#if TARE_HAS_SPARE
    if (spare_works && clock->handle == ZTIMER_USEC)
        max = UINT16_MAX; /* RIOT does not say how wide a timer is. */
#endif
    clock->abilities |= TARE_CAN_COLD;
    for (; max && max < UINT32_MAX; max >>= 1)
        clock->cold_bits++;
}
#else
void tare_clocks_start(void)
{
}

void tare_clocks_cool(tare_port_clock clock, bool cold)
{
    (void)clock;
    (void)cold;
}

static void describe_cold(struct tare_probe_clock *clock)
{
    (void)clock;
}
#endif

bool tare_clocks_describe(uint8_t index, struct tare_probe_clock *clock)
{
    if (!find(index, clock))
        return false;
    clock->tick_ns = clock->watch_tick_ns = tare_tick_ns(clock->watch_hz);
    clock->abilities = TARE_CAN_SET | TARE_CAN_UNTIL | TARE_CAN_PERIODIC;
#ifdef MODULE_ZTIMER_USEC
    if (clock->handle == ZTIMER_USEC && tare_counter_start())
        clock->abilities |= TARE_PROBE_PRECISE;
#endif
    describe_cold(clock);
    return true;
}

static void swap(uint16_t *field, uint32_t *value)
{
    const uint16_t was = *field;
    *field = *value < UINT16_MAX ? (uint16_t)*value : UINT16_MAX;
    *value = was;
}

void tare_port_swap_adjust(tare_port_clock clock, struct tare_probe_adjust *adjust)
{
    unsigned key = irq_disable();
    swap(&clock->adjust_set, &adjust->set);
    swap(&clock->adjust_sleep, &adjust->sleep);
#ifdef MODULE_ZTIMER_ONDEMAND
    swap(&clock->adjust_clock_start, &adjust->clock_start);
#endif
    irq_restore(key);
}

#endif
