#include <stdlib.h>
#include <string.h>

#include "tare.h"
#include "unit.h"

static struct tare_value *parse(const char *json)
{
    struct tare_value *value = NULL;
    assert_int_equal(tare_value_parse(json, &value), TARE_OK);
    return value;
}

static void assert_json(const struct tare_value *value, bool indented, const char *expected)
{
    char *json = tare_value_json(value, indented);
    assert_string_equal(json, expected);
    free(json);
}

static void paths_reach_keys_and_indexes_exactly(void **state)
{
    (void)state;
    struct tare_value *value = parse("{\"ab\":1,\"a\":{\"list\":[5,{\"b\":\"x\"}],\"no\":null}}");

    assert_int_equal(tare_value_int(value, "a.list.0", -1), 5);
    assert_string_equal(tare_value_text(value, "a.list.1.b", ""), "x");
    assert_int_equal(tare_value_count(value, "a.list"), 2);
    assert_string_equal(tare_value_key(tare_value_first(value, "a")), "list");
    const char *missing[] = {"A",        "abc",  "a.list.2", "a.list.-1",
                             "a.list.x", "a.no", "ab.c",     "a..b"};
    for (size_t i = 0; i < sizeof(missing) / sizeof(missing[0]); i++)
        assert_int_equal(tare_value_type(value, missing[i]), TARE_ABSENT);
    assert_null(tare_value_get(tare_value_get(value, "none"), "deeper"));
    tare_value_free(value);
}

static void a_number_that_is_no_exact_integer_gives_the_fallback(void **state)
{
    (void)state;
    struct tare_value *value = parse("[5000000000,-3,1.5,1e999,9007199254740993,\"7\"]");

    assert_int_equal(tare_value_int(value, "0", 0), INT64_C(5000000000));
    assert_int_equal(tare_value_int(value, "1", 0), -3);
    for (char index[] = "2"; index[0] <= '5'; index[0]++)
        assert_int_equal(tare_value_int(value, index, TARE_UNKNOWN), TARE_UNKNOWN);
    tare_value_free(value);
}

static void only_one_whole_value_parses(void **state)
{
    (void)state;
    const char *bad[] = {"", "{\"a\":", "{} x", "{}{}", "<html>"};
    struct tare_value *value = NULL;

    for (size_t i = 0; i < sizeof(bad) / sizeof(bad[0]); i++) {
        assert_int_equal(tare_value_parse(bad[i], &value), TARE_ERR_INVALID);
        assert_null(value);
    }
}

static void setting_makes_the_way_and_keeps_the_order(void **state)
{
    (void)state;
    struct tare_value *value = tare_value_new();

    assert_int_equal(tare_value_set_int(value, "adjust.set", 1), TARE_OK);
    assert_int_equal(tare_value_set_int(value, "adjust.set", 2), TARE_OK);
    assert_int_equal(tare_value_set_flag(value, "quick", true), TARE_OK);
    assert_int_equal(tare_value_set_text(value, "absent", NULL), TARE_OK);
    assert_int_equal(tare_value_append_text(value, "list", "a"), TARE_OK);
    assert_int_equal(tare_value_append(value, "list", tare_value_get(value, "adjust")), TARE_OK);
    assert_int_equal(tare_value_set(value, "adjust", tare_value_get(value, "adjust.set")), TARE_OK);
    assert_int_equal(tare_value_set_null(value, "list.1.set"), TARE_OK);
    assert_json(value, false, "{\"adjust\":2,\"quick\":true,\"list\":[\"a\",{\"set\":null}]}");
    assert_null(tare_value_key(tare_value_get(value, "list.1")));

    assert_int_equal(tare_value_set_int(value, "quick.deeper", 1), TARE_ERR_INVALID);
    assert_int_equal(tare_value_set_int(value, "", 1), TARE_ERR_INVALID);
    assert_int_equal(tare_value_append_text(value, "quick", "a"), TARE_ERR_INVALID);
    assert_int_equal(tare_value_set_int(NULL, "a", 1), TARE_ERR_SYSTEM);
    tare_value_free(value);
}

