/* Plays random histories on planted boards, and holds what a build would get to what they did. */
#include <stdlib.h>
#include <string.h>

#include "export.h"
#include "fixture.h"
#include "formats.h"
#include "plant.h"
#include "profile_json.h"

#define US 1000LL
#define HERE_UNITS 2 /* The last unit is in the other lab. */
#define UNITS 3
#define HISTORIES 80
#define STEPS 16

static const struct tare_profile_filter all = {"mega", "usec", "", ""};

/* The least that the boards themselves saw to be too much, in one run or one lab's export. */
struct sighting {
    int64_t run;
    bool retracted;
    struct plant_early early[TARE_WAITS][2];
};

struct lab {
    const char *name;
    struct tare_db *db;
    struct sighting sightings[STEPS + UNITS];
    size_t count;
    bool changed_units;
};

struct unit {
    struct lab *lab;
    char name[2];
    struct plant plant;
};

struct world {
    struct lab labs[2];
    struct unit units[UNITS];
    bool sound, drifted;
};

/* How often the histories came to what is checked. */
static struct {
    int served, bounded, gravities, cut_early, foreign_early;
} tally;

static void plant_boards(struct world *world)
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
        world->units[i].plant = board;
        for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
            world->units[i].plant.overhead_ns[wait] += i * plant_random(6 * US);
    }
    if (kind == 2)
        world->units[plant_random(HERE_UNITS)].plant.wait_ppm = -100 - plant_random(1000);
    if (kind == 3)
        world->units[plant_random(HERE_UNITS)].plant.period_ppm = -5000 - plant_random(100000);
    world->sound = kind == 1 || kind > 3;
}

static bool current_profile(const struct lab *lab, struct tare_profile *profile)
{
    return tare_db_profile_best(lab->db, &all, profile, NULL) == TARE_OK;
}

/* All that a client is told of the current profile; NULL if there is none. */
static char *current_json(const struct lab *lab)
{
    static struct tare_profile profile;
    cJSON *json = current_profile(lab, &profile) ? tare_profile_to_json(&profile) : NULL;
    char *text = cJSON_Print(json);
    cJSON_Delete(json);
    return text;
}

static void assert_unchanged(const struct lab *lab, char *before)
{
    char *after = current_json(lab);
    assert_string_equal(after ? after : "", before ? before : "");
    free(before);
    free(after);
}

/* The least of what the lab has seen, and has not retracted. */
static struct sighting all_seen(const struct lab *lab)
{
    struct sighting least = {0};
    for (const struct sighting *each = lab->sightings; each < lab->sightings + lab->count; each++)
        for (int i = 0; i < 2 * TARE_WAITS && !each->retracted; i++) {
            struct plant_early *to = &least.early[i / 2][i % 2], seen = each->early[i / 2][i % 2];
            if (seen.seen && (!to->seen || seen.net_ns < to->net_ns))
                *to = seen;
        }
    return least;
}

static bool saw_any(const struct sighting *sighting)
{
    return sighting->early[TARE_SET][true].seen || sighting->early[TARE_SLEEP][true].seen;
}

static void store(struct unit *unit, struct tare_run *run, bool cut_short)
{
    static const struct tare_error lost = {.status = TARE_ERR_LINK, .text = "the link closed"};
    struct tare_db *db = unit->lab->db;
    const struct tare_outcome outcome = {.results = &unit->plant.result, .result_count = 1};
    TARE_TEXT_SET(outcome.results->board, "mega");
    TARE_TEXT_SET(outcome.results->clock, "usec");
    TARE_TEXT_SET(run->unit, unit->name);
    assert_ok(tare_db_run_add(db, run, NULL));
    assert_int_equal(claim_run(db), run->id);
    if (cut_short)
        assert_ok(tare_db_run_salvage(db, run->id, &outcome, NULL));
    assert_ok(tare_db_run_finish(db, run->id, &outcome, cut_short ? &lost : NULL, NULL));
}

static void measure(struct unit *unit, struct tare_job job, bool trial, int64_t cut_after)
{
    static struct tare_profile stored;
    struct plant *plant = &unit->plant;
    struct lab *lab = unit->lab;
    const bool verifying = job.kind == TARE_VERIFY;
    if (verifying && !current_profile(lab, &stored))
        return;
    memset(plant->early, 0, sizeof plant->early);
    plant->cut_after = cut_after;
    plant_run(plant, job, verifying ? &stored : NULL);
    assert_string_equal(plant->fault.text, "");
    struct tare_run run = {.kind = verifying ? TARE_RUN_VERIFY : TARE_RUN_CALIBRATE,
                           .request.trial = trial};
    char *before = trial ? current_json(lab) : NULL;
    store(unit, &run, cut_after > 0);
    if (trial) {
        assert_unchanged(lab, before);
        return;
    }
    struct sighting *sighting = &lab->sightings[lab->count++];
    sighting->run = run.id;
    /* What a fault makes early ends with that fault. */
    if (!plant->result.verification.service_fault)
        memcpy(sighting->early, plant->early, sizeof plant->early);
    tally.cut_early += cut_after > 0 && saw_any(sighting);
}

