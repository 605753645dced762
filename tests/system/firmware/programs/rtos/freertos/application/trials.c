/* What an application may do to precise waits. A letter that QEMU loads into RAM chooses a trial.
 * Times are printed in counts of a counter that tare knows nothing of. */
#include "board.h"
#include "tare_freertos.h"

#include "task.h"

#define LETTER (*(volatile uint8_t *)0x20100000)
#define PRIORITY 3
#define STACK_WORDS 256
#define SLEEPERS 12
#define COUNTS(usec) ((usec) * BOARD_COUNTS_PER_USEC)

static struct task_memory {
    StackType_t stack[STACK_WORDS];
    StaticTask_t task;
} own, others[SLEEPERS];

static TaskHandle_t create(void (*function)(void *), UBaseType_t priority, struct task_memory *in)
{
    return xTaskCreateStatic(function, "task", STACK_WORDS, NULL, priority | portPRIVILEGE_BIT,
                             in->stack, &in->task);
}

static uint32_t random_below(uint32_t limit)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (state >> 8) % limit;
}

static int32_t lateness_of_sleep(uint32_t usec)
{
    const uint32_t start = BOARD_COUNT;
    tare_precise_sleep(usec);
    return (int32_t)(BOARD_COUNT - start - COUNTS(usec));
}

/* Where it may not block */

static uint32_t masks(void)
{
    uint32_t primask, basepri;
    __asm__ volatile("mrs %0, primask\n mrs %1, basepri" : "=r"(primask), "=r"(basepri));
    return primask << 8 | basepri;
}

static void sleep_in(const char *context)
{
    const uint32_t before = masks();
    board_print(context, lateness_of_sleep(6000));
    board_print("mask_changed", masks() != before);
}

static void sleep_in_interrupt(void)
{
    board_interrupt_every(0, NULL);
    sleep_in("interrupt");
}

static void try_contexts(void)
{
    taskENTER_CRITICAL();
    sleep_in("critical");
    taskEXIT_CRITICAL();
    __asm__ volatile("cpsid i" ::: "memory");
    sleep_in("interrupts_off");
    __asm__ volatile("cpsie i" ::: "memory");
    vTaskSuspendAll();
    sleep_in("suspended");
    xTaskResumeAll();
    board_interrupt_every(COUNTS(100), sleep_in_interrupt);
    board_work(200);
    sleep_in("task");
}

/* The time, read by a task and by an interrupt that the kernel never masks */

static tare_instant origin;
static uint32_t origin_count;
static volatile int32_t readings_in_interrupt, wrong_readings;

static void check_time(void)
{
    const uint32_t before = BOARD_COUNT - origin_count;
    const uint32_t counts = tare_precise_now().low - origin.low;
    if (counts + COUNTS(100) < before || counts > BOARD_COUNT - origin_count + COUNTS(1))
        wrong_readings++;
}

static void check_time_in_interrupt(void)
{
    check_time();
    if (++readings_in_interrupt % 16 == 0 && BOARD_BITS == 16)
        tare_precise_sleep(2700 + random_below(2000)); /* The task is away for over a wrap. */
    board_interrupt_every(COUNTS(40) + random_below(500), check_time_in_interrupt);
}

static void try_readings(void)
{
    origin_count = BOARD_COUNT;
    origin = tare_precise_now();
    board_interrupt_every(1009, check_time_in_interrupt);
    while (readings_in_interrupt < 1600)
        check_time();
    board_interrupt_every(0, NULL);
    board_print("wrong", wrong_readings);
}

/* Timers, set by both */

#if TARE_PRECISE_TIMERS
#define TIMERS 400
static volatile int32_t timers_set, timers_fired;

static void count_firing(void *unused)
{
    (void)unused;
    timers_fired++;
}

static void set_timer_in_interrupt(void)
{
    static struct tare_precise_timer timers[TIMERS];
    tare_precise_set(&timers[timers_set++], 100, count_firing, NULL);
    board_interrupt_every(timers_set < TIMERS ? COUNTS(250) + random_below(500) : 0,
                          set_timer_in_interrupt);
}

static void try_timers(void)
{
    static struct tare_precise_timer timer;
    board_interrupt_every(COUNTS(100), set_timer_in_interrupt);
    while (timers_set < TIMERS)
        tare_precise_set(&timer, 100000, count_firing, NULL);
    vTaskDelay(5);
    board_print("lost", TIMERS - timers_fired);
}
#else
#define try_timers NULL
#endif

