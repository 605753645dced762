/* The probe as a task of the application. */
#include "tare_probe.h"

#define TARE_NS_PER_S 1000000000UL
#define TARE_PERIOD_NS(hz) ((TARE_NS_PER_S - 1) / (hz) + 1)
#define TARE_PROBE_STACK_WORDS (configMINIMAL_STACK_SIZE + 256)
#define TARE_LOAD_PRIORITY (tskIDLE_PRIORITY + 1)

#if configUSE_TIMERS
#define TARE_SOFTWARE_TIMERS (TARE_CAN_SET | TARE_CAN_PERIODIC | TARE_CAN_TASK_CALLBACKS)
#define TARE_LOAD_LETS_TIMERS_RUN (configTIMER_TASK_PRIORITY > TARE_LOAD_PRIORITY)
#else
#define TARE_SOFTWARE_TIMERS 0
#define TARE_LOAD_LETS_TIMERS_RUN true
#endif

#if configSUPPORT_STATIC_ALLOCATION
#define TARE_CREATE_TASK(handle, function, words, priority)                           \
    do {                                                                              \
        static StackType_t stack[words];                                              \
        static StaticTask_t memory;                                                   \
        (handle) = xTaskCreateStatic(function, "tare", words, NULL,                   \
                                     (priority) | portPRIVILEGE_BIT, stack, &memory); \
    } while (0)
#else
#define TARE_CREATE_TASK(handle, function, words, priority) \
    xTaskCreate(function, "tare", words, NULL, (priority) | portPRIVILEGE_BIT, &(handle))
#endif

TaskHandle_t tare_probe_task;
static TaskHandle_t load_task;
static volatile bool loaded;

const char *tare_port_board(void)
{
    return TARE_BOARD;
}

const char *tare_port_facts(void)
{
    return "";
}

bool tare_port_describe(uint8_t index, struct tare_probe_clock *clock)
{
    static struct tare_freertos_waits usec, tick = {.in_ticks = true};
    clock->watch_hz = TARE_PRECISE_HZ;
    clock->watch_tick_ns = TARE_PERIOD_NS(TARE_PRECISE_HZ);
    clock->tick_ns = TARE_PERIOD_NS(configTICK_RATE_HZ);
    clock->abilities = TARE_PORT_MARK | (load_task ? TARE_CAN_LOAD : 0);
    if (index == 0) {
        clock->name = "usec";
        clock->handle = &usec;
        clock->hz = 1000000;
        clock->abilities |= TARE_PROBE_PRECISE | TARE_UNADJUSTABLE;
        if (TARE_PRECISE_TIMERS) {
            clock->tick_ns = clock->watch_tick_ns;
            clock->abilities |= TARE_CAN_SET;
        }
    } else {
        clock->name = "tick";
        clock->handle = &tick;
        clock->hz = configTICK_RATE_HZ;
        clock->abilities |= TARE_SOFTWARE_TIMERS | TARE_PORT_UNTIL;
    }
    return index < 2;
}

void tare_port_swap_adjust(tare_port_clock clock, struct tare_probe_adjust *adjust)
{
    const struct tare_probe_adjust was = {clock->adjust_set, clock->adjust_sleep, 0};
    clock->adjust_set = adjust->set;
    clock->adjust_sleep = adjust->sleep;
    *adjust = was;
}

#if TARE_PRECISE_TIMERS
static void notify_from_interrupt(void)
{
    BaseType_t must_switch = pdFALSE;
    vTaskNotifyGiveFromISR(tare_probe_task, &must_switch);
    portYIELD_FROM_ISR(must_switch);
}
#define TARE_NOTIFY_AFTER_ALARM(on) \
    (tare_freertos_after_alarm = (on) ? notify_from_interrupt : NULL)
#else
#define TARE_NOTIFY_AFTER_ALARM(on) ((void)0)
#endif

/* Blocks, so that the timer task can run and the processor can idle, as in an application. */
void tare_port_wait(const volatile bool *flag)
{
    TARE_NOTIFY_AFTER_ALARM(true);
    while (!*flag)
        ulTaskNotifyTake(pdTRUE, portMAX_DELAY);
    TARE_NOTIFY_AFTER_ALARM(false);
}

void tare_port_enter(tare_port_clock clock, uint32_t flags)
{
    (void)clock;
    tare_software_timers_release();
    loaded = flags & (TARE_PLAN_LOAD | TARE_PLAN_SPARE);
    if (loaded)
        xTaskNotifyGive(load_task);
}

void tare_port_leave(tare_port_clock clock, uint32_t flags)
{
    (void)clock;
    (void)flags;
    loaded = false;
}

static void run_load(void *unused)
{
    (void)unused;
    for (;; ulTaskNotifyTake(pdTRUE, portMAX_DELAY))
        while (loaded)
            tare_probe_turn();
}

static void run_probe(void *unused)
{
    (void)unused;
    uint32_t lead_set, lead_sleep;
    tare_precise_leads(&lead_set, &lead_sleep);
    tare_precise_init(lead_set, lead_sleep); /* The application may not have. */
    tare_probe_announce();
    for (;;)
        tare_probe_feed(tare_port_get());
}

bool tare_freertos_probe_start(UBaseType_t priority)
{
    if (!tare_software_timers_create())
        return false;
    if (configUSE_PREEMPTION && TARE_LOAD_LETS_TIMERS_RUN && priority > TARE_LOAD_PRIORITY)
        TARE_CREATE_TASK(load_task, run_load, configMINIMAL_STACK_SIZE, TARE_LOAD_PRIORITY);
    TARE_CREATE_TASK(tare_probe_task, run_probe, TARE_PROBE_STACK_WORDS, priority);
    return tare_probe_task != NULL;
}
