/* As CubeMX would generate it, with a timer that was set up for something else. */
#include "main.h"

#include "tare_constants.h"
#include "tare_stm32.h"

#if __has_include("cmsis_os2.h")
#include "cmsis_os2.h"
#endif

TIM_HandleTypeDef htim3;
UART_HandleTypeDef huart2;

void Error_Handler(void)
{
    for (const char *next = tare_stm32_fault; *next; next++)
        HAL_UART_Transmit(&huart2, (const uint8_t *)next, 1, HAL_MAX_DELAY);
    standin_reset();
    for (;;) {
    }
}

static void MX_TIM3_Init(void)
{
    static TIM_TypeDef tim3;
    tim3 = (TIM_TypeDef){.cycles_per_clock = LETTER == 'E'   ? 3
                                             : LETTER == 'R' ? 2
                                             : LETTER == 'h' ? 4
                                                             : 1,
                         .widest = UINT16_MAX,
                         .is_basic = LETTER == 'B',
                         .has_no_interrupt = LETTER == 'I'};
    htim3 = (TIM_HandleTypeDef){&tim3, {.Prescaler = 3, .Period = 999}};
    HAL_TIM_Base_Init(&htim3);
}

static void work(void *unused)
{
    (void)unused;
#ifdef TARE_PROBE
    tare_stm32_probe();
#endif
    run_trial();
    standin_reset();
}

int main(void)
{
    HAL_Init();
    HAL_RCC_ClockConfig(&(RCC_ClkInitTypeDef){.AHBCLKDivider = LETTER == 's' ? 5 : 1,
                                              .APB1CLKDivider = LETTER == 'b' ? 2 : 1},
                        0);
    if (LETTER != 'O')
        MX_TIM3_Init();
    tare_precise_init(TARE_USEC_LEAD_SET, TARE_USEC_LEAD_SLEEP);
#if __has_include("cmsis_os2.h")
    osThreadNew(work, NULL, &(osThreadAttr_t){.priority = osPriorityNormal});
    osKernelStart();
#else
    work(NULL);
#endif
    return 0;
}
