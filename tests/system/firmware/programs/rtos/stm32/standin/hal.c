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
static uint32_t count, count_began, cycles_per_count;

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
}

void HAL_TIM_Base_Init(TIM_HandleTypeDef *timer)
{
    handle = timer;
    timer->Instance->PSC = timer->Init.Prescaler;
    timer->Instance->ARR = timer->Init.Period & timer->Instance->widest;
    cycles_per_count = timer->Instance->cycles_per_clock * (timer->Init.Prescaler + 1);
    standin_set_count(0);
}

void standin_clear_flag(void)
{
    countdown->value = UINT32_MAX;
    countdown->acknowledge = 1;
}

void standin_set_compare(uint32_t at)
{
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
