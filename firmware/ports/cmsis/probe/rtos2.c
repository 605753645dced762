/* The probe's threads and timers under CMSIS-RTOS2. The kernel may still use an osTimer after it
 * was stopped, and the probe keeps some of its own timers on the stack. So they are lent from a
 * pool. */
#include "tare_probe.h"

#ifdef TARE_RTOS2
#define TARE_TIMERS 5 /* The one that is timed, the overlapping one, and three pending. */
#define TARE_STACK_BYTES 1280
#define TARE_WAKE 1U

struct tare_rtos2_timer {
    osTimerId_t id;
    tare_port_timer *volatile owner;
    bool was_cancelled;
};

static struct tare_rtos2_timer pool[TARE_TIMERS];
static osThreadId_t probe_thread, spare_thread;
static volatile bool counts_turns;

static void expire(void *lent)
{
    const tare_port_timer *owner = ((struct tare_rtos2_timer *)lent)->owner;
    if (owner)
        owner->callback(NULL);
    osThreadFlagsSet(probe_thread, TARE_WAKE);
}

void tare_rtos2_wait(const volatile bool *flag)
{
    while (!*flag)
        osThreadFlagsWait(TARE_WAKE, osFlagsWaitAny, osWaitForever);
}

/* On FreeRTOS a start waits in a short queue for the timer task, and until then a stop fails. */
static void settle(struct tare_rtos2_timer *lent)
{
    lent->owner = NULL;
    if (!lent->was_cancelled)
        return;
    lent->was_cancelled = false;
    do
        osDelay(1);
    while (osTimerStop(lent->id) == osOK);
}

void tare_rtos2_release(void)
{
    for (int i = 0; i < TARE_TIMERS; i++)
        settle(&pool[i]);
}

void tare_rtos2_lend(tare_port_timer *timer)
{
    struct tare_rtos2_timer *lent = pool;
    while (lent->owner && lent->owner != timer)
        lent++;
    settle(lent);
    lent->owner = timer;
    timer->lent = lent;
}

void tare_rtos2_start(tare_port_timer *timer, uint32_t ticks)
{
    while (osTimerStart(timer->lent->id, TARE_MAX(ticks, 1)) != osOK)
        osDelay(1);
}

void tare_rtos2_stop(tare_port_timer *timer)
{
    osTimerStop(timer->lent->id);
    timer->lent->was_cancelled = true;
}

static void count_turns(void *unused)
{
    (void)unused;
    for (;;) {
        osThreadFlagsWait(TARE_WAKE, osFlagsWaitAny, osWaitForever);
        while (counts_turns)
            tare_probe_turn();
    }
}

void tare_rtos2_count_turns(bool counts)
{
    counts_turns = counts;
    if (counts)
        osThreadFlagsSet(spare_thread, TARE_WAKE);
}

const char *tare_rtos2_run(osThreadFunc_t probe)
{
    static const char no_room[] = "tare: the kernel's heap has no room for the probe\r\n";
    if (!tare_cmsis_can_block())
        return "tare: start the probe from a thread\r\n";
    for (int i = 0; i < TARE_TIMERS; i++) {
        pool[i].id = osTimerNew(expire, osTimerOnce, &pool[i], NULL);
        if (!pool[i].id)
            return no_room;
    }
    osThreadAttr_t attributes = {.name = "tare", .priority = osPriorityIdle};
    spare_thread = osThreadNew(count_turns, NULL, &attributes);
    attributes.stack_size = TARE_STACK_BYTES;
    attributes.priority = osThreadGetPriority(osThreadGetId());
    const unsigned key = tare_threads_lock();
    probe_thread = spare_thread ? osThreadNew(probe, NULL, &attributes) : NULL;
    tare_threads_unlock(key);
    while (probe_thread)
        osDelay(osWaitForever / 2);
    return no_room;
}
#endif
