/* The timer service on a pretend processor, whose time passes only when the service spends it. */
#include <stdlib.h>

#include "tare_timer.h"
#include "unit.h"

#define ENTRY_NS 30000 /* From the compare to the handler. */
#define NS_PER_S 1000000000
#define READ_NS 700
#define TIMERS 6

static struct tare_clock service;
static struct tare_counter counter;
static int64_t now_ns, compare_ns;

static int64_t ticks_now(void)
{
    return now_ns / NS_PER_S * counter.tick_hz + now_ns % NS_PER_S * counter.tick_hz / NS_PER_S;
}

static uint32_t read_counter(void)
{
    now_ns += READ_NS;
    return (uint32_t)ticks_now() & counter.mask;
}

static void arm_counter(uint32_t ticks)
{
    int64_t at = ticks_now() + 1 + ((ticks - (uint32_t)ticks_now() - 1) & counter.mask);
    compare_ns = at / counter.tick_hz * NS_PER_S +
                 (at % counter.tick_hz * NS_PER_S + counter.tick_hz - 1) / counter.tick_hz;
}

static uint32_t to_ticks(uint32_t units)
{
    return (uint32_t)(((uint64_t)units * counter.tick_hz + counter.hz - 1) / counter.hz);
}

static bool masked;

unsigned tare_cpu_lock(void)
{
    const bool was_masked = masked;
    masked = true;
    return was_masked;
}

void tare_cpu_unlock(unsigned key)
{
    masked = key;
}

void tare_cpu_idle(void)
{
    now_ns = (compare_ns > now_ns ? compare_ns : now_ns) + ENTRY_NS;
    tare_clock_expire(&service);
}

static void boot(uint32_t hz, uint32_t tick_hz, uint32_t mask)
{
    counter = (struct tare_counter){hz, tick_hz, mask, 1, 0, read_counter, arm_counter, to_ticks};
    now_ns = 0;
    tare_clock_init(&service, &counter);
}

struct request {
    struct tare_timer timer;
    int64_t due_ns, late_ns;
    bool waiting;
};

static void on_timer(void *argument)
{
    struct request *request = argument;
    assert_true(request->waiting);
    request->late_ns = now_ns - request->due_ns;
    request->waiting = false;
    now_ns += random() % 20000;
}

static void set(struct request *request, uint32_t duration)
{
    request->timer.callback = on_timer;
    request->timer.argument = request;
    request->due_ns = now_ns + duration * (1000000000LL / counter.hz);
    request->waiting = true;
    tare_timer_set(&service, &request->timer, duration);
}

static void crowded_timers_are_never_early_with_all_the_overhead_taken_off(void **state)
{
    (void)state;
    struct request requests[TIMERS] = {0};
    int64_t least_ns = INT64_MAX;
    srandom(1);
    boot(1000000, 250000, 0xFFFF);
    tare_clock_adjust(&service, (ENTRY_NS + 2 * READ_NS) / 1000, 0);
    for (int i = 0; i < 200000; i++) {
        struct request *request = &requests[random() % TIMERS];
        long action = random() % 8;
        if (action < 3) {
            set(request, (uint32_t)(random() % 400));
        } else if (action == 3) {
            assert_int_equal(tare_timer_cancel(&service, &request->timer), request->waiting);
            request->waiting = false;
        } else if (request->waiting) {
            while (request->waiting)
                tare_cpu_idle();
            least_ns = request->late_ns < least_ns ? request->late_ns : least_ns;
        }
    }
    assert_between(least_ns, 0, 1000);
}

static void the_longest_sleep_outlasts_every_wrap(void **state)
{
    (void)state;
    boot(1000000, 250000, 0xFFFF);
    tare_sleep(&service, UINT32_MAX);
    assert_between(now_ns - UINT32_MAX * 1000LL, 0, 50000);

    boot(1000000, 10000000, UINT32_MAX); /* More ticks than 32 bits hold. */
    tare_sleep(&service, 900000000);
    assert_between(now_ns - 900000000000, 0, 50000);
}

