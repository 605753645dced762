/* A 1 kHz job that does nothing, in each way. Lateness is in counts, from a precise wait's deadline
 * or from the tick that ends a stock one. The CPU that is left is a low task's turns, in 1/1000 of
 * those with no job. */
#include "board.h"
#include "tare_freertos.h"

#include "task.h"
#include "timers.h"

#ifndef PERIODS
#define PERIODS 100
#endif
#define PERIOD_COUNTS (1000 * BOARD_COUNTS_PER_USEC)
#define SYSTICK_LEFT (*(volatile uint32_t *)0xE000E018)

static volatile uint32_t turns, periods;
static uint32_t start, turns_at_start, turns_in_all, turns_with_no_job, ends[PERIODS];
static struct tare_precise_schedule schedule;

static void count_turns(void *unused)
{
    for ((void)unused;;)
        turns++;
}

static void job(void *unused)
{
    const uint32_t now = BOARD_COUNT;
    (void)unused;
    if (periods == PERIODS)
        return;
    ends[periods] = now;
    if (++periods == PERIODS)
        turns_in_all = turns - turns_at_start;
}

static void begin(void)
{
    periods = 0;
    turns_at_start = turns;
    tare_precise_pace(&schedule, 1000, 1, TARE_SKIP);
    vTaskDelay(1);
    turns_at_start = turns;
    start = BOARD_COUNT - (PERIOD_COUNTS - SYSTICK_LEFT);
}

static void begin_precise(uint32_t usec_after_tick)
{
    begin();
    if (usec_after_tick)
        board_work(usec_after_tick);
    start = BOARD_COUNT;
    tare_precise_start(&schedule);
}

static void report(const char *way)
{
    while (periods < PERIODS)
        vTaskDelay(10);
    board_print(way, (int32_t)(turns_in_all / (turns_with_no_job / 1000)));
    for (uint32_t i = 0; i < PERIODS; i++)
        board_print(way, (int32_t)(ends[i] - start - (i + 1) * PERIOD_COUNTS));
}

static void time_loop(const char *way, uint32_t usec_after_tick)
{
    for (begin_precise(usec_after_tick); periods < PERIODS; job(NULL))
        tare_precise_wait(&schedule);
    report(way);
}

static void on_software_timer(TimerHandle_t timer)
{
    job(timer);
}

static void time_stock_ways(void)
{
    begin();
    for (TickType_t last = xTaskGetTickCount(); periods < PERIODS; job(NULL))
        vTaskDelayUntil(&last, 1);
    report("delay_until");

    static StaticTimer_t memory;
    TimerHandle_t timer = xTimerCreateStatic("job", 1, pdTRUE, NULL, on_software_timer, &memory);
    begin();
    xTimerChangePeriod(timer, 1, 0);
    report("software_timer");
    xTimerStop(timer, 0);
}

static void run(void *unused)
{
    (void)unused;
    /* The usual loop: it starts with the scheduler, so its deadlines are in the tick's interrupt.
     */
    start = BOARD_COUNT;
    for (tare_precise_start(&schedule); periods < PERIODS; job(NULL))
        tare_precise_next(&schedule, 1000);
    vTaskDelay(1);
    turns_at_start = turns;
    vTaskDelay(PERIODS);
    turns_with_no_job = turns - turns_at_start;
    report("loop_from_start");

    time_stock_ways();
    time_loop("loop_0", 0);
    time_loop("loop_50", 50);
    time_loop("loop_500", 500);
#if TARE_PRECISE_TIMERS
    static struct tare_precise_timer timer;
    begin_precise(500);
    tare_precise_every(&timer, &schedule, job, NULL);
    report("every");
#endif
    board_print("done", 1);
    board_reset();
}

int main(void)
{
    static StackType_t stacks[2][512];
    static StaticTask_t tasks[2];
    board_init();
    tare_precise_init(TARE_LEAD_LEARN, TARE_LEAD_LEARN);
    xTaskCreateStatic(run, "job", 512, NULL, 3 | portPRIVILEGE_BIT, stacks[0], &tasks[0]);
    xTaskCreateStatic(count_turns, "low", 512, NULL, 1, stacks[1], &tasks[1]);
    vTaskStartScheduler();
    return 1;
}