static void carry(struct lab *from, struct lab *to)
{
    static struct tare_profile profile;
    struct tare_outcome outcome = {0};
    if (!current_profile(from, &profile))
        return;
    cJSON *json = tare_export_new(from->name);
    cJSON_AddItemToArray(cJSON_GetObjectItem(json, "profiles"), tare_profile_to_json(&profile));
    char *text = cJSON_Print(json);
    assert_ok(tare_export_read(text, strlen(text), &outcome, &(struct tare_error){0}));
    struct sighting *sighting = &to->sightings[to->count++];
    *sighting = all_seen(from);
    sighting->run = import_result(to->db, outcome.results[0], 0);
    tally.foreign_early += saw_any(sighting);
    tare_outcome_free(&outcome);
    cJSON_Delete(json);
    free(text);
}

/* A run that saw nothing, and was cut short, is refused. */
static void toggle_retraction(struct lab *lab, struct sighting *sighting)
{
    if (tare_db_run_retract(lab->db, sighting->run, !sighting->retracted, "root",
                            &(struct tare_error){0}) == TARE_OK)
        sighting->retracted = !sighting->retracted;
}

static void retract(struct lab *lab, bool and_undo)
{
    if (!lab->count)
        return;
    struct sighting *sighting = &lab->sightings[plant_random((int64_t)lab->count)];
    char *before = current_json(lab);
    toggle_retraction(lab, sighting);
    if (and_undo)
        toggle_retraction(lab, sighting);
    /* Once a unit has left, the pool that is made again lacks it. */
    if (and_undo && !lab->changed_units)
        assert_unchanged(lab, before);
    else
        free(before);
}

/* Removes it and adds it again, perhaps under another name; or changes its origin and back. */
static void replace(struct unit *unit)
{
    struct tare_db *db = unit->lab->db;
    struct tare_unit stored;
    assert_ok(tare_db_unit_get(db, unit->name, &stored, NULL));
    unit->lab->changed_units = true;
    if (plant_random(3) == 0) {
        struct tare_unit other = stored;
        other.origin = TARE_EMULATOR;
        assert_ok(tare_db_unit_update(db, &other, NULL));
        assert_ok(tare_db_unit_update(db, &stored, NULL));
        return;
    }
    assert_ok(tare_db_unit_remove(db, unit->name, NULL));
    unit->name[0] = stored.name[0] = (char)(unit->name[0] ^ (plant_random(2) ? 'a' ^ 'A' : 0));
    assert_ok(tare_db_unit_add(db, &stored, NULL));
}

static void drift(struct world *world, struct plant *plant)
{
    int64_t by_ns = plant_random(80 * US) - 40 * US;
    if (plant->overhead_ns[TARE_SET] + by_ns < 45 * US)
        return;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        plant->overhead_ns[wait] += by_ns;
    world->drifted = true;
}

static void take_a_step(struct world *world)
{
    struct unit *unit = &world->units[plant_random(UNITS)];
    struct lab *lab = unit->lab;
    const struct tare_adjusts guess = {plant_random(200), plant_random(100), 0};
    const bool trial = plant_random(8) == 0;
    const int64_t cut_after = plant_random(3) ? 0 : 1 + plant_random(24);
    struct tare_profile imported = result_of(guess.set, guess.sleep);
    switch (plant_random(19)) {
    case 0:
    case 1:
    case 2:
    case 3:
    case 4:
        measure(unit, (struct tare_job){.quick = true}, trial, plant_random(2) ? 0 : cut_after);
        break;
    case 5:
    case 6:
    case 7:
        measure(unit, (struct tare_job){.kind = TARE_VERIFY}, trial, cut_after);
        break;
    case 8:
        if (unit->plant.clock_hz == 1000000)
            measure(unit,
                    (struct tare_job){.kind = TARE_VERIFY, .adjust_given = true, .adjust = guess},
                    trial, cut_after);
        break;
    case 9:
        imported.status = TARE_UNVERIFIED;
        imported.verification.samples = 0;
        import_result(lab->db, imported, 0);
        break;
    case 10:
        /* It may be refused. */
        if (plant_random(3))
            tare_db_profile_pin(lab->db, "mega", "usec", 1 + plant_random(4), "", NULL);
        else
            assert_ok(tare_db_profile_unpin(lab->db, &all, NULL));
        break;
    case 11:
    case 12:
        retract(lab, plant_random(2));
        break;
    case 13:
        replace(unit);
        break;
    case 14:
    case 15:
        carry(lab, &world->labs[lab == world->labs]);
        break;
    default:
        drift(world, &unit->plant);
    }
}

