#include <string.h>

#include "fixture.h"

static const struct tare_profile_filter all = {"mega", "usec", "", ""};

static int64_t calibrate(struct tare_db *db, const char *unit, int64_t set, int64_t sleep)
{
    return complete_run(db, unit, TARE_RUN_CALIBRATE, result_of(set, sleep));
}

static void a_revision_pools_the_latest_result_of_each_unit(void **state)
{
    calibrate(*state, "a", 117, 100);
    calibrate(*state, "a", 120, 100);
    const int64_t last = calibrate(*state, "b", 118, 110);
    const struct tare_profile profile = best_profile(*state);
    assert_int_equal(profile.revision, 3);
    assert_int_equal(profile.run, last);
    assert_int_equal(profile.adjust.set, 118);
    assert_int_equal(profile.adjust.set + profile.adjust.sleep, 220);
    assert_int_equal(profile.spread.units, 2);

    struct tare_profile own;
    assert_ok(tare_db_result_next(*state, last, &(int64_t){0}, &own, NULL));
    assert_int_equal(own.adjust.sleep, 110);
    assert_int_equal(own.revision, 3);
}

static void a_removed_unit_leaves_the_pool_and_its_overhead_still_bounds_it(void **state)
{
    calibrate(*state, "a", 90, 90);
    assert_ok(tare_db_unit_remove(*state, "a", NULL));
    assert_int_equal(best_profile(*state).adjust.set, 90);
    calibrate(*state, "b", 120, 100);
    assert_int_equal(best_profile(*state).spread.units, 1);
    assert_int_equal(best_profile(*state).adjust.set, 90);
}

static void a_rejected_run_is_in_the_history_and_displaces_nothing(void **state)
{
    calibrate(*state, "a", 120, 100);
    const int64_t id = complete_run(*state, "a", TARE_RUN_CALIBRATE, faulty_result());
    assert_int_equal(run_of(*state, id).status, TARE_RUN_REJECTED);
    assert_int_equal(best_profile(*state).revision, 1);

    struct tare_profile newest;
    assert_ok(tare_db_profile_next(*state, &all, INT64_MAX, &newest, NULL));
    assert_int_equal(newest.status, TARE_REJECTED);
    assert_int_equal(tare_db_profile_pin(*state, "mega", "usec", 2, "test", NULL),
                     TARE_ERR_CONFLICT);
    calibrate(*state, "b", 130, 100);
    assert_int_equal(best_profile(*state).adjust.set, 120);
}

static void a_failed_run_makes_no_revision(void **state)
{
    struct tare_profile result = result_of(1, 1);
    const struct tare_outcome outcome = {.results = &result, .result_count = 1};
    const struct tare_error failure = {.status = TARE_ERR_LINK, .text = "unplugged"};
    const int64_t id = queue_run(*state, "a", TARE_RUN_CALIBRATE);
    assert_ok(tare_db_run_finish(*state, id, &outcome, &failure, NULL));
    assert_int_equal(run_of(*state, id).status, TARE_RUN_FAILED);
    assert_int_equal(tare_db_profile_next(*state, &all, INT64_MAX, &result, NULL),
                     TARE_ERR_NOT_FOUND);
}

static void set_origin(struct tare_db *db, const char *name, enum tare_origin origin)
{
    struct tare_unit unit;
    assert_ok(tare_db_unit_get(db, name, &unit, NULL));
    unit.origin = origin;
    assert_ok(tare_db_unit_update(db, &unit, NULL));
}

static void look_ups_prefer_verified_and_then_hardware(void **state)
{
    struct tare_profile imported = result_of(50, 50);
    imported.status = TARE_UNVERIFIED;
    set_origin(*state, "b", TARE_SIMULATOR);
    calibrate(*state, "b", 120, 100);
    import_result(*state, imported, 0);
    assert_int_equal(best_profile(*state).origin, TARE_SIMULATOR);

    calibrate(*state, "a", 110, 100);
    calibrate(*state, "b", 120, 100);
    import_result(*state, imported, 0);
    assert_int_equal(best_profile(*state).revision, 3);
    assert_int_equal(best_profile(*state).health, TARE_HEALTH_OK);
}

static void a_pin_holds_until_it_is_taken_away_and_is_still_judged(void **state)
{
    calibrate(*state, "a", 120, 100);
    assert_ok(tare_db_profile_pin(*state, "mega", "usec", 1, "test", NULL));
    calibrate(*state, "a", 60, 100);
    assert_int_equal(best_profile(*state).revision, 1);
    assert_true(best_profile(*state).pinned);
    assert_int_equal(best_profile(*state).health, TARE_UNSAFE);

    assert_ok(tare_db_profile_unpin(*state, &all, NULL));
    assert_int_equal(best_profile(*state).revision, 2);
    assert_int_equal(best_profile(*state).health, TARE_DRIFTED);
}

