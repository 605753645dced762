/* What changes profiles: a result, a retraction, an acceptance, or a unit that goes. */
#include "publish.h"

#include <stdlib.h>
#include <string.h>

#include "catalog.h"

#include "revisions.h"
#include "runs.h"

static int64_t current_of(struct tare_db *db, const struct tare_profile *line)
{
    return tare_sql_int(db, "SELECT current FROM heads WHERE " OF_LINE, VALUES(LINE_VALUES(line)));
}

static int64_t next_revision(struct tare_db *db, const struct tare_profile *line)
{
    return 1 + tare_sql_int(db, "SELECT max(revision) FROM profiles WHERE board = ? AND clock = ?",
                            VALUES(TEXT(line->board), TEXT(line->clock)));
}

static int64_t insert_profile(struct tare_db *db, struct tare_profile *profile)
{
    profile->revision = next_revision(db, profile);
    char *body = tare_body_encode(db, profile);
    const int64_t id = tare_sql_int(
        db,
        "INSERT INTO profiles (board, clock, build, origin, status, revision, body, crc32, as_of)"
        " VALUES (?, ?, ?, ?, ?, ?, ?7, crc32(?7), (SELECT max(id) FROM results)) RETURNING id",
        VALUES(LINE_VALUES(profile), TEXT(tare_standing_name(profile->status)),
               INT(profile->revision), TEXT(body)));
    free(body);
    tare_sql_exec(db,
                  "INSERT INTO sources (profile, run) SELECT ?1, id FROM runs"
                  " WHERE id IN (?2, (SELECT paired_run FROM runs WHERE id = ?2))",
                  VALUES(INT(id), INT(profile->run)));
    return id;
}

static void insert_result(struct tare_db *db, int64_t id, const struct tare_profile *result)
{
    char *body = tare_body_encode(db, result);
    tare_sql_exec(db, "INSERT INTO results (id, run, body, crc32) VALUES (?, ?, ?3, crc32(?3))",
                  VALUES(INT(id), INT(result->run), TEXT(body)));
    free(body);
}

/* Verified comes before unverified, then what the lab measured before what it was given. */
static int64_t merit_of(struct tare_db *db, int64_t profile)
{
    return tare_sql_int(db,
                        "SELECT 2 * (status = 'verified') + (status = 'verified' AND EXISTS"
                        " (SELECT 1 FROM sources JOIN runs ON runs.id = run"
                        " WHERE profile = profiles.id AND unit <> '')) + (status <> 'rejected')"
                        " FROM profiles WHERE id = ?",
                        VALUES(INT(profile)));
}

static void offer(struct tare_db *db, const struct tare_profile *line, int64_t id)
{
    const int64_t best =
        tare_sql_int(db, "SELECT best FROM heads WHERE " OF_LINE, VALUES(LINE_VALUES(line)));
    const int64_t merit = merit_of(db, id);
    if (merit > 0 && merit >= merit_of(db, best))
        tare_revision_elect(db, line, id);
}

/* A verification's result names the revision that it checked, and says what became of that. */
static void note_checked(struct tare_db *db, const struct tare_run *run,
                         struct tare_profile *result)
{
    struct tare_profile current;
    const int64_t id = current_of(db, result);
    if (!id)
        return;
    tare_revision_load(db, id, &current);
    if (run->request.adjust_given && current.health == TARE_HEALTH_OK)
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

void tare_result_publish(struct tare_db *db, const struct tare_run *run,
                         const struct tare_profile *found)
{
    struct tare_profile result = *found;
    result.run = run->id;
    result.created_s = run->finished_s;
    if (run->kind != TARE_RUN_IMPORT)
        result.origin = run->origin;
    result.noise_ns =
        tare_noise_ns(&result, tare_greater(result.overhead_ns.irq, result.overhead_ns.user));
    tare_build_adopt_id(db, result.board, &result.build);
    const int64_t id = 1 + tare_sql_int(db, "SELECT max(id) FROM results", NULL);
    if (run->request.trial) {
        insert_result(db, id, &result);
        return;
    }

    const enum tare_health was = tare_line_health(db, &result);
    const bool of_unit = tare_evidence_add(db, run, id, &result);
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
        if (of_unit && tare_pool_join(db, id, &result))
            tare_pool_load(db, &result);
        const int64_t profile = insert_profile(db, &result);
        offer(db, &result, profile);
        tare_note_profile(db, TARE_CHANGED_PROFILE, profile);
    }
    tare_line_note_health(db, &result, was);
}

#define NOT_RETRACTED                                               \
    " NOT EXISTS (SELECT 1 FROM sources JOIN runs ON runs.id = run" \
    " WHERE profile = profiles.id AND retracted_s)"

