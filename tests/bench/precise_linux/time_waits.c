/* usage: time_waits nanosleep|fixed|precise LEAD_USEC REQUEST_USEC COUNT
 * Prints the CPU time of all the waits, then the lateness of each, in ns. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tare_precise.h"

#define COUNT_MAX 10000

static uint32_t lead_usec;

static int64_t now_ns(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void sleep_plainly(uint32_t usec)
{
    const struct timespec span = {usec / 1000000, usec % 1000000 * 1000L};

    clock_nanosleep(CLOCK_MONOTONIC, 0, &span, NULL);
}

/* The usual hybrid sleep, which leaves the timer slack alone. */
static void sleep_then_spin(uint32_t usec)
{
    const int64_t deadline_ns = now_ns(CLOCK_MONOTONIC) + usec * INT64_C(1000);

    sleep_plainly(usec - lead_usec);
    while (now_ns(CLOCK_MONOTONIC) < deadline_ns) {
    }
}

int main(int argc, char **argv)
{
    static int64_t late_ns[COUNT_MAX];

    if (argc != 5)
        return 2;
    void (*wait)(uint32_t) = strcmp(argv[1], "precise") == 0 ? tare_precise_sleep
                             : strcmp(argv[1], "fixed") == 0 ? sleep_then_spin
                                                             : sleep_plainly;
    const uint32_t usec = (uint32_t)strtoul(argv[3], NULL, 10);
    const size_t count = strtoul(argv[4], NULL, 10);

    if (count > COUNT_MAX)
        return 2;
    lead_usec = (uint32_t)strtoul(argv[2], NULL, 10);
    tare_precise_init(0, lead_usec);
    const int64_t cpu_ns = now_ns(CLOCK_THREAD_CPUTIME_ID);
    for (size_t i = 0; i < count; i++) {
        const int64_t start_ns = now_ns(CLOCK_MONOTONIC);
        wait(usec);
        late_ns[i] = now_ns(CLOCK_MONOTONIC) - start_ns - usec * INT64_C(1000);
    }
    printf("%" PRId64 "\n", now_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_ns);
    for (size_t i = 0; i < count; i++)
        printf("%" PRId64 "\n", late_ns[i]);
    return 0;
}
