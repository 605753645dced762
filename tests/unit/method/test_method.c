/* Plants a timer's true behaviour, runs the whole method on it, and compares the result. */
#include <stdlib.h>
#include <string.h>

#include "pin.h"
#include "plant.h"
#include "unit.h"

#define US 1000LL

static const struct tare_job quick = {.quick = true};
static struct plant plant;

static const struct tare_profile *run(struct plant planted, struct tare_job job)
{
    plant_free(&plant);
    plant = planted;
    plant.clock_hz += plant.clock_hz ? 0 : 1000000;
    plant_run(&plant, job, NULL);
    assert_string_equal(plant.fault.text, "");
    return &plant.result;
}

static const struct tare_profile *calibrate(struct plant planted, struct tare_job job)
{
    run(planted, job);
    assert_int_equal(plant.result.status, TARE_VERIFIED);
    assert_true(plant_least_ns(&plant, plant.result.adjust, true) >= 0);
    return &plant.result;
}

static struct plant mega(void)
{
    return (struct plant){.tick_ns = 4 * US,
                          .read_ns = 17 * US,
                          .overhead_ns = {125600, 247500},
                          .floor_ns = 40 * US};
}

static void no_planted_board_gets_an_early_or_a_slack_constant(void **state)
{
    (void)state;
    const int64_t ticks_ns[] = {100, 1000, 2000, 4000, 8000};
    for (int trial = 0; trial < 105; trial++) {
        struct plant planted = {.tick_ns = ticks_ns[trial % 5],
                                .read_ns = 300 + plant_random(20 * US),
                                .floor_ns = plant_random(60 * US),
                                .outliers_per_1000 = trial % 2 ? 10 : 0};
        planted.overhead_ns[TARE_SET] = 20 * US + plant_random(150 * US);
        planted.overhead_ns[TARE_SLEEP] = planted.overhead_ns[TARE_SET] + plant_random(150 * US);
        planted.jitter_ns = trial % 3 ? 0 : planted.tick_ns / 4;
        planted.cold_ns = trial % 7 ? 0 : 1 + plant_random(50 * US);
        const struct tare_profile *result = calibrate(planted, quick);
        assert_between(plant_least_ns(&plant, result->adjust, true), 0,
                       3 * planted.tick_ns + 0.25 * planted.read_ns + US);
        assert_between(result->overhead_ns.irq - planted.overhead_ns[TARE_SET],
                       -1.5 * planted.tick_ns, planted.tick_ns);
        assert_true(result->verification.samples >= 3000);
    }
}

static void reported_boards_are_recovered(void **state)
{
    (void)state;
    /* RIOT on an nRF51, a SAMR21 and an nRF52840: set, sleep and the shortest sleep, in µs. */
    const int64_t boards[][3] = {{39, 100, 113}, {39, 81, 88}, {7, 27, 30}};
    for (size_t i = 0; i < TARE_COUNT(boards); i++) {
        const int64_t *us = boards[i];
        const struct tare_profile *result =
            calibrate((struct plant){.tick_ns = US,
                                     .read_ns = 2300,
                                     .overhead_ns = {us[0] * US, us[1] * US},
                                     .floor_ns = (us[2] - us[1]) * US,
                                     .outliers_per_1000 = 5},
                      (struct tare_job){0});
        assert_between(result->adjust.set, us[0] - 3, us[0]);
        assert_between(result->adjust.set + result->adjust.sleep, us[1] - 3, us[1]);
        assert_between(result->floor_ns[TARE_SLEEP], us[2] * US, (us[2] + 4) * US);
        assert_between(result->sleep.model.fixed_ns, (us[1] - 2) * US, (us[1] + 2) * US);
    }
}

static void a_chained_timer_sets_the_default_and_the_lone_constant_stands_beside_it(void **state)
{
    (void)state;
    struct plant planted = mega();
    planted.chained_ns = 125600 - 32 * US;
    for (int trial = 0; trial < 20; trial++) {
        const struct tare_profile *result = calibrate(planted, quick);
        assert_between(result->adjust.set, 11, 24);
        assert_between(plant_least_ns(&plant, result->adjust_lone, false), 0, 12 * US);
    }
}

