/* A pull request's image stays on the board after its trial, and must make no profile. */
#include "runs.h"

/* Of the unit ?1, by its name or its link. */
#define IS_ITS_OWN "(unit = ?1 OR link = (SELECT link FROM units WHERE name = ?1 AND link <> ''))"

/* Its unit is gone, and the unit ?1 came after it and has not been flashed on purpose since. */
#define MAY_BE_RENAMED                                                                        \
    "(NOT EXISTS (SELECT 1 FROM units WHERE name = unit AND added_after_run < run)"           \
    " AND run <= (SELECT added_after_run FROM units WHERE name = ?1)"                         \
    " AND EXISTS (SELECT 1 FROM runs WHERE id = run AND (?2 = '' OR runs.board IN ('', ?2)))" \
    " AND NOT EXISTS (SELECT 1 FROM runs WHERE runs.unit = ?1 AND id > run AND flash <> ''"   \
    "  AND NOT trial AND status IN ('done', 'rejected')))"

/* Only trials have stated these facts, so they tell the image wherever it answers. */
#define IS_UNIQUE                                                          \
    "(facts <> '' AND NOT EXISTS (SELECT 1 FROM trusted_images AS trusted" \
    " WHERE has_lines(trusted.facts, trial_images.facts)))"

/* To release with sqlite3_free(). NULL if there are none, or after a failure. */
static char *print_facts(struct tare_db *db, const struct tare_build *build)
{
    sqlite3_str *text = sqlite3_str_new(db->handle);
    TARE_EACH_FACT (fact, build)
        sqlite3_str_appendf(text, "%s%s=%s", fact == build->facts ? "" : "\n", fact->key,
                            fact->value);
    if (sqlite3_str_errcode(text) != SQLITE_OK)
        tare_fail_memory(&db->failure);
    return sqlite3_str_finish(text);
}

void tare_trial_image_add(struct tare_db *db, int64_t run, const struct tare_unit *unit)
{
    tare_sql_exec(db, "INSERT OR REPLACE INTO trial_images VALUES (?, ?, ?, '')",
                  VALUES(INT(run), TEXT(unit->name), TEXT(unit->link)));
}

void tare_db_image_left(struct tare_db *db, const struct tare_run *trial,
                        const struct tare_build *flashed)
{
    char *facts = flashed ? print_facts(db, flashed) : NULL;
    if (facts)
        tare_sql_exec(db, "UPDATE trial_images SET facts = ?2 WHERE run = ?1",
                      VALUES(INT(trial->id), TEXT(facts)));
    else if (!flashed && trial->attempts == 1)
        tare_sql_exec(db, "DELETE FROM trial_images WHERE run = ?", VALUES(INT(trial->id)));
    sqlite3_free(facts);
}

void tare_db_image_trust(struct tare_db *db, const struct tare_run *run,
                         const struct tare_build *stated)
{
    char *facts = print_facts(db, stated);
    if (facts)
        tare_sql_exec(db, "INSERT OR IGNORE INTO trusted_images VALUES (?)", VALUES(TEXT(facts)));
    if (*run->request.flash)
        tare_sql_exec(db, "DELETE FROM trial_images WHERE " IS_ITS_OWN, VALUES(TEXT(run->unit)));
    sqlite3_free(facts);
}

enum tare_status tare_db_image_check(struct tare_db *db, const char *unit, const char *board,
                                     const struct tare_build *stated, struct tare_error *err)
{
    char *facts = stated ? print_facts(db, stated) : NULL;
    const int64_t trial = tare_sql_int(
        db,
        "SELECT max(run) FROM trial_images WHERE (NOT ?4 OR has_lines(?3, facts))"
        " AND (" IS_ITS_OWN " OR " MAY_BE_RENAMED " OR ?4 AND " IS_UNIQUE ")",
        VALUES(TEXT(unit), TEXT(board), TEXT(facts ? facts : ""), INT(stated != NULL)));
    sqlite3_free(facts);
    if (!trial)
        return tare_sql_status(db, err);
    return tare_fail_as(
        err, TARE_KIND_TRIAL_IMAGE, TARE_ERR_CONFLICT,
        "the board holds the image of trial %lld: calibrate with --flash, or give the "
        "unit a --probe",
        (long long)trial);
}
