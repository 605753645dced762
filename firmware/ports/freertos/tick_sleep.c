/* A sleep with no compare: it blocks until the last tick before its deadline.
 *
 * Whole ticks are always safe to block for. Whether the next tick comes within less than a tick
 * depends on its phase, which is known from the last wake if that was recent. */
#include "tare_freertos_private.h"

#if !TARE_PRECISE_TIMERS
/* A wake that is this close to a deadline, on either side, may make the wait late. */
#define TARE_CLOSE_USEC 20

/* Tasks share these with no lock. A mixed pair puts the next tick too late, or in the past, and
 * either way the wait spins. */
static volatile tare_precise_count noted_count;
static volatile TickType_t noted_tick = (TickType_t)(portMAX_DELAY / 2);

void tare_freertos_note_tick(void)
{
    const TickType_t tick = xTaskGetTickCount();
    noted_count = tare_precise_port_count();
    noted_tick = tick;
}

/* When the next tick would wake a task. Not positive if that is unknown. */
static int32_t usec_to_wake(TickType_t tick)
{
    const TickType_t age = (TickType_t)(tick - noted_tick);
    const tare_precise_count from = noted_count;
    if (age > 1) /* The two oscillators may have drifted apart. */
        return 0;
    return (int32_t)((age + 1U) * TARE_USEC_PER_TICK) -
           (int32_t)tare_usec_of((tare_precise_count)(tare_precise_port_count() - from) &
                                 TARE_MASK);
}

struct tare_recurrence {
    TickType_t tick, gap;
};

/* Takes note of an event. True if it comes in every tick, or at a steady period. */
static bool recurs(struct tare_recurrence *last, TickType_t tick)
{
    const TickType_t gap = (TickType_t)(tick - last->tick), last_gap = last->gap;
    *last = (struct tare_recurrence){tick, gap};
    return gap == 1 || (gap && gap == last_gap);
}

/* A single wait spins when in doubt. A loop that did so would take all the CPU. */
static bool should_block_for_next(TickType_t tick, int32_t usec)
{
    static struct tare_recurrence unknown, close;
    const int32_t to_wake = usec_to_wake(tick);
    if (to_wake <= 0) {
        if (recurs(&unknown, tick))
            tare_freertos_watch_tick();
        return false;
    }
    if (to_wake + TARE_CLOSE_USEC <= usec)
        return true;
    const int32_t to_deadline = usec + (int32_t)tare_usec_of(tare_lead_sleep.counts);
    return to_wake <= to_deadline + TARE_CLOSE_USEC && recurs(&close, tick);
}

/* If the next tick has come meanwhile, a relative delay would last until the one after. */
static void delay_from(TickType_t tick, TickType_t ticks)
{
#if INCLUDE_xTaskDelayUntil || INCLUDE_vTaskDelayUntil
    vTaskDelayUntil(&tick, ticks);
#else
    if (xTaskGetTickCount() == tick)
        vTaskDelay(ticks);
#endif
}

bool tare_freertos_try_sleep(uint32_t usec)
{
    const TickType_t tick = xTaskGetTickCount();
    const TickType_t ticks = tare_freertos_ticks_within(usec);
    if (!ticks && !should_block_for_next(tick, (int32_t)usec))
        return false;
    delay_from(tick, (TickType_t)TARE_MAX(ticks, 1));
    tare_freertos_note_tick();
    return true;
}
#endif
