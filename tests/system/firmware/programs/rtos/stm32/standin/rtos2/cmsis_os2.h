/* A stand-in for the calls of CMSIS-RTOS2 that tare uses, over that for FreeRTOS. */
#ifndef CMSIS_OS2_H
#define CMSIS_OS2_H

#include "FreeRTOS.h"

#define osOK 0
#define osWaitForever portMAX_DELAY
#define osKernelRunning taskSCHEDULER_RUNNING
#define osPriorityIdle 1
#define osPriorityNormal 3

typedef TaskHandle_t osThreadId_t;
typedef TimerHandle_t osTimerId_t;
typedef SemaphoreHandle_t osSemaphoreId_t;
typedef void (*osThreadFunc_t)(void *);
typedef struct {
    const char *name;
    uint32_t stack_size, priority;
} osThreadAttr_t;

#define osKernelStart vTaskStartScheduler
#define osKernelGetState xTaskGetSchedulerState
#define osKernelGetTickCount xTaskGetTickCount
#define osKernelLock() (vTaskSuspendAll(), 0)
#define osKernelRestoreLock(was) ((void)(was), xTaskResumeAll())
#define osDelay vTaskDelay
#define osThreadTerminate vTaskDelete
#define osThreadGetPriority(thread) osPriorityNormal
#define osThreadFlagsSet(thread, flags) xTaskNotifyGive(thread)
#define osThreadFlagsWait(flags, options, ticks) ulTaskNotifyTake(pdTRUE, ticks)
#define osSemaphoreNew(most, first, attributes) standin_new_semaphore()
#define osSemaphoreAcquire xSemaphoreTake
#define osTimerNew(callback, kind, argument, attributes) standin_new_timer(callback, argument)

osThreadId_t osThreadNew(osThreadFunc_t function, void *argument, const osThreadAttr_t *attributes);
void osDelayUntil(uint32_t tick);
osSemaphoreId_t standin_new_semaphore(void);
void osSemaphoreRelease(osSemaphoreId_t semaphore);
osTimerId_t standin_new_timer(void (*callback)(void *), void *argument);
int osTimerStart(osTimerId_t timer, uint32_t ticks);
/** As ST's, it fails until the timer task has taken the start. */
int osTimerStop(osTimerId_t timer);

#endif
