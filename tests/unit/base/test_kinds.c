#include "kinds.h"
#include "unit.h"

static void each_kind_has_words_and_is_found_by_its_name(void **state)
{
    (void)state;
    for (enum tare_kind kind = 0; kind < TARE_KINDS; kind++) {
        assert_int_equal(tare_kind_named(tare_kinds[kind].name), kind);
        assert_non_null(tare_kinds[kind].cause);
        assert_true(tare_kinds[kind].hint || !tare_kinds[kind].setting);
    }
    assert_int_equal(tare_kind_named("of a later release"), TARE_KIND_OTHER);
}

static void a_warning_with_a_kind_finds_room_in_a_full_list(void **state)
{
    (void)state;
    struct tare_warnings warnings = {0};
    for (int i = 0; i <= TARE_WARNINGS_MAX; i++)
        tare_warn(&warnings, "line %d", i);
    tare_warn_as(&warnings, TARE_KIND_SAMPLES_CUT, "cut");
    tare_warn_as(&warnings, TARE_KIND_OTHER, "another");
    assert_int_equal(warnings.count, TARE_WARNINGS_MAX);
    assert_string_equal(warnings.items[TARE_WARNINGS_MAX - 1], "cut");
    assert_int_equal(warnings.kinds[TARE_WARNINGS_MAX - 1], TARE_KIND_SAMPLES_CUT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_has_words_and_is_found_by_its_name),
        cmocka_unit_test(a_warning_with_a_kind_finds_room_in_a_full_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