static void a_spin_for_short_waits_bounds_the_constant(void **state)
{
    (void)state;
    const struct tare_profile *result = calibrate((struct plant){.tick_ns = US,
                                                                 .read_ns = 2 * US,
                                                                 .overhead_ns = {39 * US, 81 * US},
                                                                 .spin_below_ns = 30 * US,
                                                                 .spin_ns = 29 * US},
                                                  quick);
    assert_between(result->adjust.set + result->adjust.sleep, 26, 29);
}

static void a_cold_clock_gets_its_own_constant(void **state)
{
    (void)state;
    struct plant planted = mega();
    planted.cold_ns = 25 * US;
    planted.stop_ns = 59 * US;
    const struct tare_profile *result = calibrate(planted, quick);
    assert_between(result->adjust.clock_start, 21, 29);
    assert_between(plant_least_ns(&plant, result->adjust, false), 0, 8 * US);
    assert_true(result->verification.conditions & 1U << TARE_COLD);
}

static void a_clock_start_that_would_make_periods_run_away_is_withheld(void **state)
{
    (void)state;
    struct plant planted = mega();
    planted.cold_ns = 25 * US;
    planted.runs_away = true;
    const struct tare_profile *result = calibrate(planted, quick);
    assert_int_equal(result->adjust.clock_start, 0);
    assert_non_null(strstr(result->warnings.items[0], "runs away"));
    assert_int_equal(result->periodic_count, 1);
}

static void a_timer_that_needs_no_constant_is_not_called_early(void **state)
{
    (void)state;
    const struct tare_profile *result =
        run((struct plant){.tick_ns = US, .read_ns = 300, .overhead_ns = {10, 10}}, quick);
    assert_int_equal(result->status, TARE_UNVERIFIED);
    assert_int_equal(result->verification.early, 0);
    assert_int_equal(result->adjust.set + result->adjust.sleep, 0);
}

static void a_noisy_host_gets_a_wide_guard(void **state)
{
    (void)state;
    const struct tare_profile *result = calibrate(
        (struct plant){
            .tick_ns = 1, .read_ns = 30, .overhead_ns = {50 * US, 50 * US}, .jitter_ns = 20 * US},
        quick);
    assert_between(result->adjust.set, 25, 42);
}

static void a_coarse_clock_gets_zero_and_the_reason(void **state)
{
    (void)state;
    const struct tare_profile *result = calibrate(
        (struct plant){
            .clock_hz = 1000, .tick_ns = 31250, .read_ns = US, .overhead_ns = {40 * US, 90 * US}},
        quick);
    assert_int_equal(result->periodic[0].periods * result->periodic[0].period_ns, 200000 * US);
    assert_int_equal(result->adjust.set + result->adjust.sleep, 0);
    assert_non_null(strstr(result->reason, "less than one of its units"));
}

static void verifying_backs_off_what_deriving_missed(void **state)
{
    (void)state;
    struct plant planted = mega();
    planted.sly_ns = 30 * US;
    assert_between(calibrate(planted, quick)->adjust.set, 80, 95);
}

static void a_hang_is_found_and_kept_clear_of(void **state)
{
    (void)state;
    struct plant planted = mega();
    planted.hangs_below = 37;
    const struct tare_profile *result = calibrate(planted, (struct tare_job){0});
    assert_between(result->shortest_safe_ns[TARE_SET] - result->adjust.set * US, 37 * US, 41 * US);
    assert_true(result->floor_ns[TARE_SET] >= result->shortest_safe_ns[TARE_SET]);
    assert_non_null(strstr(result->warnings.items[0], "hang"));
}

static void one_stray_reset_is_no_hang(void **state)
{
    (void)state;
    calibrate(mega(), quick);
    plant.resets = 1;
    plant_run(&plant, quick, NULL);
    assert_int_equal(plant.fault.status, TARE_ERR_LINK);
}

static void constants_that_are_too_large_are_rejected(void **state)
{
    (void)state;
    calibrate(mega(), quick);
    plant_run(&plant,
              (struct tare_job){.kind = TARE_VERIFY, .adjust_given = true, .adjust = {144, 124, 0}},
              NULL);
    assert_int_equal(plant.result.status, TARE_REJECTED);
    assert_true(plant.result.verification.early > 1000);
}

