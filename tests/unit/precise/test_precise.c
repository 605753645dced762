/* The precise core on a fake counter and service, whose time passes only as the core runs. */
#include "chance.h"
#include "tare_precise.h"
#include "unit.h"

#define US 1000LL
#define NS_PER_S 1000000000
#define READ_NS 150
#define COUNT_NS (NS_PER_S / TARE_PRECISE_HZ + 1)
#define WRAP_NS \
    (TARE_PRECISE_BITS < 33 ? (1LL << TARE_PRECISE_BITS % 64) * NS_PER_S / TARE_PRECISE_HZ : 0)
#define ON_TIME_NS (2 * COUNT_NS + 4 * READ_NS)
#define OVERHEAD_NS (60 * US)
#define LEAD (90 + 2 * COUNT_NS / US)
#define TIMERS 5

static int64_t now_ns;
static int64_t least_late_ns, most_late_ns; /* Of the service. */
static int sleeps;

static struct request {
    struct tare_precise_timer timer;
    int64_t due_ns, late_ns;
    bool waiting;
} requests[TIMERS];

static int64_t between(int64_t low, int64_t high)
{
    return low + (int64_t)(chance_bits() % (uint64_t)(high - low + 1));
}

uint64_t tare_precise_port_count(void)
{
    now_ns += between(1, READ_NS);
    uint64_t count = (uint64_t)(now_ns / NS_PER_S * TARE_PRECISE_HZ +
                                now_ns % NS_PER_S * TARE_PRECISE_HZ / NS_PER_S);
    return count & (UINT64_MAX >> (64 - TARE_PRECISE_BITS));
}

uint32_t fake_service_usec(void)
{
    return (uint32_t)(now_ns / (4 * US) * 4);
}

static int64_t wake_ns(uint32_t usec)
{
    int64_t wait_ns = usec * US + between(least_late_ns, most_late_ns);
    return now_ns + (wait_ns > US ? wait_ns : US);
}

void tare_precise_port_sleep(uint32_t usec)
{
    sleeps++;
    now_ns = wake_ns(usec);
}

void tare_precise_port_set(tare_precise_port_timer *timer, uint32_t usec, void (*callback)(void *),
                           void *argument)
{
    *timer = (struct fake_timer){wake_ns(usec), callback, argument};
}

void tare_precise_port_cancel(tare_precise_port_timer *timer)
{
    timer->callback = NULL;
}

static bool serve_one(void)
{
    struct fake_timer *first = NULL;
    for (int i = 0; i < TIMERS; i++) {
        struct fake_timer *wake = &requests[i].timer.wake;
        if (wake->callback && (!first || wake->due_ns < first->due_ns))
            first = wake;
    }
    if (!first)
        return false;
    const struct fake_timer fired = *first;
    first->callback = NULL;
    now_ns = fired.due_ns > now_ns ? fired.due_ns : now_ns;
    fired.callback(fired.argument);
    return true;
}

static void on_timer(void *argument)
{
    struct request *request = argument;
    assert_true(request->waiting);
    request->waiting = false;
    request->late_ns = now_ns - request->due_ns;
    assert_true(request->late_ns >= 0);
}

static void set(struct request *request, uint32_t usec, void (*callback)(void *))
{
    request->due_ns = now_ns + usec * US;
    request->waiting = true;
    tare_precise_set(&request->timer, usec, callback, request);
}

static int64_t late_set_ns(uint32_t usec)
{
    set(requests, usec, on_timer);
    while (serve_one()) {
    }
    assert_false(requests->waiting);
    return requests->late_ns;
}

static int64_t late_sleep_ns(uint32_t usec)
{
    now_ns += between(0, COUNT_NS);
    int64_t due_ns = now_ns + usec * US;
    tare_precise_sleep(usec);
    return now_ns - due_ns;
}

static uint32_t any_request(void)
{
    return (uint32_t)between(0, 1LL << between(0, 22));
}

static int boot(void **state)
{
    (void)state;
    chance_seed(7);
    now_ns = between(0, 100LL * NS_PER_S);
    least_late_ns = OVERHEAD_NS / 2;
    most_late_ns = OVERHEAD_NS;
    tare_precise_init(LEAD, LEAD);
    return 0;
}

