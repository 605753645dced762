/* The precise core on fake counters of many rates and widths. */
#include <string.h>

#include "chance.h"
#include "fake.h"
#include "unit.h"

#define ON_TIME_NS (3 * COUNT_NS + 8 * READ_NS)
#define OVERHEAD_NS (8 * US)
#define LEAD (14 + 2 * COUNT_NS / US)
#define HOUR_NS (3600 * NS_PER_S)
#define TIMERS 5

/* How long the caller may stay away. Each wrap of a quick counter takes two wakes to play. */
#if defined WAKES_SMALL || TARE_PRECISE_BITS > 32
#define LONG_NS (5 * HOUR_NS)
#elif TARE_PRECISE_TIMERS
#define LONG_NS TARE_MIN(5 * HOUR_NS, 20000 * WRAP_NS)
#else
#define LONG_NS (WRAP_NS * 9 / 10)
#endif

/* For a test whose waits are shorter than that tick. */
static void skip_on_a_tick(void)
{
#ifdef WAKES_TICK
    skip();
#endif
}

static uint32_t any_usec(int most_bits)
{
    return (uint32_t)fake_between(0, 1LL << fake_between(0, most_bits));
}

/* A wait starts at its first reading, which is up to READ_NS after this. */
static int64_t begin_ns(void)
{
    fake_pass(fake_between(0, COUNT_NS));
    fake_steady();
    return fake.now_ns;
}

static int64_t late_sleep_ns(uint32_t usec)
{
    const int64_t due_ns = begin_ns() + usec * US;
    tare_precise_sleep(usec);
    return fake.now_ns - due_ns;
}

static void disturb(void)
{
    fake.preempt_one_in = 40;
    fake.longest_preemption_ns = 1LL << fake_between(10, 36);
    fake.longest_preemption_ns = TARE_MIN(fake.longest_preemption_ns, 3 * WRAP_NS);
    fake.step_back_one_in = 20;
}

static int calm(void **state)
{
    (void)state;
    chance_seed(7);
    fake = (struct fake){
        .now_ns = fake.now_ns, .least_late_ns = OVERHEAD_NS / 2, .most_late_ns = OVERHEAD_NS};
    tare_precise_init(LEAD, LEAD);
    fake_pass(WRAP_NS / 2);
    return 0;
}

static void a_sleep_is_on_time_at_every_length(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < 600; i++)
        assert_between(late_sleep_ns(i < 300 ? i : any_usec(22)), 0, ON_TIME_NS);
    assert_between(late_sleep_ns((uint32_t)TARE_MIN(UINT32_MAX, 200000 * (WRAP_NS / US))), 0,
                   ON_TIME_NS);
}

static void a_sleep_within_the_lead_only_spins(void **state)
{
    (void)state;
    skip_on_a_tick();
    tare_precise_init(LEAD, 300);
    late_sleep_ns(300 - 2 * COUNT_NS / US);
    assert_int_equal(fake.sleeps, 0);
    assert_between(tare_precise_spun() * 1e9 / TARE_PRECISE_HZ, 300 * US - 2 * ON_TIME_NS,
                   300 * US + ON_TIME_NS);
    late_sleep_ns(1000);
    assert_int_equal(fake.sleeps, 1);
}

static void nothing_makes_a_sleep_early(void **state)
{
    (void)state;
    const uint32_t leads[] = {0, 1, 50, 5000, 70000, TARE_LEAD_LEARN};
    for (int i = 0; i < 3000; i++) {
        tare_precise_init(leads[i % 6], leads[i % 6]);
        disturb();
        fake.least_late_ns = -fake_between(0, 1LL << fake_between(0, 20)); /* An absurd adjust. */
        assert_true(late_sleep_ns(any_usec(i % 50 ? 9 : 15)) >= 0);
    }
}

