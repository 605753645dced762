/* Plants a fault in a timer service or a port, and sees that one run names it. */
#include <stdlib.h>
#include <string.h>

#include "pin.h"
#include "plant.h"
#include "unit.h"

#define US 1000LL
#define MS 1000000LL

static const struct tare_job quick = {.quick = true}, full = {0}, verify = {.kind = TARE_VERIFY};
static struct plant plant;
static struct tare_profile stored, refined;
static const struct tare_profile *const result = &plant.result;

#define assert_says(text, part)                          \
    do {                                                 \
        if (!strstr(text, part))                         \
            fail_msg("\"%s\" lacks \"%s\"", text, part); \
    } while (0)

static void expect(struct tare_job job, enum tare_standing status, const char *reason)
{
    plant_run(&plant, job, job.kind == TARE_VERIFY ? &stored : NULL);
    assert_string_equal(plant.fault.text, "");
    assert_says(result->reason, reason);
    assert_string_equal(tare_standing_names[result->status], tare_standing_names[status]);
    if (job.kind == TARE_CALIBRATE)
        stored = *result;
}

static void become_an_rtos(int64_t watch_ns)
{
    plant = (struct plant){.clock_hz = 1000,
                           .tick_ns = MS,
                           .watch_ns = watch_ns,
                           .read_ns = US,
                           .overhead_ns = {30 * US - MS, 40 * US - MS}};
}

static void a_callback_that_is_held_up_is_no_drift(void **state)
{
    (void)state;
    for (int end = 0; end < 2; end++) {
        plant = (struct plant){.clock_hz = 1000000,
                               .tick_ns = US,
                               .read_ns = US,
                               .overhead_ns = {30 * US, 40 * US},
                               .period_ppm = 100};
        plant.held_up[end] = 40;
        expect(full, TARE_VERIFIED, "");
        assert_int_equal(result->periodic[0].mode, TARE_REARM_ABSOLUTE);
        assert_between(result->periodic[0].drift_ns, 2900, 3100); /* 100 ppm, and a reading. */
        plant_free(&plant);
    }
}

static void a_sound_board_is_verified_to_a_second_in_every_mode_with_no_alert(void **state)
{
    (void)state;
    const struct tare_job jobs[] = {quick, full, verify, {.kind = TARE_VERIFY, .marker = true}};
    for (size_t i = 0; i < TARE_COUNT(jobs); i++) {
        expect(jobs[i], TARE_VERIFIED, "");
        assert_true(result->verification.longest_ns >= 1000 * MS);
        assert_string_equal(result->alerts.items[0], "");
        assert_int_equal(result->pad[TARE_SLEEP], TARE_UNMEASURED);
    }
}

static void waits_that_run_short_are_rejected_even_if_none_was_early_yet(void **state)
{
    (void)state;
    expect(quick, TARE_VERIFIED, "");
    for (plant.wait_ppm = -40; plant.wait_ppm > -600000; plant.wait_ppm *= 10) {
        expect(verify, TARE_REJECTED, "long waits fire early");
        plant_run(&plant, plant.wait_ppm == -400 ? full : quick, NULL);
        assert_says(result->reason, "long waits fire early");
        assert_true(result->status == TARE_REJECTED && result->verification.service_fault);
    }
}

static void waits_that_run_long_are_an_alert_and_count_as_lateness(void **state)
{
    (void)state;
    plant.wait_ppm = 50000;
    expect(quick, TARE_VERIFIED, "");
    assert_says(result->alerts.items[0], "5.0 % too long");
    assert_true(result->sleep.lateness.max_ns > 50 * MS);
}

static void a_periodic_timer_is_rejected_if_early_and_an_alert_if_slow(void **state)
{
    (void)state;
    plant.period_ppm = -10000;
    expect(quick, TARE_REJECTED, "a periodic timer fires early");
    plant.period_ppm = -500000;
    expect(quick, TARE_REJECTED, "a periodic timer ran away");
    for (plant.period_ppm = 10000; plant.period_ppm <= 1000000; plant.period_ppm *= 10) {
        expect(quick, TARE_VERIFIED, "");
        assert_says(result->alerts.items[0], "% slow");
    }
}

static void a_periodic_timer_that_constants_make_run_away_fails_them(void **state)
{
    (void)state;
    expect(quick, TARE_VERIFIED, "");
    plant.runs_away_from = stored.adjust.set - 2;
    expect(verify, TARE_REJECTED, "a periodic timer ran away");
    assert_int_equal(result->verification.early, 0);
    expect(quick, TARE_VERIFIED, "");
    assert_true(result->adjust.set < plant.runs_away_from);
    assert_int_equal(result->checks[0].of, TARE_CHECK_BACKED_OFF);
}

static void absolute_waits_that_end_at_once_are_named(void **state)
{
    (void)state;
    plant.until_does_nothing = true;
    expect(full, TARE_REJECTED, "waits until a set time");
}

static void an_early_wait_anywhere_in_the_run_counts(void **state)
{
    (void)state;
    plant.early_in_survey = true;
    expect(full, TARE_REJECTED, "another part of the run");
}

