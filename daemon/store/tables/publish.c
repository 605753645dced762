
#include <stdlib.h>

#include "drift.h"
#include "evidence.h"
#include "pool.h"
#include "revisions.h"

/* Verified comes before unverified, then what the lab measured before what it was given. */
#define MERIT                                                              \
    "iif(status = 'verified', 3 + EXISTS (SELECT 1 FROM sources JOIN runs" \
    " ON runs.id = run WHERE profile = profiles.id"                        \
    " AND (kind = 'calibrate' OR paired_run)), status = 'unverified')"

static int64_t next_revision(struct tare_db *db, const struct tare_profile *line)
{
    return 1 + tare_sql_int(db, "SELECT max(revision) FROM profiles WHERE board = ? AND clock = ?",
                            VALUES(TEXT(line->board), TEXT(line->clock)));
}

/* `accepted_run` is the verification whose lateness it states, or 0. */
static int64_t insert_profile(struct tare_db *db, struct tare_profile *profile,
                              int64_t accepted_run)
{
    profile->revision = next_revision(db, profile);
    char *body = tare_body_encode(db, profile);
    const int64_t id = tare_sql_int(
        db,
        "INSERT INTO profiles (board, clock, build, origin, status, revision, body, crc32)"
        " VALUES (?, ?, ?, ?, ?, ?, ?7, crc32(?7)) RETURNING id",
        VALUES(LINE_VALUES(profile), TEXT(tare_standing_names[profile->status]),
               INT(profile->revision), TEXT(body)));
    free(body);
    tare_sql_exec(db,
                  "INSERT INTO sources (profile, run) SELECT ?1, id FROM runs"
                  " WHERE id IN (?2, ?3, (SELECT paired_run FROM runs WHERE id = ?2))",
                  VALUES(INT(id), INT(profile->run), INT(accepted_run)));
    return id;
}

static void insert_result(struct tare_db *db, int64_t id, const struct tare_profile *result)
{
    char *body = tare_body_encode(db, result);
    tare_sql_exec(db, "INSERT INTO results (id, run, body, crc32) VALUES (?, ?, ?3, crc32(?3))",
                  VALUES(INT(id), INT(result->run), TEXT(body)));
    free(body);
}

static int64_t best_of(struct tare_db *db, const struct tare_profile *line)
{
    return tare_sql_int(db, "SELECT best FROM heads WHERE " OF_LINE, VALUES(LINE_VALUES(line)));
}

static int64_t merit_of(struct tare_db *db, int64_t profile)
{
    return tare_sql_int(db, "SELECT " MERIT " FROM profiles WHERE id = ?", VALUES(INT(profile)));
}

static void offer(struct tare_db *db, const struct tare_profile *line, int64_t id)
{
    const int64_t merit = merit_of(db, id);
    if (merit > 0 && merit >= merit_of(db, best_of(db, line)))
        tare_revision_elect(db, line, id);
}

static void add_revision(struct tare_db *db, struct tare_profile *profile, int64_t accepted_run)
{
    const int64_t id = insert_profile(db, profile, accepted_run);
    offer(db, profile, id);
    tare_note_profile(db, id);
}

/* A verification's result names the revision that it checked, and says what became of that. */
static void note_checked(struct tare_db *db, const struct tare_run *run,
                         struct tare_profile *result)
{
    struct tare_profile current;
    if (!tare_line_current(db, result, &current) ||
        (run->request.adjust_given && current.health == TARE_HEALTH_OK))
        return;
    result->revision = current.revision;
    result->health = current.health;
    TARE_TEXT_SET(result->health_reason, current.health_reason);
}

static bool is_outdated_capture(struct tare_db *db, int64_t id)
{
    return tare_sql_int(db,
                        "SELECT count(*) FROM evidence AS own JOIN evidence AS later USING (board,"
                        " clock, build, origin, unit) WHERE own.result = ? AND later.counts"
                        " AND later.derived AND later.status = 'verified'"
                        " AND later.measured > own.measured",
                        VALUES(INT(id)));
}

/* Fills in what the store knows of a result, and returns the number that it will have. */
static int64_t prepare(struct tare_db *db, const struct tare_run *run, struct tare_profile *result)
{
    result->run = run->id;
    result->created_s = run->finished_s;
    if (run->kind != TARE_RUN_IMPORT)
        result->origin = run->origin;
    result->noise_ns =
        tare_noise_ns(result, tare_greater(result->overhead_ns.irq, result->overhead_ns.user));
    tare_build_adopt_id(db, result->board, &result->build);
    return 1 + tare_sql_int(db, "SELECT max(id) FROM results", NULL);
}

void tare_result_publish(struct tare_db *db, const struct tare_run *run,
                         const struct tare_profile *found)
{
    struct tare_profile result = *found;
    const int64_t id = prepare(db, run, &result);
    if (run->request.trial) {
        insert_result(db, id, &result);
        return;
    }

    const enum tare_health was = tare_line_health(db, &result);
    const bool pooled = tare_evidence_add(db, run, id, &result, true);
    if (run->kind == TARE_RUN_VERIFY) {
        note_checked(db, run, &result);
        insert_result(db, id, &result);
    } else if (run->request.paired_run && is_outdated_capture(db, id)) {
        tare_alert(
            &result,
            "the unit has been calibrated since this capture's run, so it makes no new revision");
        insert_result(db, id, &result);
    } else {
        result.revision = next_revision(db, &result);
        insert_result(db, id, &result);
        /* A capture may be of a run from before the early timers, so it mends no unsafe profile. */
        if (pooled)
            tare_pool_load(db, &result, !run->request.paired_run || was != TARE_UNSAFE);
        add_revision(db, &result,
                     result.status == TARE_REJECTED ? 0 : tare_watches_restate(db, &result));
    }
    tare_line_note_health(db, &result, was);
}

