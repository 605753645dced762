#include <math.h>

#include "chance.h"
#include "tally.h"
#include "unit.h"

#define COUNT 5000

static struct tare_sample samples[COUNT];

static int64_t total_of(const struct tare_histogram *histogram)
{
    int64_t total = histogram->above;
    for (size_t i = 0; i < histogram->bins; i++)
        total += histogram->counts[i];
    return total;
}

static void percentiles_go_by_nearest_rank(void **state)
{
    (void)state;
    struct tare_summary summary;
    for (int i = 0; i < 200; i++)
        samples[i].late_ns = 2 * (100 - i);
    assert_int_equal(tare_summary_make(samples, 200, &summary), TARE_OK);
    assert_memory_equal(&summary, (&(struct tare_summary){200, -198, 0, 196, 200, 1}),
                        sizeof summary);
    assert_int_equal(tare_summary_make(NULL, 0, &summary), TARE_OK);
    assert_memory_equal(&summary, &TARE_NO_SUMMARY, sizeof summary);
}

static void an_outlier_does_not_squeeze_a_histogram(void **state)
{
    (void)state;
    struct tare_histogram histogram;
    for (int i = 0; i < 1000; i++)
        samples[i].late_ns = i ? 4000 * (i % 50) : 1000000000;
    assert_int_equal(tare_histogram_make(samples, 1000, 4000, &histogram), TARE_OK);
    assert_int_equal(histogram.width_ns, 8000);
    assert_int_equal(histogram.counts[3], 40);
    assert_int_equal(histogram.above, 1);
    assert_int_equal(total_of(&histogram), 1000);
}

static void a_curve_merges_near_neighbours_first(void **state)
{
    (void)state;
    struct tare_curve curve;
    for (int i = 0; i < 330; i++)
        samples[i] = (struct tare_sample){i < 30 ? INT64_C(3) << i : 500000 + 100 * i, i};
    assert_int_equal(tare_curve_make(samples, 330, &curve), TARE_OK);
    assert_between(curve.count, 31, TARE_CURVE_POINTS);
    int64_t total = 0, single = 0;
    for (size_t i = 0; i < curve.count; i++) {
        assert_true(i == 0 || curve.points[i].request_ns > curve.points[i - 1].request_ns);
        total += curve.points[i].lateness.count;
        single += curve.points[i].lateness.max_ns < 30;
    }
    assert_int_equal(total, 330);
    assert_int_equal(single, 30);
}

static void assert_near(int64_t found, int64_t exact)
{
    assert_between(found, exact, exact + fabs((double)exact) / 100);
}

static void a_tally_agrees_with_keeping_every_sample(void **state)
{
    (void)state;
    for (int seed = 0; seed < 20; seed++) {
        chance_seed(seed);
        struct tare_tally tally = {0}, other = {0};
        double scale = ldexp(1, 2 * seed), offset = chance_uniform(-2, 1) * scale;
        for (int i = 0; i < COUNT; i++) {
            samples[i].late_ns = llround(offset + chance_exponential(scale));
            assert_int_equal(tare_tally_add(i % 3 ? &tally : &other, samples[i].late_ns), TARE_OK);
        }
        assert_int_equal(tare_tally_merge(&tally, &other), TARE_OK);

        struct tare_summary exact, found = tare_tally_summary(&tally);
        struct tare_histogram histogram;
        assert_int_equal(tare_summary_make(samples, COUNT, &exact), TARE_OK);
        assert_int_equal(found.count, COUNT);
        assert_int_equal(found.min_ns, exact.min_ns);
        assert_int_equal(found.max_ns, exact.max_ns);
        assert_int_equal(found.mean_ns, exact.mean_ns);
        assert_near(found.p50_ns, exact.p50_ns);
        assert_near(found.p99_ns, exact.p99_ns);
        tare_tally_histogram(&tally, 1, &histogram);
        assert_int_equal(total_of(&histogram), COUNT);
        tare_tally_free(&tally);
        tare_tally_free(&other);
    }
}

static void weights_keep_whole_microseconds_and_an_exact_mean(void **state)
{
    (void)state;
    const int64_t many = INT64_C(1) << 55;
    struct tare_tally tally = {0};
    assert_int_equal(tare_tally_add_many(&tally, -99000, 0), TARE_OK);
    assert_int_equal(tare_tally_add_many(&tally, -1000, many), TARE_OK);
    assert_int_equal(tare_tally_add_many(&tally, 3000, 2 * many), TARE_OK);
    assert_int_equal(tare_tally_add_many(&tally, 101000, many), TARE_OK);
    assert_int_equal(tare_tally_add_many(&tally, 1, INT64_MAX), TARE_ERR_TOO_LARGE);
    assert_int_equal(tare_tally_add_many(&tally, 1, -1), TARE_ERR_INVALID);
    struct tare_summary summary = tare_tally_summary(&tally);
    assert_memory_equal(&summary,
                        (&(struct tare_summary){4 * many, -1000, 3000, 101000, 101000, 26500}),
                        sizeof summary);
    tare_tally_free(&tally);
}

static void a_tally_takes_the_widest_values(void **state)
{
    (void)state;
    struct tare_tally tally = {0};
    struct tare_histogram histogram;
    assert_int_equal(tare_tally_add(&tally, INT64_MAX), TARE_OK);
    assert_int_equal(tare_tally_add(&tally, -INT64_MAX), TARE_OK);
    assert_int_equal(tare_tally_add(&tally, TARE_UNMEASURED), TARE_ERR_INVALID);
    assert_int_equal(tare_tally_summary(&tally).mean_ns, 0);
    tare_tally_histogram(&tally, 1000, &histogram);
    assert_int_equal(histogram.counts[0] + histogram.counts[TARE_HISTOGRAM_BINS - 1], 2);
    tare_tally_free(&tally);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_go_by_nearest_rank),
        cmocka_unit_test(an_outlier_does_not_squeeze_a_histogram),
        cmocka_unit_test(a_curve_merges_near_neighbours_first),
        cmocka_unit_test(a_tally_agrees_with_keeping_every_sample),
        cmocka_unit_test(weights_keep_whole_microseconds_and_an_exact_mean),
        cmocka_unit_test(a_tally_takes_the_widest_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
