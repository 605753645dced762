/* The probe's timers, as FreeRTOS software timers. The timer task may still use one after it was
 * stopped, and the probe keeps some of its own on the stack. So they are lent from a pool. */
#include "tare_probe.h"

#include "timers.h"

#define TARE_ONE_SHOTS 5 /* The one that is timed, the overlapping one, and three pending. */

struct tare_software_timer {
    TimerHandle_t handle;
    tare_port_timer *owner;
};

static struct tare_software_timer pool[TARE_ONE_SHOTS + 1];
static bool (*on_period)(void *);
#define TARE_PERIODIC (&pool[TARE_ONE_SHOTS])

void tare_software_timers_release(void)
{
    for (int i = 0; i < TARE_ONE_SHOTS; i++)
        pool[i].owner = NULL;
}

void tare_port_timer_init(tare_port_timer *timer, void (*callback)(void *))
{
    struct tare_software_timer *software = pool;
    while (software->owner && software->owner != timer)
        software++;
    configASSERT(software != TARE_PERIODIC);
    software->owner = timer;
    *timer = (tare_port_timer){.callback = callback, .software = software};
}

#if configUSE_TIMERS
/* The timer task must not wait for room in its own queue. */
static bool in_callback;
#define TARE_QUEUE_WAIT (in_callback ? 0 : portMAX_DELAY)

static void expire(TimerHandle_t handle)
{
    const struct tare_software_timer *software = pvTimerGetTimerID(handle);
    in_callback = true;
    if (software->owner) {
        software->owner->callback(NULL);
    } else if (software == TARE_PERIODIC && on_period && !on_period(NULL)) {
        on_period = NULL; /* A timer that has fallen behind calls back again before it stops. */
        xTimerStop(handle, 0);
    }
    in_callback = false;
    xTaskNotifyGive(tare_probe_task);
}

static void start(const struct tare_software_timer *software, uint32_t ticks)
{
    xTimerChangePeriod(software->handle, (TickType_t)(ticks ? ticks : 1), TARE_QUEUE_WAIT);
}

void tare_software_timer_stop(tare_port_timer *timer)
{
    xTimerStop(timer->software->handle, TARE_QUEUE_WAIT);
}

bool tare_software_timers_create(void)
{
    for (int i = 0; i <= TARE_ONE_SHOTS; i++) {
#if configSUPPORT_STATIC_ALLOCATION
        static StaticTimer_t memory[TARE_ONE_SHOTS + 1];
        pool[i].handle =
            xTimerCreateStatic("tare", 1, i == TARE_ONE_SHOTS, &pool[i], expire, &memory[i]);
#else
        pool[i].handle = xTimerCreate("tare", 1, i == TARE_ONE_SHOTS, &pool[i], expire);
#endif
        if (!pool[i].handle)
            return false;
    }
    return true;
}
#else
static void start(const struct tare_software_timer *software, uint32_t ticks)
{
    (void)software;
    (void)ticks;
}

void tare_software_timer_stop(tare_port_timer *timer)
{
    (void)timer;
}

bool tare_software_timers_create(void)
{
    return true;
}
#endif

void tare_software_timer_start(tare_port_timer *timer, uint32_t ticks)
{
    start(timer->software, ticks);
}

void tare_port_periodic_start(tare_port_clock clock, tare_port_periodic *periodic, uint32_t ticks,
                              bool (*callback)(void *))
{
    (void)clock;
    *periodic = 0;
    on_period = callback;
    start(TARE_PERIODIC, ticks);
}
