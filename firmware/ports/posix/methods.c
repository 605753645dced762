/* The ways to wait. */
#include "tare_port.h"

#include <errno.h>
#include <poll.h>
#include <stddef.h>
#include <sys/select.h>
#include <unistd.h>

/* NuttX has the header also where it is configured without the calls. */
#if __has_include(<sys/timerfd.h>) && (!defined(__NuttX__) || defined(CONFIG_TIMER_FD))
#define TARE_HAS_TIMERFD
#include <sys/timerfd.h>
#endif
#if __has_include(<sys/event.h>)
#define TARE_HAS_KQUEUE
#include <sys/event.h>
#endif

#define TARE_NS_PER_S 1000000000L
#define TARE_US_PER_S 1000000U

static int error_of(long result)
{
    return result < 0 ? errno : 0;
}

static struct timespec span_of(uint32_t usec)
{
    return (struct timespec){.tv_sec = usec / TARE_US_PER_S,
                             .tv_nsec = (long)(usec % TARE_US_PER_S) * 1000};
}

static void advance(struct timespec *time, uint32_t usec)
{
    struct timespec span = span_of(usec);
    time->tv_nsec += span.tv_nsec;
    time->tv_sec += span.tv_sec + time->tv_nsec / TARE_NS_PER_S;
    time->tv_nsec %= TARE_NS_PER_S;
}

static int nanosleep_for(uint32_t usec)
{
    struct timespec span = span_of(usec);
    return clock_nanosleep(CLOCK_MONOTONIC, 0, &span, NULL);
}

static int nanosleep_until(const struct timespec *deadline)
{
    return clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, deadline, NULL);
}

static int nanosleep_by_deadline(uint32_t usec)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    advance(&deadline, usec);
    return nanosleep_until(&deadline);
}

static int usleep_for(uint32_t usec)
{
    return error_of(usleep(usec));
}

static int select_for(uint32_t usec)
{
    struct timeval span = {.tv_sec = usec / TARE_US_PER_S, .tv_usec = usec % TARE_US_PER_S};
    return error_of(select(0, NULL, NULL, NULL, &span));
}

static int poll_for(uint32_t usec)
{
    return error_of(poll(NULL, 0, (int)((usec + 999) / 1000)));
}

#ifdef TARE_HAS_TIMERFD
static int timer;

static int timerfd_open(void)
{
    timer = timerfd_create(CLOCK_MONOTONIC, 0);
    return error_of(timer);
}

static int timerfd_wait(int flags, struct timespec time)
{
    uint64_t expiries;
    if (timerfd_settime(timer, flags, &(struct itimerspec){.it_value = time}, NULL) < 0)
        return errno;
    return error_of(read(timer, &expiries, sizeof expiries));
}

static int timerfd_for(uint32_t usec)
{
    struct timespec span = span_of(usec);
    span.tv_nsec += usec == 0; /* Zero would disarm it. */
    return timerfd_wait(0, span);
}

static int timerfd_until(const struct timespec *deadline)
{
    return timerfd_wait(TFD_TIMER_ABSTIME, *deadline);
}
#endif

#ifdef TARE_HAS_KQUEUE
static int queue = -1;

static int kqueue_open(void)
{
    if (queue < 0)
        queue = kqueue();
    return error_of(queue);
}

static int kqueue_timer_for(uint32_t usec)
{
    struct kevent event;
    usec += usec == 0; /* Not every system takes zero. */
#ifdef NOTE_USECONDS
    EV_SET(&event, 1, EVFILT_TIMER, EV_ADD | EV_ONESHOT, NOTE_USECONDS, usec, NULL);
#else
    EV_SET(&event, 1, EVFILT_TIMER, EV_ADD | EV_ONESHOT, 0, (usec + 999) / 1000, NULL);
#endif
    if (kevent(queue, &event, 1, &event, 1, NULL) < 0)
        return errno;
    return event.flags & EV_ERROR ? (int)event.data : 0;
}

static int kqueue_timeout_for(uint32_t usec)
{
    struct kevent event; /* With no room for one, the call would not wait. */
    struct timespec span = span_of(usec);
    return error_of(kevent(queue, NULL, 0, &event, 1, &span));
}
#endif

static struct tare_method methods[] = {
    {.name = "clock_nanosleep",
     .sleep_for = nanosleep_for,
     .sleep_until = nanosleep_until,
     .has_slack = true},
    {.name = "clock_nanosleep_abs",
     .sleep_for = nanosleep_by_deadline,
     .sleep_until = nanosleep_until,
     .has_slack = true},
    {.name = "usleep", .sleep_for = usleep_for, .has_slack = true},
    {.name = "select", .sleep_for = select_for, .has_slack = true},
    {.name = "poll", .sleep_for = poll_for, .has_slack = true},
#ifdef TARE_HAS_TIMERFD
    {.name = "timerfd",
     .open = timerfd_open,
     .sleep_for = timerfd_for,
     .sleep_until = timerfd_until},
#endif
#ifdef TARE_HAS_KQUEUE
    {.name = "kqueue_timer", .open = kqueue_open, .sleep_for = kqueue_timer_for},
    {.name = "kqueue_timeout",
     .open = kqueue_open,
     .sleep_for = kqueue_timeout_for,
     .has_slack = true},
#endif
};

struct tare_method *tare_method_get(uint8_t index)
{
    return index < sizeof methods / sizeof methods[0] ? &methods[index] : NULL;
}

/* An interrupted wait starts over: it then counts as late, and never as early. */
void tare_port_sleep(tare_port_clock clock, uint32_t usec)
{
    uint32_t adjust = clock->adjust_set + clock->adjust_sleep;
    int error;
    do
        error = clock->sleep_for(usec > adjust ? usec - adjust : 0);
    while (error == EINTR);
    tare_must(error, clock->name);
}

void tare_port_schedule_start(tare_port_clock clock, tare_port_schedule *schedule)
{
    (void)clock;
    clock_gettime(CLOCK_MONOTONIC, schedule);
}

void tare_port_sleep_next(tare_port_clock clock, tare_port_schedule *schedule, uint32_t usec)
{
    int error;
    advance(schedule, usec);
    do
        error = clock->sleep_until(schedule);
    while (error == EINTR);
    tare_must(error, clock->name);
}
