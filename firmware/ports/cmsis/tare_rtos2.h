/* The kernel's calls, on CMSIS-RTOS2. docs/porting.md has the meaning of each. */
#ifndef TARE_RTOS2_H
#define TARE_RTOS2_H

#include "cmsis_os2.h"

#if __has_include("FreeRTOSConfig.h")
#include "FreeRTOS.h"
#define TARE_THREADS_TICK_HZ configTICK_RATE_HZ
#else
#define TARE_THREADS_TICK_HZ osKernelGetTickFreq()
#endif

#define tare_threads_can_switch() (osKernelGetState() == osKernelRunning)
#define tare_threads_delay(ticks) ((void)osDelay(ticks))
#define tare_threads_lock() ((unsigned)osKernelLock())
#define tare_threads_unlock(key) ((void)osKernelRestoreLock((int32_t)(key)))

typedef osSemaphoreId_t tare_semaphore;
#define tare_semaphore_create(semaphore) ((*(semaphore) = osSemaphoreNew(1, 0, NULL)) != NULL)
#define tare_semaphore_take(semaphore, ticks) ((void)osSemaphoreAcquire(*(semaphore), ticks))
#define tare_semaphore_give(semaphore) ((void)osSemaphoreRelease(*(semaphore)))

#endif
