#include "advice.h"
#include "profile_json.h"
#include "unit.h"

/* The profile is verified, unless it says otherwise. */
static void assert_means(const char *text, const char *expected)
{
    static struct tare_profile profile;
    cJSON *json = cJSON_Parse(text);
    assert_int_equal(tare_profile_from_json(json, &profile, NULL), TARE_OK);
    if (!cJSON_GetObjectItem(json, "status"))
        profile.status = TARE_VERIFIED;
    cJSON_Delete(json);

    const struct tare_finding finding = tare_finding_of(&profile);
    char said[sizeof finding];
    tare_text_format(said, sizeof said, "%s%s%s.", finding.title, *finding.grounds ? ": " : "",
                     finding.grounds);
    assert_string_equal(said, expected);
}

static void at_most_never_rounds_down(void **state)
{
    (void)state;
    assert_means(
        "{\"verification\":{\"samples\":10,\"latest_ns\":9001},\"floor_ns\":{\"set\":99001}}",
        "Never early in 10 tries: at most 9.1 µs late above 100 µs.");
}

static void the_sentence_claims_only_what_holds_for_both_waits(void **state)
{
    (void)state;
    assert_means("{\"verification\":{\"samples\":3072,\"early\":0},"
                 "\"floor_ns\":{\"set\":168000,\"sleep\":306000},"
                 "\"lateness_ns\":{\"set\":{\"max\":9000},\"sleep\":{\"max\":8000}}}",
                 "Never early in 3,072 tries: at most 9 µs late above 310 µs.");
    assert_means("{\"verification\":{\"samples\":10,\"early\":0},"
                 "\"lateness_ns\":{\"sleep\":{\"p99\":9000,\"max\":340000}}}",
                 "Never early in 10 tries: at most 340 µs late, and 99 % within 9 µs.");
    assert_means("{\"verification\":{\"samples\":3072,\"early\":2}}", "Early in 2 of 3,072 tries.");
    assert_means("{\"verification\":{\"samples\":3072,\"early\":0},\"health\":\"unsafe\","
                 "\"health_reason\":\"it ran away\"}",
                 "Unsafe, so do not use these constants: it ran away.");
}

static void at_most_covers_every_sample_that_the_profile_shows(void **state)
{
    (void)state;
    assert_means("{\"verification\":{\"samples\":10},\"floor_ns\":{\"set\":90000},"
                 "\"lateness_ns\":{\"set\":{\"max\":9000}},\"curve\":{\"set\":{\"after\":["
                 "{\"request_ns\":0,\"max\":80000},{\"request_ns\":500000,\"max\":31000}]}}}",
                 "Never early in 10 tries: at most 31 µs late above 90 µs.");
    assert_means("{\"verification\":{\"samples\":10,\"latest_ns\":70000,\"longest_ns\":1100000000},"
                 "\"lateness_ns\":{\"set\":{\"p99\":8000,\"max\":9000}}}",
                 "Never early in 10 tries of up to 1.1 s: at most 70 µs late, and 99 % of lone "
                 "timers within 8 µs.");
}

static void never_early_is_said_only_of_what_was_proved(void **state)
{
    (void)state;
    assert_means("{\"status\":\"unverified\",\"reason\":\"a coarse "
                 "stopwatch\",\"verification\":{\"samples\":10,\"early\":0}}",
                 "Not verified: a coarse stopwatch.");
    assert_means("{\"pad\":{\"sleep\":1},\"verification\":{\"samples\":10,\"early\":0}}",
                 "With its pad, never early in 10 tries.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_most_never_rounds_down),
        cmocka_unit_test(the_sentence_claims_only_what_holds_for_both_waits),
        cmocka_unit_test(at_most_covers_every_sample_that_the_profile_shows),
        cmocka_unit_test(never_early_is_said_only_of_what_was_proved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