static void a_learnt_lead_follows_the_wakes_within_its_cap(void **state)
{
    (void)state;
    skip_on_a_tick();
    uint32_t lead_set, lead_sleep;
    tare_precise_init(TARE_LEAD_LEARN, TARE_LEAD_LEARN);
    const int64_t overheads_ns[] = {120 * US, 20 * US};
    for (size_t i = 0; i < 2; i++) {
        fake.least_late_ns = overheads_ns[i] / 2;
        fake.most_late_ns = overheads_ns[i];
        int late = 0;
        for (int wait = 0; wait < 6000; wait++)
            late += late_sleep_ns(600) > ON_TIME_NS && wait >= 4000;
        tare_precise_leads(&lead_set, &lead_sleep);
        assert_between(late, 0, 100);
        assert_true(lead_sleep * US <= overheads_ns[i] * 5 / 4 + 2 * ON_TIME_NS);
    }

    const uint32_t learnt = lead_sleep;
    fake.least_late_ns = fake.most_late_ns = 2000 * US; /* A busy system. */
    for (int wait = 0; wait < 200; wait++)
        late_sleep_ns(600);
    tare_precise_leads(&lead_set, &lead_sleep);
    assert_int_equal(lead_sleep, learnt);
}

static void a_chain_of_instants_gathers_no_error(void **state)
{
    (void)state;
    const tare_instant start = tare_precise_now();
    tare_instant end = start;
    int64_t total_ns = 0;
    for (int i = 0; i < 20000; i++) {
        const uint32_t time = i % 1000 < 2 ? UINT32_MAX : any_usec(24);
        end = i % 2 ? tare_precise_after(end, time) : tare_precise_after_ns(end, time);
        total_ns += i % 2 ? time * US : time;
        assert_int_equal(tare_precise_between_ns(start, end), total_ns);
        assert_int_equal(tare_precise_between(end, start), -total_ns / US);
    }
    assert_false(tare_precise_reached(end));

    const int64_t from_ns = begin_ns();
    end = tare_precise_now();
    for (int i = 1; i <= 1000; i++) {
        end = tare_precise_after_ns(end, 22676);
        if (i % 2)
            tare_precise_until(end);
        while (!tare_precise_reached(end)) {
        }
        assert_between(fake.now_ns - from_ns - i * 22676, 0, ON_TIME_NS + 2 * READ_NS);
    }
}

static void a_capture_is_placed_in_the_past(void **state)
{
    (void)state;
    for (int i = 0; i < 200; i++) {
        const int64_t edge_ns = begin_ns(), delay_ns = fake_between(0, WRAP_NS / 2);
        const tare_precise_count count = (tare_precise_count)tare_precise_port_count();
        fake_pass(delay_ns);
        const uint32_t usec = (uint32_t)(delay_ns / US) + 100;
        tare_precise_until(tare_precise_after(tare_precise_captured(count), usec));
        assert_between(fake.now_ns - edge_ns - usec * US, 0, ON_TIME_NS + OVERHEAD_NS);
    }
}

/* Schedules */

struct grid {
    struct tare_precise_schedule schedule;
    int64_t start_ns, periods;
    uint32_t usec, per;
};

static void start_grid(struct grid *grid, uint32_t usec, uint32_t per, enum tare_overrun overrun)
{
    memset(grid, 0xA5, sizeof *grid); /* A schedule need not start zeroed. */
    tare_precise_pace(&grid->schedule, usec, per, overrun);
    grid->start_ns = begin_ns();
    tare_precise_start(&grid->schedule);
    grid->periods = 0;
    grid->usec = usec;
    grid->per = per;
}

static int64_t due_ns(const struct grid *grid, int64_t periods)
{
    return grid->start_ns + (int64_t)((long double)periods * grid->usec * US / grid->per);
}

