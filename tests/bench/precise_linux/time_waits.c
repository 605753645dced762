/* usage: time_waits nanosleep|fixed|spin|precise sleeps|loop REQUEST_USEC COUNT
 * For each line on its input it makes COUNT waits, so a learnt lead lasts from one turn to the
 * next. It then prints a line: the CPU time of those waits, and the lateness of each, in ns. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tare_precise.h"

#define COUNT_MAX 10000
#define FIXED_LEAD_NS 125000
#define NS_PER_S 1000000000

static bool spins_only, sleeps_only, is_precise, is_loop;
static uint32_t request_usec;

static int64_t now_ns(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return now.tv_sec * (int64_t)NS_PER_S + now.tv_nsec;
}

/* As programs usually do it, with the timer slack left alone. */
static void wait_by_hand(int64_t deadline_ns)
{
    const int64_t wake_ns = deadline_ns - (sleeps_only ? 0 : FIXED_LEAD_NS);
    const struct timespec wake = {wake_ns / NS_PER_S, wake_ns % NS_PER_S};

    if (!spins_only && wake_ns > now_ns(CLOCK_MONOTONIC))
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &wake, NULL);
    while (now_ns(CLOCK_MONOTONIC) < deadline_ns) {
    }
}

/* A loop that overruns starts afresh, so that one stall counts once for every way. */
static void take_turn(int64_t *late_ns, size_t count)
{
    struct tare_precise_schedule schedule;
    int64_t deadline_ns = 0;

    tare_precise_pace(&schedule, request_usec, 1, TARE_CATCH_UP);
    for (size_t i = 0; i < count; i++) {
        if (!is_loop || i == 0 || late_ns[i - 1] > request_usec * 500LL) {
            deadline_ns = now_ns(CLOCK_MONOTONIC);
            if (is_loop && is_precise)
                tare_precise_start(&schedule);
        }
        deadline_ns += request_usec * 1000LL;
        if (!is_precise)
            wait_by_hand(deadline_ns);
        else if (is_loop)
            tare_precise_wait(&schedule);
        else
            tare_precise_sleep(request_usec);
        late_ns[i] = now_ns(CLOCK_MONOTONIC) - deadline_ns;
    }
}

int main(int argc, char **argv)
{
    static int64_t late_ns[COUNT_MAX];
    const size_t count = argc == 5 ? strtoul(argv[4], NULL, 10) : 0;

    if (count == 0 || count > COUNT_MAX)
        return 2;
    sleeps_only = strcmp(argv[1], "nanosleep") == 0;
    spins_only = strcmp(argv[1], "spin") == 0;
    is_precise = strcmp(argv[1], "precise") == 0;
    is_loop = strcmp(argv[2], "loop") == 0;
    request_usec = (uint32_t)strtoul(argv[3], NULL, 10);
    tare_precise_init(0, TARE_LEAD_LEARN);
    while (getchar() == '\n') {
        const int64_t cpu_ns = now_ns(CLOCK_THREAD_CPUTIME_ID);
        take_turn(late_ns, count);
        printf("%" PRId64, now_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_ns);
        for (size_t i = 0; i < count; i++)
            printf(" %" PRId64, late_ns[i]);
        printf("\n");
        fflush(stdout);
    }
    return 0;
}
