#include <stdlib.h>
#include <string.h>

#include "lock.h"
#include "unit.h"

static struct tare_entry measured(const char *opt, int64_t set, int64_t sleep)
{
    struct tare_entry entry;
    struct tare_error err;

    tare_entry_uncalibrated(&entry, "mega", "usec");
    entry.uncalibrated = false;
    entry.revision = 1;
    entry.constants.adjust = entry.constants.adjust_lone =
        (struct tare_adjusts){.set = set, .sleep = sleep};
    memcpy(entry.origin, "hardware", sizeof "hardware");
    memcpy(entry.status, "verified", sizeof "verified");
    assert_true(tare_build_state(&entry.build, "opt", opt, &err));
    entry.build.id[0] = opt[2];
    return entry;
}

static void a_lock_cut_at_any_byte_is_refused(void **state)
{
    const struct tare_entry entries[] = {measured("-Os \"}]\\", 121, 122), measured("-O2", 9, 8)};
    struct tare_lock lock = {0};
    struct tare_error err;
    const char *whole;

    (void)state;
    assert_true(tare_lock_pin(&lock, entries, 2, TARE_PIN_ADD, &whole, &err));
    char *text = cli_copy(whole);
    tare_lock_free(&lock);
    size_t size = strlen(text);
    text[--size] = '\0'; /* The last newline may go. */
    assert_true(tare_lock_parse(text, &lock, &err));
    assert_int_equal(lock.entries.count, 2);
    assert_string_equal(tare_build_get(&lock.entries.items[1].build, "opt"), "-Os \"}]\\");
    while (size--) {
        tare_lock_free(&lock);
        text[size] = '\0';
        assert_false(tare_lock_parse(text, &lock, &err));
        assert_non_null(strstr(err.text, "cut short"));
    }
    tare_lock_free(&lock);
}

static void a_fallback_takes_off_the_least_of_any_build(void **state)
{
    struct tare_entry builds[3], least;
    const struct tare_entry wanted = measured("-Og", 0, 0);
    const struct tare_query query = {
        .board = "mega", .clock = "usec", .facts = &wanted.build, .allow = TARE_ALLOW_OTHER_BUILD};
    unsigned short seed[3] = {1, 2, 3};
    struct tare_error err;

    (void)state;
    for (int round = 0; round < 300; round++) {
        int64_t set = INT64_MAX, total = INT64_MAX;

        for (size_t i = 0; i < TARE_COUNT(builds); i++) {
            const int64_t own = nrand48(seed) % 200, more = nrand48(seed) % 200;

            builds[i] = measured((const char[]){'-', 'O', (char)('1' + i), 0}, own, more);
            set = own < set ? own : set;
            total = own + more < total ? own + more : total;
        }
        assert_true(tare_choose(&(struct tare_entries){builds, 3}, &query, &least, &err));
        assert_true(least.other_build);
        assert_int_equal(least.constants.adjust.set, set);
        assert_int_equal(least.constants.adjust.set + least.constants.adjust.sleep, total);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lock_cut_at_any_byte_is_refused),
        cmocka_unit_test(a_fallback_takes_off_the_least_of_any_build),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