static void indenting_leaves_strings_alone(void **state)
{
    (void)state;
    struct tare_value *value = parse("{\"a\":{\"b\":\":\\t\"}}");
    assert_json(value, true, "{\n  \"a\": {\n    \"b\": \":\\t\"\n  }\n}");
    tare_value_free(value);
}

static void a_parsed_profile_tells_unmeasured_from_zero(void **state)
{
    (void)state;
    struct tare_profile *profile = NULL;

    assert_int_equal(
        tare_profile_parse("{\"schema\":1,\"board\":\"b\",\"clock\":\"usec\",\"clock_hz\":1000000,"
                           "\"status\":\"verified\",\"adjust\":{\"set\":121,\"clock_start\":0},"
                           "\"adjust_lone\":{\"sleep\":9},\"floor_ns\":{\"sleep\":306000},"
                           "\"overhead_ns\":{\"user\":247500},\"tick_ns\":4000,"
                           "\"pad\":{\"sleep\":1},\"precise\":{\"lead\":{\"sleep\":420},"
                           "\"covers\":{\"max\":{\"sleep\":520}}},"
                           "\"build\":{\"id\":\"9c1f0b7a\",\"facts\":{\"a.b\":\"-Os\"}}}",
                           &profile, NULL),
        TARE_OK);
    assert_int_equal(tare_profile_adjust(profile, TARE_ADJUST_SET), 121);
    assert_int_equal(tare_profile_adjust(profile, TARE_ADJUST_CLOCK_START), 0);
    assert_int_equal(tare_profile_adjust(profile, TARE_ADJUST_SLEEP), TARE_UNKNOWN);
    assert_int_equal(tare_profile_adjust(profile, (enum tare_adjust)3), TARE_UNKNOWN);
    assert_int_equal(tare_profile_adjust_lone(profile, TARE_ADJUST_SLEEP), 9);
    assert_int_equal(tare_profile_pad(profile, TARE_WAIT_SET), 0);
    assert_int_equal(tare_profile_pad(profile, TARE_WAIT_SLEEP), 1);
    assert_int_equal(tare_profile_lead(profile, TARE_WAIT_SET, NULL), TARE_UNKNOWN);
    assert_int_equal(tare_profile_lead(profile, TARE_WAIT_SLEEP, NULL), 420);
    assert_int_equal(tare_profile_lead(profile, TARE_WAIT_SLEEP, "max"), 520);
    assert_int_equal(tare_profile_floor_ns(profile, TARE_WAIT_SLEEP), 306000);
    assert_int_equal(tare_profile_overhead_ns(profile, TARE_LANDING_USER), 247500);
    assert_int_equal(tare_profile_clock_hz(profile), 1000000);
    assert_int_equal(tare_profile_tick_ns(profile), 4000);
    assert_string_equal(tare_profile_status(profile), "verified");
    assert_string_equal(tare_profile_health(profile), "");
    assert_string_equal(tare_profile_build(profile), "9c1f0b7a");
    assert_string_equal(tare_profile_fact(profile, "a.b"), "-Os");
    assert_null(tare_profile_fact(profile, "a"));
    tare_profile_free(profile);
}

static void what_is_no_profile_is_refused_with_the_reason(void **state)
{
    (void)state;
    const char *cases[][2] = {{"{\"board\":\"b\"", "cut short"},
                              {"[]", "not a profile"},
                              {"{\"schema\":2,\"board\":\"b\",\"clock\":\"c\"}", "newer"}};
    struct tare_profile *profile = NULL;
    const char *why = NULL;

    for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
        assert_int_equal(tare_profile_parse(cases[i][0], &profile, &why), TARE_ERR_INVALID);
        assert_null(profile);
        assert_non_null(strstr(why, cases[i][1]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_reach_keys_and_indexes_exactly),
        cmocka_unit_test(a_number_that_is_no_exact_integer_gives_the_fallback),
        cmocka_unit_test(only_one_whole_value_parses),
        cmocka_unit_test(setting_makes_the_way_and_keeps_the_order),
        cmocka_unit_test(indenting_leaves_strings_alone),
        cmocka_unit_test(a_parsed_profile_tells_unmeasured_from_zero),
        cmocka_unit_test(what_is_no_profile_is_refused_with_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
