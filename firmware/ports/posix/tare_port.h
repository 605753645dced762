/* The probe's timed calls, on a POSIX system. tare_probe.h has the contract. Each way to wait is a
 * clock of its own, in microseconds. None has callbacks. */
#ifndef TARE_PORT_H
#define TARE_PORT_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

struct tare_method {
    const char *name;
    /** Each returns 0, or an errno. `open` and `sleep_until` may be NULL. */
    int (*open)(void);
    int (*sleep_for)(uint32_t usec);
    int (*sleep_until)(const struct timespec *deadline);
    bool has_slack; /* Linux adds its timer slack. */
    uint32_t adjust_set, adjust_sleep;
};

typedef struct tare_method *tare_port_clock;
typedef struct timespec tare_port_schedule;
typedef char tare_port_timer, tare_port_periodic;

/** The methods that this system has; NULL past the last. */
struct tare_method *tare_method_get(uint8_t index);
/** Ends the process, with the reason, unless `error` is 0. */
void tare_must(int error, const char *what);

static inline uint32_t tare_port_read(tare_port_clock clock)
{
    (void)clock;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint32_t)now.tv_sec * 1000000000U + (uint32_t)now.tv_nsec;
}

/** The nanoseconds in which this thread has not run. */
static inline uint32_t tare_time_not_run(tare_port_clock clock)
{
    struct timespec run;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &run);
    return tare_port_read(clock) - ((uint32_t)run.tv_sec * 1000000000U + (uint32_t)run.tv_nsec);
}
#define tare_port_turns tare_time_not_run

void tare_port_sleep(tare_port_clock clock, uint32_t usec);
void tare_port_schedule_start(tare_port_clock clock, tare_port_schedule *schedule);
void tare_port_sleep_next(tare_port_clock clock, tare_port_schedule *schedule, uint32_t usec);

#define tare_port_timer_init(timer, callback) ((void)(timer), (void)(callback))
#define tare_port_set(clock, timer, usec) ((void)(clock), (void)(timer), (void)(usec))
#define tare_port_cancel(clock, timer) ((void)(clock), (void)(timer))
#define tare_port_periodic_start(clock, periodic, usec, callback) ((void)(periodic))
#define tare_port_wait(flag) ((void)(flag))
#define tare_port_mark(high) ((void)(high))

#endif
