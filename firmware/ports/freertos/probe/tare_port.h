/* The probe's timed calls, on FreeRTOS. tare_probe.h has the contract.
 * The clock `tick` is the kernel's own calls, and `usec` the precise waits. */
#ifndef TARE_PORT_H
#define TARE_PORT_H

#include "tare_freertos.h"

#include "task.h"

#ifdef __cplusplus
extern "C" {
#endif

struct tare_freertos_waits {
    bool in_ticks;
    uint32_t adjust_set, adjust_sleep;
};

typedef struct tare_freertos_waits *tare_port_clock;
typedef TickType_t tare_port_schedule;
typedef char tare_port_periodic;
typedef struct {
    void (*callback)(void *unused);
    struct tare_software_timer *software;
#if TARE_PRECISE_TIMERS
    struct tare_precise_timer precise;
#endif
} tare_port_timer;

extern TaskHandle_t tare_probe_task;

/** False if the heap has no room. */
bool tare_software_timers_create(void);
/** Takes them all back from the tare_port_timers that had them. */
void tare_software_timers_release(void);
void tare_software_timer_start(tare_port_timer *timer, uint32_t ticks);
void tare_software_timer_stop(tare_port_timer *timer);

void tare_port_timer_init(tare_port_timer *timer, void (*callback)(void *));
void tare_port_periodic_start(tare_port_clock clock, tare_port_periodic *periodic, uint32_t ticks,
                              bool (*callback)(void *));
void tare_port_wait(const volatile bool *flag);

#if TARE_PRECISE_BITS >= 32
#define tare_port_read(clock) ((void)(clock), (uint32_t)tare_precise_port_count())
#else
#define tare_port_read(clock) ((void)(clock), tare_precise_now().low)
#endif

/* The lab tries leads on requests from the floor up, and those must be long enough to block. */
#define TARE_PORT_FLOOR_USEC (TARE_PRECISE_TIMERS ? 100 : 1000000 / configTICK_RATE_HZ)

static inline uint32_t tare_port_less(uint32_t request, uint32_t adjust)
{
    return request > adjust ? request - adjust : 0;
}

static inline void tare_port_sleep(tare_port_clock clock, uint32_t duration)
{
    duration = tare_port_less(duration, clock->adjust_set + clock->adjust_sleep);
    if (clock->in_ticks)
        vTaskDelay((TickType_t)duration);
    else
        tare_precise_sleep(TARE_MAX(duration, TARE_PORT_FLOOR_USEC));
}

static inline void tare_port_set(tare_port_clock clock, tare_port_timer *timer, uint32_t duration)
{
    duration = tare_port_less(duration, clock->adjust_set);
    if (clock->in_ticks)
        tare_software_timer_start(timer, duration);
#if TARE_PRECISE_TIMERS
    else
        tare_precise_set(&timer->precise, duration, timer->callback, NULL);
#endif
}

static inline void tare_port_cancel(tare_port_clock clock, tare_port_timer *timer)
{
    if (clock->in_ticks)
        tare_software_timer_stop(timer);
#if TARE_PRECISE_TIMERS
    else
        tare_precise_cancel(&timer->precise);
#endif
}

#define tare_port_schedule_start(clock, schedule) ((void)(clock), *(schedule) = xTaskGetTickCount())

#if INCLUDE_xTaskDelayUntil || INCLUDE_vTaskDelayUntil
#define TARE_PORT_UNTIL TARE_CAN_UNTIL
static inline void tare_port_sleep_next(tare_port_clock clock, tare_port_schedule *schedule,
                                        uint32_t period)
{
    (void)clock;
    vTaskDelayUntil(schedule, (TickType_t)(period ? period : 1));
}
#else
#define TARE_PORT_UNTIL 0
#define tare_port_sleep_next(clock, schedule, ticks) ((void)(ticks))
#endif

#ifdef tare_port_mark /* In the application's tare_precise_counter.h. */
#define TARE_PORT_MARK TARE_CAN_MARK
#else
#define TARE_PORT_MARK 0
#define tare_port_mark(high) ((void)(high))
#endif

#ifdef __cplusplus
}
#endif

#endif
