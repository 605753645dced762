/* The verdict, on histories that are built run by run. */
#include <string.h>

#include "fixture.h"
#include "formats.h"

static const struct tare_profile_filter all = {"mega", "usec", "", ""};

static int64_t calibrate(struct tare_db *db, const char *unit, int64_t set, int64_t sleep)
{
    return complete_run(db, unit, TARE_RUN_CALIBRATE, result_of(set, sleep));
}

static int64_t verify(struct tare_db *db, const char *unit, struct tare_profile result)
{
    return complete_run(db, unit, TARE_RUN_VERIFY, result);
}

/* A run whose set was early by so much. */
static struct tare_profile early_by(int64_t set, int64_t early_us, enum tare_condition condition)
{
    struct tare_profile result = early_result_of(set, 100);
    struct tare_check check = tare_check_start(TARE_CHECK_ADJUST, result.adjust, result.pad, 4000);
    tare_check_count(&check, TARE_SET, condition, -1000 * early_us, 0);
    tare_profile_add_check(&result, &check);
    return result;
}

#define assert_health(db, expected) \
    assert_string_equal(tare_health_names[best_profile(db).health], expected)

static void pin(struct tare_db *db, int64_t revision)
{
    assert_ok(tare_db_profile_pin(db, "mega", "usec", revision, "root", NULL));
}

static void a_rejected_calibration_makes_the_current_profile_unsafe(void **state)
{
    calibrate(*state, "a", 120, 100);
    complete_run(*state, "a", TARE_RUN_CALIBRATE, early_result_of(20, 20));
    assert_health(*state, "unsafe");
}

static void a_pin_does_not_revive_constants_that_fired_early(void **state)
{
    calibrate(*state, "a", 120, 100);
    calibrate(*state, "a", 120, 100);
    verify(*state, "a", early_by(120, 1, TARE_LONE));
    pin(*state, 1);
    assert_health(*state, "unsafe");
    assert_string_equal(best_profile(*state).pinned_by, "root");
}

static void larger_constants_tell_only_by_how_early_they_were(void **state)
{
    calibrate(*state, "a", 120, 100);
    verify(*state, "a", early_by(144, 22, TARE_LONE));
    assert_health(*state, "ok");
    verify(*state, "a", early_by(144, 40, TARE_LONE));
    assert_health(*state, "unsafe");
}

static void overlapping_timers_say_nothing_of_the_lone_constants(void **state)
{
    struct tare_profile result = result_of(20, 100);
    result.adjust_lone = (struct tare_adjusts){120, 100, 0};
    result.condition_ns[TARE_LONE] = 124000;
    result.breakdown_ns.wake = 100000;
    result.set.lateness.count = 1;
    complete_run(*state, "a", TARE_RUN_CALIBRATE, result);
    verify(*state, "a", early_by(120, 90, TARE_OVERLAPPING));
    assert_health(*state, "ok");
    verify(*state, "a", early_by(120, 48, TARE_LONE));
    assert_health(*state, "unsafe");
    assert_non_null(strstr(best_profile(*state).health_reason, "lone timer"));
}

static void a_first_release_runaway_is_unsafe(void **state)
{
    struct tare_profile runaway = early_result_of(120, 100);
    runaway.verification.early = 0;
    runaway.periodic[runaway.periodic_count++] =
        (struct tare_periodic){.adjusted = true, .runaway = true};
    calibrate(*state, "a", 120, 100);
    verify(*state, "a", runaway);
    assert_non_null(strstr(best_profile(*state).health_reason, "ran away"));
}

static void a_unit_that_passes_again_stays_below_what_fired_early(void **state)
{
    calibrate(*state, "a", 120, 100);
    const int64_t failed = verify(*state, "a", early_by(120, 14, TARE_LONE));
    calibrate(*state, "a", 120, 100);
    assert_health(*state, "ok");
    assert_between(best_profile(*state).adjust.set, 100, 106);
    assert_non_null(strstr(best_profile(*state).alerts.items[0], "retract"));
    assert_ok(tare_db_run_retract(*state, failed, true, "root", NULL));
    assert_int_equal(best_profile(*state).adjust.set, 120);
}

