/* The HAL's calls that change the system's clock. The linker sends them here, given
 * -Wl,--wrap=HAL_RCC_ClockConfig,--wrap=HAL_RCC_OscConfig,--wrap=HAL_RCC_DeInit */
#include "tare_stm32.h"

HAL_StatusTypeDef __real_HAL_RCC_ClockConfig(const RCC_ClkInitTypeDef *clocks, uint32_t latency);
HAL_StatusTypeDef __real_HAL_RCC_OscConfig(const RCC_OscInitTypeDef *oscillators);
HAL_StatusTypeDef __real_HAL_RCC_DeInit(void);

/* A call that fails may have changed a divider, and not SystemCoreClock. */
static HAL_StatusTypeDef end_change(HAL_StatusTypeDef status)
{
    if (status != HAL_OK)
        SystemCoreClockUpdate();
    tare_stm32_end_clock_change();
    return status;
}

__attribute__((used)) HAL_StatusTypeDef __wrap_HAL_RCC_ClockConfig(const RCC_ClkInitTypeDef *clocks,
                                                                   uint32_t latency)
{
    tare_stm32_begin_clock_change();
    return end_change(__real_HAL_RCC_ClockConfig(clocks, latency));
}

/* It can change the range or the divider of the oscillator that is in use. */
__attribute__((used)) HAL_StatusTypeDef
__wrap_HAL_RCC_OscConfig(const RCC_OscInitTypeDef *oscillators)
{
    tare_stm32_begin_clock_change();
    return end_change(__real_HAL_RCC_OscConfig(oscillators));
}

__attribute__((used)) HAL_StatusTypeDef __wrap_HAL_RCC_DeInit(void)
{
    tare_stm32_begin_clock_change();
    return end_change(__real_HAL_RCC_DeInit());
}

/* Without the option this does not link. With it, LTO may still go round the wrapper. */
bool tare_stm32_is_rcc_wrapped(void)
{
    void (*volatile called)(void) = (void (*)(void))HAL_RCC_ClockConfig;
    return called == (void (*)(void))__wrap_HAL_RCC_ClockConfig;
}
