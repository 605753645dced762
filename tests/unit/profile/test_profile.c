#include <stdio.h>
#include <string.h>

#include "profile.h"
#include "unit.h"

static void a_build_id_is_fixed_for_ever(void **state)
{
    (void)state;
    struct tare_build build;
    tare_build_init(&build);
    assert_int_equal(tare_build_set(&build, "info_note", "not hashed", NULL), TARE_OK);
    assert_string_equal(build.id, "unknown");
    assert_int_equal(tare_build_set(&build, "opt", "-O2", NULL), TARE_OK);
    assert_int_equal(tare_build_set(&build, "cpu_hz", "16000000", NULL), TARE_OK);
    assert_int_equal(tare_build_set(&build, "compiler", "gcc", NULL), TARE_OK);
    assert_string_not_equal(build.id, "fe7b84aa");
    assert_int_equal(tare_build_set(&build, "opt", "-Os", NULL), TARE_OK);
    assert_string_equal(build.id, "fe7b84aa");
    assert_int_equal(build.count, 4);
    assert_string_equal(build.facts[0].key, "compiler");
    assert_null(tare_build_get(&build, "mcu"));
}

static void a_fact_is_taken_whole_or_refused(void **state)
{
    (void)state;
    struct tare_build build;
    char text[TARE_FACT_SIZE + 1] = {0};
    tare_build_init(&build);
    memset(text, 'a', TARE_FACT_SIZE);
    assert_int_equal(tare_build_set(&build, "modules", text, NULL), TARE_ERR_INVALID);
    const char *bad_keys[] = {"", "Opt", "a=b", text};
    for (size_t i = 0; i < TARE_COUNT(bad_keys); i++)
        assert_int_equal(tare_build_set(&build, bad_keys[i], "1", NULL), TARE_ERR_INVALID);
    for (int i = 0; i <= TARE_FACTS_MAX; i++) {
        snprintf(text, sizeof text, "key%d", i);
        assert_int_equal(tare_build_set(&build, text, "1", NULL),
                         i < TARE_FACTS_MAX ? TARE_OK : TARE_ERR_INVALID);
    }
    assert_int_equal(tare_build_set(&build, "key0", "2", NULL), TARE_OK);
}

static void warnings_are_distinct_and_printable(void **state)
{
    (void)state;
    struct tare_warnings warnings = {0};
    for (int i = 0; i < 100; i++)
        tare_warn(&warnings, "line %d\x1b", i / 2);
    assert_int_equal(warnings.count, TARE_WARNINGS_MAX);
    assert_string_equal(warnings.items[1], "line 1?");
}

static void the_early_rate_bound_is_the_exact_binomial_one(void **state)
{
    (void)state;
    assert_between(tare_early_rate_bound(0, 3000), 0.000998, 0.000999); /* 1 - 0.05^(1/3000) */
    assert_between(tare_early_rate_bound(1, 10), 0.3941, 0.3942);
    assert_between(tare_early_rate_bound(500000, 1000000), 0.50082, 0.50083);
    assert_between(tare_early_rate_bound(5, 5), 1, 1);
    assert_between(tare_early_rate_bound(0, 0), 1, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_build_id_is_fixed_for_ever),
        cmocka_unit_test(a_fact_is_taken_whole_or_refused),
        cmocka_unit_test(warnings_are_distinct_and_printable),
        cmocka_unit_test(the_early_rate_bound_is_the_exact_binomial_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
