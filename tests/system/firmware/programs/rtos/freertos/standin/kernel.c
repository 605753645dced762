#include "FreeRTOS.h"

#define SYSTICK ((volatile uint32_t *)0xE000E010)
#define SYSTEM_PRIORITIES (*(volatile uint32_t *)0xE000ED20)
#define LOCKED                                                                \
    for (UBaseType_t key = portSET_INTERRUPT_MASK_FROM_ISR(), once = 1; once; \
         once = 0, portCLEAR_INTERRUPT_MASK_FROM_ISR(key))

static TaskHandle_t tasks, current, timer_task;
static TimerHandle_t timers;
static volatile TickType_t tick_count;
static volatile bool suspended;
static unsigned critical_nesting = 1; /* So interrupts stay masked until the scheduler starts. */
unsigned standin_semaphores_made;

void taskENTER_CRITICAL(void)
{
    portSET_INTERRUPT_MASK_FROM_ISR();
    critical_nesting++;
}

void taskEXIT_CRITICAL(void)
{
    if (!--critical_nesting)
        portCLEAR_INTERRUPT_MASK_FROM_ISR(0);
}

static void check_caller(bool blocks)
{
    uint32_t exception, primask, basepri;
    __asm__ volatile("mrs %0, ipsr\n mrs %1, primask\n mrs %2, basepri"
                     : "=r"(exception), "=r"(primask), "=r"(basepri));
    configASSERT(current && !exception && !(blocks && (primask || basepri || suspended)));
}

TaskHandle_t xTaskCreateStatic(void (*function)(void *), const char *name, uint32_t words,
                               void *argument, UBaseType_t priority, StackType_t *stack,
                               StaticTask_t *task)
{
    (void)name;
    StackType_t *top = stack + words - ((uintptr_t)(stack + words) & 4) / 4;
    top[-1] = 1U << 24; /* As an exception would have left them: xPSR, PC and R0. */
    top[-2] = (uintptr_t)function & ~1U;
    top[-8] = (uintptr_t)argument;
    taskENTER_CRITICAL();
    *task = (StaticTask_t){.stack_pointer = top - 16, .next = tasks, .priority = priority};
    tasks = task;
    portYIELD_FROM_ISR(current != NULL);
    taskEXIT_CRITICAL();
    return task;
}

void vTaskDelete(TaskHandle_t task)
{
    TaskHandle_t *link = &tasks;
    while (*link != task)
        link = &(*link)->next;
    *link = task->next;
}

void vTaskSuspendAll(void)
{
    suspended = true;
}

void xTaskResumeAll(void)
{
    suspended = false;
    portYIELD_FROM_ISR(pdTRUE);
}

__attribute__((used)) static StackType_t *switch_task(StackType_t *stack_pointer)
{
    if (suspended)
        return stack_pointer;
    if (current)
        current->stack_pointer = stack_pointer;
    current = NULL;
    for (TaskHandle_t task = tasks; task; task = task->next)
        if (!task->ticks_left && (!current || task->priority > current->priority))
            current = task;
    return current ? current->stack_pointer : stack_pointer;
}

__attribute__((naked)) void xPortPendSVHandler(void)
{
    __asm__("cpsid i\n mrs r0, psp\n stmdb r0!, {r4-r11}\n bl switch_task\n"
            "ldmia r0!, {r4-r11}\n msr psp, r0\n cpsie i\n mvn lr, #2\n bx lr");
}

void vPortSVCHandler(void)
{
}

static void unblock(TaskHandle_t task)
{
    task->ticks_left = 0;
    portYIELD_FROM_ISR(pdTRUE);
}

/* Takes effect when the lock is let go. */
static void block(TickType_t ticks)
{
    current->ticks_left = ticks;
    portYIELD_FROM_ISR(pdTRUE);
}

void xPortSysTickHandler(void)
{
    LOCKED
    {
        tick_count++;
        for (TaskHandle_t task = tasks; task; task = task->next)
            if (task->ticks_left && task->ticks_left != portMAX_DELAY && !--task->ticks_left)
                unblock(task);
    }
}

BaseType_t xTaskGetSchedulerState(void)
{
    return current && !suspended ? taskSCHEDULER_RUNNING : 0;
}

TickType_t xTaskGetTickCount(void)
{
    return tick_count;
}

void vTaskDelay(TickType_t ticks)
{
    check_caller(true);
    LOCKED block(ticks);
}

void vTaskDelayUntil(TickType_t *previous, TickType_t period)
{
    configASSERT(period);
    check_caller(true);
    *previous += period;
    LOCKED if ((int32_t)(*previous - tick_count) > 0) block(*previous - tick_count);
}

