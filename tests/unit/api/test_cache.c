#include <stdio.h>

#include "cache.h"
#include "unit.h"

static struct tare_cached entry_for(const char *board, int64_t revision)
{
    struct tare_cached entry = {
        .key = {.clock = "usec", .revision = revision},
        .response = MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT)};
    TARE_TEXT_SET(entry.key.board, board);
    return entry;
}

static void a_change_outdates_every_reply_for_that_clock_and_no_other(void **state)
{
    (void)state;
    struct tare_cache cache = {0};
    const struct tare_cached entries[] = {entry_for("uno", 0), entry_for("uno", 3),
                                          entry_for("mega", 0)};
    for (size_t i = 0; i < TARE_COUNT(entries); i++)
        tare_cache_put(&cache, &entries[i], 0);
    assert_ptr_equal(tare_cache_find(&cache, &entries[1].key)->response, entries[1].response);
    tare_cache_invalidate(&cache, "uno", "usec");
    assert_null(tare_cache_find(&cache, &entries[0].key));
    assert_null(tare_cache_find(&cache, &entries[1].key));
    assert_non_null(tare_cache_find(&cache, &entries[2].key));
    tare_cache_clear(&cache);
}

static void what_was_read_before_a_change_is_not_kept(void **state)
{
    (void)state;
    struct tare_cache cache = {0};
    const struct tare_cached entry = entry_for("uno", 0);
    const uint32_t age = tare_cache_generation(&cache, &entry.key);
    tare_cache_invalidate(&cache, "uno", "usec");
    tare_cache_put(&cache, &entry, age);
    assert_null(tare_cache_find(&cache, &entry.key));
}

static void the_cache_is_bounded(void **state)
{
    (void)state;
    struct tare_cache cache = {0};
    for (int i = 0; i < 3000; i++) {
        char board[16];
        snprintf(board, sizeof board, "board%d", i % 7);
        const struct tare_cached entry = entry_for(board, i);
        tare_cache_put(&cache, &entry, 0);
        assert_non_null(tare_cache_find(&cache, &entry.key));
        assert_between(cache.count, 1, 512);
    }
    tare_cache_clear(&cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_outdates_every_reply_for_that_clock_and_no_other),
        cmocka_unit_test(what_was_read_before_a_change_is_not_kept),
        cmocka_unit_test(the_cache_is_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
