/* The probe's timed calls, on any Cortex-M. tare_probe.h has the contract. The clock `usec` is the
 * precise waits, `msec` the vendor's delay, and `tick` the kernel's own calls. */
#ifndef TARE_PORT_H
#define TARE_PORT_H

#include "tare_cmsis.h"

#ifdef TARE_THREADS
#include TARE_THREADS
#endif

struct tare_cmsis_waits {
    enum {
        TARE_IN_USEC,
        TARE_IN_MSEC,
        TARE_IN_TICKS
    } unit;
    uint32_t adjust_set, adjust_sleep;
};

typedef struct tare_cmsis_waits *tare_port_clock;
typedef uint32_t tare_port_schedule;
typedef char tare_port_periodic;
typedef struct {
    void (*callback)(void *unused);
    struct tare_precise_timer precise;
    struct tare_rtos2_timer *lent;
} tare_port_timer;

void tare_port_timer_init(tare_port_timer *timer, void (*callback)(void *));
void tare_port_wait(const volatile bool *flag);

#define tare_port_periodic_start(clock, periodic, period, callback) ((void)(periodic))

#ifdef TARE_RTOS2
/** Runs the probe in a thread of its own. Returns what went wrong. */
const char *tare_rtos2_run(osThreadFunc_t probe);
/** Whether a thread of the lowest priority calls tare_probe_turn(). */
void tare_rtos2_count_turns(bool counts);
/** Takes the osTimers back from the tare_port_timers that had them. */
void tare_rtos2_release(void);
void tare_rtos2_lend(tare_port_timer *timer);
void tare_rtos2_start(tare_port_timer *timer, uint32_t ticks);
void tare_rtos2_stop(tare_port_timer *timer);
void tare_rtos2_wait(const volatile bool *flag);

#define TARE_TICK_ABILITIES (TARE_CAN_SET | TARE_CAN_TASK_CALLBACKS | TARE_CAN_UNTIL)
#define tare_port_schedule_start(clock, schedule) \
    ((void)(clock), *(schedule) = osKernelGetTickCount())
#define tare_port_sleep_next(clock, schedule, ticks) ((void)osDelayUntil(*(schedule) += (ticks)))
#else
#define TARE_TICK_ABILITIES 0
#define tare_rtos2_count_turns(counts) ((void)(counts))
#define tare_rtos2_release() ((void)0)
#define tare_rtos2_lend(timer) ((void)0)
#define tare_rtos2_start(timer, ticks) ((void)0)
#define tare_rtos2_stop(timer) ((void)0)
#define tare_rtos2_wait(flag) ((void)0)
#define tare_port_schedule_start(clock, schedule) ((void)(clock), (void)(schedule))
#define tare_port_sleep_next(clock, schedule, ticks) ((void)(ticks))
#endif

#if TARE_PRECISE_BITS >= 32
#define tare_port_read(clock) ((void)(clock), (uint32_t)tare_precise_port_count())
#else
#define tare_port_read(clock) ((void)(clock), tare_precise_now().low)
#endif

#ifdef tare_port_mark /* The application's. */
#define TARE_PORT_MARK TARE_CAN_MARK
#else
#define TARE_PORT_MARK 0
#define tare_port_mark(high) ((void)(high))
#endif

static inline void tare_port_sleep(tare_port_clock clock, uint32_t duration)
{
    duration -= TARE_MIN(duration, clock->adjust_set + clock->adjust_sleep);
    if (clock->unit == TARE_IN_USEC)
        tare_precise_sleep(duration);
#ifdef tare_cmsis_delay_ms
    else if (clock->unit == TARE_IN_MSEC)
        tare_cmsis_delay_ms(duration);
#endif
#ifdef TARE_THREADS
    else
        tare_threads_delay(duration);
#endif
}

static inline void tare_port_set(tare_port_clock clock, tare_port_timer *timer, uint32_t duration)
{
    duration -= TARE_MIN(duration, clock->adjust_set);
    if (clock->unit == TARE_IN_USEC)
        tare_precise_set(&timer->precise, duration, timer->callback, NULL);
    else
        tare_rtos2_start(timer, duration);
}

static inline void tare_port_cancel(tare_port_clock clock, tare_port_timer *timer)
{
    if (clock->unit == TARE_IN_USEC)
        tare_precise_cancel(&timer->precise);
    else
        tare_rtos2_stop(timer);
}

#endif
