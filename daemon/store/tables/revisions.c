#include "revisions.h"

#include <stdlib.h>

#include "catalog.h"
#include "changes.h"
#include "profile_json.h"

char *tare_body_encode(struct tare_db *db, const struct tare_profile *profile)
{
    cJSON *json = tare_profile_to_json(profile);
    char *body = cJSON_PrintUnformatted(json);
    cJSON_Delete(json);
    if (!body)
        tare_fail_memory(&db->failure);
    return body;
}

void tare_body_decode(struct tare_db *db, const char *body, struct tare_profile *profile)
{
    struct tare_error err = {.text = "it is not JSON"};
    cJSON *json = cJSON_Parse(body);
    if (!json || tare_profile_from_json(json, profile, &err) != TARE_OK) {
        tare_fail(&db->failure, TARE_ERR_SYSTEM, "a stored profile is damaged: %s", err.text);
        tare_profile_init(profile);
    }
    cJSON_Delete(json);
}

void tare_revision_load(struct tare_db *db, int64_t id, struct tare_profile *profile)
{
    struct tare_row row =
        tare_sql_query(db, "SELECT body, pinned FROM profiles WHERE id = ?", VALUES(INT(id)));
    if (!tare_row_next(&row)) {
        tare_sql_missing(db, &db->failure, "a stored profile is missing");
        tare_profile_init(profile);
        return;
    }
    tare_body_decode(db, tare_row_text(&row), profile);
    profile->pinned = tare_row_int(&row);
    row = tare_sql_query(db,
                         "SELECT health, 'on unit ' || unit || ', ' || reason FROM verdicts"
                         " WHERE profile = ?"
                         " ORDER BY health = 'unsafe' DESC, unit LIMIT 1",
                         VALUES(INT(id)));
    if (tare_row_next(&row)) {
        tare_health_parse(tare_row_text(&row), &profile->health);
        TARE_ROW_COPY(&row, profile->health_reason);
    }
}

void tare_note_profile(struct tare_db *db, enum tare_change_kind kind, int64_t id)
{
    struct tare_profile *copy = tare_change_add(db, kind, sizeof *copy);
    if (copy)
        tare_revision_load(db, id, copy);
}

void tare_revision_elect(struct tare_db *db, const struct tare_profile *member)
{
    const char *newest = "SELECT id FROM profiles INDEXED BY profiles_by_merit WHERE " OF_LINE
                         " AND status = ?5 ORDER BY revision DESC LIMIT 1";
    int64_t best = tare_sql_int(db, newest, VALUES(LINE_VALUES(member), TEXT("verified")));
    if (!best)
        best = tare_sql_int(db, newest, VALUES(LINE_VALUES(member), TEXT("unverified")));
    if (best)
        tare_sql_exec(db,
                      "REPLACE INTO heads (board, clock, build, origin, best, current)"
                      " VALUES (?1, ?2, ?3, ?4, ?5, coalesce((SELECT id FROM profiles"
                      " INDEXED BY profiles_pinned WHERE pinned AND " OF_LINE "), ?5))",
                      VALUES(LINE_VALUES(member), INT(best)));
}

#define FILTER_VALUES(filter) \
    TEXT((filter)->board), TEXT((filter)->clock), TEXT((filter)->build), TEXT((filter)->origin)

static enum tare_status load_found(struct tare_db *db, int64_t id,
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

enum tare_status tare_db_profile_ranked(struct tare_db *db,
                                        const struct tare_profile_filter *filter, int64_t rank,
                                        struct tare_profile *profile, struct tare_error *err)
{
    const int64_t id = tare_sql_int(
        db,
        "SELECT id FROM heads AS h CROSS JOIN profiles ON id = current"
        " WHERE h.board = ?1 AND h.clock = ?2 AND ?3 IN ('', h.build) AND ?4 IN ('', h.origin)"
        " ORDER BY pinned DESC, status = 'verified' DESC, h.origin = 'hardware' DESC,"
        " h.origin = 'host' DESC, h.origin = 'simulator' DESC, revision DESC LIMIT 1 OFFSET ?5",
        VALUES(FILTER_VALUES(filter), INT(rank)));
    return load_found(db, id, filter, profile, err);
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
    return load_found(db, id, filter, profile, err);
}

static void set_pinned(struct tare_db *db, int64_t id, bool pinned)
{
    struct tare_profile profile;
    tare_sql_exec(db, "UPDATE profiles SET pinned = ?2 WHERE id = ?1",
                  VALUES(INT(id), INT(pinned)));
    tare_revision_load(db, id, &profile);
    tare_revision_elect(db, &profile);
    tare_note_profile(db, TARE_CHANGED_PROFILE, id);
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
        set_pinned(db, id, false);
    return tare_sql_status(db, err);
}

enum tare_status tare_db_profile_pin(struct tare_db *db, const char *board, const char *clock,
                                     int64_t revision, struct tare_error *err)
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
    tare_db_profile_unpin(db, &(struct tare_profile_filter){board, clock, profile.build.id, ""},
                          err);
    set_pinned(db, id, true);
    return tare_sql_status(db, err);
}

enum tare_status tare_db_profiles_current(struct tare_db *db, const char *board, const char *build,
                                          enum tare_origin origin, struct tare_profile **profiles,
                                          size_t *count, struct tare_error *err)
{
    *profiles = NULL;
    *count = 0;
    struct tare_row row = tare_sql_query(
        db, "SELECT current FROM heads WHERE board = ? AND build = ? AND origin = ? ORDER BY clock",
        VALUES(TEXT(board), TEXT(build), TEXT(tare_origin_name(origin))));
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

static enum tare_status next_name(struct tare_row row, char name[TARE_NAME_SIZE],
                                  struct tare_error *err)
{
    if (!tare_row_next(&row))
        return tare_sql_missing(row.db, err, "no name follows %s", name);
    tare_row_copy(&row, name, TARE_NAME_SIZE);
    return TARE_OK;
}

enum tare_status tare_db_board_next(struct tare_db *db, char board[TARE_NAME_SIZE],
                                    struct tare_error *err)
{
    const char *sql = "SELECT board FROM heads WHERE board > ? ORDER BY board LIMIT 1";
    return next_name(tare_sql_query(db, sql, VALUES(TEXT(board))), board, err);
}

enum tare_status tare_db_clock_next(struct tare_db *db, const char *board,
                                    char clock[TARE_NAME_SIZE], struct tare_error *err)
{
    const char *sql =
        "SELECT clock FROM heads WHERE board = ? AND clock > ? ORDER BY clock LIMIT 1";
    return next_name(tare_sql_query(db, sql, VALUES(TEXT(board), TEXT(clock))), clock, err);
}
