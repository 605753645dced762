#include <stdlib.h>
#include <string.h>

#include "profile_json.h"
#include "unit.h"

static struct tare_profile profile, again;
static struct tare_error err;

/* Gives a distinct value to each int64_t from one member up to and with another. */
#define NUMBER(owner, first, last) number(&(owner).first, (const char *)(&(owner).last + 1))

static void number(void *from, const char *end)
{
    static int64_t next = -20;
    for (char *at = from; at < end; at += sizeof next) {
        next += 3;
        memcpy(at, &next, sizeof next);
    }
}

static void fill_wait(struct tare_wait *wait)
{
    NUMBER(*wait, lateness, histogram.width_ns);
    wait->histogram.bins = TARE_HISTOGRAM_BINS;
    NUMBER(wait->histogram, counts, above);
    wait->before.count = TARE_CURVE_POINTS;
    NUMBER(wait->before, points, points);
    wait->after.count = 2;
    NUMBER(wait->after, points[0], points[1]);
    wait->model.fitted = wait->model.good = true;
    NUMBER(wait->model, fixed_ns, residual_ns);
}

static void fill_precise(struct tare_profile *p)
{
    for (enum tare_cover cover = 0; cover < TARE_COVERS; cover++) {
        NUMBER(p->covers[cover], lead, lead);
        p->covers[cover].share = 0.25 * cover;
    }
    p->leads_tried = true;
    NUMBER(p->precise, counter_hz, spin);
    for (struct tare_load *load = p->load; load < p->load + TARE_CALLS; load++) {
        *load = (struct tare_load){.cpu_share = {0.0625, 0.5}};
        NUMBER(*load, masked_ns, shortest_period_ns);
    }
}

static void fill_check(struct tare_check *check)
{
    check->of = TARE_CHECK_BACKED_OFF;
    NUMBER(*check, adjust, early_by_ns);
    check->runaway = true;
    NUMBER(*check, lateness, lateness);
}

static void fill(struct tare_profile *p)
{
    tare_profile_init(p);
    TARE_TEXT_SET(p->board, "board");
    TARE_TEXT_SET(p->clock, "usec");
    TARE_TEXT_SET(p->reason, "4 \xc2\xb5s \"\\");
    TARE_TEXT_SET(p->health_reason, "early");
    assert_int_equal(tare_build_set(&p->build, "opt", "-Os", NULL), TARE_OK);
    assert_int_equal(tare_build_set(&p->build, "modules", "", NULL), TARE_OK);
    p->origin = TARE_EMULATOR;
    p->status = TARE_REJECTED;
    p->health = TARE_UNSAFE;
    p->pinned = p->retracted = true;
    NUMBER(*p, clock_hz, guard_ns);
    NUMBER(*p, revision, created_s);
    TARE_TEXT_SET(p->pinned_by, "user:a");
    TARE_TEXT_SET(p->accepted_by, "token:b");
    p->accepted_s = 1700000000;
    NUMBER(*p, spread, spread);
    TARE_TEXT_SET(p->source.lab, "lab");
    NUMBER(p->source, revision, created_s);
    NUMBER(*p, baked, noise_ns);
    fill_precise(p);
    p->check_count = 1;
    fill_check(p->checks);
    fill_wait(&p->set);
    fill_wait(&p->sleep);
    p->sleep.lateness.count = TARE_UNMEASURED;
    p->sleep.lateness.max_ns = INT64_MAX;
    p->verification.early_rate_bound = 0.001;
    p->verification.reference = TARE_PIN;
    p->verification.conditions = 1U << TARE_LONE | 1U << TARE_PERIODIC | 1U << TARE_COLD;
    NUMBER(p->verification, samples, early);
    p->verification.resolution_ns = 4000;
    NUMBER(p->verification, own_clock_bias_ns, latest_ns);
    p->verification.service_fault = true;
    p->rate = (struct tare_rate){102.6, 8, 15.25, -1.5};
    NUMBER(*p, breakdown_ns, relative);
    p->periodic_count = 2;
    p->periodic[0].mode = TARE_REARM_ABSOLUTE;
    p->periodic[1].adjusted = p->periodic[1].runaway = true;
    NUMBER(p->periodic[0], periods, jitter_ns);
    NUMBER(*p, board_time_ms, board_time_ms);
    tare_warn(&p->warnings, "one");
    tare_alert(p, "two");
}

