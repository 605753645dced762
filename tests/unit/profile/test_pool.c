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
    made.adjust = (struct tare_adjust){set, sleep, 0};
    made.overhead_ns.irq = (set + 4) * 1000;
    made.overhead_ns.user = (set + sleep + 4) * 1000;
    made.verification.samples = 3000;
    made.verification.conditions = 1U << TARE_LONE;
    return made;
}

static struct tare_profile failed(int64_t set, int64_t sleep)
{
    struct tare_profile made = result(set, sleep);
    made.status = TARE_REJECTED;
    made.verification.early = 17;
    return made;
}

#define SAYS_NOTHING (-1)

static int verdict(struct tare_profile profile, struct tare_profile later, bool verifying)
{
    if (!tare_profile_judge(&profile, &later, verifying))
        return SAYS_NOTHING;
    assert_int_equal(profile.health == TARE_HEALTH_OK, profile.health_reason[0] == '\0');
    return (int)profile.health;
}

static void assert_never_more(const struct tare_adjust *pooled, const struct tare_adjust *unit)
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
        tare_profile_pool(units, count, &pooled);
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
    units[0] = failed(1, 1);
    units[1] = result(121, 130);
    units[1].set.floor_ns = 160000;
    units[1].verification.reference = TARE_PIN;
    units[1].verification.conditions |= 1U << TARE_COLD;
    units[2] = result(125, 118);
    units[2].set.floor_ns = 168000;
    units[1].set.lateness.min_ns = units[1].sleep.lateness.min_ns = 1000;
    units[2].set.lateness.min_ns = units[2].sleep.lateness.min_ns = 2000;
    units[3] = result(2, 2);
    units[3].clock_hz = 1000;

    tare_profile_pool(units, 4, &pooled);
    assert_int_equal(pooled.status, TARE_VERIFIED);
    assert_int_equal(pooled.adjust.set, 121);
    assert_int_equal(pooled.adjust.sleep, 122);
    assert_int_equal(pooled.adjust_lone.set, TARE_UNMEASURED);
    assert_int_equal(pooled.overhead_ns.user, 247000);
    assert_int_equal(pooled.set.floor_ns, 168000);
    assert_int_equal(pooled.set.lateness.min_ns, 1000);
    assert_int_equal(pooled.sleep.lateness.min_ns, 2000);
    assert_int_equal(pooled.spread.units, 2);
    assert_int_equal(pooled.spread.total_max, 251);
    assert_int_equal(pooled.verification.samples, 6000);
    assert_int_equal(pooled.verification.reference, TARE_OWN_CLOCK);
    assert_int_equal(pooled.verification.conditions, 1U << TARE_LONE);
    assert_non_null(strstr(pooled.warnings.items[0], "another rate"));
}

static void early_firings_count_only_with_constants_no_larger(void **state)
{
    (void)state;
    struct tare_profile runaway = failed(121, 122);
    runaway.verification.early = 0;
    assert_int_equal(verdict(result(121, 122), runaway, true), SAYS_NOTHING);
    runaway.periodic[runaway.periodic_count++] =
        (struct tare_periodic){.adjusted = true, .runaway = true};
    assert_int_equal(verdict(result(121, 122), runaway, true), TARE_UNSAFE);
    assert_int_equal(verdict(result(121, 122), failed(121, 122), true), TARE_UNSAFE);
    assert_int_equal(verdict(result(121, 122), failed(100, 143), true), TARE_UNSAFE);
    assert_int_equal(verdict(result(121, 122), failed(144, 124), true), SAYS_NOTHING);
    assert_int_equal(verdict(result(121, 122), failed(100, 144), true), SAYS_NOTHING);
    assert_int_equal(verdict(result(121, 122), result(0, 0), true), SAYS_NOTHING);
}

static void noise_is_no_drift(void **state)
{
    (void)state;
    assert_int_equal(verdict(result(121, 122), result(127, 122), false), TARE_HEALTH_OK);
    assert_int_equal(verdict(result(121, 122), result(115, 122), false), TARE_HEALTH_OK);
    assert_int_equal(verdict(result(121, 122), result(137, 122), false), TARE_DRIFTED);
    assert_int_equal(verdict(result(121, 122), result(121, 160), false), TARE_DRIFTED);
}

