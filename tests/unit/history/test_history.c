/* Plays random histories on planted boards, and holds what a build would get to what they did. */
#include <stdlib.h>
#include <string.h>

#include "ceiling.h"
#include "fixture.h"
#include "plant.h"

#define US 1000LL
#define UNITS 2
#define HISTORIES 60
#define STEPS 10

static const char *const names[UNITS] = {"a", "b"};
static const struct tare_profile_filter all = {"mega", "usec", "", ""};

struct lab {
    struct tare_db *db;
    struct plant units[UNITS];
    bool sound, drifted;
    int served; /* How often a build would have got constants. */
};

static void plant_boards(struct lab *lab)
{
    const int64_t ticks_ns[] = {1000, 4000, 8000};
    struct plant board = {.clock_hz = 1000000,
                          .tick_ns = ticks_ns[plant_random(3)],
                          .read_ns = 500 + plant_random(15 * US),
                          .floor_ns = plant_random(40 * US)};
    board.overhead_ns[TARE_SET] = 60 * US + plant_random(80 * US);
    board.overhead_ns[TARE_SLEEP] = board.overhead_ns[TARE_SET] + plant_random(100 * US);
    board.chained_ns = plant_random(3) ? 0 : 20 * US;
    const int64_t kind = plant_random(10);
    if (kind <= 1) /* It counts ticks, and its stopwatch is fine, or is that count. */
        board = (struct plant){.clock_hz = 1000,
                               .tick_ns = 1000 * US,
                               .watch_ns = kind ? US : 0,
                               .read_ns = US,
                               .overhead_ns = {-970 * US, -950 * US}};
    for (int i = 0; i < UNITS; i++) {
        lab->units[i] = board;
        for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
            lab->units[i].overhead_ns[wait] += i * plant_random(6 * US);
    }
    if (kind == 2)
        lab->units[plant_random(UNITS)].wait_ppm = -100 - plant_random(1000);
    if (kind == 3)
        lab->units[plant_random(UNITS)].period_ppm = -5000 - plant_random(100000);
    lab->sound = kind == 1 || kind > 3;
}

static bool current_profile(struct lab *lab, struct tare_profile *profile)
{
    return tare_db_profile_best(lab->db, &all, profile, NULL) == TARE_OK;
}

static void run(struct lab *lab, int unit, struct tare_job job)
{
    static struct tare_profile stored;
    struct plant *plant = &lab->units[unit];
    const bool verifying = job.kind == TARE_VERIFY;
    if (verifying && !current_profile(lab, &stored))
        return;
    plant_run(plant, job, verifying ? &stored : NULL);
    assert_string_equal(plant->fault.text, "");
    TARE_TEXT_SET(plant->result.board, "mega");
    TARE_TEXT_SET(plant->result.clock, "usec");
    complete_run(lab->db, names[unit], verifying ? TARE_RUN_VERIFY : TARE_RUN_CALIBRATE,
                 plant->result);
}

static void drift(struct lab *lab, struct plant *plant)
{
    int64_t by_ns = plant_random(80 * US) - 40 * US;
    if (plant->overhead_ns[TARE_SET] + by_ns < 45 * US)
        return;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        plant->overhead_ns[wait] += by_ns;
    lab->drifted = true;
}

static void take_a_step(struct lab *lab)
{
    const int unit = (int)plant_random(UNITS);
    const struct tare_adjusts guess = {plant_random(200), plant_random(100), 0};
    struct tare_profile imported = result_of(guess.set, guess.sleep);
    switch (plant_random(11)) {
    case 0:
    case 1:
    case 2:
        run(lab, unit, (struct tare_job){.quick = true});
        break;
    case 3:
    case 4:
        run(lab, unit, (struct tare_job){.kind = TARE_VERIFY});
        break;
    case 5:
        if (lab->units[unit].clock_hz == 1000000)
            run(lab, unit,
                (struct tare_job){.kind = TARE_VERIFY, .adjust_given = true, .adjust = guess});
        break;
    case 6:
        imported.status = TARE_UNVERIFIED;
        imported.verification.samples = 0;
        import_result(lab->db, imported, 0);
        break;
    case 7:
        /* It may be refused. */
        tare_db_profile_pin(lab->db, "mega", "usec", 1 + plant_random(4), "", NULL);
        break;
    case 8:
        assert_ok(tare_db_profile_unpin(lab->db, &all, NULL));
        break;
    default:
        drift(lab, &lab->units[unit]);
    }
}

/* As `gen` decides, with no --allow. */
static bool would_be_served(struct lab *lab, struct tare_profile *profile)
{
    return current_profile(lab, profile) && profile->status == TARE_VERIFIED &&
           profile->health != TARE_UNSAFE;
}

static void assert_nothing_served_was_seen_early(struct lab *lab)
{
    static struct tare_profile profile;
    if (!would_be_served(lab, &profile))
        return;
    lab->served++;
    for (const struct plant *plant = lab->units; plant < lab->units + UNITS; plant++) {
        for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
            const struct plant_early *alone = &plant->early[wait][false],
                                     *any = &plant->early[wait][true];
            int64_t net_ns = tare_net_ns(&profile, profile.adjust, wait, false);
            assert_true(!any->seen || net_ns < any->net_ns);
            assert_true(!alone->seen ||
                        tare_net_ns(&profile, tare_constants_lone(&profile.constants), wait,
                                    false) < alone->net_ns);
        }
    }
}

static void play(struct lab *lab)
{
    static struct tare_profile profile;
    plant_boards(lab);
    for (int step = 0; step < STEPS; step++) {
        take_a_step(lab);
        assert_nothing_served_was_seen_early(lab);
        if (lab->sound && !lab->drifted && current_profile(lab, &profile) &&
            profile.status == TARE_VERIFIED && profile.spread.units == UNITS)
            assert_string_equal(profile.health_reason, "");
    }
    assert_ok(tare_db_profile_unpin(lab->db, &all, NULL));
    for (int unit = 0; unit < UNITS; unit++)
        run(lab, unit, (struct tare_job){.quick = true});
    assert_nothing_served_was_seen_early(lab);
    if (would_be_served(lab, &profile) != lab->sound)
        fail_msg("a sound board was refused, or a faulty one served: %s", profile.health_reason);
    for (int unit = 0; unit < UNITS && lab->sound; unit++)
        assert_true(plant_least_ns(&lab->units[unit], profile.adjust, true) >=
                    tare_net_ns(&profile, TARE_ZERO_ADJUST, TARE_SET, false));
}

static void
a_build_never_gets_constants_that_were_seen_early_and_sound_boards_are_served(void **state)
{
    (void)state;
    static struct lab lab;
    int served = 0;
    for (unsigned seed = 1; seed <= HISTORIES; seed++) {
        srandom(seed);
        lab = (struct lab){0};
        open_database((void **)&lab.db);
        play(&lab);
        served += lab.served;
        for (int unit = 0; unit < UNITS; unit++)
            plant_free(&lab.units[unit]);
        close_database((void **)&lab.db);
    }
    assert_true(served > 3 * HISTORIES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_build_never_gets_constants_that_were_seen_early_and_sound_boards_are_served),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