/* After work of any length, the count says where on the grid we are. */
static void check_grid(uint32_t usec, uint32_t per, bool by_next, bool disturbed)
{
    struct grid grid;
    start_grid(&grid, usec, per, TARE_SKIP);
    const int64_t period_ns = usec * US / per;
    for (int i = 0; i < 300; i++) {
        const bool rough = disturbed && i < 280;
        fake.preempt_one_in = fake.step_back_one_in = 0;
        if (rough) {
            disturb();
            fake.longest_preemption_ns = TARE_MIN(fake.longest_preemption_ns, LONG_NS / 1000);
        }
        fake_pass(i == 100      ? LONG_NS * 9 / 10
                  : i % 50 == 1 ? TARE_MIN(WRAP_NS, LONG_NS / 2)
                                : fake_between(0, period_ns * (i % 7 ? 1 : 9) / 2));
        const int64_t called_ns = fake.now_ns;
        grid.periods += 1LL + (by_next ? tare_precise_next(&grid.schedule, usec)
                                       : tare_precise_wait(&grid.schedule));
        const int64_t due = due_ns(&grid, grid.periods);
        assert_true(fake.now_ns >= due);
        if (rough)
            continue;
        assert_true(fake.now_ns <= TARE_MAX(due, called_ns) + 2 * ON_TIME_NS + OVERHEAD_NS);
        assert_true(due + (by_next ? 0 : period_ns) >= called_ns - 2 * ON_TIME_NS);
        assert_true(due - period_ns <= called_ns + 2 * ON_TIME_NS);
    }
}

static void a_schedule_never_drifts_and_counts_what_it_missed(void **state)
{
    (void)state;
    for (int disturbed = 0; disturbed < 2; disturbed++) {
        check_grid(997, 1, true, disturbed);
        check_grid(100000, 1, true, disturbed);
        check_grid(125, 2, false, disturbed);
        check_grid(1000000, 44100, false, disturbed);
        check_grid(UINT32_MAX, UINT32_MAX / 3000, false, disturbed);
        check_grid(100000, 1, false, disturbed);
    }
}

static void each_rule_for_an_overrun_does_as_it_says(void **state)
{
    (void)state;
    const struct {
        enum tare_overrun rule;
        uint32_t dropped;
        int ends_ms[4];
    } cases[] = {{TARE_SKIP, 2, {35, 40, 50, 60}},
                 {TARE_CATCH_UP, 0, {35, 35, 35, 40}},
                 {TARE_RESTART, 2, {35, 45, 55, 65}}};
    for (size_t i = 0; i < 6; i++) {
        const bool polls = i >= 3;
        struct grid grid;
        start_grid(&grid, 10000, 1, cases[i % 3].rule);
        fake_pass(35000 * US);
        for (size_t turn = 0; turn < 4; turn++) {
            while (polls && !tare_precise_due(&grid.schedule)) {
            }
            if (!polls)
                assert_int_equal(tare_precise_wait(&grid.schedule), turn ? 0 : cases[i].dropped);
            assert_between(fake.now_ns - grid.start_ns - cases[i % 3].ends_ms[turn] * 1000 * US, 0,
                           3 * ON_TIME_NS + OVERHEAD_NS);
        }
    }
}

static void a_trim_at_every_period_gathers_no_error(void **state)
{
    (void)state;
    struct grid grid;
    start_grid(&grid, 1000, 1, TARE_CATCH_UP);
    long double due = grid.start_ns;
    for (int i = 0; i < 2000; i++) {
        const uint32_t per = (uint32_t)fake_between(2900, 3100);
        tare_precise_pace(&grid.schedule, 1000000, per, TARE_CATCH_UP);
        tare_precise_wait(&grid.schedule);
        due += 1e9L / per;
        assert_between(fake.now_ns - (int64_t)due, 0, ON_TIME_NS + OVERHEAD_NS);
    }
}

static void a_period_of_0_does_not_wait(void **state)
{
    (void)state;
    struct grid grid;
    start_grid(&grid, 0, 0, TARE_SKIP);
    fake_pass(NS_PER_S / 100);
    assert_int_equal(tare_precise_wait(&grid.schedule), 0);
    assert_int_equal(tare_precise_next(&grid.schedule, 0), 0);
    assert_true(fake.now_ns - grid.start_ns < NS_PER_S / 100 + 2 * ON_TIME_NS);
}

/* Callbacks */

#if TARE_PRECISE_TIMERS
static struct request {
    struct tare_precise_timer timer;
    int64_t due_ns, late_ns;
    bool waiting;
} requests[TIMERS];

