/* The shared library against a real daemon, for the calls that the shell client has no use for.
 * Usage: libtare_user URL TABLE OTHER_TABLE, two files whose least lateness is 20 and 30 us. */
#include <string.h>

#include "tare.h"
#include "unit.h"

static struct tare_client *client;
static char **tables;

#define assert_ok(call)                                \
    do {                                               \
        if ((call) != TARE_OK)                         \
            fail_msg("%s", tare_client_error(client)); \
    } while (0)

static void import(const char *path)
{
    struct tare_value *options = tare_value_new(), *report = NULL;

    assert_ok(tare_value_set_text(options, "board", "demo"));
    assert_ok(tare_import_file(client, path, options, &report));
    assert_string_equal(tare_value_text(report, "run.request.name", ""), strrchr(path, '/') + 1);
    tare_value_free(report);
    tare_value_free(options);
}

static void a_profile_is_replaced_only_when_it_changed(void **state)
{
    (void)state;
    struct tare_profile *profile = NULL;
    bool changed = true;

    assert_int_equal(tare_profile_get(client, "demo", NULL, NULL, &profile), TARE_ERR_NOT_FOUND);
    assert_int_equal(tare_value_int(tare_client_problem(client), "status", 0), 404);
    import(tables[1]);
    assert_null(tare_client_problem(client));
    assert_ok(tare_profile_get(client, "demo", NULL, "unknown", &profile));
    assert_ok(tare_profile_refresh(client, &profile, &changed));
    assert_false(changed);
    assert_int_equal(tare_profile_overhead_ns(profile, TARE_LANDING_USER), 30000);
    import(tables[0]);
    assert_ok(tare_profile_refresh(client, &profile, &changed));
    assert_true(changed);
    assert_int_equal(tare_profile_overhead_ns(profile, TARE_LANDING_USER), 20000);
    tare_profile_free(profile);
}

static bool give_up(void *context, uint64_t sent_bytes, uint64_t total_bytes)
{
    (void)context, (void)sent_bytes, (void)total_bytes;
    return false;
}

static void a_wait_ends_at_its_deadline_or_by_the_monitor_or_with_the_run(void **state)
{
    (void)state;
    struct tare_value *unit = NULL, *run = NULL;

    assert_ok(tare_value_parse("{\"name\":\"idle\",\"link\":\"exec:true\",\"origin\":\"host\","
                               "\"hooks\":{\"acquire\":\"sleep 100\"}}",
                               &unit));
    assert_ok(tare_unit_add(client, unit, NULL));
    assert_int_equal(tare_unit_add(client, unit, NULL), TARE_ERR_CONFLICT);
    assert_ok(tare_run_start(client, "idle", NULL, &run));
    int64_t id = tare_value_int(run, "id", 0);
    tare_value_free(run);

    assert_int_equal(tare_run_wait(client, id, 20, &run), TARE_ERR_TIMEOUT);
    assert_null(run);
    tare_client_set_monitor(client, give_up, NULL);
    assert_int_equal(tare_run_wait(client, id, 60000, &run), TARE_ERR_STOPPED);
    tare_client_set_monitor(client, NULL, NULL);
    assert_ok(tare_run_cancel(client, id, NULL));
    assert_ok(tare_run_wait(client, id, 60000, &run));
    assert_string_equal(tare_value_text(run, "status", ""), "cancelled");
    tare_value_free(run);
    tare_value_free(unit);
}

static bool find_help_line(void *context, const void *bytes, size_t count)
{
    *(bool *)context = memmem(bytes, count, "# HELP", 6) != NULL;
    return !*(bool *)context;
}

static void every_other_route_is_within_reach(void **state)
{
    (void)state;
    struct tare_value *reply = NULL;
    bool found = false;

    assert_int_equal(tare_service_metrics(client, find_help_line, &found), TARE_ERR_STOPPED);
    assert_true(found);
    assert_ok(tare_service_openapi(client, &reply));
    assert_non_null(tare_value_get(reply, "openapi"));
    tare_value_free(reply);
    assert_ok(tare_service_request(client, "GET", "/v1/status", NULL, NULL, &reply));
    assert_string_equal(tare_value_text(reply, "version", ""), tare_version());
    tare_value_free(reply);
}

static void a_name_cannot_become_another_route(void **state)
{
    (void)state;
    const char *names[] = {"", "..", "idle/runs", NULL};

    for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); i++)
        assert_int_equal(tare_unit_remove(client, names[i]), TARE_ERR_INVALID);
    assert_int_not_equal(tare_unit_remove(client, "idle?x"), TARE_OK);
    assert_ok(tare_unit_get(client, "idle", NULL));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_profile_is_replaced_only_when_it_changed),
        cmocka_unit_test(a_wait_ends_at_its_deadline_or_by_the_monitor_or_with_the_run),
        cmocka_unit_test(every_other_route_is_within_reach),
        cmocka_unit_test(a_name_cannot_become_another_route),
    };
    int failed = 1;

    client = tare_client_new();
    tables = argv + 2;
    if (argc == 4 && tare_client_set_url(client, argv[1]) == TARE_OK) {
        tare_client_set_timeout(client, 60000);
        failed = cmocka_run_group_tests(tests, NULL, NULL);
    }
    tare_client_free(client);
    return failed;
}