static void a_good_unit_does_not_clear_what_another_found(void **state)
{
    struct tare_profile slower = result_of(120, 100);
    slower.overhead_ns.irq += 50000;
    calibrate(*state, "a", 120, 100);
    complete_run(*state, "a", TARE_RUN_VERIFY, slower);
    complete_run(*state, "b", TARE_RUN_VERIFY, result_of(120, 100));
    assert_int_equal(best_profile(*state).health, TARE_DRIFTED);
    complete_run(*state, "a", TARE_RUN_VERIFY, result_of(120, 100));
    assert_int_equal(best_profile(*state).health, TARE_HEALTH_OK);
    assert_int_equal(best_profile(*state).revision, 1);
}

static void unsafe_stands_until_a_calibration_keeps_under_the_ceiling(void **state)
{
    calibrate(*state, "a", 120, 100);
    const int64_t id = complete_run(*state, "a", TARE_RUN_VERIFY, early_result_of(120, 100));
    assert_int_equal(run_of(*state, id).status, TARE_RUN_DONE);
    complete_run(*state, "a", TARE_RUN_VERIFY, result_of(120, 100));
    assert_non_null(strstr(best_profile(*state).health_reason, "on unit a, 7 of 1000"));
    calibrate(*state, "b", 120, 100);
    assert_int_equal(best_profile(*state).health, TARE_HEALTH_OK);
    assert_int_equal(best_profile(*state).adjust.set, 112);
}

static void drift_goes_with_the_unit_that_found_it(void **state)
{
    struct tare_profile slower = result_of(120, 100);
    slower.overhead_ns.irq += 50000;
    calibrate(*state, "a", 120, 100);
    complete_run(*state, "b", TARE_RUN_VERIFY, slower);
    assert_int_equal(best_profile(*state).health, TARE_DRIFTED);
    assert_ok(tare_db_unit_remove(*state, "b", NULL));
    assert_int_equal(best_profile(*state).health, TARE_HEALTH_OK);
}

static void a_unit_leaves_the_pool_when_its_origin_is_corrected(void **state)
{
    calibrate(*state, "b", 90, 90);
    set_origin(*state, "b", TARE_HARDWARE);
    calibrate(*state, "a", 120, 100);
    assert_int_equal(best_profile(*state).spread.units, 2);
    set_origin(*state, "b", TARE_SIMULATOR);
    calibrate(*state, "a", 120, 100);
    assert_int_equal(best_profile(*state).spread.units, 1);
}

static void a_pin_capture_speaks_for_the_unit_that_it_recorded(void **state)
{
    calibrate(*state, "a", 120, 100);
    const int64_t marker = complete_run(*state, "a", TARE_RUN_VERIFY, result_of(120, 100));
    import_result(*state, result_of(123, 100), marker);
    assert_int_equal(best_profile(*state).adjust.set, 123);
    assert_int_equal(best_profile(*state).spread.units, 1);
    import_result(*state, early_result_of(120, 100), marker);
    assert_int_equal(best_profile(*state).health, TARE_UNSAFE);
}

static void retention_keeps_what_is_behind_current_and_pinned_profiles(void **state)
{
    const int64_t pinned = calibrate(*state, "a", 120, 100), old = calibrate(*state, "a", 120, 100);
    const int64_t of_a = calibrate(*state, "a", 120, 100), of_b = calibrate(*state, "b", 120, 100);
    assert_ok(tare_db_profile_pin(*state, "mega", "usec", 1, "test", NULL));
    assert_ok(tare_db_unit_remove(*state, "a", NULL));

    int64_t pruned;
    assert_ok(tare_db_samples_prune(*state, run_of(*state, pinned).finished_s, &pruned, NULL));
    assert_int_equal(pruned, 0);
    assert_ok(tare_db_samples_prune(*state, INT64_MAX, &pruned, NULL));
    assert_int_equal(pruned, 1);

    const int64_t runs[] = {pinned, old, of_a, of_b};
    for (size_t i = 0; i < TARE_COUNT(runs); i++) {
        struct tare_series_list list = {0};
        assert_ok(tare_db_samples_all(*state, runs[i], &list, NULL));
        assert_int_equal(list.count, runs[i] != old);
        assert_int_equal(run_of(*state, runs[i]).samples_pruned, runs[i] == old);
        tare_series_list_free(&list);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DB_TEST(a_revision_pools_the_latest_result_of_each_unit),
        DB_TEST(a_removed_unit_leaves_the_pool_and_its_overhead_still_bounds_it),
        DB_TEST(a_rejected_run_is_in_the_history_and_displaces_nothing),
        DB_TEST(a_failed_run_makes_no_revision),
        DB_TEST(look_ups_prefer_verified_and_then_hardware),
        DB_TEST(a_pin_holds_until_it_is_taken_away_and_is_still_judged),
        DB_TEST(a_good_unit_does_not_clear_what_another_found),
        DB_TEST(unsafe_stands_until_a_calibration_keeps_under_the_ceiling),
        DB_TEST(drift_goes_with_the_unit_that_found_it),
        DB_TEST(a_unit_leaves_the_pool_when_its_origin_is_corrected),
        DB_TEST(a_pin_capture_speaks_for_the_unit_that_it_recorded),
        DB_TEST(retention_keeps_what_is_behind_current_and_pinned_profiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
