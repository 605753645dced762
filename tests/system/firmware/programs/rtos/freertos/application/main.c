/* The stock waits and the precise ones, timed on a counter that tare knows nothing of. */
#include "board.h"
#include "tare_constants.h"
#include "tare_freertos.h"

#include "task.h"
#include "timers.h"

#define PRIORITY 3
#define TICK_USEC (1000000 / configTICK_RATE_HZ)

#ifndef TARE_PROBE
#define COUNT BOARD_COUNT
#define COUNTS_PER_USEC BOARD_COUNTS_PER_USEC
#define PUT tare_port_put
#define YIELD() vTaskDelay(1)
#include "../../timed_waits.h"

static TimerHandle_t software_timer;

static void on_software_timer(TimerHandle_t timer)
{
    finish(timer);
}

static void time_stock_waits(uint32_t ms)
{
    const TickType_t ticks = pdMS_TO_TICKS(ms);
    TIME("delay", ms * 1000, (vTaskDelay(ticks), finish(NULL)));
    TIME("padded_delay", ms * 1000,
         (vTaskDelay(TARE_MS_TO_TICKS(ms, TARE_TICK_PAD_SLEEP)), finish(NULL)));
    TIME("timer", ms * 1000, xTimerChangePeriod(software_timer, ticks, 0));
    TIME("padded_timer", ms * 1000,
         xTimerChangePeriod(software_timer, TARE_MS_TO_TICKS(ms, TARE_TICK_PAD_SET), 0));
}

static void run(void *unused)
{
    (void)unused;
    for (int i = 0; i < WAITS; i++) {
        time_stock_waits(1 + random_below(3));
        time_precise_waits(100 + random_below(5000));
    }
    board_reset();
}
#endif

int main(void)
{
    board_init();
    tare_precise_init(TARE_USEC_LEAD_SET, TARE_USEC_LEAD_SLEEP);
    tare_precise_sleep(2 * TICK_USEC); /* As a driver might, before there is a task to block. */
#ifdef TARE_PROBE
    tare_freertos_probe_start(PRIORITY);
#else
    static StackType_t stack[512];
    static StaticTask_t task;
    static StaticTimer_t timer;
    software_timer = xTimerCreateStatic("timer", 1, pdFALSE, NULL, on_software_timer, &timer);
    xTaskCreateStatic(run, "main", 512, NULL, PRIORITY, stack, &task);
#endif
    vTaskStartScheduler();
    return 1;
}
