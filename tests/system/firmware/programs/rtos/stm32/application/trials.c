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
    standin_divide(1, 1, 1); /* Without the HAL. */
    SystemCoreClockUpdate();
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

static void divide(uint32_t core, uint32_t bus)
{
    HAL_RCC_ClockConfig(&(RCC_ClkInitTypeDef){.AHBCLKDivider = core, .APB1CLKDivider = bus}, 0);
}

static void after_a_lower_bus_divider(void)
{
    divide(1, 1);
    TIME_SLEEP("afterwards", 3000);
}

static void spin_usec(uint32_t usec)
{
    for (const uint32_t start = COUNT; COUNT - start < usec * COUNTS_PER_USEC;) {
    }
}

static void sleep_during_the_call(void)
{
    const uint32_t start = COUNT;
    tare_precise_sleep(10);
    if (COUNT - start < 10 * COUNTS_PER_USEC)
        check("early_during_the_call", 1);
}

enum change {
    CORE,
    BUS,
    UNDONE,
    FAILED,
    INTERRUPTED,
    OSCILLATOR,
    RESET,
    BY_HAND,
    CHANGES
};

/* Each makes the timer's clock twice as fast, or more. */
static void raise_the_clock(void *change)
{
    switch (*(enum change *)change) {
    case CORE:
        divide(1, 2);
        break;
    case BUS:
        divide(2, 1);
        break;
    case UNDONE:
        divide(1, 1);
        spin_usec(3000);
        divide(2, 2);
        break;
    case FAILED:
        HAL_RCC_ClockConfig(&(RCC_ClkInitTypeDef){.AHBCLKDivider = 1, .has_no_source = true}, 0);
        break;
    case INTERRUPTED:
        HAL_RCC_ClockConfig(&(RCC_ClkInitTypeDef){1, 1, .interrupt = sleep_during_the_call}, 0);
        break;
    case OSCILLATOR:
        HAL_RCC_OscConfig(&(RCC_OscInitTypeDef){.HSIDiv = 1});
        break;
    case RESET:
        HAL_RCC_DeInit();
        break;
    default:
        tare_stm32_begin_clock_change();
        standin_divide(0, 0, 1);
        tare_stm32_end_clock_change();
    }
}

static void finish_once(void *timer)
{
    finish(NULL);
    tare_precise_cancel(timer);
}

static void across_changes(void)
{
    enum {
        USEC = 20000
    };
    static struct tare_precise_timer changer, timer;
    static struct tare_precise_schedule schedule;
    tare_precise_pace(&schedule, USEC, 1, TARE_SKIP);
    for (enum change change = CORE; change < CHANGES; change++) {
        for (int wait = 0; wait < 10; wait++) {
            HAL_RCC_OscConfig(&(RCC_OscInitTypeDef){.HSIDiv = 5});
            divide(2, 2);
            const uint32_t began = COUNT;
            tare_precise_start(&schedule);
            const tare_instant deadline = tare_precise_after(tare_precise_now(), USEC);
            /* Early in the wait, or in its last spin. */
            tare_precise_set(&changer, wait < 5 ? 1000 + random_below(9000) : USEC - 100,
                             raise_the_clock, &change);
            if (wait % 5 == 0)
                tare_precise_set(&timer, USEC, finish, NULL);
            else if (wait % 5 == 1)
                tare_precise_every(&timer, &schedule, finish_once, &timer);
            else if (wait % 5 == 2)
                tare_precise_sleep(USEC), finish(NULL);
            else if (wait % 5 == 3)
                tare_precise_until(deadline), finish(NULL);
            else
                tare_precise_wait(&schedule), finish(NULL);
            report((const char *[]){"core", "bus", "undone", "failed", "interrupted", "oscillator",
                                    "reset", "by_hand"}[change],
                   began, USEC);
            TIME_SLEEP("afterwards", 3000);
        }
    }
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
    else if (LETTER == 'b')
        after_a_lower_bus_divider();
    else if (LETTER == 'a')
        across_changes();
    else if (LETTER == 'h')
        after_hours();
#ifdef CMSIS_OS2_H
    else if (LETTER == 't')
        beside_terminated_threads();
#endif
    else
        time_waits();
}
