#include "main.h"

#include "tare_constants.h"
#include "tare_stm32.h"

#define COUNT (*(volatile uint32_t *)0x40028018) /* The FPGA's, like the next. */
#define CENTISECONDS (*(volatile uint32_t *)0x40028014)
#define COUNTS_PER_USEC 25
#define PUT(byte) HAL_UART_Transmit(&huart2, &(uint8_t){(uint8_t)(byte)}, 1, HAL_MAX_DELAY)
#if __has_include("cmsis_os2.h")
#include "cmsis_os2.h"
#define YIELD() (tare_precise_port_can_block() ? osDelay(1) : (void)0)
#else
#define YIELD() ((void)0)
#endif
#include "../../checks.h"

static void time_waits(void)
{
    for (int i = 0; i < WAITS; i++)
        time_precise_waits(i ? 100 + random_below(2500) : 150000); /* The first spans two wraps. */
    for (int i = 0; i < 20; i++)
        TIME("HAL_Delay", 1000, (HAL_Delay(1 + TARE_MSEC_PAD_SLEEP), finish(NULL)));
#ifdef CMSIS_OS2_H
    osTimerId_t timer = osTimerNew(finish, osTimerOnce, NULL, NULL);
    for (int i = 0; i < 20; i++) {
        TIME("osDelay", 1000, (osDelay(1 + TARE_TICK_PAD_SLEEP), finish(NULL)));
        TIME("osTimer", 1000, osTimerStart(timer, 1 + TARE_TICK_PAD_SET));
    }
#endif
}

static volatile bool has_slept;

static void sleep_in_handler(void *unused)
{
    (void)unused;
    TIME_SLEEP("handler", 300);
    has_slept = true;
}

static void where_it_may_not_block(void)
{
    static struct tare_precise_timer timer;
    tare_precise_set(&timer, 20, sleep_in_handler, NULL);
    while (!has_slept) {
    }
    __asm__ volatile("cpsid i");
    TIME_SLEEP("masked", 100000);
    check("primask", TARE_CORTEX_M_READ(primask));
    __asm__ volatile("msr basepri, %0\n cpsie i" ::"r"(0x80));
    TIME_SLEEP("base_priority", 300);
    check("basepri", TARE_CORTEX_M_READ(basepri));
    __asm__ volatile("msr basepri, %0" ::"r"(0));
#ifdef CMSIS_OS2_H
    const int was = osKernelLock();
    TIME_SLEEP("locked", 300);
    osKernelRestoreLock(was);
#endif
    check_a_chain_that_never_pauses();
}

static void after_changes(void)
{
    SystemCoreClock *= 5; /* Until now the timer ran as fast as this makes it. */
    TIME_SLEEP("faster_clock", 3000);
    htim3.Init.Prescaler = 1;
    HAL_TIM_Base_Init(&htim3);
    TIME_SLEEP("prescaler", 3000);
    while (standin_count() < 5000 || standin_count() > 7000) /* So that it steps back. */
        tare_precise_sleep(1000);
    htim3.Init.Period = 999;
    HAL_TIM_Base_Init(&htim3);
    TIME_SLEEP("period", 3000);
    TIME_SLEEP("afterwards", 3000);
}

static void after_hours(void)
{
    struct tare_precise_schedule schedule;
    tare_precise_start(&schedule);
    const uint32_t start = CENTISECONDS;
    while (CENTISECONDS - start < 2 * 3600 * 100)
        __asm__ volatile("wfi");
    check("missed", tare_precise_next(&schedule, 10000000));
}

#ifdef CMSIS_OS2_H
static void sleep_for_ever(void *unused)
{
    for ((void)unused;;)
        tare_precise_sleep(100 + random_below(2500));
}

static void beside_terminated_threads(void)
{
    for (int i = 0; i < 30; i++) {
        osThreadId_t thread =
            osThreadNew(sleep_for_ever, NULL, &(osThreadAttr_t){.priority = osPriorityNormal + 1});
        tare_precise_sleep(random_below(1500));
        osThreadTerminate(thread);
        osDelay(3);
        TIME_SLEEP("survivor", 500);
    }
    check("semaphores", standin_semaphores_made);
}
#endif

void run_trial(void)
{
    if (LETTER == 'c')
        where_it_may_not_block();
    else if (LETTER == 's')
        after_changes();
    else if (LETTER == 'h')
        after_hours();
#ifdef CMSIS_OS2_H
    else if (LETTER == 't')
        beside_terminated_threads();
#endif
    else
        time_waits();
}
