/* Sources that are never in memory as a whole. */
#include <stdio.h>
#include <string.h>

#include "import.h"
#include "unit.h"

#define ROW_SIZE 27

struct rows {
    uint64_t cancel_at, read_to;
};

/* cyclictest -v, in which the last of every 150,000 cycles is the least late. */
static enum tare_status read_rows(void *context, uint64_t offset, void *to, size_t count,
                                  struct tare_error *err)
{
    struct rows *rows = context;
    if (rows->cancel_at && offset >= rows->cancel_at)
        return tare_fail(err, TARE_ERR_CANCELLED, "enough");
    rows->read_to = offset + count;
    for (char *at = to; count;) {
        char row[64];
        unsigned cycle = (unsigned)(offset / ROW_SIZE);
        size_t skipped = offset % ROW_SIZE,
               taken = ROW_SIZE - skipped < count ? ROW_SIZE - skipped : count;
        snprintf(row, sizeof row, "%8d:%8u:%8d\n", 0, cycle, cycle % 150000 == 149999 ? 2 : 9);
        at = mempcpy(at, row + skipped, taken);
        offset += taken;
        count -= taken;
    }
    return TARE_OK;
}

static const struct tare_import_options options = {.board = "b"};

static void figures_cover_the_samples_that_are_not_kept(void **state)
{
    (void)state;
    struct rows rows = {0};
    const struct tare_source source = {150000 * ROW_SIZE, &rows, read_rows};
    struct tare_report report;
    struct tare_outcome outcome = {0};

    assert_int_equal(tare_import_read(&source, &options, &report, NULL), TARE_OK);
    assert_int_equal(tare_import_outcome(&report, &options, &outcome, NULL), TARE_OK);
    assert_int_equal(outcome.series.items[0].count, TARE_IMPORT_SAMPLES_KEPT);
    assert_int_equal(outcome.results[0].sleep.lateness.count, 150000);
    assert_int_equal(outcome.results[0].overhead_ns.user, 2000);
    tare_outcome_free(&outcome);
    tare_report_free(&report);
}

static void a_cancelled_import_stops_and_a_large_one_never_starts(void **state)
{
    (void)state;
    struct rows rows = {.cancel_at = 100000};
    struct tare_source source = {TARE_IMPORT_BYTES_MAX + 1, &rows, read_rows};
    struct tare_report report;
    struct tare_error err;

    assert_int_equal(tare_import_read(&source, &options, &report, &err), TARE_ERR_TOO_LARGE);
    assert_int_equal(rows.read_to, 0);
    source.size--;
    assert_int_equal(tare_import_read(&source, &options, &report, &err), TARE_ERR_CANCELLED);
    assert_string_equal(err.text, "enough");
    tare_report_free(&report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_cover_the_samples_that_are_not_kept),
        cmocka_unit_test(a_cancelled_import_stops_and_a_large_one_never_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
