/* What a Cortex-M build's timing depends on. Only preprocessed: see facts/tare-facts.sh. */
#include "tare_precise_port.h"

#ifdef TARE_THREADS
#include TARE_THREADS
#endif
#ifdef configTICK_RATE_HZ
#include "task.h"
#endif

/* clang-format off */
#ifdef TARE_STM32_TIMER
tare_fact os = stm32cube
#else
tare_fact os = cmsis
#endif
tare_fact counter_hz = TARE_PRECISE_HZ
tare_fact counter_bits = TARE_PRECISE_BITS
#ifdef TARE_RTOS2
tare_fact kernel = cmsis-rtos2
#elif defined TARE_THREADS
tare_fact kernel = TARE_THREADS
#else
tare_fact kernel = none
#endif
#ifdef configTICK_RATE_HZ
tare_fact kernel_version = tskKERNEL_VERSION_NUMBER
tare_fact tick_hz = configTICK_RATE_HZ
tare_fact tickless_idle = configUSE_TICKLESS_IDLE
tare_fact timer_task_priority = configTIMER_TASK_PRIORITY
#endif