static void on_timer(void *argument)
{
    struct request *request = argument;
    assert_true(request->waiting);
    request->waiting = false;
    request->late_ns = fake.now_ns - request->due_ns;
    assert_true(request->late_ns >= 0);
}

static void set(struct request *request, uint32_t usec, void (*callback)(void *))
{
    const unsigned key = tare_precise_port_lock();
    request->due_ns = begin_ns() + usec * US;
    request->waiting = true;
    if (usec % 2)
        tare_precise_set(&request->timer, usec, callback, request);
    else
        tare_precise_at(&request->timer, tare_precise_after(tare_precise_now(), usec), callback,
                        request);
    tare_precise_port_unlock(key);
}

static void a_callback_is_on_time_at_every_length(void **state)
{
    (void)state;
    for (uint32_t i = 0; i <= 600; i++) {
        const uint32_t usec = i < 300   ? i
                              : i < 600 ? any_usec(22)
                                        : (uint32_t)TARE_MIN(UINT32_MAX, 200000 * (WRAP_NS / US));
        set(requests, usec, on_timer);
        assert_true(requests->waiting);
        fake_pass(usec * US + 1000 * US);
        assert_false(requests->waiting);
        assert_between(requests->late_ns, 0,
                       usec > 2 * LEAD ? ON_TIME_NS : OVERHEAD_NS + 3 * ON_TIME_NS);
    }
}

static void meddle(void *argument)
{
    on_timer(argument);
    struct request *other = &requests[fake_between(0, TIMERS - 1)];
    if (fake_between(0, 2)) {
        set(other, (uint32_t)fake_between(0, 3000), fake_between(0, 9) ? meddle : on_timer);
    } else {
        assert_int_equal(tare_precise_cancel(&other->timer), other->waiting);
        other->waiting = false;
    }
}

static void callbacks_set_and_cancel_any_timer_and_each_fires_once(void **state)
{
    (void)state;
    for (int round = 0; round < 200; round++) {
        tare_precise_init(round % 3 ? any_usec(18) : TARE_LEAD_LEARN, 0);
        disturb();
        for (int i = 0; i < TIMERS; i++)
            set(&requests[i], (uint32_t)fake_between(0, 3000), meddle);
        fake_pass(NS_PER_S / 2 + 4 * TARE_MIN(WRAP_NS, HOUR_NS));
        for (int i = 0; i < TIMERS; i++)
            assert_false(requests[i].waiting);
    }
}

static struct periodic {
    struct tare_precise_timer timer;
    struct grid grid;
    int64_t work_ns, last_period;
} periodics[TIMERS];

static void on_period(void *argument)
{
    struct periodic *periodic = argument;
    assert_true(fake.now_ns >= due_ns(&periodic->grid, ++periodic->grid.periods));
    fake_pass(periodic->work_ns);
    if (periodic->grid.periods == periodic->last_period)
        tare_precise_cancel(&periodic->timer);
}

static void start_periodic(struct periodic *periodic, uint32_t usec, uint32_t per,
                           enum tare_overrun overrun)
{
    start_grid(&periodic->grid, usec, per, overrun);
    periodic->work_ns = periodic->last_period = 0;
    tare_precise_every(&periodic->timer, &periodic->grid.schedule, on_period, periodic);
}

/* As an input's interrupt does, in the middle of whatever the core is doing. */
static void set_or_cancel(void)
{
    if (fake_between(0, 20) == 0 && (!requests->waiting || tare_precise_cancel(&requests->timer)))
        set(requests, (uint32_t)fake_between(0, 3000), on_timer);
}