/* As `gen` decides, with no --allow. */
static bool would_be_served(const struct lab *lab, struct tare_profile *profile)
{
    return current_profile(lab, profile) && profile->status == TARE_VERIFIED &&
           profile->health != TARE_UNSAFE;
}

/* The most that a format's file takes off a wait. */
static int64_t takes_ns(const char *format, const struct tare_bake *bake, enum tare_metric wait)
{
    const struct tare_constants constants = tare_bake_constants(bake, bake->entries);
    if (strcmp(format, "nuttx") == 0)
        return wait == TARE_SET ? constants.alarm_ns : TARE_UNMEASURED;
    if (strcmp(format, "xenomai") != 0 && strcmp(format, "evl") != 0)
        return tare_units_to_ns(tare_adjust_total(constants.adjust, wait, false) -
                                    constants.pad[wait],
                                constants.clock_hz);
    tally.gravities++;
    return tare_greater(
        tare_gravity_ns(&constants, TARE_GRAVITY_KERNEL),
        tare_gravity_ns(&constants, wait == TARE_SET ? TARE_GRAVITY_IRQ : TARE_GRAVITY_USER));
}

#define NAME_OF(name, traits, fits) #name,

static void assert_nothing_served_was_seen_early(const struct lab *lab)
{
    static const char *const formats[] = {TARE_FORMATS(NAME_OF)};
    static struct tare_profile profile;
    static struct tare_entry entry = {.board = "mega", .clock = "usec"};
    if (!would_be_served(lab, &profile))
        return;
    const struct sighting seen = all_seen(lab);
    tally.served++;
    tally.bounded += saw_any(&seen);
    entry.constants = profile.constants;
    for (size_t i = 0; i < 2 * TARE_COUNT(formats); i++) {
        const struct tare_bake bake = {&entry, 1, .lone = i % 2};
        if (!tare_format_fits(formats[i / 2], &bake, &(struct tare_error){0}))
            continue;
        for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
            const struct plant_early early = seen.early[wait][!bake.lone];
            if (early.seen && takes_ns(formats[i / 2], &bake, wait) >= early.net_ns)
                fail_msg("%s takes too much off a %s", formats[i / 2], tare_metric_names[wait]);
        }
    }
}

static void play(struct world *world)
{
    static struct tare_profile profile;
    const struct lab *here = &world->labs[0];
    for (int step = 0; step < STEPS; step++) {
        take_a_step(world);
        assert_nothing_served_was_seen_early(&world->labs[0]);
        assert_nothing_served_was_seen_early(&world->labs[1]);
    }
    assert_ok(tare_db_profile_unpin(here->db, &all, NULL));
    for (int unit = 0; unit < HERE_UNITS; unit++)
        measure(&world->units[unit], (struct tare_job){.quick = true}, false, 0);
    assert_nothing_served_was_seen_early(here);
    if (would_be_served(here, &profile) != world->sound)
        fail_msg("a sound board was refused, or a faulty one served: %s", profile.health_reason);
    if (world->sound && !world->drifted)
        assert_string_equal(profile.health_reason, "");
    for (int unit = 0; unit < HERE_UNITS && world->sound; unit++)
        assert_true(plant_least_ns(&world->units[unit].plant, profile.adjust, true) >=
                    tare_net_ns(&profile, TARE_ZERO_ADJUST, TARE_SET, false));
}

static void
a_build_never_gets_constants_that_were_seen_early_and_sound_boards_are_served(void **state)
{
    (void)state;
    static struct world world;
    for (unsigned seed = 1; seed <= HISTORIES; seed++) {
        srandom(seed);
        world = (struct world){.labs = {{.name = "here"}, {.name = "there"}},
                               .units = {{.lab = &world.labs[0], .name = "a"},
                                         {.lab = &world.labs[0], .name = "b"},
                                         {.lab = &world.labs[1], .name = "a"}}};
        for (size_t i = 0; i < TARE_COUNT(world.labs); i++)
            open_database((void **)&world.labs[i].db);
        plant_boards(&world);
        play(&world);
        for (int unit = 0; unit < UNITS; unit++)
            plant_free(&world.units[unit].plant);
        for (size_t i = 0; i < TARE_COUNT(world.labs); i++)
            close_database((void **)&world.labs[i].db);
    }
    print_message("served %d, of which %d after early timers; %d gravities; early in %d runs that "
                  "were cut short, and in %d exports\n",
                  tally.served, tally.bounded, tally.gravities, tally.cut_early,
                  tally.foreign_early);
    assert_true(tally.served > 5 * HISTORIES && tally.bounded > HISTORIES);
    assert_true(tally.gravities > 20 && tally.cut_early > 5 && tally.foreign_early > 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_build_never_gets_constants_that_were_seen_early_and_sound_boards_are_served),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
