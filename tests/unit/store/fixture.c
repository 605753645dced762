#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>

#include "database.h"
#include "sql.h"

int open_database(void **state)
{
    struct tare_db *db = *state = malloc(sizeof *db);
    struct tare_error err;
    assert_ok(tare_database_open_writer(db, ":memory:", &err));
    struct tare_unit unit = {.name = "a", .link = "tcp:127.0.0.1:1", .hook_timeout_s = 1};
    assert_ok(tare_db_unit_add(db, &unit, &err));
    unit.name[0] = 'b';
    assert_ok(tare_db_unit_add(db, &unit, &err));
    return 0;
}

int close_database(void **state)
{
    tare_changes_free(tare_changes_take(*state));
    tare_sql_close(*state);
    free(*state);
    return 0;
}

struct tare_profile result_of(int64_t set, int64_t sleep)
{
    struct tare_profile result;
    tare_profile_init(&result);
    TARE_TEXT_SET(result.board, "mega");
    TARE_TEXT_SET(result.clock, "usec");
    result.status = TARE_VERIFIED;
    result.clock_hz = 1000000;
    result.tick_ns = result.guard_ns = 4000;
    result.adjust = (struct tare_adjusts){set, sleep, 0};
    result.overhead_ns.irq = set * 1000 + 4000;
    result.overhead_ns.user = (set + sleep) * 1000 + 4000;
    result.verification.samples = 1000;
    return result;
}

struct tare_profile early_result_of(int64_t set, int64_t sleep)
{
    struct tare_profile result = result_of(set, sleep);
    result.status = TARE_REJECTED;
    result.verification.early = 7;
    TARE_TEXT_SET(result.reason, "7 timers fired early");
    return result;
}

struct tare_profile faulty_result(void)
{
    struct tare_profile result = result_of(120, 100);
    result.status = TARE_REJECTED;
    result.verification.service_fault = true;
    return result;
}

int64_t queue_run(struct tare_db *db, const char *unit, enum tare_run_kind kind)
{
    struct tare_run run = {.kind = kind};
    TARE_TEXT_SET(run.unit, unit);
    assert_ok(tare_db_run_add(db, &run, NULL));
    return run.id;
}

int64_t claim_run(struct tare_db *db)
{
    struct tare_run run;
    struct tare_unit unit;
    assert_ok(tare_db_run_claim(db, &run, &unit, NULL));
    return run.id;
}

int64_t complete_run(struct tare_db *db, const char *unit, enum tare_run_kind kind,
                     struct tare_profile result)
{
    const int64_t id = queue_run(db, unit, kind);
    assert_int_equal(claim_run(db), id);
    struct tare_sample sample = {1000000, 5000};
    struct tare_series series = {.samples = &sample, .count = 1};
    const struct tare_outcome outcome = {
        .series = {.items = &series, .count = 1}, .results = &result, .result_count = 1};
    assert_ok(tare_db_run_finish(db, id, &outcome, NULL, NULL));
    return id;
}

int64_t import_result(struct tare_db *db, struct tare_profile result, int64_t paired_run)
{
    const struct tare_outcome outcome = {.results = &result, .result_count = 1};
    const struct tare_run_request request = {.paired_run = paired_run};
    int64_t original = 0, id;
    assert_ok(tare_db_original_append(db, &original, "x", 1, NULL));
    char identity[32];
    snprintf(identity, sizeof identity, "%lld", (long long)original);
    assert_ok(tare_db_import_add(db, &request, &outcome, original, identity, &id, NULL));
    return id;
}

struct tare_run run_of(struct tare_db *db, int64_t id)
{
    struct tare_run run;
    assert_ok(tare_db_run_get(db, id, &run, NULL));
    return run;
}

struct tare_profile best_profile(struct tare_db *db)
{
    const struct tare_profile_filter all = {"mega", "usec", "", ""};
    struct tare_profile profile;
    assert_ok(tare_db_profile_best(db, &all, &profile, NULL));
    return profile;
}
