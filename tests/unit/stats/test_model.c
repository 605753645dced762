#include <math.h>

#include "chance.h"
#include "model.h"
#include "unit.h"

#define SEEDS 3
#define SAMPLES_MAX 1200

/* A timer's behaviour, in µs. What is 0 is not there. */
struct timer {
    double fixed, floor, grain, share, cap, threshold, spin_fixed;
    bool truncates;
    double jitter, resolution;
    double (*oddity)(double request);
};

static double true_wait(const struct timer *timer, double request)
{
    double wait = request;
    if (timer->grain)
        wait = timer->truncates ? floor(request / timer->grain) * timer->grain + timer->grain - 1
                                : ceil(request / timer->grain) * timer->grain;
    double extra = timer->share * wait * chance_uniform(0.98, 1.02);
    wait += timer->fixed + (timer->cap ? fmin(extra, timer->cap) : extra);
    if (request < timer->threshold)
        wait = request + timer->spin_fixed;
    wait = fmax(wait, timer->floor) + chance_exponential(timer->jitter);
    if (chance_uniform(0, 1) < 0.03)
        wait += chance_uniform(50, 3000);
    return wait + (timer->oddity ? timer->oddity(request) : 0);
}

static struct tare_sample sample_of(const struct timer *timer, double request)
{
    double ticks = floor(true_wait(timer, request) / timer->resolution + chance_uniform(0, 1));
    return (struct tare_sample){llround(request * 1e3),
                                llround((ticks * timer->resolution - request) * 1e3)};
}

static struct tare_model fit(const struct timer *timer)
{
    static struct tare_sample samples[SAMPLES_MAX];
    size_t count = 0;
    for (int step = 0; step < 46; step++) {
        double request = floor(pow(1.37, step)) + step;
        for (int i = request < 3e3 ? 16 : request < 1e5 ? 4 : 2; i > 0; i--)
            samples[count++] = sample_of(timer, request);
    }
    for (int i = 0; i < 384; i++)
        samples[count++] = sample_of(timer, 500 + i % 16);
    struct tare_model model;
    assert_int_equal(tare_model_fit(samples, count, llround(timer->resolution * 1e3), &model),
                     TARE_OK);
    return model;
}

#define assert_part(found, planted, margin)                                    \
    do {                                                                       \
        if ((planted) != 0)                                                    \
            assert_between(found, (planted) - (margin), (planted) + (margin)); \
        else                                                                   \
            assert_between(found, TARE_UNMEASURED, TARE_UNMEASURED);           \
    } while (0)

static void assert_model_is(const struct tare_model *model, const struct timer *timer)
{
    double margin_ns = 1e3 * (timer->resolution + timer->jitter + 0.03 * timer->fixed);
    assert_true(model->fitted && model->good);
    assert_part(model->granularity_ns, timer->grain * 1e3, 1);
    assert_part(model->proportional_ppm, timer->share * 1e6, timer->share * 5e4);
    assert_part(model->cap_ns, timer->cap * 1e3, timer->cap * 50);
    assert_part(model->spin_fixed_ns, timer->spin_fixed * 1e3, margin_ns);
    if (timer->threshold) /* The sweep's next request. */
        assert_between(model->spin_threshold_ns, timer->threshold * 1e3, timer->threshold * 1.4e3);
    assert_part(model->fixed_ns, timer->fixed * 1e3, margin_ns);
    if (timer->floor)
        assert_part(model->floor_ns, timer->floor * 1e3, margin_ns);
}

static void assert_recovered(struct timer timer)
{
    for (int seed = 1; seed <= SEEDS; seed++) {
        chance_seed(seed);
        struct tare_model model = fit(&timer);
        assert_model_is(&model, &timer);
    }
}

static void a_plain_timer_has_an_overhead_and_nothing_else(void **state)
{
    (void)state;
    assert_recovered((struct timer){.fixed = 7, .jitter = 0.1, .resolution = 1});
    assert_recovered((struct timer){.fixed = 126, .jitter = 0.5, .resolution = 4});
    assert_recovered((struct timer){.fixed = 55, .jitter = 15, .resolution = 0.001});
}

static void ztimer_has_a_floor(void **state)
{
    (void)state;
    assert_recovered((struct timer){.fixed = 100, .floor = 113, .jitter = 0.3, .resolution = 1});
    assert_recovered((struct timer){.fixed = 81, .floor = 88, .jitter = 0.1, .resolution = 1});
}

