/* Runs the application's timer at the build's rate and width, whatever CubeMX was told. */
#include "tare_precise_core.h"
#include "tare_stm32.h"

#define TARE_TIMER (&TARE_STM32_TIMER)
#define TARE_MEASURED_CYCLES 4096
#define TARE_FASTEST_CLOCK_HZ 650000000 /* More than any family gives a timer. */

const char *volatile tare_stm32_fault;

static uint32_t core_hz, prescaler; /* As the timer was last set up; 0 Hz before the start. */
static unsigned changes_under_way;
static volatile bool has_interrupted;

void tare_stm32_elapsed(TIM_HandleTypeDef *timer)
{
    if (timer != TARE_TIMER)
        return;
    has_interrupted = true;
    tare_precise_expire();
}

#ifndef TARE_STM32_OWN_CALLBACK
void HAL_TIM_OC_DelayElapsedCallback(TIM_HandleTypeDef *timer)
{
    tare_stm32_elapsed(timer);
}
#endif

static void configure(uint32_t divisor)
{
    TARE_TIMER->Init.Prescaler = divisor - 1;
    TARE_TIMER->Init.Period = TARE_MASK;
    TARE_TIMER->Init.CounterMode = TIM_COUNTERMODE_UP;
    HAL_TIM_Base_Init(TARE_TIMER);
}

static void reload_systick(uint32_t load)
{
    SysTick->LOAD = load;
    SysTick->VAL = 0;
}

/* SysTick may be the HAL's, a kernel's or stopped, and is left so. */
static uint32_t counts_in_measured_cycles(void)
{
    const uint32_t control = SysTick->CTRL, load = SysTick->LOAD;
    const bool was_stopped = !(control & SysTick_CTRL_ENABLE_Msk);
    if (was_stopped)
        reload_systick(SysTick_LOAD_RELOAD_Msk);
    SysTick->CTRL = control | SysTick_CTRL_ENABLE_Msk | SysTick_CTRL_CLKSOURCE_Msk;
    uint32_t cycles = 0, last = SysTick->VAL;
    const uint32_t start = tare_precise_port_count();
    uint32_t counts;
    do {
        const uint32_t now = SysTick->VAL;
        counts = (uint16_t)(tare_precise_port_count() - start);
        cycles += last - now + (now > last ? SysTick->LOAD + 1 : 0);
        last = now;
    } while (cycles < TARE_MEASURED_CYCLES);
    SysTick->CTRL = control;
    if (was_stopped)
        reload_systick(load);
    return counts * TARE_MEASURED_CYCLES / cycles;
}

/* Each family has its own rules for a timer's clock, but all give the core's times a power of two.
 * So that is measured. Any other clock is taken for the next above, which makes waits late. */
static bool measure_clock(uint32_t *hz)
{
    configure(1);
    const uint32_t counts = counts_in_measured_cycles();
    uint32_t expected = 2 * TARE_MEASURED_CYCLES;
    for (*hz = 2 * core_hz; expected > 64 && counts <= expected / 2 + expected / 32; *hz /= 2)
        expected /= 2;
    return counts >= expected - expected / 16 && counts <= expected + expected / 16;
}

/* The count goes on from the core's time, since a new prescaler sets it back. */
static uint32_t present_count(void)
{
    return (tare_last_reached().low + tare_step_counts) & TARE_MASK;
}

/* Rounds the rate down. */
static void run_on(uint32_t clock_hz, uint32_t count)
{
    prescaler = TARE_MIN((clock_hz - 1) / TARE_PRECISE_HZ, UINT16_MAX);
    configure(prescaler + 1);
    __HAL_TIM_SET_COUNTER(TARE_TIMER, count);
}

