/* The probe's timed calls, on NuttX. tare_probe.h has the contract. All clocks count in µs. */
#ifndef TARE_PORT_H
#define TARE_PORT_H

#include <stdbool.h>
#include <time.h>

#include "tare_precise_port.h"

#ifdef __cplusplus
extern "C" {
#endif

struct tare_nuttx_waits {
    enum {
        TARE_BINDING, /* What precise waits are made of. */
        TARE_WDOG,    /* wd_start() and clock_nanosleep(). */
        TARE_HRTIMER,
        TARE_AT_ONCE /* No timer: shows what the port itself adds. */
    } kind;
    uint32_t adjust_set, adjust_sleep;
    uint32_t own_usec; /* What the port adds and a direct caller would not: also taken off. */
};

typedef struct tare_nuttx_waits *tare_port_clock;
typedef struct timespec tare_port_schedule;
typedef char tare_port_periodic;
typedef struct {
    tare_precise_port_timer binding; /* Has the callback, and the hrtimer or else the wdog. */
#ifdef TARE_ON_HRTIMERS
    struct wdog_s wdog;
#endif
} tare_port_timer;

/** Before any other call. `abilities` are added to those of each clock. */
void tare_nuttx_clocks_start(uint32_t abilities);

void tare_port_sleep(tare_port_clock clock, uint32_t usec);
void tare_port_set(tare_port_clock clock, tare_port_timer *timer, uint32_t usec);
void tare_port_cancel(tare_port_clock clock, tare_port_timer *timer);
void tare_port_sleep_next(tare_port_clock clock, tare_port_schedule *schedule, uint32_t usec);

#define tare_port_read(clock) ((void)(clock), tare_precise_port_count())
#define tare_port_timer_init(timer, function) \
    (*(timer) = (tare_port_timer){.binding = {.callback = (function)}})
#define tare_port_schedule_start(clock, schedule) clock_gettime(CLOCK_MONOTONIC, schedule)
#define tare_port_periodic_start(clock, periodic, usec, callback) ((void)(periodic))
#define tare_port_mark(high) ((void)(high))

void tare_port_wait(const volatile bool *flag);

extern int32_t tare_nuttx_alarm_counts;
#define tare_port_alarm_delay(clock) tare_nuttx_alarm_counts

#ifdef __cplusplus
}
#endif

#endif