static bool count_down(void *argument)
{
    return --*(int *)argument > 0;
}

static void periods_do_not_drift_where_a_unit_is_no_whole_tick(void **state)
{
    (void)state;
    struct tare_periodic_timer periodic;
    struct tare_schedule schedule;
    int left = 5000;
    boot(1000, 32768, 0xFFFFFF);
    tare_periodic_start(&service, &periodic, 7, count_down, &left);
    while (left)
        tare_cpu_idle();
    assert_between(now_ns - 35000000000, 0, 100000);
    assert_false(tare_timer_cancel(&service, &periodic.timer));

    boot(1000, 32768, 0xFFFFFF);
    tare_schedule_start(&service, &schedule);
    for (int64_t period = 1; period <= 1000; period++) {
        tare_sleep_next(&service, &schedule, 1013);
        assert_between(now_ns - period * 1013000000, 0, 100000);
    }
}

static void a_period_near_the_limit_is_not_cut_short(void **state)
{
    (void)state;
    boot(1000000, 250000, 0xFFFF);
    struct tare_schedule schedule;
    tare_schedule_start(&service, &schedule);
    tare_sleep_next(&service, &schedule, 833333);
    tare_sleep_next(&service, &schedule, UINT32_MAX);
    assert_between(now_ns - (833333LL + UINT32_MAX) * 1000, 0, 2 * ENTRY_NS);
    tare_sleep_next(&service, &schedule, 1000);
    assert_between(now_ns - (834333LL + UINT32_MAX) * 1000, 0, 2 * ENTRY_NS);
}

static struct tare_periodic_timer meddler;
static int64_t calls_ns[4];
static int calls;

static bool cancel_itself(void *unused)
{
    (void)unused;
    calls++;
    assert_true(tare_timer_cancel(&service, &meddler.timer));
    return true;
}

static bool restart_itself(void *result)
{
    calls_ns[calls++] = now_ns;
    if (calls == 1)
        tare_periodic_start(&service, &meddler, 3000, restart_itself, result);
    return calls == 1 ? *(bool *)result : calls < 3;
}

static void a_periodic_timer_may_cancel_or_restart_itself(void **state)
{
    (void)state;
    boot(1000000, 250000, 0xFFFF);
    tare_periodic_start(&service, &meddler, 1000, cancel_itself, NULL);
    tare_sleep(&service, 20000);
    assert_int_equal(calls, 1);
    for (int result = 0; result < 2; result++) {
        calls = 0;
        tare_periodic_start(&service, &meddler, 1000, restart_itself, &(bool){result});
        tare_sleep(&service, 20000);
        assert_int_equal(calls, 3);
        assert_between(calls_ns[1] - calls_ns[0], 3000000, 3000000 + 2 * ENTRY_NS);
        assert_between(calls_ns[2] - calls_ns[0], 6000000, 6000000 + 2 * ENTRY_NS);
    }
}

static void interrupts_may_be_masked_for_three_quarters_of_a_wrap(void **state)
{
    (void)state;
    static struct request request;
    boot(1000000, 250000, 0xFFFF);
    set(&request, 1000000);
    now_ns = compare_ns + 196000000;
    while (request.waiting)
        tare_cpu_idle();
    assert_between(request.late_ns, 0, 2 * ENTRY_NS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_period_near_the_limit_is_not_cut_short),
        cmocka_unit_test(a_periodic_timer_may_cancel_or_restart_itself),
        cmocka_unit_test(interrupts_may_be_masked_for_three_quarters_of_a_wrap),
        cmocka_unit_test(crowded_timers_are_never_early_with_all_the_overhead_taken_off),
        cmocka_unit_test(the_longest_sleep_outlasts_every_wrap),
        cmocka_unit_test(periods_do_not_drift_where_a_unit_is_no_whole_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