static void a_lead_that_covers_the_service_is_on_time_at_every_length(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < 1000; i++) {
        uint32_t usec = i < 400 ? i : any_request();
        assert_between(late_sleep_ns(usec), 0, ON_TIME_NS);
        assert_between(late_set_ns(usec), 0, usec > LEAD ? ON_TIME_NS : OVERHEAD_NS + ON_TIME_NS);
    }
    assert_between(late_sleep_ns(UINT32_MAX), 0, ON_TIME_NS);
    assert_between(late_set_ns(UINT32_MAX), 0, ON_TIME_NS);
}

static void a_sleep_within_the_lead_only_spins(void **state)
{
    (void)state;
    sleeps = 0;
    late_sleep_ns(LEAD);
    assert_int_equal(sleeps, 0);
    assert_between(tare_precise_spun() * 1e9 / TARE_PRECISE_HZ, LEAD * US,
                   LEAD * US + 2 * COUNT_NS);
    late_sleep_ns(1000);
    assert_int_equal(sleeps, 1);
}

static void no_lead_and_no_service_makes_a_wait_early(void **state)
{
    (void)state;
    const uint32_t leads[] = {0, 1, 50, 5000, 70000, UINT32_MAX};
    for (int i = 0; i < 360; i++) {
        tare_precise_init(leads[i % 6], leads[i % 6]);
        least_late_ns = -between(0, 1LL << between(0, 26)); /* As an absurd adjustment does. */
        most_late_ns = i % 5 ? OVERHEAD_NS : 3 * WRAP_NS;
        uint32_t usec = any_request() / 16;
        assert_true(late_sleep_ns(usec) >= 0);
        late_set_ns(usec);
    }
}

static void a_wake_that_is_later_than_the_wrap_costs_at_most_the_request_again(void **state)
{
    (void)state;
    for (int i = 0; i < 300; i++) {
        int64_t stall_ns = least_late_ns = most_late_ns = between(WRAP_NS / 2, 3 * WRAP_NS);
        int64_t due_ns = now_ns + 1000 * US;
        set(requests, 1000, on_timer);
        least_late_ns = most_late_ns = 0;
        while (serve_one()) {
        }
        assert_between(now_ns - due_ns, 0, stall_ns + 1000 * US + ON_TIME_NS);
    }
}

static void meddle(void *argument)
{
    on_timer(argument);
    struct request *other = &requests[between(0, TIMERS - 1)];
    if (between(0, 2)) {
        set(other, (uint32_t)between(0, 3000), between(0, 9) ? meddle : on_timer);
    } else {
        assert_int_equal(tare_precise_cancel(&other->timer), other->waiting);
        other->waiting = false;
    }
}

static void callbacks_set_and_cancel_any_timer_and_each_fires_once(void **state)
{
    (void)state;
    for (int round = 0; round < 200; round++) {
        for (int i = 0; i < TIMERS; i++)
            set(&requests[i], (uint32_t)between(0, 3000), meddle);
        while (serve_one()) {
        }
        for (int i = 0; i < TIMERS; i++)
            assert_false(requests[i].waiting);
    }
}

/* Works for up to `work_ns` between the periods. */
static void assert_schedule_keeps_time(uint32_t period_usec, int periods, int64_t work_ns)
{
    struct tare_precise_schedule schedule;
    int64_t due_ns = now_ns;
    tare_precise_start(&schedule);
    for (int i = 0; i < periods; i++) {
        now_ns += between(0, work_ns);
        int64_t called_ns = now_ns;
        due_ns += (1 + tare_precise_next(&schedule, period_usec)) * (period_usec * US);
        assert_between(now_ns - due_ns, 0, ON_TIME_NS);
        assert_true(now_ns - called_ns <= period_usec * US + 2 * ON_TIME_NS);
    }
}

static void a_schedule_never_drifts_and_counts_what_it_missed(void **state)
{
    (void)state;
    assert_schedule_keeps_time(997, 2000, 500 * US);
    assert_schedule_keeps_time(1003, 500, 5000 * US);
    assert_schedule_keeps_time(UINT32_MAX, 2, 0);
    if (HAS_CLOCK)
        assert_schedule_keeps_time(100000, 100, 5 * WRAP_NS);
}

#define TEST(name) cmocka_unit_test_setup(name, boot)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_lead_that_covers_the_service_is_on_time_at_every_length),
        TEST(a_sleep_within_the_lead_only_spins),
        TEST(no_lead_and_no_service_makes_a_wait_early),
        TEST(a_wake_that_is_later_than_the_wrap_costs_at_most_the_request_again),
        TEST(callbacks_set_and_cancel_any_timer_and_each_fires_once),
        TEST(a_schedule_never_drifts_and_counts_what_it_missed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
