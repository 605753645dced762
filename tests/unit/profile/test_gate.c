#include <math.h>
#include <string.h>

#include "gate.h"
#include "unit.h"

static struct tare_profile baseline, result;

static int calibrate_twice(void **state)
{
    (void)state;
    tare_profile_init(&baseline);
    baseline.origin = TARE_SIMULATOR;
    baseline.clock_hz = 1000000;
    baseline.tick_ns = 4000;
    baseline.precise.counter_hz = 2000000;
    baseline.precise.lateness[TARE_SLEEP].p50_ns = 2000;
    baseline.precise.spin[TARE_SET].p50_ns = 10000;
    baseline.load[TARE_PRECISE].cpu_share[TARE_SET] = 0.08;
    baseline.load[TARE_PRECISE].masked_ns[TARE_SET] = 29000;
    result = baseline;
    return 0;
}

/* The name of the one check that fails. */
static const char *failure(int64_t limit_ns)
{
    struct tare_gate_check checks[TARE_GATE_CHECKS_MAX];
    const char *name = "";
    for (size_t left =
             tare_gate(&result, &baseline, NULL, (struct tare_gate_limit){limit_ns, NAN}, checks);
         left--;)
        if (checks[left].outcome == TARE_GATE_FAILED) {
            assert_string_equal(name, "");
            name = checks[left].name;
        }
    return name;
}

static void a_precise_wait_may_be_later_only_by_its_noise_or_the_limit(void **state)
{
    (void)state;
    result.precise.lateness[TARE_SLEEP].p50_ns = 3000;
    assert_string_equal(failure(0), "");
    result.precise.lateness[TARE_SLEEP].p50_ns = 5000;
    assert_string_equal(failure(TARE_UNMEASURED), "precise.lateness.sleep");
    assert_string_equal(failure(5000), "");
}

static void a_cost_may_grow_only_by_what_the_spin_does(void **state)
{
    (void)state;
    result.load[TARE_PRECISE].cpu_share[TARE_SET] = 0.1;
    assert_string_equal(failure(TARE_UNMEASURED), "precise.cpu.set");
    result.precise.spin[TARE_SET].p50_ns = 25000;
    assert_string_equal(failure(TARE_UNMEASURED), "");
    result.load[TARE_PRECISE].masked_ns[TARE_SET] = 90000;
    assert_string_equal(failure(TARE_UNMEASURED), "precise.masked.set");
    baseline.load[TARE_PRECISE].masked_ns[TARE_SET] = TARE_UNMEASURED;
    assert_string_equal(failure(TARE_UNMEASURED), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_precise_wait_may_be_later_only_by_its_noise_or_the_limit,
                               calibrate_twice),
        cmocka_unit_test_setup(a_cost_may_grow_only_by_what_the_spin_does, calibrate_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