static void constants_that_fired_early_do_not_come_back_as_an_import(void **state)
{
    struct tare_profile imported = result_of(120, 100);
    imported.status = TARE_UNVERIFIED;
    calibrate(*state, "a", 120, 100);
    verify(*state, "a", early_by(120, 1, TARE_LONE));
    calibrate(*state, "a", 120, 100);
    import_result(*state, imported, 0);
    pin(*state, 3);
    assert_health(*state, "unsafe");
}

static void an_unsafe_revision_stays_so_whatever_follows(void **state)
{
    calibrate(*state, "a", 120, 100);
    calibrate(*state, "a", 60, 100);
    calibrate(*state, "a", 120, 100);
    pin(*state, 1);
    assert_health(*state, "unsafe");
}

static void a_fault_ends_when_its_unit_passes_or_has_gone_and_another_has(void **state)
{
    calibrate(*state, "a", 120, 100);
    verify(*state, "b", faulty_result());
    calibrate(*state, "a", 120, 100);
    assert_health(*state, "unsafe");
    assert_ok(tare_db_unit_remove(*state, "b", NULL));
    assert_health(*state, "ok");
    verify(*state, "a", faulty_result());
    assert_ok(tare_db_unit_remove(*state, "a", NULL));
    assert_health(*state, "unsafe");
}

static void a_service_that_was_mended_gets_its_constants_back(void **state)
{
    struct tare_profile faulty = early_by(120, 500, TARE_LONE);
    faulty.verification.service_fault = true;
    calibrate(*state, "a", 120, 100);
    verify(*state, "a", faulty);
    assert_health(*state, "unsafe");
    const int64_t mended = calibrate(*state, "a", 120, 100);
    assert_int_equal(best_profile(*state).adjust.set, 120);
    pin(*state, 1);
    assert_health(*state, "ok");
    assert_ok(tare_db_run_retract(*state, mended, true, "root", NULL));
    assert_health(*state, "unsafe");
}

static void a_fault_hides_no_firing_that_the_constants_explain(void **state)
{
    struct tare_profile faulty = early_by(120, 44, TARE_LONE);
    faulty.verification.service_fault = true;
    verify(*state, "a", faulty);
    calibrate(*state, "a", 120, 100);
    assert_int_equal(best_profile(*state).adjust.set, 72);
}

static void a_wait_that_was_early_with_no_constants_keeps_a_pad(void **state)
{
    verify(*state, "b", early_by(120, 150, TARE_LONE));
    assert_ok(tare_db_unit_remove(*state, "b", NULL));
    calibrate(*state, "a", 120, 100);
    assert_health(*state, "ok");
    assert_int_equal(best_profile(*state).adjust.set - best_profile(*state).pad[TARE_SET], -34);
}

static void a_kernels_knobs_are_under_the_ceiling_where_the_adjusts_are_too_coarse(void **state)
{
    struct tare_profile quick = result_of(0, 0);
    quick.clock_hz = 1000;
    quick.overhead_ns.irq = quick.overhead_ns.user = 20000;
    struct tare_profile slow = quick;
    slow.overhead_ns.irq = slow.overhead_ns.user = 90000;
    slow.alarm_ns = 50000;
    complete_run(*state, "a", TARE_RUN_CALIBRATE, slow);
    complete_run(*state, "a", TARE_RUN_CALIBRATE, quick);
    complete_run(*state, "a", TARE_RUN_CALIBRATE, slow);
    const struct tare_profile profile = best_profile(*state);
    for (int i = 0; i < TARE_GRAVITIES; i++)
        assert_between(tare_gravity_ns(&profile.constants, i), 16000, 16001);
    assert_between(profile.alarm_ns, 16000, 16001);
    pin(*state, 1);
    assert_health(*state, "unsafe");
}

static void an_old_capture_neither_clears_unsafe_nor_displaces_a_calibration(void **state)
{
    calibrate(*state, "a", 120, 100);
    const int64_t marker = verify(*state, "a", result_of(120, 100));
    verify(*state, "a", early_by(120, 30, TARE_LONE));
    import_result(*state, result_of(123, 100), marker);
    assert_health(*state, "unsafe");
    calibrate(*state, "a", 80, 100);
    import_result(*state, result_of(122, 100), marker);
    assert_int_equal(best_profile(*state).adjust.set, 80);
    assert_health(*state, "ok");
    import_result(*state, early_by(120, 200, TARE_LONE), marker);
    assert_health(*state, "unsafe");
}