static void periodic_callbacks_keep_their_grids_until_they_are_cancelled(void **state)
{
    (void)state;
    skip_on_a_tick();
    fake.on_let_in = set_or_cancel;
    for (uint32_t i = 0; i < TIMERS; i++)
        start_periodic(&periodics[i], 1000000, 301 + 100 * i, TARE_CATCH_UP);
    periodics[0].last_period = 100;
    fake_pass(3 * NS_PER_S);
    fake.on_let_in = NULL;
    assert_int_equal(periodics[0].grid.periods, 100);
    for (uint32_t i = 1; i < TIMERS; i++) {
        assert_true(tare_precise_cancel(&periodics[i].timer));
        assert_between(periodics[i].grid.periods, 3 * periodics[i].grid.per - 1,
                       3 * periodics[i].grid.per + 1);
    }
    fake_pass(NS_PER_S);
}

static void callbacks_that_never_pause_leave_time_for_the_rest(void **state)
{
    (void)state;
    skip_on_a_tick();
    const uint32_t periods_usec[] = {0, 1, 100};
    for (size_t i = 0; i < 6; i++) {
        start_periodic(periodics, periods_usec[i % 3], 1, i < 3 ? TARE_SKIP : TARE_CATCH_UP);
        periodics->work_ns = 150 * US;
        fake.outside_ns = 0;
        fake_pass(NS_PER_S / 10);
        tare_precise_cancel(&periodics->timer);
        assert_true(fake.outside_ns > NS_PER_S / 100 && periodics->grid.periods > 300);
    }
}

static void an_idle_counter_wakes_twice_a_wrap_at_most(void **state)
{
    (void)state;
    fake.wakes = 0;
    fake_pass(100 * WRAP_NS);
#ifdef WAKES_SMALL
    assert_int_equal(fake.wakes, 0);
#else
    assert_between(fake.wakes, 0, 201);
#endif
}
#endif

#ifdef tare_precise_port_can_block
static void sleep_inside(void *argument)
{
    on_timer(argument);
    assert_between(late_sleep_ns(3000), 0, ON_TIME_NS);
}

static void a_wait_spins_where_it_may_not_block(void **state)
{
    (void)state;
    set(requests, 100, sleep_inside);
    fake_pass(NS_PER_S / 100);
    const unsigned key = tare_precise_port_lock();
    assert_between(late_sleep_ns(TARE_MIN(3 * WRAP_NS / US, 100000)), 0, ON_TIME_NS);
    assert_true(tare_precise_port_lock());
    tare_precise_port_unlock(key);
    assert_int_equal(fake.sleeps, 0);
}
#endif

static void ticks_round_up_and_take_the_pad(void **state)
{
    (void)state;
    assert_int_equal(tare_ticks_at_least(5000, 100, 1), 2);
    assert_int_equal(tare_ticks_at_least(10000, 100, 1), 2);
    assert_int_equal(tare_ticks_at_least(10001, 100, 0), 2);
    assert_int_equal(tare_ticks_at_least(UINT32_MAX, 1000000, 1), UINT32_MAX);
}

#define TEST(name) cmocka_unit_test_setup(name, calm)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_sleep_is_on_time_at_every_length),
        TEST(a_sleep_within_the_lead_only_spins),
        TEST(nothing_makes_a_sleep_early),
        TEST(a_learnt_lead_follows_the_wakes_within_its_cap),
        TEST(a_chain_of_instants_gathers_no_error),
        TEST(a_capture_is_placed_in_the_past),
        TEST(a_schedule_never_drifts_and_counts_what_it_missed),
        TEST(each_rule_for_an_overrun_does_as_it_says),
        TEST(a_trim_at_every_period_gathers_no_error),
        TEST(a_period_of_0_does_not_wait),
#if TARE_PRECISE_TIMERS
        TEST(a_callback_is_on_time_at_every_length),
        TEST(callbacks_set_and_cancel_any_timer_and_each_fires_once),
        TEST(periodic_callbacks_keep_their_grids_until_they_are_cancelled),
        TEST(callbacks_that_never_pause_leave_time_for_the_rest),
        TEST(an_idle_counter_wakes_twice_a_wrap_at_most),
#endif
#ifdef tare_precise_port_can_block
        TEST(a_wait_spins_where_it_may_not_block),
#endif
        TEST(ticks_round_up_and_take_the_pad),
    };
    fake.now_ns = 100 * NS_PER_S + WRAP_NS * 15 / 16;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