/* The revision for the pool of one status: an old one if it is the same, else a new one. */
static int64_t revision_of_pool(struct tare_db *db, const struct tare_profile *line,
                                enum tare_standing status)
{
    struct tare_profile pooled = *line, old;
    pooled.status = status;
    if (!tare_pool_load(db, &pooled))
        return 0;
    struct tare_row row =
        tare_sql_query(db,
                       "SELECT id FROM profiles JOIN sources ON profile = id WHERE " OF_LINE
                       " AND run = ?5 ORDER BY revision DESC",
                       VALUES(LINE_VALUES(line), INT(pooled.run)));
    while (tare_row_next(&row)) {
        const int64_t id = tare_row_int(&row);
        tare_revision_load(db, id, &old);
        if (old.status == status && old.spread.units == pooled.spread.units &&
            old.verification.samples == pooled.verification.samples &&
            tare_adjust_equal(old.adjust, pooled.adjust) &&
            tare_adjust_equal(old.adjust_lone, pooled.adjust_lone) &&
            memcmp(old.pad, pooled.pad, sizeof old.pad) == 0)
            return id;
    }
    return insert_profile(db, &pooled);
}

static void republish(struct tare_db *db, const struct tare_profile *line)
{
    const struct tare_value *values = VALUES(LINE_VALUES(line));
    const enum tare_health was = tare_line_health(db, line);
    const int64_t before = current_of(db, line);
    tare_evidence_recount(db, line);
    tare_sql_exec(db,
                  "UPDATE profiles SET pinned = 0, pinned_by = '' WHERE pinned AND " OF_LINE
                  " AND NOT" NOT_RETRACTED,
                  values);
    tare_sql_exec(db, "DELETE FROM heads WHERE " OF_LINE, values);

    /* Oldest first, as they came. Whatever has a unit that is still there is in a pool. */
    struct tare_row row = tare_sql_query(
        db, "SELECT id FROM profiles WHERE " OF_LINE " AND" NOT_RETRACTED " ORDER BY revision",
        values);
    while (tare_row_next(&row))
        offer(db, line, tare_row_int(&row));
    int64_t pooled = revision_of_pool(db, line, TARE_VERIFIED);
    if (pooled || (pooled = revision_of_pool(db, line, TARE_UNVERIFIED)))
        offer(db, line, pooled);

    const int64_t current = current_of(db, line);
    if (current || before)
        tare_note_profile(db, TARE_CHANGED_PROFILE, current ? current : before);
    tare_line_note_health(db, line, was);
}

static void republish_run(struct tare_db *db, int64_t run)
{
    struct tare_profile result;
    for (int64_t id = 0;
         (id = tare_sql_int(db, "SELECT min(id) FROM results WHERE run = ? AND id > ?",
                            VALUES(INT(run), INT(id))));) {
        tare_result_load(db, id, &result);
        republish(db, &result);
    }
}

enum tare_status tare_db_run_retract(struct tare_db *db, int64_t id, bool retracted, const char *by,
                                     struct tare_error *err)
{
    tare_sql_exec(db,
                  "UPDATE runs SET retracted_s = iif(?2, strftime('%s') + 0, 0),"
                  " retracted_by = iif(?2, ?3, '') WHERE id = ?1",
                  VALUES(INT(id), INT(retracted), TEXT(by)));
    republish_run(db, id);
    tare_note_run(db, TARE_CHANGED_RUN, id);
    return tare_sql_status(db, err);
}

enum tare_status tare_db_drift_accept(struct tare_db *db, const struct tare_profile *profile,
                                      const char *by, struct tare_error *err)
{
    const enum tare_health was = tare_line_health(db, profile);
    tare_sql_exec(db,
                  "UPDATE evidence SET accepted_s = strftime('%s') + 0, accepted_by = ?5"
                  " WHERE result IN (SELECT max(result) FROM evidence WHERE counts"
                  " AND present AND result = measured AND status <> 'rejected' AND " OF_LINE
                  " GROUP BY unit, status)",
                  VALUES(LINE_VALUES(profile), TEXT(by)));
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
        const struct tare_value *values = VALUES(LINE_VALUES(&line), TEXT(name));
        tare_sql_exec(db,
                      "UPDATE evidence SET present = 0, gone_at = (SELECT max(id) FROM results)"
                      " WHERE present AND " OF_LINE " AND unit = ?5",
                      values);
        tare_sql_exec(db, "DELETE FROM pool WHERE " OF_LINE " AND unit = ?5", values);
        tare_line_note_health(db, &line, was);
    }
}