static void a_tick_count_is_no_stopwatch(void **state)
{
    (void)state;
    become_an_rtos(0);
    expect(quick, TARE_UNVERIFIED, "too coarse");
    plant.read_ns = 0; /* So that no sample is below zero. */
    expect(quick, TARE_UNVERIFIED, "too coarse");
    /* A reading that takes several ticks puts every pair of them more than a tick apart. */
    tare_series_list_free(&plant.series);
    plant = (struct plant){
        .clock_hz = 1000000, .tick_ns = 4 * US, .read_ns = 17 * US, .overhead_ns = {-US, -US}};
    expect(quick, TARE_UNVERIFIED, "too coarse");
}

static void a_service_that_is_early_by_design_gets_a_pad_and_is_held_to_it(void **state)
{
    (void)state;
    become_an_rtos(US);
    expect(full, TARE_VERIFIED, "add the pad");
    assert_int_equal(result->pad[TARE_SET], 1);
    assert_int_equal(result->pad[TARE_SLEEP], 1);
    assert_between(result->sleep.lateness.min_ns, 38 * US, 80 * US);
    assert_int_equal(result->checks[0].of, TARE_CHECK_NONE);
    assert_true(result->checks[0].early > result->checks[0].samples / 2);
    expect(verify, TARE_VERIFIED, "");
    plant.overhead_ns[TARE_SLEEP] -= MS / 2;
    expect(verify, TARE_REJECTED, "fired early");
}

static void lone_constants_are_checked_again_and_with_a_periodic_timer(void **state)
{
    (void)state;
    plant.chained_ns = 90 * US;
    expect(quick, TARE_VERIFIED, "");
    expect(verify, TARE_VERIFIED, "");
    plant.runs_away_from = stored.adjust_lone.set;
    expect(verify, TARE_REJECTED, "ran away, with the constants for a lone timer");
    plant.runs_away_from = 0;
    plant.overhead_ns[TARE_SET] -= 48 * US;
    plant.chained_ns -= 48 * US;
    expect(verify, TARE_REJECTED, "with the constants for a lone timer");
}

static void backing_off_lowers_the_lone_constants_too(void **state)
{
    (void)state;
    plant.chained_ns = 8 * US;
    plant.sly_ns = 40 * US;
    expect(quick, TARE_VERIFIED, "");
    assert_true(plant_least_ns(&plant, tare_constants_lone(&result->constants), false) >= 0);
}

static void lone_constants_that_the_baked_ones_rule_out_are_dropped(void **state)
{
    (void)state;
    plant.chained_ns = 90 * US;
    plant.baked = (struct tare_adjusts){60, 0, 0};
    plant.early_when_baked = true;
    expect(quick, TARE_VERIFIED, "");
    assert_false(tare_adjusts_known(result->adjust_lone));
}

static enum tare_standing by_the_pin(int64_t plain_sooner_ns, int64_t precise_sooner_ns)
{
    struct tare_outcome outcome = {0};
    plant.pin_sooner_ns[false] = plain_sooner_ns;
    plant.pin_sooner_ns[true] = precise_sooner_ns;
    expect((struct tare_job){.kind = TARE_VERIFY, .marker = true}, TARE_VERIFIED, "");
    assert_int_equal(tare_pin_refine(result, &stored, &plant.series, plant.pulses_ns,
                                     plant.pulse_count, &outcome, NULL),
                     TARE_OK);
    refined = outcome.results[0];
    tare_outcome_free(&outcome);
    return refined.status;
}

static void the_pin_rejects_what_the_own_clock_could_not_see(void **state)
{
    (void)state;
    plant.counter_hz = 2000000;
    expect(quick, TARE_VERIFIED, "");
    assert_int_equal(by_the_pin(0, 0), TARE_VERIFIED);
    assert_int_equal(by_the_pin(9 * US, 0), TARE_REJECTED);
    assert_int_equal(by_the_pin(0, 3 * US), TARE_REJECTED);
}

static void an_unadjustable_clock_gets_leads_and_no_adjust_even_by_the_pin(void **state)
{
    (void)state;
    plant.unadjustable = true;
    plant.chained_ns = 8 * US;
    plant.cold_ns = 30 * US;
    expect(full, TARE_VERIFIED, "");
    assert_true(result->covers[TARE_COVER_P99].lead[TARE_SLEEP] > 248);
    assert_int_equal(by_the_pin(0, 0), TARE_VERIFIED);
    assert_true(tare_adjust_equal(refined.adjust, TARE_ZERO_ADJUST));
    assert_false(tare_adjusts_known(refined.adjust_lone));
}

static void baked_constants_that_fire_early_are_an_alert_and_fail_a_verification(void **state)
{
    (void)state;
    plant.baked = (struct tare_adjusts){100, 100, 0};
    expect(quick, TARE_VERIFIED, "");
    assert_int_equal(result->alerts.count, 0);
    plant.baked.set = 144;
    expect(quick, TARE_VERIFIED, "");
    assert_says(result->alerts.items[0], "baked in");
    expect(verify, TARE_REJECTED, "baked in");
}

