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

/* A signal only ends this early, and the core then sleeps for the rest. */
static void sleep_for(uint32_t usec)
{
    const struct timespec span = {.tv_sec = usec / 1000000,
                                  .tv_nsec = (long)(usec % 1000000) * 1000};
    clock_nanosleep(CLOCK_MONOTONIC, 0, &span, NULL);
}

void tare_precise_port_sleep(uint32_t usec)
{
#ifdef __linux__
    /* Linux may add the thread's timer slack, or not, so a lead would have to cover all of it. */
    const int error = errno, slack_ns = prctl(PR_GET_TIMERSLACK);
    const int lowered = slack_ns > 1 && prctl(PR_SET_TIMERSLACK, 1UL) == 0;
    sleep_for(usec);
    if (lowered)
        prctl(PR_SET_TIMERSLACK, (unsigned long)slack_ns);
    errno = error;
#else
    sleep_for(usec);
#endif
}