static void constants_beyond_the_requests_are_rejected_too(void **state)
{
    (void)state;
    calibrate(mega(), quick);
    for (int64_t size = 200; size < 60000; size *= 3) {
        const struct tare_job job = {
            .kind = TARE_VERIFY, .adjust_given = true, .adjust = {size, size, 0}};
        plant_run(&plant, job, NULL);
        assert_int_equal(plant.result.status, TARE_REJECTED);
    }
}

static void a_stopwatch_that_reads_nonsense_gives_no_constant(void **state)
{
    (void)state;
    for (int trial = 0; trial < 32; trial++) {
        plant_free(&plant);
        plant = mega();
        plant.clock_hz = 1000000;
        plant.nonsense = 1LL << (8 + trial % 24);
        plant_run(&plant, (struct tare_job){.quick = trial % 2}, NULL);
        assert_true(plant.fault.status != TARE_OK || plant.result.status == TARE_REJECTED);
    }
}

static enum tare_status refine(double analyser_rate, int64_t sample_ns,
                               struct tare_outcome *outcome)
{
    for (size_t i = 0; i < plant.pulse_count; i++)
        plant.pulses_ns[i] =
            ((int64_t)((double)plant.pulses_ns[i] * analyser_rate) + plant_random(sample_ns)) /
            sample_ns * sample_ns;
    return tare_pin_refine(&plant.result, NULL, &plant.series, plant.pulses_ns, plant.pulse_count,
                           outcome, NULL);
}

static void the_pin_brings_lateness_under_a_tick_whatever_the_analyser(void **state)
{
    (void)state;
    const struct tare_job marker = {.kind = TARE_VERIFY, .marker = true};
    for (int trial = 0; trial < 12; trial++) {
        struct plant planted = mega();
        struct tare_outcome outcome = {0};
        planted.read_ns += plant_random(4 * US);
        planted.overhead_ns[TARE_SET] += plant_random(4 * US);
        planted.chained_ns = trial % 2 ? 90 * US : 0;
        calibrate(planted, marker);
        assert_int_equal(refine(0.99 + trial * 0.002, trial % 3 ? 42 : 500, &outcome), TARE_OK);

        const struct tare_profile *result = &outcome.results[0];
        struct tare_adjusts lone = planted.chained_ns ? result->adjust_lone : result->adjust;
        assert_int_equal(result->status, TARE_VERIFIED);
        assert_int_equal(result->verification.reference, TARE_PIN);
        assert_between(plant_least_ns(&plant, lone, false), 0, 3999);
        assert_true(plant_least_ns(&plant, result->adjust, true) >= 0);
        tare_outcome_free(&outcome);
    }
}

static void a_capture_of_another_run_is_refused(void **state)
{
    (void)state;
    struct tare_outcome outcome = {0};
    calibrate(mega(), (struct tare_job){.kind = TARE_VERIFY, .marker = true});
    for (size_t i = 100; i + 1 < plant.pulse_count; i++) /* One pulse is lost. */
        plant.pulses_ns[i] = plant.pulses_ns[i + 1];
    assert_int_equal(refine(1, 10, &outcome), TARE_ERR_NO_DATA);
    tare_outcome_free(&outcome);
}

static int seed(void **state)
{
    (void)state;
    srandom(20);
    return 0;
}

static int tidy(void **state)
{
    (void)state;
    plant_free(&plant);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, seed, tidy)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(no_planted_board_gets_an_early_or_a_slack_constant),
        TEST(reported_boards_are_recovered),
        TEST(a_chained_timer_sets_the_default_and_the_lone_constant_stands_beside_it),
        TEST(a_spin_for_short_waits_bounds_the_constant),
        TEST(a_cold_clock_gets_its_own_constant),
        TEST(a_clock_start_that_would_make_periods_run_away_is_withheld),
        TEST(a_timer_that_needs_no_constant_is_not_called_early),
        TEST(a_noisy_host_gets_a_wide_guard),
        TEST(a_coarse_clock_gets_zero_and_the_reason),
        TEST(verifying_backs_off_what_deriving_missed),
        TEST(a_hang_is_found_and_kept_clear_of),
        TEST(one_stray_reset_is_no_hang),
        TEST(constants_that_are_too_large_are_rejected),
        TEST(constants_beyond_the_requests_are_rejected_too),
        TEST(a_stopwatch_that_reads_nonsense_gives_no_constant),
        TEST(the_pin_brings_lateness_under_a_tick_whatever_the_analyser),
        TEST(a_capture_of_another_run_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
