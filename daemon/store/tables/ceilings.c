#include "evidence.h"

#include "body.h"

#define OF_STATUS OF_LINE " AND status = ?5"
#define STATUS_VALUES(line, status) LINE_VALUES(line), TEXT(tare_standing_names[status])

static void lower(struct tare_db *db, const struct tare_profile *line, enum tare_standing status,
                  const struct tare_evidence *evidence)
{
    for (int i = 0; i < TARE_CASES; i++)
        if (evidence->ceiling.ns[i] != TARE_UNMEASURED)
            tare_sql_exec(db,
                          "INSERT INTO ceilings VALUES (?, ?, ?, ?, ?, ?, ?7, ?8, ?9, crc32(?7))"
                          " ON CONFLICT DO UPDATE SET ns = ?7, cause = ?8, by_overhead = ?9,"
                          " crc32 = crc32(?7) WHERE ?7 < ns",
                          VALUES(STATUS_VALUES(line, status), TEXT(tare_case_names[i]),
                                 INT(evidence->ceiling.ns[i]), TEXT(evidence->causes[i]),
                                 INT(evidence->by_overhead[i])));
}

/* A calibration ends the faults that were seen before it, except on other units that are still
 * there: each of those has to pass by itself. An export ends only those of its own lab. */
static void end_faults(struct tare_db *db, int64_t id, const struct tare_profile *result,
                       enum tare_standing status)
{
    tare_sql_exec(db,
                  "DELETE FROM faults WHERE " OF_STATUS " AND (SELECT iif(pass.unit = '',"
                  " lab = ?7 AND revision < ?8, fault.measured < pass.measured"
                  " AND (fault.unit = pass.unit OR NOT fault.present))"
                  " FROM evidence AS fault, evidence AS pass"
                  " WHERE fault.result = faults.result AND pass.result = ?6)",
                  VALUES(STATUS_VALUES(result, status), INT(id), TEXT(result->source.lab),
                         INT(result->source.revision)));
}

void tare_ceilings_fold(struct tare_db *db, int64_t id, const struct tare_profile *result,
                        struct tare_witness witness)
{
    for (enum tare_standing status = TARE_VERIFIED; status < TARE_REJECTED; status++) {
        const struct tare_evidence evidence = tare_evidence_of(result, witness, status);
        lower(db, result, status, &evidence);
        if (*evidence.fault)
            tare_sql_exec(db, "REPLACE INTO faults VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                          VALUES(STATUS_VALUES(result, status), INT(id),
                                 TEXT(*witness.unit ? "" : result->source.lab),
                                 INT(result->source.revision), TEXT(evidence.fault)));
        else if (witness.derived && result->status != TARE_REJECTED &&
                 tare_is_comparable(result, status))
            end_faults(db, id, result, status);
    }
}

struct tare_evidence tare_ceilings_load(struct tare_db *db, const struct tare_profile *profile)
{
    const enum tare_standing status =
        profile->status == TARE_VERIFIED ? TARE_VERIFIED : TARE_UNVERIFIED;
    struct tare_evidence evidence = {.ceiling = TARE_NO_CEILING};
    struct tare_row row = tare_sql_query(
        db, "SELECT way, intact(ns, crc32), cause, by_overhead FROM ceilings WHERE " OF_STATUS,
        VALUES(STATUS_VALUES(profile, status)));
    while (tare_row_next(&row)) {
        const int way = TARE_NAME_INDEX(tare_case_names, tare_row_text(&row));
        if (way < 0) {
            tare_fail(&db->failure, TARE_ERR_SYSTEM, "a stored ceiling is damaged");
            break;
        }
        evidence.ceiling.ns[way] = tare_row_int(&row);
        TARE_ROW_COPY(&row, evidence.causes[way]);
        evidence.by_overhead[way] = tare_row_int(&row);
    }
    row = tare_sql_query(
        db,
        "SELECT cause FROM faults WHERE " OF_STATUS " UNION ALL"
        " SELECT printf('an earlier release found it unsafe, for a fault (run %d)', fault_run)"
        " FROM profiles WHERE " OF_LINE " AND revision = ?6"
        " AND (SELECT NOT retracted_s FROM runs WHERE id = fault_run) LIMIT 1",
        VALUES(STATUS_VALUES(profile, status), INT(profile->revision)));
    if (tare_row_next(&row))
        TARE_ROW_COPY(&row, evidence.fault);
    return evidence;
}
