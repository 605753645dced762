/* What a FreeRTOS build's timing depends on. Only preprocessed: see facts/tare-facts.sh. */
#include "tare_precise_port.h"

#include "task.h"

/* clang-format off */
tare_fact os = freertos
tare_fact os_version = tskKERNEL_VERSION_NUMBER
tare_fact os_port folder portmacro.h
tare_fact cpu_hz = configCPU_CLOCK_HZ
tare_fact tick_hz = configTICK_RATE_HZ
tare_fact tickless_idle = configUSE_TICKLESS_IDLE
#if configUSE_TIMERS
tare_fact timer_task_priority = configTIMER_TASK_PRIORITY
#endif
tare_fact counter_hz = TARE_PRECISE_HZ
tare_fact compare = TARE_PRECISE_TIMERS
