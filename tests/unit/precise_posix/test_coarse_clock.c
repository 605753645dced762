/* A board whose clock source runs at 32,768 Hz: CLOCK_MONOTONIC moves 30 microseconds at a time. */
#include <time.h>

#include "chance.h"
#include "tare_precise.h"
#include "unit.h"

#define NS_PER_S 1000000000

static int64_t true_ns = 5LL * NS_PER_S;

int clock_gettime(clockid_t clock, struct timespec *now)
{
    (void)clock;
    true_ns += 200;
    now->tv_sec = true_ns / NS_PER_S;
    now->tv_nsec = true_ns % NS_PER_S * 32768 / NS_PER_S * NS_PER_S / 32768;
    return 0;
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *until, struct timespec *left)
{
    (void)clock;
    (void)flags;
    (void)left;
    true_ns = TARE_MAX(true_ns, until->tv_sec * NS_PER_S + until->tv_nsec);
    return 0;
}

static void no_wait_is_early_though_its_first_reading_is_stale(void **state)
{
    (void)state;
    chance_seed(3);
    for (int i = 0; i < 3000; i++) {
        const uint32_t usec = (uint32_t)chance_uniform(0, 300);
        struct tare_precise_schedule schedule;
        true_ns += (int64_t)chance_uniform(0, 31000);
        const int64_t due_ns = true_ns + usec * 1000LL;
        if (i % 3 == 0) {
            tare_precise_sleep(usec);
        } else if (i % 3 == 1) {
            tare_precise_until(tare_precise_after(tare_precise_now(), usec));
        } else {
            tare_precise_start(&schedule);
            tare_precise_next(&schedule, usec + 1);
        }
        assert_between(true_ns - due_ns, 0, 65000);
    }
}

static void an_absence_of_hours_is_counted(void **state)
{
    (void)state;
    struct tare_precise_schedule schedule;
    const int64_t start_ns = true_ns;
    tare_precise_start(&schedule);
    true_ns += 4500500000000;
    assert_int_equal(tare_precise_next(&schedule, 1000000), 4500);
    assert_between(true_ns - start_ns - 4501LL * NS_PER_S, 0, 65000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_wait_is_early_though_its_first_reading_is_stale),
        cmocka_unit_test(an_absence_of_hours_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