/* Work that lasts many wraps of a narrow counter */

static void try_long_work(void)
{
    struct tare_precise_schedule schedule;
    const uint32_t start = BOARD_COUNT;
    tare_precise_start(&schedule);
    for (uint32_t period = 1; period <= 3; period++) {
        board_work(50000);
        const uint32_t missed = tare_precise_next(&schedule, 100000);
        board_print("late", (int32_t)(BOARD_COUNT - start - period * COUNTS(100000)));
        board_print("missed", (int32_t)missed);
    }
    board_work(250000);
    board_print("missed", (int32_t)tare_precise_next(&schedule, 100000));
}

/* Other tasks that sleep */

static volatile int32_t sleeps, early_sleeps;

static void keep_sleeping(void *unused)
{
    for ((void)unused;; sleeps++)
        if (lateness_of_sleep(100 + random_below(4000)) < 0)
            early_sleeps++;
}

static void report_sleeps(void)
{
    board_print("sleeps", sleeps);
    board_print("early", early_sleeps);
    for (int i = 0; i < 20; i++) {
        board_print("late", lateness_of_sleep(1500 + random_below(1000)));
        board_print("spun", (int32_t)tare_precise_spun());
    }
#ifdef STANDIN
    board_print("semaphores", (int32_t)standin_semaphores_made);
#endif
}

static void try_deleting(void)
{
    for (int i = 0; i < 200; i++) {
        TaskHandle_t task = create(keep_sleeping, i % 2 ? PRIORITY + 1 : PRIORITY - 1, others);
        tare_precise_sleep(random_below(i % 4 ? 3000 : 200));
        vTaskDelete(task);
        for (size_t word = 0; word < sizeof others[0] / sizeof(uint32_t); word++)
            ((volatile uint32_t *)others)[word] = 0xDEADBEEF;
    }
    report_sleeps();
}

static void try_a_crowd(void)
{
    TaskHandle_t tasks[SLEEPERS];
    for (int i = 0; i < SLEEPERS; i++)
        tasks[i] = create(keep_sleeping, 1 + i % 2, &others[i]);
    vTaskDelay(100);
    for (int i = 0; i < SLEEPERS; i++)
        vTaskDelete(tasks[i]);
    vTaskDelay(3);
    report_sleeps();
}

/* The rest */

static TaskHandle_t own_task;

static void try_notifications(void)
{
    tare_precise_sleep(2500);
    board_print("notified", (int32_t)ulTaskNotifyTake(pdTRUE, 0));
    xTaskNotifyGive(own_task);
    tare_precise_sleep(2500);
    board_print("notified", (int32_t)ulTaskNotifyTake(pdTRUE, 0));
}

static void try_padded_ticks(void)
{
    for (uint32_t ms = 1; ms <= 25; ms += 4) {
        vTaskDelay(1);
        board_work(1000000 / configTICK_RATE_HZ - 100);
        const uint32_t start = BOARD_COUNT;
        vTaskDelay(TARE_MS_TO_TICKS(ms, 1));
        board_print("late", (int32_t)(BOARD_COUNT - start - COUNTS(ms * 1000)));
    }
    board_print("ticks_in_a_day", (int32_t)TARE_MS_TO_TICKS(86400000, 1));
}

static void try_slow_tick(void)
{
    *(volatile uint32_t *)0xE000E014 = COUNTS(1010); /* SysTick's period. */
    board_print("late", lateness_of_sleep(300000));
}

static void run(void *unused)
{
    static void (*const trials[128])(void) = {
        ['c'] = try_contexts,     ['r'] = try_readings, ['w'] = try_long_work,
        ['d'] = try_deleting,     ['m'] = try_a_crowd,  ['n'] = try_notifications,
        ['t'] = try_padded_ticks, ['s'] = try_timers,   ['o'] = try_slow_tick};
    (void)unused;
    trials[LETTER]();
    board_print("done", 1);
    board_reset();
}

int main(void)
{
    board_init();
    tare_precise_init(TARE_LEAD_LEARN, TARE_LEAD_LEARN);
    if (LETTER == 'c') {
        board_print("mask_changed", masks() != 0);
        sleep_in("no_scheduler");
    }
    own_task = create(run, PRIORITY, &own);
    vTaskStartScheduler();
    return 1;
}