/* Blocks until `flag` is set or the time is up, and clears it. */
static bool take(bool *flag, const void *object, TickType_t ticks)
{
    bool taken = false;
    check_caller(ticks);
    const TickType_t start = tick_count;
    for (bool waits = true; waits;)
        LOCKED
        {
            const TickType_t waited = ticks == portMAX_DELAY ? 0 : tick_count - start;
            taken = *flag;
            *flag = false;
            waits = !taken && waited < ticks;
            current->awaits = waits ? object : NULL;
            if (waits)
                block(ticks - waited);
        }
    return taken;
}

uint32_t ulTaskNotifyTake(BaseType_t clear, TickType_t ticks)
{
    (void)clear;
    return take(&current->notified, current, ticks);
}

void xTaskNotifyGive(TaskHandle_t task)
{
    LOCKED
    {
        task->notified = true;
        if (task->awaits == task)
            unblock(task);
    }
}

void vTaskNotifyGiveFromISR(TaskHandle_t task, BaseType_t *must_switch)
{
    xTaskNotifyGive(task);
    *must_switch = pdTRUE;
}

SemaphoreHandle_t xSemaphoreCreateBinaryStatic(StaticSemaphore_t *semaphore)
{
    *semaphore = (StaticSemaphore_t){0};
    standin_semaphores_made++;
    return semaphore;
}

BaseType_t xSemaphoreTake(SemaphoreHandle_t semaphore, TickType_t ticks)
{
    return take(&semaphore->given, semaphore, ticks);
}

/* The switch is left to the caller. One that forgets it waits for the next tick. */
void xSemaphoreGiveFromISR(SemaphoreHandle_t semaphore, BaseType_t *must_switch)
{
    semaphore->given = true;
    for (TaskHandle_t task = tasks; task; task = task->next)
        if (task->awaits == semaphore) {
            task->ticks_left = 0;
            *must_switch = pdTRUE;
        }
}

TimerHandle_t xTimerCreateStatic(const char *name, TickType_t period, BaseType_t reloads, void *id,
                                 void (*callback)(TimerHandle_t), StaticTimer_t *timer)
{
    (void)name;
    configASSERT(period);
    *timer = (StaticTimer_t){.next = timers, .callback = callback, .id = id, .reloads = reloads};
    timers = timer;
    return timer;
}

static void command(TimerHandle_t timer, TickType_t period, TickType_t wait)
{
    configASSERT(current != timer_task || !wait);
    timer->period = period;
    timer->commanded = true;
    xTaskNotifyGive(timer_task);
}

void xTimerChangePeriod(TimerHandle_t timer, TickType_t period, TickType_t wait)
{
    configASSERT(period);
    command(timer, period, wait);
}

void xTimerStop(TimerHandle_t timer, TickType_t wait)
{
    command(timer, 0, wait);
}

static void run_timers(void *unused)
{
    for ((void)unused;;) {
        TickType_t now = tick_count;
        bool any_runs = false;
        for (TimerHandle_t timer = timers; timer; timer = timer->next) {
            if (timer->commanded) {
                timer->commanded = false;
                timer->running = timer->period;
                timer->due = tick_count + timer->period;
            } else if (timer->running && (int32_t)(now - timer->due) >= 0) {
                timer->running = timer->reloads;
                timer->due += timer->period;
                timer->callback(timer);
            }
            any_runs |= timer->running;
        }
        if (now == tick_count)
            ulTaskNotifyTake(pdTRUE, any_runs ? 1 : portMAX_DELAY);
    }
}

static void run_idle(void *unused)
{
    for ((void)unused;;) {
    }
}

void vTaskStartScheduler(void)
{
    static StackType_t stacks[3][256];
    static StaticTask_t own[2];
    xTaskCreateStatic(run_idle, "idle", 256, NULL, tskIDLE_PRIORITY, stacks[0], &own[0]);
    timer_task = xTaskCreateStatic(run_timers, "timers", 256, NULL, configTIMER_TASK_PRIORITY,
                                   stacks[1], &own[1]);
    __asm__ volatile("msr psp, %0" ::"r"(stacks[2] + 256));
    SYSTEM_PRIORITIES = 0xFFFF0000;
    SYSTICK[1] = configCPU_CLOCK_HZ / configTICK_RATE_HZ - 1;
    SYSTICK[0] = 7; /* On, with its interrupt, from the processor's clock. */
    portYIELD_FROM_ISR(pdTRUE);
    taskEXIT_CRITICAL();
    run_idle(NULL);
}
