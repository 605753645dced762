/* The timer that the application's main.h names, and the compare of its channel 1. */
#include "main.h"

#ifndef TARE_STM32_TIMER
#error "tare: main.h must define TARE_STM32_TIMER, such as htim2, and include no header of tare's"
#endif
#ifndef HAL_TIM_MODULE_ENABLED
#error "tare: activate a timer in CubeMX"
#endif

#ifndef TARE_PRECISE_HZ
#define TARE_PRECISE_HZ 1000000
#endif
#ifndef TARE_PRECISE_BITS
#define TARE_PRECISE_BITS 16
#endif

#if TARE_PRECISE_HZ < 10000
#error "tare: TARE_PRECISE_HZ must be 10000 or more, for the prescaler to reach it from any clock"
#endif

#ifdef __cplusplus
extern "C" {
#endif

extern TIM_HandleTypeDef TARE_STM32_TIMER;

void tare_stm32_init(void);
bool tare_stm32_is_rcc_wrapped(void);
/** Sets the timer up again if the core's clock, or its own prescaler or period, has changed. */
bool tare_stm32_was_intact(void);

#define tare_precise_port_init tare_stm32_init
#define tare_precise_port_is_intact tare_stm32_was_intact
#define tare_precise_port_poll() ((void)tare_stm32_was_intact())
#define tare_precise_port_count() ((tare_precise_count)__HAL_TIM_GET_COUNTER(&TARE_STM32_TIMER))
#define tare_precise_port_arm(count)                                    \
    do {                                                                \
        __HAL_TIM_CLEAR_FLAG(&TARE_STM32_TIMER, TIM_FLAG_CC1);          \
        __HAL_TIM_SET_COMPARE(&TARE_STM32_TIMER, TIM_CHANNEL_1, count); \
    } while (0)
#define tare_cmsis_delay_ms HAL_Delay

#ifdef __cplusplus
}
#endif
