/* Waits on the cycle counter. A thread blocks until the last tick before its deadline. */
#include "tare_precise_core.h"

/* Drivers differ in how they round a tick that is no whole number of cycles, so it has no phase. */
#define TARE_TICK_CYCLES ((TARE_PRECISE_HZ - 1) / CONFIG_SYS_CLOCK_TICKS_PER_SEC + 1)
#define TARE_HAS_PHASE (TARE_PRECISE_HZ % CONFIG_SYS_CLOCK_TICKS_PER_SEC == 0)
/* A tick that is nearer may come before the sleep starts, which then lasts until the next. */
#define TARE_NEAREST_WAKE ((int32_t)TARE_COUNTS(50))

/* The phase of the ticks: a thread that sleeps until tick n runs at n ticks' cycles plus this. */
static uint32_t wake_offset;

static int32_t cycles_since_wake(int64_t tick)
{
    return (int32_t)(k_cycle_get_32() - (uint32_t)tick * TARE_TICK_CYCLES - wake_offset);
}

/* Follows the quickest wakes. A slow one was preempted, and counts for little. */
static void note_wake(int64_t tick)
{
    const int32_t cycles = cycles_since_wake(tick);
    wake_offset += (uint32_t)TARE_MIN(cycles, (int32_t)TARE_COUNTS(1));
}

/* The time base has to be read in each wrap. The first call also finds the phase, without which a
 * loop that is quicker than the tick might never block. */
static void watch(struct k_timer *timer)
{
    static bool knows_phase;
    (void)timer;
    if (!knows_phase)
        note_wake(k_uptime_ticks());
    knows_phase = true;
    (void)tare_precise_now();
}

static K_TIMER_DEFINE(watcher, watch, NULL);

void tare_zephyr_start_counter(void)
{
    const uint32_t hz = (uint32_t)sys_clock_hw_cycles_per_sec();
    tare_zephyr_require(hz == TARE_PRECISE_HZ, "tare: set CONFIG_TARE_COUNTER_HZ=%u\n", hz);
    wake_offset = (uint32_t)cycles_since_wake(k_uptime_ticks());
    k_timer_start(&watcher, K_TICKS(1), K_TICKS(INT32_MAX / TARE_TICK_CYCLES / 2));
}

/* The timeout is the kernel's own, so the thread may be aborted at any moment. */
bool tare_zephyr_try_sleep(uint32_t usec)
{
    const int32_t cycles = (int32_t)TARE_MIN(k_us_to_cyc_floor32(usec), INT32_MAX / 2);
    k_sched_lock();
    const int64_t tick = k_uptime_ticks();
    const int32_t since_wake = TARE_HAS_PHASE ? cycles_since_wake(tick) : 0;
    const int32_t phase = TARE_MIN(since_wake, TARE_TICK_CYCLES);
    const int32_t ticks = (phase + cycles) / TARE_TICK_CYCLES;
    const bool sleeps = ticks > 0 && ticks * TARE_TICK_CYCLES - phase >= TARE_NEAREST_WAKE;
    if (sleeps) {
        k_sleep(K_TIMEOUT_ABS_TICKS(tick + ticks));
        if (k_uptime_ticks() == tick + ticks) /* Else it was woken, or kept from running. */
            note_wake(tick + ticks);
    }
    k_sched_unlock();
    return sleeps;
}
