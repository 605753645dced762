/* What a new result does to the profiles: it judges those before it, and makes the next. */
#include <stdlib.h>
#include <string.h>

#include "pool.h"
#include "revisions.h"

struct publication {
    struct tare_db *db;
    const struct tare_run *run;
    char unit[TARE_NAME_SIZE]; /* Where it was measured; empty for a plain import. */
    struct tare_profile result;
    int64_t result_id;
    int64_t best, current; /* The line's head before this result; 0 if it has none. */
};

/* Each unit has a verdict of its own, so that a good unit cannot clear what another found. */
static void record_verdict(struct publication *self, int64_t id, const struct tare_profile *judged)
{
    struct tare_db *db = self->db;
    const struct tare_value *values =
        VALUES(INT(id), TEXT(self->unit), TEXT(tare_health_name(judged->health)),
               TEXT(judged->health_reason));
    const int64_t changed =
        judged->health == TARE_HEALTH_OK
            ? tare_sql_exec(db,
                            "DELETE FROM verdicts WHERE profile = ? AND unit = ?"
                            " AND health <> 'unsafe'",
                            VALUES(INT(id), TEXT(self->unit)))
            : tare_sql_exec(db,
                            "INSERT INTO verdicts (profile, unit, health, reason)"
                            " VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE"
                            " SET health = ?3, reason = ?4 WHERE health NOT IN ('unsafe', ?3)",
                            values);
    if (changed)
        tare_note_profile(db, TARE_CHANGED_HEALTH, id);
}

/* Returns the profile's revision if the result has something to say about it, else 0. */
static int64_t judge(struct publication *self, int64_t id)
{
    struct tare_profile profile;
    tare_revision_load(self->db, id, &profile);
    if (profile.status == TARE_VERIFIED && self->result.status == TARE_UNVERIFIED)
        return 0;
    profile.health = TARE_HEALTH_OK;
    profile.health_reason[0] = '\0';
    const bool verifying = self->run->kind != TARE_RUN_CALIBRATE;
    if (!tare_profile_judge(&profile, &self->result, verifying))
        return 0;
    record_verdict(self, id, &profile);
    if (self->run->kind == TARE_RUN_VERIFY && id == self->current) {
        self->result.health = profile.health;
        TARE_TEXT_SET(self->result.health_reason, profile.health_reason);
    }
    return profile.revision;
}

static void insert_result(struct publication *self)
{
    char *body = tare_body_encode(self->db, &self->result);
    self->result_id =
        tare_sql_int(self->db, "INSERT INTO results (run, body) VALUES (?, ?) RETURNING id",
                     VALUES(INT(self->run->id), TEXT(body)));
    free(body);
}

#define POOL_VALUES(result) LINE_VALUES(result), TEXT(tare_standing_name((result)->status))
#define FROM_POOL " FROM pool JOIN results ON results.id = result WHERE " OF_LINE " AND status = ?5"

/* False if the result stands alone: it is rejected, or of no unit that is still there. */
static bool join_pool(struct publication *self)
{
    return self->result.status != TARE_REJECTED &&
           tare_sql_exec(
               self->db,
               "REPLACE INTO pool (board, clock, build, origin, status, unit, result)"
               " SELECT ?1, ?2, ?3, ?4, ?5, name, ?7 FROM units WHERE name = ?6",
               VALUES(POOL_VALUES(&self->result), TEXT(self->unit), INT(self->result_id)));
}

static void pool_results(struct publication *self, struct tare_profile *pooled)
{
    struct tare_db *db = self->db;
    const struct tare_value *line = VALUES(POOL_VALUES(&self->result));
    const size_t count = (size_t)tare_sql_int(db, "SELECT count(*)" FROM_POOL, line);
    struct tare_profile *results = calloc(count + 1, sizeof *results);
    if (!results) {
        tare_fail_memory(&db->failure);
        return;
    }
    struct tare_row row = tare_sql_query(db, "SELECT body" FROM_POOL " ORDER BY result DESC", line);
    for (size_t i = 0; i < count && tare_row_next(&row); i++)
        tare_body_decode(db, tare_row_text(&row), &results[i]);
    if (!db->failure.status)
        tare_profile_pool(results, count, pooled);
    free(results);
}

