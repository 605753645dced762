#include <string.h>

#include "probe_rate.h"
#include "unit.h"

static const struct tare_profile *report(enum tare_origin origin, int64_t ppm)
{
    static struct tare_profile result;
    const struct tare_study_clock clock = {.timebase = {.watch_tick_ns = 1000},
                                           .watch_hz = 1000000};
    struct probe_rate rate;
    assert_true(probe_rate_start(&rate, 2, 0));
    for (int64_t us = 0, more = 1; more; us += 5000) {
        rate.sent = (struct tare_instant){us * 1000, us * 1000};
        const struct tare_instant received = {us * 1000 + 100000, us * 1000 + 100000};
        more = probe_rate_add(&rate, &clock, (uint32_t)(us + us * ppm / 1000000), received);
    }
    tare_profile_init(&result);
    result.origin = origin;
    probe_rate_report(&rate, &clock, &result);
    probe_rate_free(&rate);
    return &result;
}

static void an_oscillator_that_is_far_off_is_an_alert_and_keeps_its_figure(void **state)
{
    (void)state;
    assert_int_equal(report(TARE_HARDWARE, 100)->alerts.count, 0);
    assert_non_null(strstr(report(TARE_HARDWARE, 50000)->alerts.items[0], "5.00 % fast"));
    assert_non_null(strstr(report(TARE_HARDWARE, -50000)->alerts.items[0], "5.00 % slow"));
    assert_between(report(TARE_SIMULATOR, 120000)->rate.ppm, 119900, 120100);
    assert_non_null(strstr(report(TARE_HARDWARE, 1000000)->alerts.items[0], "no rate"));
    assert_non_null(strstr(report(TARE_SIMULATOR, 1000000)->warnings.items[0], "no rate"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_oscillator_that_is_far_off_is_an_alert_and_keeps_its_figure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