static void a_known_slower_unit_is_no_drift(void **state)
{
    (void)state;
    static struct tare_profile units[2], pooled;
    units[0] = result(121, 122);
    units[1] = result(150, 122);
    tare_profile_pool(units, 2, &pooled);
    assert_int_equal(verdict(pooled, units[1], false), TARE_HEALTH_OK);
}

static void a_verification_shows_drift_by_its_lateness(void **state)
{
    (void)state;
    struct tare_profile profile = result(121, 122), check = profile;
    check.overhead_ns.irq = check.overhead_ns.user = TARE_UNMEASURED;
    profile.set.lateness.min_ns = 4000;
    check.set.lateness.min_ns = 8000;
    assert_int_equal(verdict(profile, check, true), TARE_HEALTH_OK);
    check.set.lateness.min_ns = 30000;
    assert_int_equal(verdict(profile, check, true), TARE_DRIFTED);
}

static void an_overhead_below_the_constant_is_unsafe(void **state)
{
    (void)state;
    struct tare_profile overlapping = result(30, 213);
    overlapping.overhead_ns.irq = 125000;
    assert_int_equal(verdict(result(121, 122), result(105, 138), false), TARE_UNSAFE);
    assert_int_equal(verdict(result(121, 122), result(121, 100), false), TARE_UNSAFE);
    assert_int_equal(verdict(result(121, 122), overlapping, false), TARE_UNSAFE);
}

static void a_pin_profile_survives_a_wider_guard(void **state)
{
    (void)state;
    struct tare_profile pin = result(125, 122), later = result(113, 122);
    pin.verification.reference = TARE_PIN;
    pin.guard_ns = 600;
    pin.overhead_ns.irq = 125600;
    pin.overhead_ns.user = 247600;
    later.guard_ns = 10000;
    later.overhead_ns.irq = 123000;
    later.overhead_ns.user = 245000;
    assert_int_equal(verdict(pin, later, false), TARE_HEALTH_OK);
}

static void weaker_evidence_changes_nothing(void **state)
{
    (void)state;
    struct tare_profile imported = result(20, 20), unsafe = result(121, 122);
    imported.status = TARE_UNVERIFIED;
    unsafe.health = TARE_UNSAFE;
    assert_int_equal(verdict(result(121, 122), imported, false), SAYS_NOTHING);
    assert_int_equal(verdict(result(121, 122), failed(20, 20), false), SAYS_NOTHING);
    assert_int_equal(verdict(unsafe, result(121, 122), true), SAYS_NOTHING);
}

static void a_quick_run_does_not_hide_another_units_survey(void **state)
{
    (void)state;
    static struct tare_profile units[2], pooled;
    units[0] = units[1] = result(121, 122);
    units[1].sleep.model.fitted = true;
    units[1].cost_ns.set = 55000;
    units[1].periodic[1].adjusted = true;
    units[1].periodic_count = 2;
    tare_profile_pool(units, 2, &pooled);
    assert_true(pooled.sleep.model.fitted);
    assert_int_equal(pooled.cost_ns.set, 55000);
    assert_int_equal(pooled.periodic_count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pooled_constants_are_early_for_no_unit),
        cmocka_unit_test(a_pool_claims_what_holds_for_all),
        cmocka_unit_test(early_firings_count_only_with_constants_no_larger),
        cmocka_unit_test(a_quick_run_does_not_hide_another_units_survey),
        cmocka_unit_test(noise_is_no_drift),
        cmocka_unit_test(a_known_slower_unit_is_no_drift),
        cmocka_unit_test(a_verification_shows_drift_by_its_lateness),
        cmocka_unit_test(an_overhead_below_the_constant_is_unsafe),
        cmocka_unit_test(a_pin_profile_survives_a_wider_guard),
        cmocka_unit_test(weaker_evidence_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
