#include "stm32_hal.h"

#include "runtime.h"
#include "tare_cortex_m.h"

#define CYCLES (*(volatile uint32_t *)0x40028018)
#define CYCLES_PER_MS 25000
#define COMPARE_IRQ 9

static volatile struct countdown {
    uint32_t control, value, reload, acknowledge;
} *const countdown = (void *)0x40001000;

static volatile struct console {
    uint32_t data, state, enable, interrupts, divisor;
} *const console = (void *)0x40004000;

uint32_t SystemCoreClock = 25000000;

static TIM_HandleTypeDef *handle;
static uint32_t count, count_began, cycles_per_count, compare;
static uint32_t oscillator_divider = 1, core_divider = 1, bus_divider = 1;

/* QEMU's core has one speed, so a slower one shows only in a SysTick that is worked out. */
volatile struct systick *standin_systick(void)
{
    static struct systick slower = {.CTRL = SysTick_CTRL_ENABLE_Msk, .LOAD = 0xFFFF};
    const uint32_t divider = oscillator_divider * core_divider;
    if (divider == 1)
        return (void *)0xE000E010;
    slower.VAL = ~(CYCLES / divider) & slower.LOAD;
    return &slower;
}

uint32_t standin_count(void)
{
    const unsigned key = tare_cortex_m_lock();
    const uint32_t counts = (CYCLES - count_began) / cycles_per_count;
    const uint32_t period = handle->Instance->ARR + 1, sum = count + counts;
    const uint32_t now = count = period ? sum % period : sum;
    count_began += counts * cycles_per_count;
    tare_cortex_m_unlock(key);
    return now;
}

void standin_set_count(uint32_t to)
{
    count = to;
    count_began = CYCLES;
    standin_set_compare(compare);
}

static void update_rate(void)
{
    cycles_per_count = oscillator_divider * core_divider * bus_divider *
                       handle->Instance->cycles_per_clock * (handle->Instance->PSC + 1);
}

void standin_divide(uint32_t oscillator, uint32_t core, uint32_t bus)
{
    const unsigned key = tare_cortex_m_lock();
    oscillator_divider = oscillator ? oscillator : oscillator_divider;
    core_divider = core ? core : core_divider;
    bus_divider = bus ? bus : bus_divider;
    if (handle) {
        const uint32_t now = standin_count();
        update_rate();
        standin_set_count(now);
    }
    tare_cortex_m_unlock(key);
}

void SystemCoreClockUpdate(void)
{
    SystemCoreClock = 25000000 / oscillator_divider / core_divider;
}

HAL_StatusTypeDef HAL_RCC_ClockConfig(const RCC_ClkInitTypeDef *clocks, uint32_t latency)
{
    (void)latency;
    standin_divide(0, clocks->AHBCLKDivider, 0);
    if (clocks->has_no_source)
        return HAL_ERROR;
    standin_divide(0, 0, clocks->APB1CLKDivider);
    if (clocks->interrupt)
        clocks->interrupt();
    SystemCoreClockUpdate();
    if (clocks->interrupt)
        clocks->interrupt();
    return HAL_OK;
}

HAL_StatusTypeDef HAL_RCC_OscConfig(const RCC_OscInitTypeDef *oscillators)
{
    standin_divide(oscillators->HSIDiv, 0, 0);
    SystemCoreClockUpdate();
    return HAL_OK;
}

HAL_StatusTypeDef HAL_RCC_DeInit(void)
{
    standin_divide(1, 1, 1);
    SystemCoreClockUpdate();
    return HAL_OK;
}

void HAL_TIM_Base_Init(TIM_HandleTypeDef *timer)
{
    handle = timer;
    timer->Instance->PSC = timer->Init.Prescaler;
    timer->Instance->ARR = timer->Init.Period & timer->Instance->widest;
    update_rate();
    standin_set_count(0);
}

void standin_clear_flag(void)
{
    countdown->value = UINT32_MAX;
    countdown->acknowledge = 1;
}

void standin_set_compare(uint32_t at)
{
    compare = at;
    const uint64_t counts = (at - standin_count()) & handle->Instance->ARR;
    const uint64_t cycles = counts * cycles_per_count - (CYCLES - count_began);
    countdown->value = cycles && cycles < UINT32_MAX ? (uint32_t)cycles : UINT32_MAX;
}

void standin_enable_interrupt(void)
{
    ((volatile uint8_t *)0xE000E400)[COMPARE_IRQ] = 0xC0;
    if (!handle->Instance->has_no_interrupt)
        *(volatile uint32_t *)0xE000E100 = 1U << COMPARE_IRQ;
}

static void on_compare(void)
{
    if (!countdown->acknowledge)
        return;
    countdown->acknowledge = 1;
    HAL_TIM_OC_DelayElapsedCallback(handle);
}

void HAL_Init(void)
{
    console->divisor = 25000000 / 115200;
    console->enable = 3;
    countdown->control = 9; /* With its interrupt. */
}

void HAL_Delay(uint32_t ms)
{
    const uint32_t now = CYCLES, last_tick = now - now % CYCLES_PER_MS;
    while (CYCLES - last_tick < (ms + 1) * CYCLES_PER_MS)
        for (volatile int turns = 50; turns; turns--) { /* QEMU is slow to read a device. */
        }
}

int HAL_UART_Receive(const UART_HandleTypeDef *uart, uint8_t *byte, uint16_t size, uint32_t ms)
{
    (void)uart, (void)size, (void)ms;
    if (!(console->state & 2))
        return !HAL_OK;
    *byte = (uint8_t)console->data;
    return HAL_OK;
}

void HAL_UART_Transmit(const UART_HandleTypeDef *uart, const uint8_t *byte, uint16_t size,
                       uint32_t ms)
{
    (void)uart, (void)size, (void)ms;
    console->data = *byte;
    while (console->state & 1) {
    }
}

void standin_reset(void)
{
    *(volatile uint32_t *)0xE000ED0C = 0x05FA0004;
}

__attribute__((weak)) void xPortPendSVHandler(void), xPortSysTickHandler(void);

__attribute__((section(".start"), used)) static void (*const vectors[])(void) = {
    (void (*)(void))tare_stack_top, tare_runtime_start, [14] = xPortPendSVHandler,
    xPortSysTickHandler, [16 + COMPARE_IRQ] = on_compare};
