#include <math.h>
#include <stdbool.h>

#include "chance.h"
#include "rate.h"
#include "unit.h"

#define EXCHANGES 300
#define SEEDS 20
#define TICK_NS 4000

struct link {
    double ppm, steer_ppm;
    double delay_ns, jitter_ns; /* Each way. */
    double step_ns;             /* The board takes input only this often. */
    double lagging;             /* The share of exchanges that find the board behind time. */
    double gap_ns;              /* Between exchanges; 0 for a random one. */
    double ppm_later, delay_later_ns, jump_ns; /* Added half way. */
};

static struct tare_exchange exchanges[EXCHANGES];

static double one_way_ns(const struct link *link)
{
    double stall_ns = chance_uniform(0, 1) < 0.1 ? chance_uniform(0, 2e7) : 0;
    return link->delay_ns + chance_exponential(link->jitter_ns) + stall_ns;
}

static struct tare_instant instant(const struct link *link, double raw_ns)
{
    const int64_t uptime_ns = INT64_C(400) * 86400 * 1000000000;
    return (struct tare_instant){uptime_ns + llround(raw_ns),
                                 llround(raw_ns * (1 + link->steer_ppm / 1e6))};
}

static enum tare_status measure(const struct link *link, struct tare_rate *rate)
{
    for (int i = 0; i < EXCHANGES; i++) {
        bool later = i >= EXCHANGES / 2;
        double sent = link->gap_ns ? i * link->gap_ns : (i + chance_uniform(0, 0.5)) * 5e7;
        double read = sent + one_way_ns(link) + later * link->delay_later_ns;
        if (link->step_ns)
            read = ceil(read / link->step_ns) * link->step_ns;
        double board = read * (1 + link->ppm / 1e6);
        board += later * (link->jump_ns + (read - 7.5e9) * link->ppm_later / 1e6);
        if (chance_uniform(0, 1) < link->lagging)
            board -= chance_uniform(0, 1e7);
        exchanges[i] =
            (struct tare_exchange){instant(link, sent), instant(link, read + one_way_ns(link)),
                                   (int64_t)(board / TICK_NS) * TICK_NS};
    }
    return tare_rate_estimate(exchanges, EXCHANGES, TICK_NS, rate, NULL);
}

static void assert_recovered(struct link link, double bound_max_ppm)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        chance_seed(seed);
        struct tare_rate rate;
        link.ppm = chance_uniform(-1, 1) * (seed % 4 ? 300 : 20000);
        assert_int_equal(measure(&link, &rate), TARE_OK);
        double mean_ppm = link.ppm + link.ppm_later / 2;
        assert_between(rate.ppm, mean_ppm - rate.bound_ppm, mean_ppm + rate.bound_ppm);
        assert_between(rate.bound_ppm, 0, bound_max_ppm);
    }
}

static void a_serial_link_gives_a_few_ppm(void **state)
{
    (void)state;
    assert_recovered((struct link){.delay_ns = 2e7, .jitter_ns = 2e5}, 8);
}

static void a_board_paced_in_steps_gives_25_ppm(void **state)
{
    (void)state;
    assert_recovered((struct link){.delay_ns = 1e7, .jitter_ns = 1e5, .step_ns = 1e6}, 25);
}

static void a_simulator_that_lags_now_and_then_spoils_nothing(void **state)
{
    (void)state;
    assert_recovered(
        (struct link){.delay_ns = 1e7, .jitter_ns = 1e5, .step_ns = 1e6, .lagging = 0.03}, 150);
}

static void the_bound_holds_when_host_and_steps_beat(void **state)
{
    (void)state;
    assert_recovered(
        (struct link){.delay_ns = 1e7, .jitter_ns = 1e4, .step_ns = 1e6, .gap_ns = 5e7 + 2500},
        150);
}

static void the_bound_widens_when_an_assumption_fails(void **state)
{
    (void)state;
    assert_recovered((struct link){.delay_ns = 2e7, .jitter_ns = 1e5, .delay_later_ns = 2e6}, 400);
    assert_recovered((struct link){.delay_ns = 2e7, .jitter_ns = 1e5, .ppm_later = 100}, 150);
}

static void steering_is_reported_and_does_not_count(void **state)
{
    (void)state;
    struct tare_rate rate;
    chance_seed(1);
    assert_int_equal(measure(&(struct link){.ppm = 100, .steer_ppm = 190, .jitter_ns = 1e5}, &rate),
                     TARE_OK);
    assert_between(rate.ppm, 98, 102);
    assert_between(rate.host_steer_ppm, 189.9, 190.1);
    assert_between(rate.seconds, 14.9, 15.1);
}

static void a_clock_that_jumps_or_stands_has_no_rate(void **state)
{
    (void)state;
    struct tare_rate rate;
    chance_seed(1);
    assert_int_equal(measure(&(struct link){.jitter_ns = 1e5, .jump_ns = 1e9}, &rate),
                     TARE_ERR_BOARD);
    assert_int_equal(measure(&(struct link){.jitter_ns = 1e5, .ppm = -1e6}, &rate), TARE_ERR_BOARD);
    assert_int_equal(tare_rate_estimate(exchanges, 3, TICK_NS, &rate, NULL), TARE_ERR_NO_DATA);
    assert_true(isnan(rate.ppm));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_serial_link_gives_a_few_ppm),
        cmocka_unit_test(a_board_paced_in_steps_gives_25_ppm),
        cmocka_unit_test(a_simulator_that_lags_now_and_then_spoils_nothing),
        cmocka_unit_test(the_bound_holds_when_host_and_steps_beat),
        cmocka_unit_test(the_bound_widens_when_an_assumption_fails),
        cmocka_unit_test(steering_is_reported_and_does_not_count),
        cmocka_unit_test(a_clock_that_jumps_or_stands_has_no_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