static void a_drift_stays_current_and_drifted_until_it_is_accepted(void **state)
{
    calibrate(*state, "a", 120, 100);
    calibrate(*state, "a", 360, 100);
    calibrate(*state, "a", 360, 100);
    const struct tare_profile profile = best_profile(*state);
    assert_int_equal(profile.revision, 3);
    assert_int_equal(profile.health, TARE_DRIFTED);
    assert_ok(tare_db_drift_accept(*state, &profile, "root", NULL));
    verify(*state, "a", result_of(360, 100));
    assert_health(*state, "ok");
    assert_int_equal(best_profile(*state).adjust.set, 120);
    assert_string_equal(best_profile(*state).accepted_by, "root");
    calibrate(*state, "a", 300, 100);
    assert_health(*state, "drifted");
}

static void noise_is_no_drift_but_a_creep_adds_up(void **state)
{
    calibrate(*state, "a", 120, 100);
    calibrate(*state, "a", 126, 100);
    assert_health(*state, "ok");
    calibrate(*state, "a", 132, 100);
    assert_health(*state, "drifted");
}

static void a_failed_experiment_hides_no_drift(void **state)
{
    calibrate(*state, "a", 120, 100);
    verify(*state, "a", early_by(500, 376, TARE_LONE));
    calibrate(*state, "a", 360, 100);
    assert_health(*state, "drifted");
}

static void a_slow_unit_hides_no_drift_of_its_sibling(void **state)
{
    calibrate(*state, "a", 120, 100);
    calibrate(*state, "b", 200, 100);
    assert_health(*state, "ok");
    verify(*state, "a", result_of(170, 100));
    assert_non_null(strstr(best_profile(*state).health_reason, "on unit a"));
}

static void an_overhead_below_the_constants_is_unsafe_unless_by_rounding(void **state)
{
    calibrate(*state, "a", 120, 100);
    pin(*state, 1);
    calibrate(*state, "a", 114, 100);
    assert_health(*state, "ok");
    calibrate(*state, "a", 105, 115);
    assert_health(*state, "unsafe");
}

static void a_pins_constants_survive_a_calibration_with_a_wider_guard(void **state)
{
    struct tare_profile tight = result_of(125, 122), later = result_of(113, 122);
    tight.verification.reference = TARE_PIN;
    later.guard_ns = 10000;
    later.overhead_ns.irq = 123000;
    later.overhead_ns.user = 245000;
    complete_run(*state, "a", TARE_RUN_CALIBRATE, tight);
    pin(*state, 1);
    complete_run(*state, "a", TARE_RUN_CALIBRATE, later);
    assert_health(*state, "ok");
}

static void another_method_says_nothing_of_a_verified_profile(void **state)
{
    struct tare_profile other = result_of(20, 20);
    other.status = TARE_UNVERIFIED;
    calibrate(*state, "a", 120, 100);
    complete_run(*state, "a", TARE_RUN_CALIBRATE, other);
    assert_health(*state, "ok");
    assert_int_equal(best_profile(*state).adjust.set, 120);
}

static void a_retraction_and_its_undoing_give_the_profiles_that_there_would_have_been(void **state)
{
    const int64_t first = calibrate(*state, "a", 120, 100), wrong = calibrate(*state, "b", 50, 100);
    const int64_t last = calibrate(*state, "a", 121, 100);
    assert_ok(tare_db_run_retract(*state, wrong, true, "root", NULL));
    assert_int_equal(best_profile(*state).adjust.set, 121);
    assert_ok(tare_db_run_retract(*state, last, true, "root", NULL));
    assert_int_equal(best_profile(*state).revision, 1);
    assert_health(*state, "ok");
    assert_ok(tare_db_run_retract(*state, first, true, "root", NULL));
    struct tare_profile none;
    assert_int_equal(tare_db_profile_best(*state, &all, &none, NULL), TARE_ERR_NOT_FOUND);
    for (int64_t run = first; run <= last; run++)
        assert_ok(tare_db_run_retract(*state, run, false, "root", NULL));
    assert_int_equal(best_profile(*state).revision, 3);
}

