#include "cmsis_os2.h"

#define NEW(array)                                             \
    __extension__({                                            \
        static unsigned used;                                  \
        configASSERT(used < sizeof(array) / sizeof(array)[0]); \
        &(array)[used++];                                      \
    })

osThreadId_t osThreadNew(osThreadFunc_t function, void *argument, const osThreadAttr_t *attributes)
{
    static struct thread {
        StaticTask_t task;
        StackType_t stack[320];
    } threads[36];
    struct thread *thread = NEW(threads);
    return xTaskCreateStatic(function, "", 320, argument, attributes->priority, thread->stack,
                             &thread->task);
}

void osDelayUntil(uint32_t tick)
{
    TickType_t before = tick - 1;
    vTaskDelayUntil(&before, 1);
}

osSemaphoreId_t standin_new_semaphore(void)
{
    static StaticSemaphore_t semaphores[32];
    return xSemaphoreCreateBinaryStatic(NEW(semaphores));
}

void osSemaphoreRelease(osSemaphoreId_t semaphore)
{
    BaseType_t must_switch = pdFALSE;
    xSemaphoreGiveFromISR(semaphore, &must_switch);
    portYIELD_FROM_ISR(must_switch);
}

struct call {
    StaticTimer_t timer;
    void (*callback)(void *), *argument;
};

static void call_back(TimerHandle_t timer)
{
    const struct call *call = pvTimerGetTimerID(timer);
    call->callback(call->argument);
}

osTimerId_t standin_new_timer(void (*callback)(void *), void *argument)
{
    static struct call calls[8];
    struct call *call = NEW(calls);
    *call = (struct call){.callback = callback, .argument = argument};
    return xTimerCreateStatic("", 1, pdFALSE, call, call_back, &call->timer);
}

int osTimerStart(osTimerId_t timer, uint32_t ticks)
{
    xTimerChangePeriod(timer, ticks, 0);
    return osOK;
}

int osTimerStop(osTimerId_t timer)
{
    if (!timer->running)
        return !osOK;
    xTimerStop(timer, 0);
    return osOK;
}
