#include <string.h>

#include "status.h"
#include "unit.h"

static void names_are_safe_in_paths_sql_and_code(void **state)
{
    (void)state;
    const char *good[] = {"a", "arduino-mega2560", "6lowpan_clicker", "v1.2"};
    const char *bad[] = {"", "..", "-x", "a/b", "a b", "a'b", "a*/", "a\n", "\xc3\xa9"};
    struct tare_error err;
    char longest[TARE_NAME_SIZE + 1] = {0};

    for (size_t i = 0; i < TARE_COUNT(good); i++)
        assert_int_equal(tare_name_check("board", good[i], &err), TARE_OK);
    for (size_t i = 0; i < TARE_COUNT(bad); i++)
        assert_int_equal(tare_name_check("board", bad[i], &err), TARE_ERR_INVALID);
    assert_non_null(strstr(err.text, "not a board name"));
    memset(longest, 'a', TARE_NAME_SIZE - 1);
    assert_int_equal(tare_name_check("unit", longest, NULL), TARE_OK);
    longest[TARE_NAME_SIZE - 1] = 'a';
    assert_int_equal(tare_name_check("unit", longest, NULL), TARE_ERR_INVALID);
}

static void copied_text_is_printable_utf8(void **state)
{
    (void)state;
    char to[16];

    assert_true(TARE_TEXT_SET(to, "4 \xc2\xb5s\x1b\xff\xc2\x9b\xed\xa0\x80"));
    assert_string_equal(to, "4 \xc2\xb5s??????");
    assert_false(tare_text_copy(to, 4, "ab\xc2\xb5"));
    assert_string_equal(to, "ab");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_safe_in_paths_sql_and_code),
        cmocka_unit_test(copied_text_is_printable_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