static void a_large_pool_is_as_good_as_a_small_one(void **state)
{
    for (int i = 0; i < 9; i++) {
        struct tare_unit unit = {
            .name = {'u', (char)('0' + i)}, .link = "tcp:127.0.0.1:1", .hook_timeout_s = 1};
        assert_ok(tare_db_unit_add(*state, &unit, NULL));
        struct tare_profile result = result_of(i == 0 ? 100 : 120, 100);
        result.set.lateness =
            (struct tare_summary){10, 4000, 5000, 6000, i == 1 ? 9000 : 7000, 5000};
        result.set.lateness.p50_ns += i == 3;
        result.set.histogram = (struct tare_histogram){4000, 1000, 1, {i}, 0};
        result.TARE_LEAD(TARE_SET) = i == 2 ? 300 : 200;
        complete_run(*state, unit.name, TARE_RUN_CALIBRATE, result);
    }
    const struct tare_profile profile = best_profile(*state);
    assert_int_equal(profile.spread.units, 9);
    assert_int_equal(profile.adjust.set, 100);
    assert_int_equal(profile.set.lateness.min_ns, 4000);
    assert_int_equal(profile.set.lateness.max_ns, 29000);
    assert_int_equal(profile.TARE_LEAD(TARE_SET), 300);
    assert_int_equal(profile.set.histogram.counts[0], 3);
}

static void every_fact_counts_and_a_first_release_build_keeps_its_id(void **state)
{
    struct tare_profile old = result_of(120, 100);
    tare_build_set(&old.build, "os", "rtos", NULL);
    struct tare_profile same = old, other = old;
    tare_build_set(&same.build, "info_author", "x", NULL);
    assert_string_equal(same.build.id, old.build.id);
    tare_build_set(&same.build, "tick_hz", "1000", NULL);
    tare_build_set(&other.build, "tick_hz", "100", NULL);
    assert_string_not_equal(same.build.id, other.build.id);

    struct tare_profile stored = same;
    TARE_TEXT_SET(stored.build.id, old.build.id);
    complete_run(*state, "a", TARE_RUN_CALIBRATE, stored);
    complete_run(*state, "a", TARE_RUN_CALIBRATE, same);
    assert_string_equal(best_profile(*state).build.id, old.build.id);
    complete_run(*state, "a", TARE_RUN_CALIBRATE, other);
    assert_string_equal(best_profile(*state).build.id, other.build.id);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DB_TEST(a_rejected_calibration_makes_the_current_profile_unsafe),
        DB_TEST(a_pin_does_not_revive_constants_that_fired_early),
        DB_TEST(larger_constants_tell_only_by_how_early_they_were),
        DB_TEST(overlapping_timers_say_nothing_of_the_lone_constants),
        DB_TEST(a_first_release_runaway_is_unsafe),
        DB_TEST(a_unit_that_passes_again_stays_below_what_fired_early),
        DB_TEST(constants_that_fired_early_do_not_come_back_as_an_import),
        DB_TEST(an_unsafe_revision_stays_so_whatever_follows),
        DB_TEST(a_fault_ends_when_its_unit_passes_or_has_gone_and_another_has),
        DB_TEST(a_fault_hides_no_firing_that_the_constants_explain),
        DB_TEST(a_wait_that_was_early_with_no_constants_keeps_a_pad),
        DB_TEST(a_kernels_knobs_are_under_the_ceiling_where_the_adjusts_are_too_coarse),
        DB_TEST(a_service_that_was_mended_gets_its_constants_back),
        DB_TEST(an_old_capture_neither_clears_unsafe_nor_displaces_a_calibration),
        DB_TEST(a_drift_stays_current_and_drifted_until_it_is_accepted),
        DB_TEST(noise_is_no_drift_but_a_creep_adds_up),
        DB_TEST(a_failed_experiment_hides_no_drift),
        DB_TEST(a_slow_unit_hides_no_drift_of_its_sibling),
        DB_TEST(an_overhead_below_the_constants_is_unsafe_unless_by_rounding),
        DB_TEST(a_pins_constants_survive_a_calibration_with_a_wider_guard),
        DB_TEST(another_method_says_nothing_of_a_verified_profile),
        DB_TEST(a_retraction_and_its_undoing_give_the_profiles_that_there_would_have_been),
        DB_TEST(a_large_pool_is_as_good_as_a_small_one),
        DB_TEST(every_fact_counts_and_a_first_release_build_keeps_its_id),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
