#include "body.h"

#include "profile_json.h"

char *tare_body_encode(struct tare_db *db, const struct tare_profile *profile)
{
    char *body = tare_json_print(tare_profile_to_json(profile));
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

static void load(struct tare_db *db, const char *sql, int64_t id, struct tare_profile *profile)
{
    struct tare_row row = tare_sql_query(db, sql, VALUES(INT(id)));
    if (tare_row_next(&row)) {
        tare_body_decode(db, tare_row_text(&row), profile);
    } else {
        tare_sql_missing(db, &db->failure, "a stored profile or result is missing");
        tare_profile_init(profile);
    }
}

void tare_result_load(struct tare_db *db, int64_t id, struct tare_profile *result)
{
    load(db, "SELECT intact(body, crc32) FROM results WHERE id = ?", id, result);
}

void tare_revision_body(struct tare_db *db, int64_t id, struct tare_profile *profile)
{
    load(db, "SELECT intact(body, crc32) FROM profiles WHERE id = ?", id, profile);
}
