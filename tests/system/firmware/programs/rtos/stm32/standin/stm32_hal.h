/* A stand-in for the calls of ST's HAL that tare uses, on QEMU's mps2-an385. It keeps what matters
 * to timing: a timer has a prescaler, a period and a clock of its own, HAL_Delay() adds a tick,
 * and HAL_RCC_ClockConfig() changes the clocks before it updates SystemCoreClock. */
#ifndef STM32_HAL_H
#define STM32_HAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HAL_TIM_MODULE_ENABLED
#define HAL_OK 0
#define HAL_ERROR 1
#define HAL_MAX_DELAY UINT32_MAX
#define TIM_COUNTERMODE_UP 0
#define TIM_OCMODE_TIMING 0

extern uint32_t SystemCoreClock;
#define SysTick standin_systick()
#define SysTick_CTRL_ENABLE_Msk 1U
#define SysTick_CTRL_CLKSOURCE_Msk 4U
#define SysTick_LOAD_RELOAD_Msk 0xFFFFFFU
struct systick {
    uint32_t CTRL, LOAD, VAL;
};

typedef struct {
    uint32_t PSC, ARR;
    uint32_t cycles_per_clock, widest; /* The chip's, like the next two. */
    bool is_basic, has_no_interrupt;
} TIM_TypeDef;

typedef struct {
    TIM_TypeDef *Instance;
    struct {
        uint32_t Prescaler, Period, CounterMode;
    } Init;
} TIM_HandleTypeDef;

typedef struct {
    uint32_t OCMode;
} TIM_OC_InitTypeDef;

typedef char UART_HandleTypeDef;
typedef int HAL_StatusTypeDef;

/* Each divider is a plain number. */
typedef struct {
    uint32_t AHBCLKDivider, APB1CLKDivider;
    bool has_no_source;      /* The call fails, when it has set the first divider. */
    void (*interrupt)(void); /* Comes before the call returns. */
} RCC_ClkInitTypeDef;

typedef struct {
    uint32_t HSIDiv;
} RCC_OscInitTypeDef;

volatile struct systick *standin_systick(void);
/** Writes the chip's dividers. 0 leaves one as it is. */
void standin_divide(uint32_t oscillator, uint32_t core, uint32_t bus);

uint32_t standin_count(void);
void standin_set_count(uint32_t count);
void standin_clear_flag(void);
void standin_set_compare(uint32_t count);
void standin_reset(void);

#define IS_TIM_CC1_INSTANCE(instance) (!(instance)->is_basic)
#define __HAL_TIM_ENABLE(timer) ((void)0)
#define __HAL_TIM_DISABLE_OCxPRELOAD(timer, channel) ((void)0)
#define __HAL_TIM_GET_AUTORELOAD(timer) ((timer)->Instance->ARR)
#define __HAL_TIM_GET_COUNTER(timer) standin_count()
#define __HAL_TIM_SET_COUNTER(timer, count) standin_set_count(count)
#define __HAL_TIM_CLEAR_FLAG(timer, flag) standin_clear_flag()
#define __HAL_TIM_SET_COMPARE(timer, channel, count) standin_set_compare(count)
#define HAL_TIM_OC_ConfigChannel(timer, settings, channel) ((void)(settings))
#define HAL_TIM_OC_Start_IT(timer, channel) standin_enable_interrupt()
#define HAL_UART_Abort(uart) ((void)0)

void standin_enable_interrupt(void);
void HAL_Init(void);
void HAL_Delay(uint32_t ms);
void SystemCoreClockUpdate(void);
HAL_StatusTypeDef HAL_RCC_ClockConfig(const RCC_ClkInitTypeDef *clocks, uint32_t latency);
HAL_StatusTypeDef HAL_RCC_OscConfig(const RCC_OscInitTypeDef *oscillators);
HAL_StatusTypeDef HAL_RCC_DeInit(void);
void HAL_TIM_Base_Init(TIM_HandleTypeDef *timer);
void HAL_TIM_OC_DelayElapsedCallback(TIM_HandleTypeDef *timer);
int HAL_UART_Receive(const UART_HandleTypeDef *uart, uint8_t *byte, uint16_t size, uint32_t ms);
void HAL_UART_Transmit(const UART_HandleTypeDef *uart, const uint8_t *byte, uint16_t size,
                       uint32_t ms);

#endif
