#include <inttypes.h>
#include <stdio.h>

#include "decimal.h"
#include "unit.h"

static void spellings_give_the_same_value(void **state)
{
    (void)state;
    const char *spellings[] = {"1234.5",  "1234,5",  "1,234.5",  "1.234,50",    "1 234,5",
                               "1'234.5", "+1234.5", "1.2345e3", "12345000E-4", "1234.49999999999"};
    for (size_t i = 0; i < TARE_COUNT(spellings); i++) {
        int64_t value = 0;
        assert_true(tare_decimal_plain(tare_span_of(spellings[i]), 1000, &value));
        assert_int_equal(value, 1234500);
    }
}

static void three_digits_after_one_mark_follow_the_caller(void **state)
{
    (void)state;
    struct tare_decimal number;

    assert_true(tare_decimal_read(tare_span_of("1,250"), ',', 1000, &number));
    assert_true(number.ambiguous && number.value == 1250);
    assert_true(tare_decimal_read(tare_span_of("1,250"), '.', 1000, &number));
    assert_true(number.ambiguous && number.value == 1250000);
    assert_true(tare_decimal_read(tare_span_of("0,250"), '.', 1000, &number));
    assert_true(!number.ambiguous && number.mark == ',' && number.value == 250);
}

static void what_is_no_number_or_too_large_is_refused(void **state)
{
    (void)state;
    const char *bad[] = {"", "-", ".", "nan", "1.2.3", "12,34,567", "1e", "1e99", "2000000000000"};
    for (size_t i = 0; i < TARE_COUNT(bad); i++) {
        int64_t value;
        assert_false(tare_decimal_plain(tare_span_of(bad[i]), TARE_NS_PER_S, &value));
    }
}

/* Short numbers take a path of their own, and a sign keeps one off it. */
static void printed_seconds_read_back_exactly(void **state)
{
    (void)state;
    uint64_t random = 1;
    for (int i = 0; i < 20000; i++) {
        random = random * 6364136223846793005u + 1442695040888963407u;
        int64_t ns = (int64_t)(random >> (5 + i % 55)), plain = -1, negative = 1;
        char text[40];
        snprintf(text, sizeof text, "-%" PRId64 ".%09" PRId64, ns / TARE_NS_PER_S,
                 ns % TARE_NS_PER_S);
        assert_true(tare_decimal_plain(tare_span_of(text + 1), TARE_NS_PER_S, &plain));
        assert_true(tare_decimal_plain(tare_span_of(text), TARE_NS_PER_S, &negative));
        assert_true(plain == ns && negative == -ns);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_give_the_same_value),
        cmocka_unit_test(three_digits_after_one_mark_follow_the_caller),
        cmocka_unit_test(what_is_no_number_or_too_large_is_refused),
        cmocka_unit_test(printed_seconds_read_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
