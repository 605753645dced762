#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "sql.h"

static int64_t due_after_ms(struct tare_db *db)
{
    int64_t after_ms;
    assert_ok(tare_db_next_due(db, &after_ms, NULL));
    return after_ms;
}

static void each_unit_takes_its_runs_in_order_and_one_at_a_time(void **state)
{
    const int64_t first = queue_run(*state, "a", TARE_RUN_CALIBRATE);
    const int64_t second = queue_run(*state, "a", TARE_RUN_CALIBRATE);
    const int64_t other = queue_run(*state, "b", TARE_RUN_CALIBRATE);
    assert_int_equal(claim_run(*state), first);
    assert_int_equal(claim_run(*state), other);
    assert_int_equal(claim_run(*state), 0);
    assert_int_equal(due_after_ms(*state), -1);
    assert_ok(tare_db_run_finish(*state, first, NULL, NULL, NULL));
    assert_int_equal(claim_run(*state), second);
}

static const struct tare_error unplugged = {TARE_ERR_LINK, TARE_KIND_PORT, "unplugged"};

static void an_ended_run_cannot_be_changed(void **state)
{
    const struct tare_error cancelled = {.status = TARE_ERR_CANCELLED, .text = "cancelled"};
    const int64_t id = queue_run(*state, "a", TARE_RUN_CALIBRATE);
    assert_ok(tare_db_run_finish(*state, id, NULL, &cancelled, NULL));
    assert_int_equal(tare_db_run_finish(*state, id, NULL, NULL, NULL), TARE_ERR_CONFLICT);
    assert_int_equal(tare_db_run_retry(*state, id, &unplugged, 0, NULL), TARE_ERR_CONFLICT);
    assert_int_equal(run_of(*state, id).status, TARE_RUN_CANCELLED);
}

static void a_retry_waits_and_holds_back_the_runs_behind_it(void **state)
{
    const int64_t id = queue_run(*state, "a", TARE_RUN_CALIBRATE);
    queue_run(*state, "a", TARE_RUN_CALIBRATE);
    claim_run(*state);
    assert_ok(tare_db_run_retry(*state, id, &unplugged, 3600000, NULL));
    assert_int_equal(claim_run(*state), 0);
    assert_between(due_after_ms(*state), 3000000, 3600000);
}

static void recovery_tries_a_run_a_bounded_number_of_times(void **state)
{
    const int64_t id = queue_run(*state, "a", TARE_RUN_CALIBRATE);
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_int_equal(claim_run(*state), id);
        assert_ok(tare_db_recover(*state, 2, NULL));
    }
    assert_int_equal(run_of(*state, id).status, TARE_RUN_FAILED);
}

static void a_unit_that_owes_its_release_is_held(void **state)
{
    const int64_t id = complete_run(*state, "a", TARE_RUN_CALIBRATE, result_of(1, 1));
    assert_ok(tare_db_release_set_pending(*state, id, true, NULL));
    assert_int_equal(tare_db_unit_remove(*state, "a", NULL), TARE_ERR_CONFLICT);
    const int64_t next = queue_run(*state, "a", TARE_RUN_CALIBRATE);
    assert_int_equal(claim_run(*state), 0);

    struct tare_run run;
    struct tare_unit unit;
    assert_ok(tare_db_release_next(*state, 0, &run, &unit, NULL));
    assert_int_equal(run.id, id);
    assert_ok(tare_db_release_set_pending(*state, id, false, NULL));
    assert_int_equal(claim_run(*state), next);
}

static void only_a_calibrated_unit_is_verified_on_schedule(void **state)
{
    const int64_t id = complete_run(*state, "a", TARE_RUN_CALIBRATE, result_of(1, 1));
    assert_ok(
        tare_db_run_finish(*state, queue_run(*state, "b", TARE_RUN_CALIBRATE), NULL, NULL, NULL));
    tare_sql_script(*state, "UPDATE units SET verify_every_s = 3600");
    assert_ok(tare_db_schedule(*state, NULL));
    assert_int_equal(claim_run(*state), 0);
    assert_between(due_after_ms(*state), 3000000, 3600000);

    tare_sql_script(*state, "UPDATE runs SET finished_s = finished_s - 3600");
    assert_ok(tare_db_schedule(*state, NULL));
    const struct tare_run run = run_of(*state, claim_run(*state));
    assert_string_equal(run.unit, run_of(*state, id).unit);
    assert_true(run.kind == TARE_RUN_VERIFY && run.request.scheduled);
    assert_int_equal(claim_run(*state), 0);
}

static void a_long_series_comes_back_whole(void **state)
{
    struct tare_outcome outcome = {0};
    struct tare_series *series = tare_series_add(
        &outcome.series, "usec", (struct tare_labels){TARE_STAGE_SWEEP, TARE_SET, TARE_LONE});
    for (int64_t i = 0; i < 2 * TARE_PIECE_SAMPLES + 1; i++)
        assert_ok(tare_series_append(series, (struct tare_sample){i << 33, -i}));
    const int64_t id = queue_run(*state, "a", TARE_RUN_CALIBRATE);
    assert_ok(tare_db_run_finish(*state, id, &outcome, NULL, NULL));

    struct tare_series_list list = {0};
    assert_ok(tare_db_samples_all(*state, id, &list, NULL));
    assert_int_equal(list.count, 1);
    assert_int_equal(list.items->count, series->count);
    assert_memory_equal(list.items->samples, series->samples,
                        series->count * sizeof *series->samples);
    tare_series_list_free(&list);
    tare_outcome_free(&outcome);
}

static void the_log_keeps_its_end_and_no_control_characters(void **state)
{
    static char filler[70000];
    memset(filler, 'x', sizeof filler - 1);
    const int64_t id = queue_run(*state, "a", TARE_RUN_CALIBRATE);
    assert_ok(tare_db_run_log(*state, id, filler, NULL));
    assert_ok(tare_db_run_log(*state, id, "a\033[2J\n\xff\n", NULL));

    char *log;
    struct tare_warnings warnings;
    assert_ok(tare_db_run_notes(*state, id, &log, &warnings, NULL));
    assert_int_equal(strlen(log), 65536);
    assert_string_equal(log + 65536 - 9, "xa?[2J\n?\n");
    free(log);
}

static void one_failed_statement_undoes_the_transaction(void **state)
{
    struct tare_error err;
    tare_sql_begin(*state, true);
    const int64_t id = queue_run(*state, "a", TARE_RUN_CALIBRATE);
    tare_sql_exec(*state, "INSERT INTO logs VALUES (999, 'of no run')", NULL);
    assert_int_equal(tare_sql_end(*state, TARE_OK, &err), TARE_ERR_SYSTEM);
    struct tare_run run;
    assert_int_equal(tare_db_run_get(*state, id, &run, &err), TARE_ERR_NOT_FOUND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DB_TEST(each_unit_takes_its_runs_in_order_and_one_at_a_time),
        DB_TEST(an_ended_run_cannot_be_changed),
        DB_TEST(a_retry_waits_and_holds_back_the_runs_behind_it),
        DB_TEST(recovery_tries_a_run_a_bounded_number_of_times),
        DB_TEST(a_unit_that_owes_its_release_is_held),
        DB_TEST(only_a_calibrated_unit_is_verified_on_schedule),
        DB_TEST(a_long_series_comes_back_whole),
        DB_TEST(the_log_keeps_its_end_and_no_control_characters),
        DB_TEST(one_failed_statement_undoes_the_transaction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
