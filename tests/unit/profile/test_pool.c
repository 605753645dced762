#include <string.h>

#include "chance.h"
#include "pool.h"
#include "unit.h"

/* A 4 µs tick, and constants 4 µs under the overheads. */
static struct tare_profile result(int64_t set, int64_t sleep)
{
    struct tare_profile made;
    tare_profile_init(&made);
    made.status = TARE_VERIFIED;
    made.clock_hz = 1000000;
    made.tick_ns = made.guard_ns = 4000;
    made.adjust = (struct tare_adjusts){set, sleep, 0};
    made.overhead_ns.irq = (set + 4) * 1000;
    made.overhead_ns.user = (set + sleep + 4) * 1000;
    made.verification.samples = 3000;
    made.verification.conditions = 1U << TARE_LONE;
    return made;
}

static void pool(const struct tare_profile *results, size_t count, struct tare_profile *pooled)
{
    tare_pool_start(pooled, results);
    for (size_t i = 1; i < count; i++)
        tare_pool_add(pooled, &results[i]);
    tare_pool_finish(pooled);
}

static void assert_never_more(const struct tare_adjusts *pooled, const struct tare_adjusts *unit)
{
    assert_true(pooled->set >= 0 && pooled->sleep >= 0 && pooled->clock_start >= 0);
    for (int sleeps = 0; sleeps <= 1; sleeps++)
        for (int cold = 0; cold <= 1; cold++)
            assert_true(pooled->set + sleeps * pooled->sleep + cold * pooled->clock_start <=
                        unit->set + sleeps * unit->sleep + cold * unit->clock_start);
}

static void pooled_constants_are_early_for_no_unit(void **state)
{
    (void)state;
    static struct tare_profile units[4], pooled;
    chance_seed(1);
    for (int round = 0; round < 300; round++) {
        size_t count = 1 + chance_bits() % 4;
        for (size_t i = 0; i < count; i++) {
            units[i] = result(chance_bits() % 100, chance_bits() % 100);
            units[i].adjust.clock_start = chance_bits() % 50;
            if (i == 1) {
                units[i].adjust_lone = units[i].adjust;
                units[i].adjust_lone.set += 90;
            }
        }
        pool(units, count, &pooled);
        for (size_t i = 0; i < count; i++) {
            assert_never_more(&pooled.adjust, &units[i].adjust);
            if (count > 1)
                assert_never_more(&pooled.adjust_lone,
                                  i == 1 ? &units[i].adjust_lone : &units[i].adjust);
        }
        assert_int_equal(pooled.adjust.set, pooled.spread.set_min);
        assert_int_equal(pooled.adjust.set + pooled.adjust.sleep, pooled.spread.total_min);
    }
}

static void a_pool_claims_what_holds_for_all(void **state)
{
    (void)state;
    static struct tare_profile units[4], pooled;
    units[1] = result(121, 130);
    units[1].floor_ns[TARE_SET] = 160000;
    units[1].verification.reference = TARE_PIN;
    units[1].verification.conditions |= 1U << TARE_COLD;
    units[2] = result(125, 118);
    units[2].floor_ns[TARE_SET] = 168000;
    units[1].set.lateness.min_ns = units[1].sleep.lateness.min_ns = 1000;
    units[2].set.lateness.min_ns = units[2].sleep.lateness.min_ns = 2000;
    units[3] = result(2, 2);
    units[3].clock_hz = 1000;

    pool(units + 1, 3, &pooled);
    assert_int_equal(pooled.status, TARE_VERIFIED);
    assert_int_equal(pooled.adjust.set, 121);
    assert_int_equal(pooled.adjust.sleep, 122);
    assert_int_equal(pooled.adjust_lone.set, TARE_UNMEASURED);
    assert_int_equal(pooled.overhead_ns.user, 247000);
    assert_int_equal(pooled.floor_ns[TARE_SET], 168000);
    assert_int_equal(pooled.set.lateness.min_ns, 1000);
    assert_int_equal(pooled.sleep.lateness.min_ns, 2000);
    assert_int_equal(pooled.spread.units, 2);
    assert_int_equal(pooled.spread.total_max, 251);
    assert_int_equal(pooled.verification.samples, 6000);
    assert_int_equal(pooled.verification.reference, TARE_OWN_CLOCK);
    assert_int_equal(pooled.verification.conditions, 1U << TARE_LONE);
    assert_non_null(strstr(pooled.warnings.items[0], "another rate"));
}

static void a_quick_run_does_not_hide_another_units_survey(void **state)
{
    (void)state;
    static struct tare_profile units[2], pooled;
    units[0] = units[1] = result(121, 122);
    units[1].sleep.model.fitted = true;
    units[1].cost_ns.set = 55000;
    units[1].adjust.set += 10;
    units[1].set.before.count = units[1].set.after.count = 1;
    units[1].set.after.points[0].lateness.min_ns = 4000;
    units[1].periodic[1].adjusted = true;
    units[1].periodic_count = 2;
    pool(units, 2, &pooled);
    assert_true(pooled.sleep.model.fitted);
    assert_int_equal(pooled.cost_ns.set, 55000);
    assert_int_equal(pooled.set.before.count, 1);
    assert_int_equal(pooled.set.after.points[0].lateness.min_ns, 14000);
    assert_int_equal(pooled.periodic_count, 1);
}

static void precise_figures_are_the_worst_under_the_pooled_leads(void **state)
{
    (void)state;
    static struct tare_profile units[2], pooled;
    for (int quick = 0; quick < 2; quick++) {
        for (int i = 0; i < 2; i++) {
            const int64_t lead = i == quick ? 100 : 300;
            units[i] = result(lead - 50, 0);
            units[i].TARE_LEAD(TARE_SET) = lead;
            units[i].precise.spin[TARE_SET] = (struct tare_summary){40, 0, 20000, 0, 0, 0};
            units[i].load[TARE_PRECISE].cpu_share[TARE_SET] = i == quick ? 0.15 : 0.32;
            units[i].load[TARE_PRECISE].masked_ns[TARE_SET] =
                (lead + (i == quick ? 60 : 50)) * 1000;
            units[i].set.lateness = (struct tare_summary){40, 0, 6000, 0, 0, 0};
            units[i].set.histogram = (struct tare_histogram){4000, 1000, 1, {lead}, 0};
        }
        pool(units, 2, &pooled);
        assert_int_equal(pooled.precise.spin[TARE_SET].p50_ns, 220000);
        assert_float_equal(pooled.load[TARE_PRECISE].cpu_share[TARE_SET], 0.35, 1e-6);
        assert_int_equal(pooled.load[TARE_PRECISE].masked_ns[TARE_SET], 360000);
        assert_int_equal(pooled.load[TARE_STOCK].masked_ns[TARE_SET], TARE_UNMEASURED);
        assert_int_equal(pooled.set.histogram.counts[0], 300);
        assert_int_equal(pooled.set.histogram.start_ns, 204000);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pooled_constants_are_early_for_no_unit),
        cmocka_unit_test(precise_figures_are_the_worst_under_the_pooled_leads),
        cmocka_unit_test(a_pool_claims_what_holds_for_all),
        cmocka_unit_test(a_quick_run_does_not_hide_another_units_survey),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
