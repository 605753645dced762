/* With no compare, a task of the top priority sees each wrap of the counter, whatever the others
 * do. On request it also notes the tick's phase. */
#include "tare_freertos_private.h"

#if !TARE_PRECISE_TIMERS
#define TARE_TICKS_PER_HALF_WRAP ((uint64_t)TARE_MASK / 2 / (TARE_HZ / configTICK_RATE_HZ + 1))
#define TARE_WATCH_TICKS \
    ((TickType_t)TARE_MAX(TARE_MIN(TARE_TICKS_PER_HALF_WRAP / 2, TARE_MOST_TICKS), 1))

_Static_assert(TARE_TICKS_PER_HALF_WRAP > 0,
               "tare: the counter wraps within two ticks. Prescale it, or give it a compare");
#if TARE_PRECISE_BITS < 32 && !(configUSE_PREEMPTION && configUSE_TIME_SLICING)
#error "tare: a counter of under 32 bits needs a compare, or preemption and time slicing"
#endif

static TaskHandle_t watcher;
static volatile bool is_watching;

/* The time base */

#if TARE_PRECISE_BITS < 64
#if configNUMBER_OF_CORES > 1 || portNUM_PROCESSORS > 1
#define TARE_FENCE() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#else
#define TARE_FENCE() __asm__ volatile("" ::: "memory")
#endif

/* A time from within the last wrap, to which a reader adds the counts since. It is kept twice, so
 * that a reader who interrupts the writer finds one whole. */
static uint64_t bases[2];
static volatile UBaseType_t version;

/* Moves the base on if it is `oldest` counts old. It stays a little behind the time, so that a
 * reading which steps back is not taken for a wrap. */
TARE_INLINE uint64_t read_time(tare_precise_count oldest)
{
    UBaseType_t seen;
    uint64_t base;
    tare_precise_count age;
    do {
        seen = version;
        TARE_FENCE();
        base = bases[seen % 2];
        age = (tare_precise_count)(tare_precise_port_count() - base) & TARE_MASK;
        TARE_FENCE();
    } while (seen != version);
    if (age > oldest) {
        const UBaseType_t mask = portSET_INTERRUPT_MASK_FROM_ISR();
        if (seen == version) {
            bases[(seen + 1) % 2] = base + age - TARE_SIXTEENTH;
            TARE_FENCE();
            version = seen + 1;
        }
        portCLEAR_INTERRUPT_MASK_FROM_ISR(mask);
        (void)mask;
    }
    return base + age;
}

/* Others write only while the watcher cannot run, and so while tasks do not switch. */
uint64_t tare_freertos_time(uint32_t *high)
{
    const uint64_t time = read_time((tare_precise_count)((is_watching ? 10 : 2) * TARE_SIXTEENTH));
    *high = TARE_PRECISE_BITS > 32 ? 0 : (uint32_t)(time >> 32);
    return time;
}
#endif

/* The task */

#if configUSE_TASK_NOTIFICATIONS
#define TARE_IS_ASKED_WITHIN(ticks) ulTaskNotifyTake(pdTRUE, ticks)
#else
#define TARE_IS_ASKED_WITHIN(ticks) true /* Nobody can ask, so it notes every tick. */
#endif

void tare_freertos_watch_tick(void)
{
#if configUSE_TASK_NOTIFICATIONS
    if (watcher)
        xTaskNotifyGive(watcher);
#endif
}

static void watch(void *unused)
{
    (void)unused;
    for (is_watching = true;; tare_freertos_note_tick()) {
#if TARE_PRECISE_BITS < 64
        read_time(TARE_SIXTEENTH);
#endif
        if (TARE_IS_ASKED_WITHIN(TARE_WATCH_TICKS))
            vTaskDelay(1);
    }
}

void tare_freertos_start_watcher(void)
{
    const UBaseType_t priority = (configMAX_PRIORITIES - 1) | portPRIVILEGE_BIT;
    if (watcher)
        return;
    /* Before the scheduler starts, the kernel's calls leave interrupts masked. */
    const bool restores_mask = !tare_freertos_can_block();
    UBaseType_t mask = 0;
    if (restores_mask) {
        mask = portSET_INTERRUPT_MASK_FROM_ISR();
    }
#if configSUPPORT_STATIC_ALLOCATION
    static StackType_t stack[configMINIMAL_STACK_SIZE];
    static StaticTask_t task;
    watcher =
        xTaskCreateStatic(watch, "tare", configMINIMAL_STACK_SIZE, NULL, priority, stack, &task);
#else
    xTaskCreate(watch, "tare", configMINIMAL_STACK_SIZE, NULL, priority, &watcher);
#endif
    configASSERT(watcher);
    if (restores_mask) {
        portCLEAR_INTERRUPT_MASK_FROM_ISR(mask);
    }
    (void)mask;
}
#endif
