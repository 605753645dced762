/* For LD_PRELOAD: the wall clock is a day behind while the file $FAKE_CLOCK_BEHIND exists, and the
 * clock of timers is an hour ahead once $FAKE_CLOCK_AHEAD does. */
#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int clock_gettime(clockid_t clock, struct timespec *now)
{
    if (syscall(SYS_clock_gettime, clock, now) != 0)
        return -1;
    const int cause = errno;
    const char *flag = clock == CLOCK_REALTIME ? getenv("FAKE_CLOCK_BEHIND") : NULL;
    if (flag && access(flag, F_OK) == 0)
        now->tv_sec -= 86400;
    flag = clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_COARSE ? getenv("FAKE_CLOCK_AHEAD")
                                                                       : NULL;
    if (flag && access(flag, F_OK) == 0)
        now->tv_sec += 3600;
    errno = cause;
    return 0;
}

time_t time(time_t *copy)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    if (copy)
        *copy = now.tv_sec;
    return now.tv_sec;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