/* Returns what keeps the timer from the build's rate, or NULL. */
static const char *set_rate(void)
{
    const unsigned key = tare_precise_port_lock();
    const uint32_t count = present_count();
    uint32_t clock_hz;
    core_hz = SystemCoreClock;
    const bool is_known = measure_clock(&clock_hz);
    run_on(clock_hz, count);
    tare_precise_port_unlock(key);
    if (!is_known)
        return "tare: the timer must run freely, on its internal clock";
    if (clock_hz != (prescaler + 1) * TARE_PRECISE_HZ)
        return "tare: define TARE_PRECISE_HZ as a rate that divides the timer's clock";
    return NULL;
}

/* The timer is slowed and not stopped, or a wait that spins in an interrupt would never end. */
void tare_stm32_begin_clock_change(void)
{
    const unsigned key = tare_precise_port_lock();
    if (changes_under_way++ == 0 && core_hz)
        run_on(TARE_FASTEST_CLOCK_HZ, present_count());
    tare_precise_port_unlock(key);
}

void tare_stm32_end_clock_change(void)
{
    const unsigned key = tare_precise_port_lock();
    if (--changes_under_way == 0 && core_hz)
        (void)set_rate(); /* Too slow a rate is no reason to stop a running application. */
    tare_precise_port_unlock(key);
}

static bool has_whole_period(void)
{
    return __HAL_TIM_GET_AUTORELOAD(TARE_TIMER) == TARE_MASK;
}

bool tare_stm32_was_intact(void)
{
    if (core_hz == SystemCoreClock && TARE_TIMER->Instance->PSC == prescaler && has_whole_period())
        return true;
    tare_stm32_begin_clock_change();
    tare_stm32_end_clock_change();
    return false;
}

/* Another interrupt may keep the compare from being set in time, so it has several tries. */
static bool compare_interrupts(void)
{
    const uint32_t ahead = TARE_MIN(TARE_COUNTS(500), TARE_SIXTEENTH) + 1;
    for (int tries = 4; tries && !has_interrupted; tries--) {
        const uint32_t from = tare_precise_port_count();
        tare_precise_port_arm((from + ahead) & TARE_MASK);
        while (!has_interrupted && ((tare_precise_port_count() - from) & TARE_MASK) < 2 * ahead) {
        }
    }
    return has_interrupted;
}

static const char *start(void)
{
    if (!TARE_TIMER->Instance)
        return "tare: call tare_precise_init() after the timer's MX_TIMx_Init()";
    if (!IS_TIM_CC1_INSTANCE(TARE_TIMER->Instance))
        return "tare: a basic timer, such as TIM6, has no compare";
    if (!tare_stm32_is_rcc_wrapped())
        return "tare: compile the HAL's *_hal_rcc.c and *_hal_rcc_ex.c with -fno-lto";
    TIM_OC_InitTypeDef channel = {.OCMode = TIM_OCMODE_TIMING};
    HAL_TIM_OC_ConfigChannel(TARE_TIMER, &channel, TIM_CHANNEL_1);
    __HAL_TIM_DISABLE_OCxPRELOAD(TARE_TIMER, TIM_CHANNEL_1);
    __HAL_TIM_ENABLE(TARE_TIMER);
    const char *fault = set_rate();
    if (fault)
        return fault;
    if (!has_whole_period())
        return "tare: the timer has fewer bits than TARE_PRECISE_BITS";
    HAL_TIM_OC_Start_IT(TARE_TIMER, TIM_CHANNEL_1);
    if (!tare_cortex_m_is_masked() && !compare_interrupts())
        return "tare: enable the timer's interrupt in CubeMX; an own callback must call "
               "tare_stm32_elapsed()";
    return NULL;
}

void tare_stm32_init(void)
{
    static bool has_started;
    if (has_started)
        return;
    has_started = true;
    tare_stm32_fault = start();
    if (!tare_stm32_fault)
        return;
#ifdef TARE_PROBE
    for (const char *next = tare_stm32_fault; *next; next++)
        tare_port_put(*next);
    tare_port_put('\n');
#endif
    for (;;)
        Error_Handler();
}
