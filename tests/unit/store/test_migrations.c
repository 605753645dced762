#include "database.h"
#include "fixture.h"

static const char *const scripts[] = {
    "CREATE TABLE notes (text); INSERT INTO notes VALUES ('one')",
    "ALTER TABLE notes ADD COLUMN author; INSERT INTO notes (text) VALUES ('two')",
    "INSERT INTO notes (text) VALUES ('three')",
    "DELETE FROM notes; INSERT INTO nowhere VALUES (4)",
};

static int open_at_version_1(void **state)
{
    static struct tare_db db;
    *state = &db;
    assert_ok(tare_sql_open(&db, ":memory:", SQLITE_OPEN_READWRITE, NULL));
    assert_ok(tare_database_migrate(&db, scripts, 1, NULL));
    return 0;
}

static int close_it(void **state)
{
    tare_sql_close(*state);
    return 0;
}

static void assert_at(struct tare_db *db, int64_t version, int64_t columns)
{
    assert_int_equal(tare_sql_int(db, "PRAGMA user_version", NULL), version);
    assert_int_equal(tare_sql_int(db, "SELECT count(*) FROM notes", NULL), version);
    assert_int_equal(tare_sql_int(db, "SELECT count(*) FROM pragma_table_info('notes')", NULL),
                     columns);
}

static void each_script_runs_once_and_in_order(void **state)
{
    assert_ok(tare_database_migrate(*state, scripts, 3, NULL));
    assert_ok(tare_database_migrate(*state, scripts, 3, NULL));
    assert_at(*state, 3, 2);
}

static void a_script_that_fails_undoes_those_before_it(void **state)
{
    struct tare_error err;
    assert_int_equal(tare_database_migrate(*state, scripts, 4, &err), TARE_ERR_SYSTEM);
    assert_string_equal(err.text, "the database: no such table: nowhere");
    assert_at(*state, 1, 1);
    assert_ok(tare_database_migrate(*state, scripts, 2, NULL));
    assert_at(*state, 2, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(each_script_runs_once_and_in_order, open_at_version_1,
                                        close_it),
        cmocka_unit_test_setup_teardown(a_script_that_fails_undoes_those_before_it,
                                        open_at_version_1, close_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