void tare_result_salvage(struct tare_db *db, const struct tare_run *run,
                         const struct tare_profile *found)
{
    struct tare_profile result = *found, current;
    const int64_t id = prepare(db, run, &result);
    const bool has_current = tare_line_current(db, &result, &current);
    const enum tare_health was = has_current ? current.health : TARE_HEALTH_OK;
    const struct tare_ceiling firings = tare_ceiling_of_firings(&result);
    bool against = result.verification.service_fault;
    for (int i = 0; i < TARE_CASES; i++)
        against |= firings.ns[i] != TARE_UNMEASURED;
    if (has_current && !against) {
        const struct tare_witness witness = {run->unit, run->kind != TARE_RUN_VERIFY};
        const struct tare_evidence evidence = tare_evidence_of(&result, witness, current.status);
        tare_judge(&current, &evidence);
        against = current.health == TARE_UNSAFE;
    }
    if (!against || run->request.trial)
        return;
    insert_result(db, id, &result);
    tare_evidence_add(db, run, id, &result, false);
    tare_line_note_health(db, &result, was);
}

/* The revision for the pool of one status. An old one serves if it is of the same results, unless
 * it was kept under a ceiling that has since been lifted. */
static int64_t revision_of_pool(struct tare_db *db, const struct tare_profile *line,
                                enum tare_standing status)
{
    struct tare_profile pooled = *line, old;
    pooled.status = status;
    if (!tare_pool_load(db, &pooled, true))
        return 0;
    const int64_t accepted_run = tare_watches_restate(db, &pooled);
    struct tare_row row =
        tare_sql_query(db,
                       "SELECT id FROM profiles JOIN sources ON profile = id WHERE " OF_LINE
                       " AND run = ?5 AND NOT " RETRACTED " AND (?6 = 0 OR EXISTS (SELECT 1"
                       " FROM sources WHERE profile = profiles.id AND run = ?6)) ORDER BY revision",
                       VALUES(LINE_VALUES(line), INT(pooled.run), INT(accepted_run)));
    while (tare_row_next(&row)) {
        const int64_t id = tare_row_int(&row);
        tare_revision_load(db, id, &old);
        if (tare_pool_stands_for(&old, &pooled))
            return id;
    }
    return insert_profile(db, &pooled, accepted_run);
}

void tare_line_republish(struct tare_db *db, const struct tare_profile *line)
{
    const struct tare_value *values = VALUES(LINE_VALUES(line));
    const char *current_sql = "SELECT current FROM heads WHERE " OF_LINE;
    const enum tare_health was = tare_line_health(db, line);
    const int64_t before = tare_sql_int(db, current_sql, values);
    tare_evidence_refold(db, line);
    tare_sql_exec(db, "DELETE FROM heads WHERE " OF_LINE, values);

    /* Whatever has a unit that is still there is in a pool, which then takes its place. */
    offer(db, line,
          tare_sql_int(db,
                       "SELECT id FROM profiles WHERE " OF_LINE " AND NOT " RETRACTED
                       " ORDER BY " MERIT " DESC, revision DESC",
                       values));
    int64_t pooled = revision_of_pool(db, line, TARE_VERIFIED);
    if (pooled || (pooled = revision_of_pool(db, line, TARE_UNVERIFIED)))
        offer(db, line, pooled);

    const int64_t current = tare_sql_int(db, current_sql, values);
    if (current || before)
        tare_note_profile(db, current ? current : before);
    tare_line_note_health(db, line, was);
}

enum tare_status tare_db_drift_accept(struct tare_db *db, const struct tare_profile *profile,
                                      const char *by, struct tare_error *err)
{
    const enum tare_health was = tare_line_health(db, profile);
    struct tare_profile best;
    tare_evidence_accept(db, profile, by);
    tare_revision_body(db, best_of(db, profile), &best);
    const int64_t accepted_run = tare_watches_restate(db, &best);
    if (accepted_run)
        add_revision(db, &best, accepted_run);
    tare_line_note_health(db, profile, was);
    return tare_sql_status(db, err);
}

void tare_unit_withdraw(struct tare_db *db, const char *name)
{
    const char *next = "SELECT result FROM evidence WHERE unit = ?1 AND present AND NOT EXISTS"
                       " (SELECT 1 FROM units WHERE name = ?1 AND board IN ('', evidence.board)"
                       " AND origin = evidence.origin) LIMIT 1";
    struct tare_profile line;
    for (int64_t id; (id = tare_sql_int(db, next, VALUES(TEXT(name))));) {
        tare_result_load(db, id, &line);
        const enum tare_health was = tare_line_health(db, &line);
        tare_evidence_withdraw(db, &line, name);
        tare_line_note_health(db, &line, was);
    }
}