static void constants_that_do_not_reach_the_service_are_named(void **state)
{
    (void)state;
    plant.ignores_adjust = true;
    expect(quick, TARE_REJECTED, "tare_port_swap_adjust");
}

static void a_stopwatch_that_stands_still_is_named(void **state)
{
    (void)state;
    plant.stopwatch_stands = true;
    plant_run(&plant, quick, NULL);
    assert_says(plant.fault.text, "stands still");
}

static void a_probe_without_precise_waits_gets_untried_leads(void **state)
{
    (void)state;
    expect(quick, TARE_VERIFIED, "");
    const struct tare_leads *covers = result->covers;
    assert_false(result->leads_tried);
    assert_between(covers[TARE_COVER_P99].lead[TARE_SLEEP], 248 + 50, 248 + 150);
    assert_true(covers[TARE_COVER_P50].lead[TARE_SET] <= covers[TARE_COVER_MAX].lead[TARE_SET]);
}

static void leads_cover_the_worst_condition_within_a_budget_and_are_tried(void **state)
{
    (void)state;
    plant.counter_hz = 2000000;
    expect(quick, TARE_VERIFIED, "");
    const struct tare_precise *precise = &result->precise;
    assert_true(result->leads_tried && precise->samples > 400 && precise->early == 0);
    assert_between(result->covers[TARE_COVER_P99].lead[TARE_SET], 126 + 45, 126 + 60);
    assert_between(result->covers[TARE_COVER_P99].share, 0.99, 1);
    assert_between(precise->lateness[TARE_SLEEP].p99_ns, 0, 2 * US);
    assert_between(result->TARE_LEAD(TARE_SET), 126 + 30, 126 + 38);
    assert_int_equal(tare_usual_cover(&result->constants), TARE_COVER_BUDGET);
    assert_between(precise->spin[TARE_SLEEP].p50_ns, 28 * US, 36 * US);
    assert_int_equal(result->load[TARE_PRECISE].masked_ns[TARE_SET], TARE_UNMEASURED);

    plant.counter_ppm = 20000;
    expect(verify, TARE_REJECTED, "precise waits fired early");
    plant.counter_ppm = -20000;
    expect(verify, TARE_VERIFIED, "");
    assert_says(result->alerts.items[0], "counter is slower");
}

static void a_hosts_tail_is_not_spun_for(void **state)
{
    (void)state;
    plant = (struct plant){.clock_hz = 1000000,
                           .tick_ns = 1,
                           .read_ns = 30,
                           .overhead_ns = {6 * US, 6 * US},
                           .jitter_ns = 2 * US,
                           .outliers_per_1000 = 50,
                           .counter_hz = 1000000000};
    expect((struct tare_job){.quick = true, .origin = TARE_HOST}, TARE_VERIFIED, "");
    assert_between(result->covers[TARE_COVER_MAX].lead[TARE_SLEEP], 20, 30);
    assert_between(result->covers[TARE_COVER_P99].lead[TARE_SLEEP], 11, 14);
    assert_between(result->covers[TARE_COVER_P99].share, 0, 0.97);
}

static int plant_a_mega(void **state)
{
    (void)state;
    srandom(21);
    plant = (struct plant){.clock_hz = 1000000,
                           .tick_ns = 4 * US,
                           .read_ns = 17 * US,
                           .overhead_ns = {125600, 247500},
                           .floor_ns = 40 * US};
    return 0;
}

static int tidy(void **state)
{
    (void)state;
    plant_free(&plant);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, plant_a_mega, tidy)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_sound_board_is_verified_to_a_second_in_every_mode_with_no_alert),
        TEST(waits_that_run_short_are_rejected_even_if_none_was_early_yet),
        TEST(waits_that_run_long_are_an_alert_and_count_as_lateness),
        TEST(a_periodic_timer_is_rejected_if_early_and_an_alert_if_slow),
        TEST(a_periodic_timer_that_constants_make_run_away_fails_them),
        TEST(absolute_waits_that_end_at_once_are_named),
        TEST(an_early_wait_anywhere_in_the_run_counts),
        TEST(a_tick_count_is_no_stopwatch),
        TEST(a_service_that_is_early_by_design_gets_a_pad_and_is_held_to_it),
        TEST(lone_constants_are_checked_again_and_with_a_periodic_timer),
        TEST(backing_off_lowers_the_lone_constants_too),
        TEST(lone_constants_that_the_baked_ones_rule_out_are_dropped),
        TEST(the_pin_rejects_what_the_own_clock_could_not_see),
        TEST(an_unadjustable_clock_gets_leads_and_no_adjust_even_by_the_pin),
        TEST(baked_constants_that_fire_early_are_an_alert_and_fail_a_verification),
        TEST(constants_that_do_not_reach_the_service_are_named),
        TEST(a_callback_that_is_held_up_is_no_drift),
        TEST(a_stopwatch_that_stands_still_is_named),
        TEST(a_probe_without_precise_waits_gets_untried_leads),
        TEST(leads_cover_the_worst_condition_within_a_budget_and_are_tried),
        TEST(a_hosts_tail_is_not_spun_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