/* Another unit's early firings stand until that unit is calibrated again. It need not be in the
 * pool: it may only ever have verified. */
static void inherit_verdicts(struct publication *self, int64_t id)
{
    const struct tare_profile *result = &self->result;
    tare_sql_exec(self->db,
                  "INSERT INTO verdicts (profile, unit, health, reason)"
                  " SELECT ?, unit, health, reason FROM verdicts JOIN units ON name = unit"
                  " WHERE profile = ? AND health = 'unsafe' AND unit <> ?"
                  " AND board IN ('', ?) AND origin = ?",
                  VALUES(INT(id), INT(self->best), TEXT(self->unit), TEXT(result->board),
                         TEXT(tare_origin_name(result->origin))));
}

static int64_t insert_profile(struct publication *self, struct tare_profile *profile)
{
    profile->revision = self->result.revision;
    profile->run = self->run->id;
    profile->created_s = self->run->finished_s;
    char *body = tare_body_encode(self->db, profile);
    const int64_t id =
        tare_sql_int(self->db,
                     "INSERT INTO profiles (board, clock, build, origin, status, revision, body)"
                     " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
                     VALUES(POOL_VALUES(profile), INT(profile->revision), TEXT(body)));
    free(body);
    return id;
}

static void make_revision(struct publication *self)
{
    struct tare_db *db = self->db;
    struct tare_profile profile = self->result;
    const bool pooled = join_pool(self);
    if (pooled)
        pool_results(self, &profile);
    const int64_t id = insert_profile(self, &profile);
    tare_sql_exec(db,
                  "INSERT INTO sources (profile, run) SELECT ?, id FROM runs WHERE id IN (?, ?)",
                  VALUES(INT(id), INT(self->run->id), INT(self->run->request.paired_run)));
    if (pooled) {
        tare_sql_exec(db, "INSERT OR IGNORE INTO sources (profile, run) SELECT ?6, run" FROM_POOL,
                      VALUES(POOL_VALUES(&profile), INT(id)));
        inherit_verdicts(self, id);
    }
    tare_revision_elect(db, &profile);
    tare_note_profile(db, TARE_CHANGED_PROFILE, id);
}

static void look_up(struct publication *self)
{
    const struct tare_run *run = self->run;
    const int64_t measured = run->request.paired_run ? run->request.paired_run : run->id;
    struct tare_row row =
        tare_sql_query(self->db, "SELECT unit FROM runs WHERE id = ?", VALUES(INT(measured)));
    if (tare_row_next(&row))
        TARE_ROW_COPY(&row, self->unit);
    row = tare_sql_query(self->db, "SELECT best, current FROM heads WHERE " OF_LINE,
                         VALUES(LINE_VALUES(&self->result)));
    if (tare_row_next(&row)) {
        self->best = tare_row_int(&row);
        self->current = tare_row_int(&row);
    }
}

void tare_result_publish(struct tare_db *db, const struct tare_run *run,
                         const struct tare_profile *found)
{
    struct publication self = {.db = db, .run = run, .result = *found};
    struct tare_profile *result = &self.result;
    result->run = run->id;
    result->created_s = run->finished_s;
    if (run->kind != TARE_RUN_IMPORT)
        result->origin = run->origin;
    look_up(&self);

    if (*self.unit && self.best != self.current)
        judge(&self, self.best);
    const int64_t judged = *self.unit && self.current ? judge(&self, self.current) : 0;
    if (run->kind == TARE_RUN_VERIFY) {
        if (judged)
            result->revision = judged;
        insert_result(&self);
        return;
    }
    result->revision =
        1 + tare_sql_int(db, "SELECT max(revision) FROM profiles WHERE board = ? AND clock = ?",
                         VALUES(TEXT(result->board), TEXT(result->clock)));
    insert_result(&self);
    make_revision(&self);
}
