#include <string.h>

#include "json.h"
#include "unit.h"

static struct tare_error err;

static cJSON *parse(const char *text)
{
    return tare_json_parse(text, strlen(text), &err);
}

static void what_is_not_json_is_refused_with_its_cause(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"", "end of file at byte 0"},
        {"{\"a\":", "end of file at byte 5"},
        {"{} {}", "end of file expected"},
        {"{}x", "near 'x' at byte 3"},
        {"{\n\"a\": 1,\n}", "in line 3"},
        {"[1,]", "near ']'"},
        {"\v1", "invalid token"},
        {"\"\xff\"", "UTF-8"},
        {"\"a\\u0000b\"", "u0000 in a string"},
        {"\"\\u00zz\"", "escape"},
        {"\"\\ud800\"", "Unicode"},
        {"\"a\nb\"", "newline"},
        {"\"a", "premature end"},
        {"1e999", "overflow"},
        {"007", "invalid token"},
        {"1.", "invalid token"},
        {"nan", "near 'nan'"},
        {"[{\"a\":1,\"b\":2,\"\\u0061\":3}]", "duplicate object key"},
        {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]", "32 deep"},
    };
    for (size_t i = 0; i < TARE_COUNT(CASES); i++)
        if (parse(CASES[i][0]) || err.status != TARE_ERR_INVALID || !strstr(err.text, CASES[i][1]))
            fail_msg("case %zu: %s", i, err.text);
    assert_null(tare_json_parse("{}\0{}", 5, &err));
}

static void all_of_json_is_taken(void **state)
{
    (void)state;
    const char text[] =
        "\xEF\xBB\xBF "
        "{\"a\":[0,-0.5e+3,true,false,null],\"A\":\"\\\\u0000\\\"\xc2\xb5\\ud83d\\ude00\"}\r\n!";
    cJSON *root = tare_json_parse(text, sizeof text - 2, &err);
    assert_string_equal(cJSON_GetStringValue(tare_json_member(root, "A")),
                        "\\u0000\"\xc2\xb5\xf0\x9f\x98\x80");
    cJSON_Delete(root);
}

static void getters_keep_the_default_unless_the_value_is_right(void **state)
{
    (void)state;
    cJSON *root = parse(
        "{\"big\":5000000000,\"half\":1.5,\"digits\":\"12\",\"null\":null,\"Case\":1,\"on\":true}");
    const char *bad[] = {"big", "half", "digits", "on"};
    uint32_t number = 7;
    char text[3] = "";
    bool flag = false;
    for (size_t i = 0; i < TARE_COUNT(bad); i++) {
        assert_int_equal(tare_json_get_uint32(root, bad[i], 0, UINT32_MAX, &number, &err),
                         TARE_ERR_INVALID);
        assert_non_null(strstr(err.text, bad[i]));
    }
    assert_int_equal(tare_json_get_uint32(root, "null", 0, 9, &number, &err), TARE_OK);
    assert_int_equal(tare_json_get_uint32(root, "case", 0, 9, &number, &err), TARE_OK);
    assert_int_equal(number, 7);
    assert_int_equal(tare_json_require(root, "null", &err), TARE_ERR_INVALID);
    assert_int_equal(tare_json_get_text(root, "digits", text, 2, &err), TARE_ERR_INVALID);
    assert_int_equal(tare_json_get_text(root, "digits", text, 3, &err), TARE_OK);
    assert_string_equal(text, "12");
    assert_int_equal(tare_json_get_bool(root, "Case", &flag, &err), TARE_ERR_INVALID);
    assert_int_equal(tare_json_get_bool(root, "on", &flag, &err), TARE_OK);
    assert_true(flag);
    assert_int_equal(tare_json_check_keys(root, (const char *[]){"big", "on", NULL}, &err),
                     TARE_ERR_INVALID);
    assert_string_equal(err.text, "unknown key \"half\" (known: big, on)");
    cJSON_Delete(root);
}

static void every_integer_survives_printing(void **state)
{
    (void)state;
    const int64_t values[] = {0, -1, 4294967297, 999999999999999, 1000000000000001, -INT64_MAX};
    for (size_t i = 0; i < TARE_COUNT(values); i++) {
        char text[64];
        int64_t value = 5;
        cJSON *item = tare_json_int(values[i]);
        assert_true(cJSON_PrintPreallocated(item, text, sizeof text, false));
        cJSON *again = parse(text);
        assert_true(tare_json_as_int(again, &value));
        assert_int_equal(value, values[i]);
        cJSON_Delete(item);
        cJSON_Delete(again);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_not_json_is_refused_with_its_cause),
        cmocka_unit_test(all_of_json_is_taken),
        cmocka_unit_test(getters_keep_the_default_unless_the_value_is_right),
        cmocka_unit_test(every_integer_survives_printing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
