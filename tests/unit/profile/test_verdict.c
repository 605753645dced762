#include "unit.h"
#include "verdict.h"

static void no_wording_turns_the_alert_of_lowered_constants_into_a_warning(void **state)
{
    (void)state;
    static struct tare_profile exported, profile;
    tare_profile_init(&exported);
    TARE_TEXT_SET(exported.source.lab,
                  "a calibration found less overhead than the constants take off");
    exported.ceiling.ns[tare_case_of(TARE_SET, TARE_LONE)] = 50000;
    const struct tare_evidence evidence =
        tare_evidence_of(&exported, (struct tare_witness){"", false}, TARE_VERIFIED);

    tare_profile_init(&profile);
    profile.clock_hz = 1000000;
    profile.adjust = tare_adjust_of_totals(100, 100, 0);
    tare_keep_under(&profile, &evidence);
    assert_in_range(profile.adjust.set, 0, 49);
    assert_int_equal(profile.alerts.count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_wording_turns_the_alert_of_lowered_constants_into_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