static enum tare_status read_text(const char *text)
{
    cJSON *tree = tare_json_parse(text, strlen(text), &err);
    assert_non_null(tree);
    enum tare_status status = tare_profile_from_json(tree, &again, &err);
    cJSON_Delete(tree);
    return status;
}

static char *take_text(cJSON *tree)
{
    char *text = cJSON_PrintUnformatted(tree);
    assert_non_null(text);
    cJSON_Delete(tree);
    return text;
}

/* Bytes are compared, so that a member which the table lacks shows. */
static void assert_survives(void)
{
    char *text = take_text(tare_profile_to_json(&profile));
    assert_int_equal(read_text(text), TARE_OK);
    free(text);
    assert_memory_equal(&again, &profile, sizeof profile);
}

static void every_member_survives_the_round_trip(void **state)
{
    (void)state;
    fill(&profile);
    assert_survives();
}

static void what_was_not_measured_is_left_out(void **state)
{
    (void)state;
    tare_profile_init(&profile);
    profile.overhead_ns.user = 0;
    profile.created_s = 1700000000;
    char *text = take_text(tare_profile_to_json(&profile));
    assert_string_equal(text, "{\"schema\":1,\"status\":\"unverified\",\"origin\":\"hardware\","
                              "\"build\":{\"id\":\"unknown\",\"facts\":{}},"
                              "\"created_at\":\"2023-11-14T22:13:20Z\","
                              "\"overhead_ns\":{\"user\":0},\"warnings\":[]}");
    free(text);
    assert_survives();
}

static void a_summary_has_the_constants_and_no_curves(void **state)
{
    (void)state;
    fill(&profile);
    char *text = take_text(tare_profile_summary_to_json(&profile));
    assert_int_equal(read_text(text), TARE_OK);
    free(text);
    assert_memory_equal(&again.adjust, &profile.adjust, sizeof profile.adjust);
    assert_int_equal(again.floor_ns[TARE_SLEEP], profile.floor_ns[TARE_SLEEP]);
    assert_int_equal(again.set.before.count, 0);
}

static void a_malformed_profile_names_the_key(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"[]", "object"},
        {"{\"adjust\":{\"set\":1.5}}", "adjust"},
        {"{\"rate\":7}", "rate"},
        {"{\"origin\":\"moon\"}", "origin"},
        {"{\"created_at\":\"today\"}", "created_at"},
        {"{\"build\":{\"facts\":{\"A\":\"b\"}}}", "build"},
        {"{\"periodic\":[{},{},{},{},{},{},{}]}", "periodic"},
    };
    for (size_t i = 0; i < TARE_COUNT(CASES); i++) {
        assert_int_equal(read_text(CASES[i][0]), TARE_ERR_INVALID);
        assert_non_null(strstr(err.text, CASES[i][1]));
    }
    assert_int_equal(read_text("{\"schema\":2}"), TARE_ERR_REFUSED);
    assert_int_equal(read_text("{\"schema\":1,\"a_later_key\":[]}"), TARE_OK);
}

static int allocations_left;

static void *scarce_malloc(size_t size)
{
    return allocations_left-- == 0 ? NULL : malloc(size);
}

static void a_failed_allocation_gives_nothing_rather_than_a_part(void **state)
{
    (void)state;
    fill(&profile);
    profile.set.before.count = profile.sleep.before.count = 0;
    profile.set.histogram.bins = profile.sleep.histogram.bins = 1;
    cJSON_InitHooks(&(cJSON_Hooks){scarce_malloc, free});
    cJSON *tree = NULL;
    for (int allowed = 0; !tree; allowed++) {
        allocations_left = allowed;
        tree = tare_profile_to_json(&profile);
    }
    cJSON_InitHooks(NULL);
    cJSON_Delete(tree);
    assert_true(allocations_left >= 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_member_survives_the_round_trip),
        cmocka_unit_test(what_was_not_measured_is_left_out),
        cmocka_unit_test(a_summary_has_the_constants_and_no_curves),
        cmocka_unit_test(a_malformed_profile_names_the_key),
        cmocka_unit_test(a_failed_allocation_gives_nothing_rather_than_a_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
