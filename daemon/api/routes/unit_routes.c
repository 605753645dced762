#include <string.h>

#include "page.h"
#include "record_json.h"
#include "reply.h"
#include "routes.h"

#define HOOK_TIMEOUT_DEFAULT_S 120
#define DAY_S 86400

static bool is_exec(const struct tare_unit *unit)
{
    return strncmp(unit->link, "exec:", strlen("exec:")) == 0;
}

/* As in a JSON merge patch, null takes a setting away. */
static bool is_null(const cJSON *object, const char *key)
{
    return cJSON_IsNull(cJSON_GetObjectItemCaseSensitive(object, key));
}

static enum tare_status read_text(const cJSON *object, const char *key, char *value, size_t size,
                                  struct tare_error *err)
{
    if (is_null(object, key))
        *value = '\0';
    return tare_json_get_text(object, key, value, size, err);
}

static enum tare_status read_number(const cJSON *object, const char *key, uint32_t max,
                                    uint32_t *value, struct tare_error *err)
{
    if (is_null(object, key))
        *value = 0;
    return tare_json_get_uint32(object, key, 0, max, value, err);
}

static enum tare_status read_hooks(const cJSON *body, struct tare_unit *unit,
                                   struct tare_error *err)
{
    static const char *const keys[] = {"acquire", "flash", "reset", "release", NULL};
    const cJSON *hooks = NULL;
    if (is_null(body, "hooks"))
        memset(unit->hooks, 0, sizeof unit->hooks);
    if (tare_json_get_object(body, "hooks", &hooks, err) ||
        (hooks && tare_json_check_keys(hooks, keys, err)))
        return err->status;
    for (enum tare_hook hook = 0; hooks && hook < TARE_HOOKS; hook++) {
        if (read_text(hooks, tare_hook_name(hook), unit->hooks[hook], TARE_COMMAND_SIZE, err))
            return err->status;
    }
    return TARE_OK;
}

static enum tare_status read_origin(const cJSON *body, bool was_exec, struct tare_unit *unit,
                                    struct tare_error *err)
{
    const char *origin = NULL;
    if (tare_json_get_string(body, "origin", &origin, err))
        return err->status;
    if (origin && !tare_origin_parse(origin, &unit->origin))
        return tare_fail(err, TARE_ERR_INVALID,
                         "\"%.40s\" is not an origin: use hardware, host, simulator or emulator",
                         origin);
    const bool reset = is_null(body, "origin");
    if (reset)
        unit->origin = TARE_HARDWARE;
    if (!origin && is_exec(unit) && (reset || !was_exec))
        return tare_fail(err, TARE_ERR_INVALID,
                         "an exec: link needs an origin (--origin): hardware, host, simulator or "
                         "emulator");
    return TARE_OK;
}

/* Lays the body over the unit. It may hold the keys of a reply, so that one can be sent back. */
static enum tare_status read_unit(const cJSON *body, struct tare_unit *unit, struct tare_error *err)
{
    static const char *const keys[] = {"name",           "link",    "board",    "baud",
                                       "origin",         "dialect", "hooks",    "hook_timeout_s",
                                       "verify_every_s", "state",   "last_run", NULL};
    const bool was_exec = is_exec(unit);
    const char *board = NULL;
    if (tare_json_check_keys(body, keys, err) ||
        read_text(body, "link", unit->link, sizeof unit->link, err) ||
        tare_json_get_string(body, "board", &board, err) ||
        (board && *board && tare_name_check("board", board, err)) ||
        read_text(body, "board", unit->board, sizeof unit->board, err) ||
        read_text(body, "dialect", unit->dialect, sizeof unit->dialect, err) ||
        read_number(body, "baud", 100000000, &unit->baud, err) ||
        read_number(body, "hook_timeout_s", DAY_S, &unit->hook_timeout_s, err) ||
        read_number(body, "verify_every_s", 3660 * DAY_S, &unit->verify_every_s, err) ||
        read_hooks(body, unit, err))
        return err->status;
    if (!*unit->dialect)
        TARE_TEXT_SET(unit->dialect, "tare");
    if (!unit->hook_timeout_s)
        unit->hook_timeout_s = HOOK_TIMEOUT_DEFAULT_S;
    if (tare_unit_check(unit, err))
        return err->status;
    return read_origin(body, was_exec, unit, err);
}

static cJSON *shown(const struct tare_request *request, const struct tare_unit *unit)
{
    return tare_unit_to_json(unit, request->rights >= TARE_MAY_WRITE);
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
    struct tare_unit unit = {.origin = TARE_HARDWARE};
    const char *name = "";
    if (tare_json_require(request->body, "name", err) ||
        tare_json_get_string(request->body, "name", &name, err) ||
        tare_name_check("unit", name, err) || read_unit(request->body, &unit, err))
        return err->status;
    TARE_TEXT_SET(unit.name, name);
    TARE_TEXT_SET(request->unit, name);
    request->status = MHD_HTTP_CREATED;
    return tare_db_unit_add(request->db, &unit, err) ? err->status : tare_units_show(request, err);
}

enum tare_status tare_units_change(struct tare_request *request, struct tare_error *err)
{
    const cJSON *body = request->body;
    if (request->rights < TARE_MAY_ADMINISTER &&
        (cJSON_HasObjectItem(body, "link") || cJSON_HasObjectItem(body, "hooks")))
        return tare_fail(err, TARE_ERR_REFUSED,
                         "links and hooks are accepted on the Unix socket alone");
    struct tare_unit unit;
    const char *name = request->unit;
    if (tare_db_unit_get(request->db, request->unit, &unit, err) ||
        tare_json_get_string(body, "name", &name, err))
        return err->status;
    if (strcmp(name, unit.name) != 0)
        return tare_fail(err, TARE_ERR_INVALID, "a unit cannot be renamed");
    if (read_unit(body, &unit, err) || tare_db_unit_update(request->db, &unit, err))
        return err->status;
    tare_request_then(request, TARE_ON_LOOP, tare_runs_wake);
    return tare_units_show(request, err);
}

enum tare_status tare_units_remove(struct tare_request *request, struct tare_error *err)
{
    return tare_db_unit_remove(request->db, request->unit, err) ? err->status
                                                                : tare_reply_empty(request, err);
}

static enum tare_status next_unit(struct tare_request *request, const void *filter,
                                  struct tare_page_cursor *cursor, cJSON **item,
                                  struct tare_error *err)
{
    (void)filter;
    struct tare_unit unit;
    if (tare_db_unit_next(request->db, cursor->name, &unit, err))
        return err->status;
    TARE_TEXT_SET(cursor->name, unit.name);
    *item = shown(request, &unit);
    return TARE_OK;
}

enum tare_status tare_units_list(struct tare_request *request, struct tare_error *err)
{
    static const struct tare_list list = {.by_name = true, .limit_max = 1000, .next = next_unit};
    return tare_reply_page(request, &list, NULL, err);
}
