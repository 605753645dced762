/* The probe's console, on the UART that the application's main.h names. */
#include "tare_stm32.h"

#ifndef TARE_STM32_UART
#error "tare: define TARE_STM32_UART in main.h as a UART's handle, such as huart2"
#endif

/* With no timeout the HAL does not clear an overrun, which stops the receiver of most families. */
#define TARE_TIMEOUT_MS 1000

extern UART_HandleTypeDef TARE_STM32_UART;

char tare_port_get(void)
{
    uint8_t byte;
    while (HAL_UART_Receive(&TARE_STM32_UART, &byte, 1, TARE_TIMEOUT_MS) != HAL_OK) {
    }
    return (char)byte;
}

void tare_port_put(char byte)
{
    HAL_UART_Transmit(&TARE_STM32_UART, (uint8_t *)&byte, 1, HAL_MAX_DELAY);
}

/* HAL_UART_Transmit() has waited for the last bit. */
void tare_port_drain(void)
{
}

void tare_stm32_probe(void)
{
    HAL_UART_Abort(&TARE_STM32_UART); /* The application may be receiving by interrupt or DMA. */
    tare_cmsis_probe();
}
