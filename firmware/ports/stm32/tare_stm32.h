/* tare in an STM32Cube application. Its main.h names a timer's handle as TARE_STM32_TIMER, and for
 * the probe a UART's as TARE_STM32_UART. See docs/stm32.md. */
#ifndef TARE_STM32_H
#define TARE_STM32_H

#include "tare_cmsis.h"

#ifdef __cplusplus
extern "C" {
#endif

/** In a probe's build, which defines TARE_PROBE: as tare_cmsis_probe(), on the UART. */
__attribute__((noreturn)) void tare_stm32_probe(void);

/** With TARE_STM32_OWN_CALLBACK, the application's HAL_TIM_OC_DelayElapsedCallback() calls this.
 *  It ignores other timers. */
void tare_stm32_elapsed(TIM_HandleTypeDef *timer);

/** Call these around code that changes the timer's clock, and have SystemCoreClock right before the
 *  second. Between them the timer runs too slowly for any clock to make a wait early. They nest.
 *  HAL_RCC_ClockConfig(), _OscConfig() and _DeInit() need neither. */
void tare_stm32_begin_clock_change(void);
void tare_stm32_end_clock_change(void);

/** For a debugger: why tare_precise_init() called Error_Handler(). A probe also prints it. */
extern const char *volatile tare_stm32_fault;

#ifdef __cplusplus
}
#endif

#endif
