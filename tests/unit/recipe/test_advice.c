#include <string.h>

#include "advice.h"
#include "unit.h"

static struct tare_profile profile;

static struct tare_summary late_by(int64_t ns)
{
    return (struct tare_summary){.count = 100, .p50_ns = ns};
}

static void add_check(enum tare_check_of of, int64_t late_ns)
{
    struct tare_check check = tare_check_start(of, profile.adjust, profile.pad, 0);
    check.samples = 2400;
    if (late_ns)
        check.lateness[TARE_SLEEP] = late_by(late_ns);
    tare_profile_add_check(&profile, &check);
}

static int calibrate(void **state)
{
    (void)state;
    tare_profile_init(&profile);
    profile.status = TARE_VERIFIED;
    profile.adjust = (struct tare_adjusts){.set = 121, .sleep = 122};
    add_check(TARE_CHECK_NONE, 258000);
    add_check(TARE_CHECK_LONE, 5000);
    add_check(TARE_CHECK_ADJUST, 116000);
    profile.TARE_LEAD(TARE_SLEEP) = 420;
    profile.precise.samples = 3072;
    profile.precise.early = 0;
    profile.precise.lateness[TARE_SLEEP] = late_by(2400);
    profile.precise.spin[TARE_SLEEP] = late_by(61000);
    return 0;
}

/* A text of the advice; or of each of its ways, joined by commas. */
static const char *advised(const char *key)
{
    static char text[TARE_NOTE_SIZE];
    cJSON *json = tare_advised_to_json(&profile), *advice = cJSON_GetObjectItem(json, "advice");
    const char *own = cJSON_GetStringValue(cJSON_GetObjectItem(advice, key));
    const cJSON *way, *ways = cJSON_GetObjectItem(advice, "ways");

    TARE_TEXT_SET(text, own ? own : "");
    cJSON_ArrayForEach(way, ways)
    {
        if (cJSON_GetObjectItem(way, key))
            tare_text_format(text, sizeof text, "%s%s,", text,
                             cJSON_GetObjectItem(way, key)->valuestring);
    }
    cJSON_Delete(json);
    return text;
}

static void precise_is_advised_where_it_halves_the_lateness(void **state)
{
    (void)state;
    assert_string_equal(advised("name"), "no constants,adjust,precise,");
    assert_string_equal(advised("take"), "precise");
    assert_string_equal(advised("text"),
                        "Take precise to be on time: it costs up to 61 µs of spinning at "
                        "the median. Take adjust where no CPU time can be spared.");
    profile.precise.lateness[TARE_SLEEP] = late_by(100000);
    assert_string_equal(advised("text"), "Take adjust: it is never early, and costs no CPU time.");
}

static void costs_are_weighed(void **state)
{
    (void)state;
    struct tare_load *precise = &profile.load[TARE_PRECISE];
    profile.load[TARE_STOCK].cpu_share[TARE_SLEEP] = 0.3;
    precise->cpu_share[TARE_SLEEP] = 0.25;
    assert_string_equal(advised("text"), "Take precise to be on time: at 1 kHz it takes up to 25 % "
                                         "of the CPU, and the system's own calls 30 %.");
    precise->cpu_share[TARE_SLEEP] = 0.6;
    precise->masked_ns[TARE_SET] = 390000;
    assert_string_equal(advised("take"), "adjust");
    assert_non_null(strstr(advised("text"), "waiting for 390 µs"));
    assert_non_null(strstr(advised("text"), "where no CPU time can be spared."));
}

static void what_is_unsafe_or_untried_is_not_advised(void **state)
{
    (void)state;
    profile.health = TARE_UNSAFE;
    assert_null(strstr(advised("text"), "adjust"));
    profile.precise.early = 1;
    assert_string_equal(advised("take"), "");
    profile.health = TARE_HEALTH_OK;
    assert_string_equal(advised("take"), "adjust");
    profile.precise.samples = profile.precise.early = TARE_UNMEASURED;
    assert_string_equal(advised("take"), "adjust");
    assert_non_null(strstr(advised("text"), "have not been tried"));
}

static void a_pad_takes_the_place_of_an_adjust(void **state)
{
    (void)state;
    profile.adjust = TARE_ZERO_ADJUST;
    assert_non_null(strstr(advised("text"), "An adjust gains nothing here."));
    profile.pad[TARE_SLEEP] = 1;
    assert_string_equal(advised("name"), "no constants,pad,precise,");
    assert_non_null(strstr(advised("text"), "Take pad"));
}

static void what_has_no_figures_is_left_out(void **state)
{
    (void)state;
    add_check(TARE_CHECK_BAKED, 0);
    assert_string_equal(advised("name"), "no constants,adjust,precise,");
    profile.adjust = TARE_ZERO_ADJUST;
    profile.precise.lateness[TARE_SLEEP] = TARE_NO_SUMMARY;
    assert_string_equal(advised("name"), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(precise_is_advised_where_it_halves_the_lateness, calibrate),
        cmocka_unit_test_setup(costs_are_weighed, calibrate),
        cmocka_unit_test_setup(what_is_unsafe_or_untried_is_not_advised, calibrate),
        cmocka_unit_test_setup(a_pad_takes_the_place_of_an_adjust, calibrate),
        cmocka_unit_test_setup(what_has_no_figures_is_left_out, calibrate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
