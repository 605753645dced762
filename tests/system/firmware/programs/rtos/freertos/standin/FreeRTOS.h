/* A stand-in for the calls of FreeRTOS that tare uses. It keeps what matters to timing: a delay or
 * a timer of n ticks ends at the n-th tick, callbacks run in a task that also takes the commands,
 * and a period of 0 is a fault. So is blocking where that cannot be done. */
#ifndef FREERTOS_H
#define FREERTOS_H

#include <stdbool.h>
#include <stddef.h>

#include "FreeRTOSConfig.h"
#include "portmacro.h"

#ifdef __cplusplus
extern "C" {
#endif

#define STANDIN
#define tskKERNEL_VERSION_NUMBER "V0.1"
#define tskIDLE_PRIORITY 0
#define taskSCHEDULER_RUNNING 2
#define configUSE_TASK_NOTIFICATIONS 1
#define configUSE_TIME_SLICING 1
#define portPRIVILEGE_BIT 0
#define portMAX_DELAY UINT32_MAX
#define pdMS_TO_TICKS(ms) ((ms) * configTICK_RATE_HZ / 1000)
#define pdFALSE 0
#define pdTRUE 1

typedef struct task {
    StackType_t *stack_pointer;
    struct task *next;
    UBaseType_t priority;
    TickType_t ticks_left; /* Blocked unless 0. */
    const void *awaits;    /* A semaphore, or itself for a notification. */
    bool notified;
} StaticTask_t, *TaskHandle_t;

typedef struct {
    bool given;
} StaticSemaphore_t, *SemaphoreHandle_t;

typedef struct timer {
    struct timer *next;
    void (*callback)(struct timer *);
    void *id;
    TickType_t period, due;
    bool reloads, running, commanded;
} StaticTimer_t, *TimerHandle_t;

TaskHandle_t xTaskCreateStatic(void (*function)(void *), const char *name, uint32_t words,
                               void *argument, UBaseType_t priority, StackType_t *stack,
                               StaticTask_t *task);
void vTaskDelete(TaskHandle_t task);
void vTaskStartScheduler(void);
void vTaskSuspendAll(void);
void xTaskResumeAll(void);
void taskENTER_CRITICAL(void);
void taskEXIT_CRITICAL(void);
BaseType_t xTaskGetSchedulerState(void);
TickType_t xTaskGetTickCount(void);
void vTaskDelay(TickType_t ticks);
void vTaskDelayUntil(TickType_t *previous, TickType_t period);

uint32_t ulTaskNotifyTake(BaseType_t clear, TickType_t ticks);
void vTaskNotifyGiveFromISR(TaskHandle_t task, BaseType_t *must_switch);
void xTaskNotifyGive(TaskHandle_t task);

/** Not FreeRTOS's. Under its MPU ports, each takes a place in a small pool. */
extern unsigned standin_semaphores_made;
SemaphoreHandle_t xSemaphoreCreateBinaryStatic(StaticSemaphore_t *semaphore);
BaseType_t xSemaphoreTake(SemaphoreHandle_t semaphore, TickType_t ticks);
void xSemaphoreGiveFromISR(SemaphoreHandle_t semaphore, BaseType_t *must_switch);

TimerHandle_t xTimerCreateStatic(const char *name, TickType_t period, BaseType_t reloads, void *id,
                                 void (*callback)(TimerHandle_t), StaticTimer_t *timer);
void xTimerChangePeriod(TimerHandle_t timer, TickType_t period, TickType_t wait);
void xTimerStop(TimerHandle_t timer, TickType_t wait);
#define pvTimerGetTimerID(timer) ((timer)->id)

#ifdef __cplusplus
}
#endif

#endif
