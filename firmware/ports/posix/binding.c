#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif
#define TARE_PRECISE_INLINE /* This file exports the calls that are inline elsewhere. */
#include "tare_precise.h"

#include <errno.h>
#include <time.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

uint64_t tare_precise_port_count(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

/* A processor that has idled for long wakes later, and less evenly. So a sleep ends with a short
 * one. */
#define TARE_LAST_SLEEP_NS 90000

/* False after a signal, and the core then sleeps for the rest. */
static bool sleep_until(uint64_t ns)
{
    const struct timespec until = {.tv_sec = (time_t)(ns / 1000000000),
                                   .tv_nsec = (long)(ns % 1000000000)};
    return clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == 0;
}

static void sleep_in_two(uint64_t until_ns, uint32_t usec)
{
    if (usec < TARE_LAST_SLEEP_NS / 1000 * 3 / 2 ||
        (sleep_until(until_ns - TARE_LAST_SLEEP_NS) && tare_precise_port_count() < until_ns))
        sleep_until(until_ns);
}

void tare_precise_port_sleep(uint32_t usec)
{
    const uint64_t until_ns = tare_precise_port_count() + usec * UINT64_C(1000);
#ifdef __linux__
    /* Linux may add the thread's timer slack, or not, so a lead would have to cover all of it. */
    const int error = errno, slack_ns = prctl(PR_GET_TIMERSLACK);
    const int lowered = slack_ns > 1 && prctl(PR_SET_TIMERSLACK, 1UL) == 0;
    sleep_in_two(until_ns, usec);
    if (lowered)
        prctl(PR_SET_TIMERSLACK, (unsigned long)slack_ns);
    errno = error;
#else
    sleep_in_two(until_ns, usec);
#endif
}
