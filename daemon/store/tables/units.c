#include "catalog.h"
#include "revisions.h"
#include "runs.h"
#include "sql.h"

#define UNIT_CHANGES_MAX 1024 /* Each is a copy of 12 KiB until the write has ended. */

#define SELECT_UNIT                                                                          \
    "SELECT name, link, board, baud, origin, dialect, hook_acquire, hook_flash, hook_reset," \
    " hook_release, hook_timeout_s, verify_every_s, calibrate_every_s, probe, allow_upload," \
    " (SELECT max(status = 'queued') FROM runs INDEXED BY runs_open"                         \
    "  WHERE unit = units.name AND (finished_s = 0 OR release_owed)),"                       \
    " (SELECT max(status = 'running' OR release_owed) FROM runs INDEXED BY runs_open"        \
    "  WHERE unit = units.name AND (finished_s = 0 OR release_owed)),"                       \
    " (SELECT max(id) FROM runs WHERE unit = units.name AND id > added_after_run) FROM units "

#define UNIT_VALUES(unit)                                                                  \
    VALUES(TEXT((unit)->name), TEXT((unit)->link), TEXT((unit)->board), INT((unit)->baud), \
           TEXT(tare_origin_name((unit)->origin)), TEXT((unit)->dialect),                  \
           TEXT((unit)->hooks[TARE_HOOK_ACQUIRE]), TEXT((unit)->hooks[TARE_HOOK_FLASH]),   \
           TEXT((unit)->hooks[TARE_HOOK_RESET]), TEXT((unit)->hooks[TARE_HOOK_RELEASE]),   \
           INT((unit)->hook_timeout_s), INT((unit)->verify_every_s),                       \
           INT((unit)->calibrate_every_s), TEXT((unit)->probe), INT((unit)->allow_upload))

static bool read_unit(struct tare_db *db, const char *sql, const char *name, struct tare_unit *unit)
{
    struct tare_row row = tare_sql_query(db, sql, VALUES(TEXT(name)));
    if (!tare_row_next(&row))
        return false;
    *unit = (struct tare_unit){0};
    TARE_ROW_COPY(&row, unit->name);
    TARE_ROW_COPY(&row, unit->link);
    TARE_ROW_COPY(&row, unit->board);
    unit->baud = (uint32_t)tare_row_int(&row);
    TARE_NAME_PARSE(tare_origin_names, tare_row_text(&row), &unit->origin);
    TARE_ROW_COPY(&row, unit->dialect);
    for (int hook = 0; hook < TARE_HOOKS; hook++)
        TARE_ROW_COPY(&row, unit->hooks[hook]);
    unit->hook_timeout_s = (uint32_t)tare_row_int(&row);
    unit->verify_every_s = (uint32_t)tare_row_int(&row);
    unit->calibrate_every_s = (uint32_t)tare_row_int(&row);
    TARE_ROW_COPY(&row, unit->probe);
    unit->allow_upload = tare_row_int(&row);
    unit->queued = tare_row_int(&row);
    unit->running = tare_row_int(&row);
    unit->last_run = tare_row_int(&row);
    return true;
}

enum tare_status tare_db_unit_get(struct tare_db *db, const char *name, struct tare_unit *unit,
                                  struct tare_error *err)
{
    return read_unit(db, SELECT_UNIT "WHERE name = ?", name, unit)
               ? TARE_OK
               : tare_sql_missing(db, err, "there is no unit named %s", name);
}

void tare_note_unit(struct tare_db *db, enum tare_change_kind kind, const char *name)
{
    if (db->unit_changes++ == UNIT_CHANGES_MAX)
        tare_change_add(db, TARE_CHANGED_MORE_UNITS, 0);
    if (db->unit_changes > UNIT_CHANGES_MAX)
        return;
    struct tare_unit *copy = tare_change_add(db, kind, sizeof *copy);
    if (copy)
        tare_db_unit_get(db, name, copy, &db->failure);
}

bool tare_db_unit_next(struct tare_db *db, const char *after, struct tare_unit *unit)
{
    return read_unit(db, SELECT_UNIT "WHERE name > ? ORDER BY name LIMIT 1", after, unit);
}

enum tare_status tare_db_unit_add(struct tare_db *db, const struct tare_unit *unit,
                                  struct tare_error *err)
{
    if (tare_sql_int(db, "SELECT 1 FROM units WHERE name = ?", VALUES(TEXT(unit->name))))
        return tare_fail(err, TARE_ERR_CONFLICT, "there is already a unit named %s", unit->name);
    tare_sql_exec(db,
                  "INSERT INTO units (name, link, board, baud, origin, dialect, hook_acquire,"
                  " hook_flash, hook_reset, hook_release, hook_timeout_s, verify_every_s,"
                  " calibrate_every_s, probe, allow_upload, added_after_run)"
                  " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
                  " (SELECT coalesce(max(id), 0) FROM runs))",
                  UNIT_VALUES(unit));
    tare_note_unit(db, TARE_CHANGED_UNIT, unit->name);
    return tare_sql_status(db, err);
}

static enum tare_status check_unused(struct tare_db *db, const char *name, bool queued_counts,
                                     struct tare_error *err)
{
    struct tare_unit unit = {0};
    const enum tare_status status = tare_db_unit_get(db, name, &unit, err);
    if (status == TARE_OK && (unit.running || (unit.queued && queued_counts)))
        return tare_fail(err, TARE_ERR_CONFLICT, "unit %s has a run %s: wait for it, or cancel it",
                         name, unit.running ? "under way" : "queued");
    return status;
}

enum tare_status tare_db_unit_update(struct tare_db *db, const struct tare_unit *unit,
                                     struct tare_error *err)
{
    const enum tare_status status = check_unused(db, unit->name, false, err);
    if (status != TARE_OK)
        return status;
    tare_sql_exec(db,
                  "UPDATE units SET link = ?2, board = ?3, baud = ?4, origin = ?5, dialect = ?6,"
                  " hook_acquire = ?7, hook_flash = ?8, hook_reset = ?9, hook_release = ?10,"
                  " hook_timeout_s = ?11, verify_every_s = ?12, calibrate_every_s = ?13,"
                  " probe = ?14, allow_upload = ?15 WHERE name = ?1",
                  UNIT_VALUES(unit));
    tare_unit_withdraw(db, unit->name);
    tare_note_unit(db, TARE_CHANGED_UNIT, unit->name);
    return tare_sql_status(db, err);
}

enum tare_status tare_db_unit_remove(struct tare_db *db, const char *name, struct tare_error *err)
{
    const enum tare_status status = check_unused(db, name, true, err);
    if (status != TARE_OK)
        return status;
    tare_note_unit(db, TARE_REMOVED_UNIT, name);
    tare_sql_exec(db, "DELETE FROM units WHERE name = ?", VALUES(TEXT(name)));
    tare_unit_withdraw(db, name);
    return tare_sql_status(db, err);
}
