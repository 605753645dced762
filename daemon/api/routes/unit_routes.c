#include <string.h>

#include "record_json.h"
#include "routes.h"
#include "unit_settings.h"

static cJSON *shown(const struct tare_request *request, const struct tare_unit *unit)
{
    return tare_unit_to_json(unit, tare_grant_sees_all(&request->grant));
}

enum tare_status tare_units_show(struct tare_request *request, struct tare_error *err)
{
    struct tare_unit unit;
    if (tare_db_unit_get(request->db, request->unit, &unit, err))
        return err->status;
    return tare_reply_json(request, shown(request, &unit), err);
}

enum tare_status tare_units_add(struct tare_request *request, struct tare_error *err)
{
    struct tare_unit unit;
    if (tare_unit_read_new(request->body, &unit, err) ||
        tare_units_check_count((size_t)tare_db_totals(request->db).units + 1, err))
        return err->status;
    TARE_TEXT_SET(request->unit, unit.name);
    request->status = MHD_HTTP_CREATED;
    return tare_db_unit_add(request->db, &unit, err) ? err->status : tare_units_show(request, err);
}

enum tare_status tare_units_change(struct tare_request *request, struct tare_error *err)
{
    const cJSON *body = request->body;
    static const char *const local_keys[] = {"link", "hooks", "probe", "allow_upload"};
    for (size_t i = 0; i < TARE_COUNT(local_keys); i++) {
        if (request->grant.rights < TARE_MAY_ADMINISTER && cJSON_HasObjectItem(body, local_keys[i]))
            return tare_fail(err, TARE_ERR_REFUSED, "\"%s\" is accepted on the Unix socket alone",
                             local_keys[i]);
    }
    struct tare_unit unit;
    const char *name = request->unit;
    if (tare_db_unit_get(request->db, request->unit, &unit, err) ||
        tare_json_get_string(body, "name", &name, err))
        return err->status;
    if (strcmp(name, unit.name) != 0)
        return tare_fail(err, TARE_ERR_INVALID, "a unit cannot be renamed");
    if (tare_unit_read(body, &unit, err) || tare_db_unit_update(request->db, &unit, err))
        return err->status;
    return tare_units_show(request, err);
}

static enum tare_status remove_unit(struct tare_request *request, struct tare_error *err)
{
    tare_db_cancel_trials(request->db, request->unit); /* Any that came meanwhile. */
    return tare_db_unit_remove(request->db, request->unit, err) ? err->status
                                                                : tare_reply_empty(request, err);
}

/* The trials stay cancelled even if the unit must wait for a release hook. */
enum tare_status tare_units_remove(struct tare_request *request, struct tare_error *err)
{
    (void)err;
    tare_db_cancel_trials(request->db, request->unit);
    tare_request_then(request, TARE_IN_WRITE, remove_unit);
    return TARE_OK;
}

/* Adds nothing if there is no such run. */
static bool add_run(struct tare_db *db, cJSON *json, const char *key, int64_t id)
{
    struct tare_run run;
    return tare_db_run_get(db, id, &run, NULL) != TARE_OK ||
           tare_json_add(json, key, tare_run_summarise(db, &run, false));
}

static enum tare_status next_unit(struct tare_request *request, const void *filter,
                                  struct tare_page_cursor *cursor, cJSON **item,
                                  struct tare_error *err)
{
    (void)err;
    const bool *with_runs = filter;
    struct tare_unit unit;
    if (!tare_db_unit_next(request->db, cursor->name, &unit))
        return TARE_ERR_NOT_FOUND;
    TARE_TEXT_SET(cursor->name, unit.name);
    cJSON *json = shown(request, &unit);
    *item = tare_json_finish(json, !*with_runs ||
                                       (add_run(request->db, json, "last", unit.last_run) &&
                                        add_run(request->db, json, "last_conclusive",
                                                tare_db_run_conclusive(request->db, unit.name))));
    return TARE_OK;
}

enum tare_status tare_units_list(struct tare_request *request, struct tare_error *err)
{
    static const struct tare_list list = {.by_name = true, .limit_max = 1000, .next = next_unit};
    bool with_runs = false;
    if (tare_query_flag(request, "runs", &with_runs, err))
        return err->status;
    return tare_reply_page(request, &list, &with_runs, err);
}
