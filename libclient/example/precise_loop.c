/* A 1 kHz loop that takes its lead from the daemon, and says how well it kept time:
 *     cc precise_loop.c $(pkg-config --cflags --libs tare tare-precise) -o precise_loop
 *     ./precise_loop [BOARD] */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <tare.h>
#include <tare_precise.h>

#define PERIOD_USEC 1000
#define PERIODS 1000

/* A wrong lead can only make a wait late, so the loop runs without the daemon too. */
static uint32_t find_lead_usec(const char *board)
{
    uint32_t lead_usec = 50;
    struct tare_client *client = tare_client_new();

    if (client && tare_host_lead(client, board, NULL, &lead_usec) != TARE_OK)
        fprintf(stderr, "guessing the lead: %s\n", tare_client_error(client));
    tare_client_free(client);
    return lead_usec;
}

static int64_t now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static int compare(const void *a, const void *b)
{
    const int64_t *left = a, *right = b;

    return (*left > *right) - (*left < *right);
}

int main(int argc, char **argv)
{
    static int64_t late_ns[PERIODS];
    const uint32_t lead_usec = find_lead_usec(argc > 1 ? argv[1] : NULL);
    struct tare_precise_schedule schedule;
    uint32_t missed = 0;

    tare_precise_init(0, lead_usec);
    tare_precise_start(&schedule); /* A first call is slow, and would count as lateness below. */
    const int64_t start_ns = now_ns();
    tare_precise_start(&schedule);
    for (int64_t i = 0; i < PERIODS; i++) {
        missed += tare_precise_next(&schedule, PERIOD_USEC);
        late_ns[i] = now_ns() - start_ns - (i + 1 + missed) * PERIOD_USEC * 1000;
        /* The loop's work goes here. */
    }

    qsort(late_ns, PERIODS, sizeof *late_ns, compare);
    printf("lead %" PRIu32 " us, %" PRIu32 " periods missed\n", lead_usec, missed);
    printf("late by at least %" PRId64 " ns, median %" PRId64 " ns, p99 %" PRId64 " ns\n",
           late_ns[0], late_ns[PERIODS / 2], late_ns[PERIODS * 99 / 100]);
    return 0;
}
