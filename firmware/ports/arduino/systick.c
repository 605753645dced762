/* The time by SysTick and millis(). Neither is written to once the core has started them. */
#include "tare_precise_core.h"

#ifdef TARE_ON_SYSTICK
#define TARE_TICK_COUNTS (1 << TARE_PRECISE_BITS)
/* Above this, the rounding of `scale` outlasts a wait's own instructions. */
#define TARE_MOST_CYCLES_FOR_ONE_STEP 200000

struct tare_systick tare_systick;

/* The last reading. */
static struct {
    uint64_t time;
    uint32_t msec, ticks, count;
    bool was_pending;
    bool is_served; /* We have interrupted the tick's handler, before it has counted the tick. */
} seen;

/* Reading CTRL clears a flag that others may wait for, so only rare paths do. */
static TARE_NOINLINE void follow_reload(void)
{
    if (!(SysTick->CTRL & SysTick_CTRL_ENABLE_Msk)) { /* The core has yet to start it. */
        SysTick->LOAD = SystemCoreClock / 1000 - 1;
        SysTick->VAL = 0;
        SysTick->CTRL = SysTick_CTRL_CLKSOURCE_Msk | SysTick_CTRL_ENABLE_Msk;
    }
    tare_systick.cycles = SysTick->LOAD + 1;
    tare_systick.scale = UINT32_MAX / tare_systick.cycles;
    tare_systick.step = tare_systick.cycles > TARE_MOST_CYCLES_FOR_ONE_STEP ? 2 : 1;
}

void tare_systick_start(void)
{
#ifdef ARDUINO_ARCH_SAMD
    /* An interrupt that came inside the tick's handler could read a time that is a tick old. Any
     * priority but the core's own is somebody's choice, such as an RTOS's. */
    if (NVIC_GetPriority(SysTick_IRQn) == (1 << __NVIC_PRIO_BITS) - 2)
        NVIC_SetPriority(SysTick_IRQn, 0);
#endif
    (void)tare_precise_now();
}

/* SysTick has wrapped and millis() does not show it, or it has been restarted. */
static TARE_NOINLINE int64_t mend_step_back(int64_t counts, bool is_pending)
{
    const bool is_in_handler = __get_IPSR();
    const bool is_lost = is_pending || (seen.was_pending && !is_in_handler) ||
                         !(SysTick->CTRL & SysTick_CTRL_TICKINT_Msk);
    if (is_lost) {
        counts += TARE_TICK_COUNTS;
    } else if (is_in_handler && !seen.is_served) {
        counts += TARE_TICK_COUNTS;
        seen.is_served = true;
        seen.ticks++;
    }
    return TARE_MAX(counts, 0);
}

uint32_t tare_systick_time(uint32_t *high)
{
    if (!tare_precise_port_is_intact())
        follow_reload();
    const uint32_t msec = millis();
    uint32_t count = tare_precise_port_count();
    const bool is_pending = SCB->ICSR & SCB_ICSR_PENDSTSET_Msk;
    if (is_pending)
        count = tare_precise_port_count();
    if (msec != seen.msec)
        seen.is_served = false;

    /* From -1 tick to 49 days. */
    const uint32_t ticks = msec + is_pending + seen.is_served;
    int64_t counts = (int64_t)((uint64_t)(ticks - seen.ticks + 1) << TARE_PRECISE_BITS) +
                     (int32_t)(count - seen.count - TARE_TICK_COUNTS);
    seen.ticks = ticks;
    if (counts < 0)
        counts = mend_step_back(counts, is_pending);

    seen.time += (uint64_t)counts;
    seen.msec = msec;
    seen.count = count;
    seen.was_pending = is_pending;
    tare_systick.skew = ((uint32_t)seen.time - count) & TARE_MASK;
    *high = (uint32_t)(seen.time >> 32);
    return (uint32_t)seen.time;
}
#endif
