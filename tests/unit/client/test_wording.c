#include <stdlib.h>

#include "show.h"
#include "suggest.h"
#include "terminal.h"
#include "unit.h"

static void figures_carry_their_units(void **state)
{
    (void)state;
    assert_string_equal(cli_duration(125600), "125.6 µs");
    assert_string_equal(cli_duration(-999), "-999 ns");
    assert_string_equal(cli_duration(999960), "1 ms");
    assert_string_equal(cli_duration(INT64_C(86400000000000)), "86400 s");
    assert_string_equal(cli_duration(TARE_UNKNOWN), "");
    assert_string_equal(cli_count(-1234567), "-1,234,567");
    assert_string_equal(cli_count(-123), "-123");
    assert_string_equal(cli_frequency(32768), "32.768 kHz");
    assert_string_equal(cli_ticks(4, 32768), "4 ticks");
    assert_string_equal(cli_span(3725), "1 h 2 min");
    assert_string_equal(cli_age("1970-01-01T00:00:10Z", 7400), "2 h ago");
    assert_string_equal(cli_age("soon", 0), "");
}

static void a_time_needs_a_unit_unless_one_is_implied(void **state)
{
    (void)state;
    const char *bad[] = {"",      "500",         "-1ms",   "1e3us",
                         "0x10s", "1 fortnight", "1.2.3s", "999999999d"};
    int64_t ns = 0;

    assert_true(cli_parse_duration("1.5ms", 0, &ns));
    assert_int_equal(ns, 1500000);
    assert_true(cli_parse_duration("12 h", 0, &ns));
    assert_int_equal(ns, INT64_C(43200000000000));
    assert_true(cli_parse_duration("2", 1000, &ns));
    assert_int_equal(ns, 2000);
    for (size_t i = 0; i < TARE_COUNT(bad); i++)
        assert_false(cli_parse_duration(bad[i], 0, &ns));
}

static const char *guess_for(const char *typed)
{
    const char *boards[] = {"atmega2560", "atmega328p", "nrf52840dk", "z1"};
    struct cli_guess guess = {.typed = typed};
    for (size_t i = 0; i < TARE_COUNT(boards); i++)
        cli_guess_offer(&guess, boards[i]);
    return guess.best ? guess.best : "nothing";
}

static void a_near_miss_is_suggested_and_a_far_one_is_not(void **state)
{
    (void)state;
    assert_string_equal(guess_for("atmgea2560"), "atmega2560");
    assert_string_equal(guess_for("ATmega328"), "atmega328p");
    assert_string_equal(guess_for("52840"), "nrf52840dk");
    assert_string_equal(guess_for("esp32"), "nothing");
}

static void text_is_cut_between_characters(void **state)
{
    (void)state;
    const char *overlong = "\xe0\x80\x9b", *cut = "\xe2\x96";

    assert_string_equal(cli_shorten("µµµµµµ", 5), "µµ...");
    assert_int_equal(cli_next_character(&overlong), CLI_NOT_UTF8);
    assert_int_equal(cli_width(cut), 1);
    setenv("LC_ALL", "C.UTF-8", true);
    assert_int_equal(cli_width("時計e\xcc\x81"), 5);
    assert_string_equal(cli_shorten("時計時計", 6), "時...");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_carry_their_units),
        cmocka_unit_test(a_time_needs_a_unit_unless_one_is_implied),
        cmocka_unit_test(a_near_miss_is_suggested_and_a_far_one_is_not),
        cmocka_unit_test(text_is_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