static void a_tick_that_truncates_shows_through_its_own_resolution(void **state)
{
    (void)state;
    assert_recovered((struct timer){.fixed = 125.6,
                                    .floor = 168,
                                    .grain = 4,
                                    .truncates = true,
                                    .jitter = 0.3,
                                    .resolution = 4});
}

static void xtimer_spins_below_a_threshold(void **state)
{
    (void)state;
    assert_recovered((struct timer){
        .fixed = 81, .threshold = 30, .spin_fixed = 29, .jitter = 0.5, .resolution = 1});
    assert_recovered((struct timer){
        .fixed = 81, .threshold = 2000, .spin_fixed = 29, .jitter = 0.5, .resolution = 1});
}

static void callouts_add_a_share_up_to_a_cap(void **state)
{
    (void)state;
    assert_recovered(
        (struct timer){.fixed = 50, .share = 0.1, .cap = 10000, .jitter = 3, .resolution = 0.001});
    assert_recovered((struct timer){.fixed = 55, .share = 0.001, .jitter = 3, .resolution = 0.001});
}

static void poll_rounds_to_a_millisecond(void **state)
{
    (void)state;
    assert_recovered((struct timer){.fixed = 55, .grain = 1000, .jitter = 5, .resolution = 0.001});
    assert_recovered((struct timer){
        .fixed = 50, .grain = 1000, .share = 0.1, .cap = 10000, .jitter = 5, .resolution = 0.001});
}

static void a_watch_crystal_rounds_to_no_whole_nanosecond(void **state)
{
    (void)state;
    assert_recovered(
        (struct timer){.fixed = 20, .grain = 1e6 / 32768, .jitter = 1, .resolution = 1});
}

static void random_timers_are_recovered(void **state)
{
    (void)state;
    for (int seed = 0; seed < 6 * SEEDS; seed++) {
        chance_seed(seed);
        struct timer timer = {.fixed = chance_uniform(20, 200), .resolution = 1};
        timer.jitter = chance_uniform(0, 0.02) * timer.fixed;
        if (seed & 1) {
            timer.share = chance_uniform(0.01, 0.2);
            timer.cap = timer.share * chance_uniform(1e4, 2e5);
        }
        if (seed % 3 == 1)
            timer.floor = timer.fixed * chance_uniform(1.4, 2.5);
        if (seed % 3 == 2) {
            timer.threshold = chance_uniform(20, 300);
            timer.spin_fixed = timer.fixed * chance_uniform(0.1, 0.6);
        }
        struct tare_model model = fit(&timer);
        assert_model_is(&model, &timer);
    }
}

static double waves(double request)
{
    return 300 * (1 + sin(2 * log(request)));
}

static double square_root(double request)
{
    return 5 * sqrt(request);
}

static void a_bad_fit_says_so(void **state)
{
    (void)state;
    chance_seed(1);
    struct tare_model model =
        fit(&(struct timer){.fixed = 50, .jitter = 1, .resolution = 1, .oddity = waves});
    assert_true(model.fitted && !model.good);
    assert_true(model.residual_ns > 10000);
    assert_false(fit(&(struct timer){.fixed = 50, .resolution = 1, .oddity = square_root}).good);
}

static void a_few_requests_give_no_model(void **state)
{
    (void)state;
    struct tare_sample samples[64];
    struct tare_model model;
    for (int i = 0; i < 64; i++)
        samples[i] = (struct tare_sample){500000 + 1000 * i, 40000};
    assert_int_equal(tare_model_fit(samples, 64, 1000, &model), TARE_ERR_NO_DATA);
    assert_int_equal(tare_model_fit(NULL, 0, 1000, &model), TARE_ERR_NO_DATA);
    assert_false(model.fitted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_timer_has_an_overhead_and_nothing_else),
        cmocka_unit_test(ztimer_has_a_floor),
        cmocka_unit_test(a_tick_that_truncates_shows_through_its_own_resolution),
        cmocka_unit_test(xtimer_spins_below_a_threshold),
        cmocka_unit_test(callouts_add_a_share_up_to_a_cap),
        cmocka_unit_test(poll_rounds_to_a_millisecond),
        cmocka_unit_test(a_watch_crystal_rounds_to_no_whole_nanosecond),
        cmocka_unit_test(random_timers_are_recovered),
        cmocka_unit_test(a_bad_fit_says_so),
        cmocka_unit_test(a_few_requests_give_no_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
