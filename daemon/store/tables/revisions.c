#include "revisions.h"

#include <stdlib.h>
#include <string.h>

#include "evidence.h"

void tare_db_constants_judge(struct tare_db *db, struct tare_profile *constants)
{
    const struct tare_evidence evidence = tare_ceilings_load(db, constants);
    tare_judge(constants, &evidence);
    tare_watches_judge(db, constants);
}

void tare_revision_load(struct tare_db *db, int64_t id, struct tare_profile *profile)
{
    tare_revision_body(db, id, profile);
    struct tare_row row = tare_sql_query(
        db, "SELECT " RETRACTED ", pinned, pinned_by FROM profiles WHERE id = ?", VALUES(INT(id)));
    if (tare_row_next(&row)) {
        profile->retracted = tare_row_int(&row);
        profile->pinned = tare_row_int(&row) && !profile->retracted;
        TARE_TEXT_SET(profile->pinned_by, profile->pinned ? tare_row_text(&row) : "");
    }
    tare_db_constants_judge(db, profile);
}

bool tare_line_current(struct tare_db *db, const struct tare_profile *line,
                       struct tare_profile *current)
{
    const int64_t id =
        tare_sql_int(db, "SELECT current FROM heads WHERE " OF_LINE, VALUES(LINE_VALUES(line)));
    if (id)
        tare_revision_load(db, id, current);
    return id != 0;
}

enum tare_health tare_line_health(struct tare_db *db, const struct tare_profile *line)
{
    struct tare_profile current;
    return tare_line_current(db, line, &current) ? current.health : TARE_HEALTH_OK;
}

void tare_line_note_health(struct tare_db *db, const struct tare_profile *line,
                           enum tare_health was)
{
    struct tare_profile current;
    if (!tare_line_current(db, line, &current))
        return;
    /* Older revisions may have changed even if this one has not. */
    struct tare_profile *noted = tare_change_add(
        db, current.health != was ? TARE_CHANGED_HEALTH : TARE_CHANGED_EVIDENCE, sizeof current);
    if (noted)
        *noted = current;
}

void tare_build_adopt_id(struct tare_db *db, const char *board, struct tare_build *build)
{
    char first_id[sizeof build->id];
    tare_build_first_id(build, first_id);
    if (strcmp(first_id, build->id) == 0)
        return;
    struct tare_profile stored;
    struct tare_row row =
        tare_sql_query(db,
                       "SELECT intact(body, crc32) FROM heads JOIN profiles ON id = best WHERE "
                       "heads.board = ? AND heads.build = ?",
                       VALUES(TEXT(board), TEXT(first_id)));
    while (tare_row_next(&row)) {
        tare_body_decode(db, tare_row_text(&row), &stored);
        if (tare_build_same(build, &stored.build))
            memcpy(build->id, first_id, sizeof first_id);
    }
}

void tare_note_profile(struct tare_db *db, int64_t id)
{
    struct tare_profile *copy = tare_change_add(db, TARE_CHANGED_PROFILE, sizeof *copy);
    if (copy)
        tare_revision_load(db, id, copy);
}

void tare_revision_elect(struct tare_db *db, const struct tare_profile *line, int64_t best)
{
    tare_sql_exec(db,
                  "REPLACE INTO heads (board, clock, build, origin, best, current)"
                  " VALUES (?1, ?2, ?3, ?4, ?5, coalesce((SELECT id FROM profiles"
                  " INDEXED BY profiles_pinned WHERE pinned AND " OF_LINE " AND NOT " RETRACTED
                  "), ?5))",
                  VALUES(LINE_VALUES(line), INT(best)));
}

enum tare_status tare_revision_found(struct tare_db *db, int64_t id,
                                     const struct tare_profile_filter *filter,
                                     struct tare_profile *profile, struct tare_error *err)
{
    if (!id)
        return tare_sql_missing(db, err, "board %s has no profile for clock %s%s%s%s%s",
                                filter->board, filter->clock, *filter->build ? ", build " : "",
                                filter->build, *filter->origin ? ", origin " : "", filter->origin);
    tare_revision_load(db, id, profile);
    return tare_sql_status(db, err);
}

enum tare_status tare_db_profile_next(struct tare_db *db, const struct tare_profile_filter *filter,
                                      int64_t before, struct tare_profile *profile,
                                      struct tare_error *err)
{
    const int64_t id =
        tare_sql_int(db,
                     "SELECT id FROM profiles WHERE board = ?1 AND clock = ?2 AND revision < ?5"
                     " AND ?3 IN ('', build) AND ?4 IN ('', origin) ORDER BY revision DESC LIMIT 1",
                     VALUES(FILTER_VALUES(filter), INT(before)));
    return tare_revision_found(db, id, filter, profile, err);
}

