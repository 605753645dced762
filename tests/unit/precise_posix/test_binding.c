/* Precise waits on the real clock. Load makes them longer, so only lower bounds are asserted. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "tare_precise.h"
#include "unit.h"

#define OWN_SLACK_NS 123456
#define THREADS 4

static bool prctl_is_denied;
static volatile sig_atomic_t signals, signals_without_slack;

int __real_prctl(int option, ...);
int __wrap_prctl(int option, unsigned long value);

int __wrap_prctl(int option, unsigned long value)
{
    if (!prctl_is_denied)
        return __real_prctl(option, value);
    errno = EPERM;
    return -1;
}

static int64_t now_ns(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static int64_t lateness_ns(uint32_t usec)
{
    const int64_t start_ns = now_ns(CLOCK_MONOTONIC);

    tare_precise_sleep(usec);
    return now_ns(CLOCK_MONOTONIC) - start_ns - usec * INT64_C(1000);
}

static void on_signal(int number)
{
    (void)number;
    signals++;
    signals_without_slack += prctl(PR_GET_TIMERSLACK) == 1;
}

static void signal_every(suseconds_t usec)
{
    const struct sigaction action = {.sa_handler = on_signal};
    const struct itimerval timer = {{0, usec}, {0, usec}};

    assert_int_equal(sigaction(SIGALRM, &action, NULL), 0);
    assert_int_equal(setitimer(ITIMER_REAL, &timer, NULL), 0);
}

static void signals_neither_end_a_sleep_nor_make_it_spin(void **state)
{
    (void)state;
    const int64_t cpu_ns = now_ns(CLOCK_THREAD_CPUTIME_ID);

    tare_precise_init(0, 20);
    signals = 0;
    signal_every(5000);
    errno = EDOM;
    const int64_t late_ns = lateness_ns(200000);
    assert_int_equal(errno, EDOM);
    signal_every(0);
    assert_true(late_ns >= 0 && signals > 0);
    assert_true(now_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_ns < 50000000);
}

static void timer_slack_is_off_for_the_sleep_alone(void **state)
{
    (void)state;
    assert_int_equal(prctl(PR_SET_TIMERSLACK, (unsigned long)OWN_SLACK_NS), 0);
    tare_precise_init(0, 0);
    signals_without_slack = 0;
    signal_every(1000);
    for (int i = 0; i < 1000 && !signals_without_slack; i++)
        tare_precise_sleep(5000);
    signal_every(0);
    assert_true(signals_without_slack > 0);
    assert_int_equal(prctl(PR_GET_TIMERSLACK), OWN_SLACK_NS);
}

static void a_sandbox_that_denies_prctl_changes_nothing(void **state)
{
    (void)state;
    tare_precise_init(0, 20);
    prctl_is_denied = true;
    errno = EDOM;
    const int64_t late_ns = lateness_ns(500);
    prctl_is_denied = false;
    assert_int_equal(errno, EDOM);
    assert_true(late_ns >= 0);
}

/* Each also changes the lead under the others. */
static void *wait_often(void *argument)
{
    static const uint32_t leads[] = {0, 30, 400, UINT32_MAX};
    int *faults = argument;
    const int slack_ns = OWN_SLACK_NS + gettid() % 1000;
    struct tare_precise_schedule schedule;
    int64_t due_ns = now_ns(CLOCK_MONOTONIC);

    *faults = prctl(PR_SET_TIMERSLACK, (unsigned long)slack_ns) != 0;
    tare_precise_start(&schedule);
    for (uint32_t i = 0; i < 60; i++) {
        tare_precise_init(0, leads[i % 4]);
        *faults += lateness_ns(i * 7) < 0;
        due_ns += (1 + (int64_t)tare_precise_next(&schedule, 700)) * 700000;
        *faults += now_ns(CLOCK_MONOTONIC) < due_ns;
    }
    *faults += prctl(PR_GET_TIMERSLACK) != slack_ns;
    return NULL;
}

static void threads_keep_their_own_deadlines_and_slack(void **state)
{
    (void)state;
    pthread_t threads[THREADS];
    int faults[THREADS];

    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, wait_often, &faults[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_int_equal(faults[i], 0);
    }
}

static void *sleep_for_an_hour(void *unused)
{
    tare_precise_sleep(3600000000U);
    return unused;
}

static void *sleep_briefly(void *unused)
{
    for (;;)
        tare_precise_sleep(1);
    return unused;
}

static void *overrun_for_ever(void *unused)
{
    struct tare_precise_schedule schedule;

    tare_precise_pace(&schedule, 1, 1000, TARE_CATCH_UP);
    for (tare_precise_start(&schedule);;)
        tare_precise_wait(&schedule);
    return unused;
}

static void a_waiting_thread_can_be_cancelled_though_it_never_blocks(void **state)
{
    (void)state;
    void *(*const waits[])(void *) = {sleep_for_an_hour, sleep_briefly, overrun_for_ever};

    for (size_t i = 0; i < sizeof waits / sizeof *waits; i++) {
        pthread_t thread;
        void *result;

        assert_int_equal(pthread_create(&thread, NULL, waits[i], NULL), 0);
        assert_int_equal(pthread_cancel(thread), 0);
        assert_int_equal(pthread_join(thread, &result), 0);
        assert_ptr_equal(result, PTHREAD_CANCELED);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signals_neither_end_a_sleep_nor_make_it_spin),
        cmocka_unit_test(timer_slack_is_off_for_the_sleep_alone),
        cmocka_unit_test(a_sandbox_that_denies_prctl_changes_nothing),
        cmocka_unit_test(threads_keep_their_own_deadlines_and_slack),
        cmocka_unit_test(a_waiting_thread_can_be_cancelled_though_it_never_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
