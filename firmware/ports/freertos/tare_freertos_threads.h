/* The kernel's calls, for a sleep that the compare ends. docs/porting.md has the meaning of each.
 * A task's notifications are the application's, so none is used. */
#ifndef TARE_FREERTOS_THREADS_H
#define TARE_FREERTOS_THREADS_H

#include "tare_freertos_private.h"

#include "semphr.h"

#if !configSUPPORT_STATIC_ALLOCATION
#error "tare_precise_port_arm needs configSUPPORT_STATIC_ALLOCATION"
#endif

#define TARE_THREADS_TICK_HZ configTICK_RATE_HZ
#define tare_threads_delay(ticks) vTaskDelay((TickType_t)TARE_MIN(ticks, TARE_MOST_TICKS))
#define tare_threads_lock()   \
    __extension__({           \
        taskENTER_CRITICAL(); \
        0U;                   \
    })
#define tare_threads_unlock(key) \
    __extension__({              \
        (void)(key);             \
        taskEXIT_CRITICAL();     \
    })

typedef struct {
    SemaphoreHandle_t handle;
    StaticSemaphore_t memory;
} tare_semaphore;

/* It fails if an MPU port's pool of kernel objects is full. */
#define tare_semaphore_create(semaphore) \
    (((semaphore)->handle = xSemaphoreCreateBinaryStatic(&(semaphore)->memory)) != NULL)
#define tare_semaphore_take(semaphore, ticks) \
    ((void)xSemaphoreTake((semaphore)->handle, (TickType_t)(ticks)))

static inline void tare_semaphore_give(tare_semaphore *semaphore)
{
    BaseType_t must_switch = pdFALSE;
    xSemaphoreGiveFromISR(semaphore->handle, &must_switch);
    portYIELD_FROM_ISR(must_switch);
}

#endif