/* With a `by` of NULL, takes the pin away. */
static void set_pinned(struct tare_db *db, int64_t id, const char *by)
{
    struct tare_profile profile;
    tare_revision_load(db, id, &profile);
    const enum tare_health was = tare_line_health(db, &profile);
    tare_sql_exec(db, "UPDATE profiles SET pinned = ?2, pinned_by = ?3 WHERE id = ?1",
                  VALUES(INT(id), INT(by != NULL), TEXT(by ? by : "")));
    const int64_t best =
        tare_sql_int(db, "SELECT best FROM heads WHERE " OF_LINE, VALUES(LINE_VALUES(&profile)));
    if (best)
        tare_revision_elect(db, &profile, best);
    tare_note_profile(db, id);
    tare_line_note_health(db, &profile, was);
}

enum tare_status tare_db_profile_unpin(struct tare_db *db, const struct tare_profile_filter *filter,
                                       struct tare_error *err)
{
    int64_t id;
    while (
        (id = tare_sql_int(db,
                           "SELECT id FROM profiles INDEXED BY profiles_pinned"
                           " WHERE pinned AND board = ?1 AND clock = ?2 AND ?3 IN ('', build)",
                           VALUES(TEXT(filter->board), TEXT(filter->clock), TEXT(filter->build)))))
        set_pinned(db, id, NULL);
    return tare_sql_status(db, err);
}

enum tare_status tare_db_profile_pin(struct tare_db *db, const char *board, const char *clock,
                                     int64_t revision, const char *by, struct tare_error *err)
{
    const int64_t id =
        tare_sql_int(db, "SELECT id FROM profiles WHERE board = ? AND clock = ? AND revision = ?",
                     VALUES(TEXT(board), TEXT(clock), INT(revision)));
    if (!id)
        return tare_sql_missing(db, err, "board %s has no revision %lld for clock %s", board,
                                (long long)revision, clock);
    struct tare_profile profile;
    tare_revision_load(db, id, &profile);
    if (profile.status == TARE_REJECTED)
        return tare_fail(err, TARE_ERR_CONFLICT, "revision %lld was rejected: %s",
                         (long long)revision, profile.reason);
    if (profile.retracted)
        return tare_fail(err, TARE_ERR_CONFLICT, "revision %lld rests on a run that was retracted",
                         (long long)revision);
    tare_db_profile_unpin(db, &(struct tare_profile_filter){board, clock, profile.build.id, ""},
                          err);
    set_pinned(db, id, by);
    return tare_sql_status(db, err);
}

enum tare_status tare_db_profiles_current(struct tare_db *db, const char *board,
                                          struct tare_build *build, enum tare_origin origin,
                                          struct tare_profile **profiles, size_t *count,
                                          struct tare_error *err)
{
    *profiles = NULL;
    *count = 0;
    tare_build_adopt_id(db, board, build);
    struct tare_row row = tare_sql_query(
        db, "SELECT current FROM heads WHERE board = ? AND build = ? AND origin = ? ORDER BY clock",
        VALUES(TEXT(board), TEXT(build->id), TEXT(tare_origin_name(origin))));
    while (tare_row_next(&row)) {
        struct tare_profile *grown = reallocarray(*profiles, *count + 1, sizeof *grown);
        if (!grown) {
            tare_fail_memory(&db->failure);
            break;
        }
        *profiles = grown;
        tare_revision_load(db, tare_row_int(&row), &grown[(*count)++]);
    }
    return tare_sql_status(db, err);
}

static bool next_name(struct tare_row row, char name[TARE_NAME_SIZE])
{
    const bool found = tare_row_next(&row);
    if (found)
        tare_row_copy(&row, name, TARE_NAME_SIZE);
    return found;
}

bool tare_db_board_next(struct tare_db *db, char board[TARE_NAME_SIZE])
{
    const char *sql = "SELECT board FROM heads WHERE board > ? ORDER BY board LIMIT 1";
    return next_name(tare_sql_query(db, sql, VALUES(TEXT(board))), board);
}

bool tare_db_clock_next(struct tare_db *db, const char *board, char clock[TARE_NAME_SIZE])
{
    const char *sql =
        "SELECT clock FROM heads WHERE board = ? AND clock > ? ORDER BY clock LIMIT 1";
    return next_name(tare_sql_query(db, sql, VALUES(TEXT(board), TEXT(clock))), clock);
}
