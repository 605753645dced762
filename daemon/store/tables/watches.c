#include "evidence.h"

#include <string.h>

#include "body.h"
#include "drift.h"
#include "pool.h"

#define NONE TARE_UNMEASURED
#define OF_UNIT OF_LINE " AND unit = ?5"
/* An unverified profile is held to every unit's results, and a verified one to verified ones. */
#define COMPARABLE "status IN ('verified', ?5)"

static void read_waits(struct tare_row *row, int64_t ns[TARE_WAITS])
{
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        ns[wait] = tare_row_int(row);
}

/* The calibration that follows a failure of the unit's own constants is a fresh start. A failed
 * experiment with larger ones is none, or it would hide a drift. */
static void forget_if_refuted(struct tare_db *db, const struct tare_profile *result,
                              struct tare_witness witness)
{
    const struct tare_value *values = VALUES(LINE_VALUES(result), TEXT(witness.unit));
    const struct tare_evidence evidence = tare_evidence_of(result, witness, TARE_VERIFIED);
    const int64_t id = tare_sql_int(db, "SELECT max(result) FROM pool WHERE " OF_UNIT, values);
    struct tare_profile calibration;
    if (!id)
        return;
    tare_result_load(db, id, &calibration);
    if (*evidence.fault || tare_ceiling_reached(&evidence.ceiling, &calibration) >= 0)
        tare_sql_exec(db, "DELETE FROM watches WHERE " OF_UNIT, values);
}

void tare_watches_fold(struct tare_db *db, int64_t id, const struct tare_profile *result,
                       struct tare_witness witness, bool accepted)
{
    const char *status = tare_standing_names[result->status];
    struct tare_watch watch = {{NONE, NONE}, {NONE, NONE}};
    if (result->status == TARE_REJECTED)
        forget_if_refuted(db, result, witness);
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        watch.latest_ns[wait] = tare_steady_overhead_ns(result, wait, witness.derived);
    if (!tare_waits_known(watch.latest_ns))
        return;

    struct tare_row row =
        tare_sql_query(db,
                       "SELECT baseline_set_ns, baseline_sleep_ns, accepted"
                       " FROM watches WHERE " OF_UNIT " AND status = ?6",
                       VALUES(LINE_VALUES(result), TEXT(witness.unit), TEXT(status)));
    int64_t verification = 0;
    if (tare_row_next(&row)) {
        read_waits(&row, watch.baseline_ns);
        verification = tare_row_int(&row);
    }
    /* A unit is held to its first calibration, so that a slow creep adds up. */
    if (accepted || (witness.derived && !tare_waits_known(watch.baseline_ns)))
        memcpy(watch.baseline_ns, watch.latest_ns, sizeof watch.baseline_ns);
    if (accepted || witness.derived)
        verification = witness.derived ? 0 : id;
    const bool suspect = !tare_waits_known(watch.baseline_ns) ||
                         tare_has_drifted(&watch, result, (char[TARE_NOTE_SIZE]){""});
    tare_sql_exec(db, "REPLACE INTO watches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  VALUES(LINE_VALUES(result), TEXT(witness.unit), TEXT(status), INT(id),
                         INT(watch.baseline_ns[TARE_SET]), INT(watch.baseline_ns[TARE_SLEEP]),
                         INT(watch.latest_ns[TARE_SET]), INT(watch.latest_ns[TARE_SLEEP]),
                         INT(suspect), INT(verification)));
}

static void note_acceptance(struct tare_db *db, struct tare_profile *profile)
{
    struct tare_row row = tare_sql_query(
        db,
        "SELECT accepted_s, accepted_by FROM evidence INDEXED BY evidence_accepted"
        " WHERE counts AND accepted_by <> '' AND " OF_LINE " ORDER BY accepted_s DESC LIMIT 1",
        VALUES(LINE_VALUES(profile)));
    if (tare_row_next(&row)) {
        profile->accepted_s = tare_row_int(&row);
        TARE_ROW_COPY(&row, profile->accepted_by);
    }
}

#define NAMED_MAX 3 /* Units in the reason for a drift. */

void tare_watches_judge(struct tare_db *db, struct tare_profile *profile)
{
    note_acceptance(db, profile);
    if (profile->health != TARE_HEALTH_OK)
        return;
    struct tare_row row = tare_sql_query(
        db,
        "SELECT baseline_set_ns, baseline_sleep_ns, latest_set_ns, latest_sleep_ns, unit,"
        " (SELECT run FROM evidence WHERE result = watches.result)"
        " FROM watches INDEXED BY watches_suspect WHERE suspect AND " OF_LINE " AND " COMPARABLE,
        VALUES(LINE_VALUES(profile), TEXT(tare_standing_names[profile->status])));
    char *reason = profile->health_reason;
    for (int named = 0; named <= NAMED_MAX && tare_row_next(&row);) {
        struct tare_watch watch;
        char how[TARE_NOTE_SIZE];
        read_waits(&row, watch.baseline_ns);
        read_waits(&row, watch.latest_ns);
        if (!tare_has_drifted(&watch, profile, how))
            continue;
        const char *unit = tare_row_text(&row);
        const long long run = tare_row_int(&row);
        profile->health = TARE_DRIFTED;
        if (named == 0)
            tare_text_format(reason, TARE_NOTE_SIZE, "on unit %s, %s (run %lld)", unit, how, run);
        else if (named < NAMED_MAX)
            tare_text_format(reason, TARE_NOTE_SIZE, "%s; also on unit %s (run %lld)", reason, unit,
                             run);
        else
            tare_text_format(reason, TARE_NOTE_SIZE, "%s; and on others", reason);
        named++;
    }
}

int64_t tare_watches_restate(struct tare_db *db, struct tare_profile *profile)
{
    struct tare_row row =
        tare_sql_query(db,
                       "SELECT accepted FROM watches INDEXED BY watches_accepted"
                       " WHERE accepted AND " OF_LINE " AND " COMPARABLE,
                       VALUES(LINE_VALUES(profile), TEXT(tare_standing_names[profile->status])));
    int64_t run = 0;
    for (struct tare_profile verification; tare_row_next(&row);) {
        tare_result_load(db, tare_row_int(&row), &verification);
        if (tare_pool_restate(profile, &verification))
            run = verification.run;
    }
    return run;
}
