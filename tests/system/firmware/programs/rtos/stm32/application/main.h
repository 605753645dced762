#include "stm32_hal.h"

#define TARE_STM32_TIMER htim3
#define TARE_STM32_UART huart2

extern UART_HandleTypeDef huart2;

void Error_Handler(void);
/** The test chooses a mistake or a trial by this letter. */
#define LETTER (*(volatile char *)0x20100000)
void run_trial(void);
