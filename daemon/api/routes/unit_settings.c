#include "unit_settings.h"

#include <string.h>

#include "queue.h"

#define HOOK_TIMEOUT_DEFAULT_S 120
#define DAY_S 86400
#define INTERVAL_MAX_S (3660 * DAY_S)

const char *const tare_unit_keys[] = {
    "name",    "link",         "board",          "baud",           "origin",
    "dialect", "hooks",        "hook_timeout_s", "verify_every_s", "calibrate_every_s",
    "probe",   "allow_upload", "state",          "last_run",       NULL};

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
    const cJSON *hooks = NULL;
    if (is_null(body, "hooks"))
        memset(unit->hooks, 0, sizeof unit->hooks);
    if (tare_json_get_object(body, "hooks", &hooks, err) ||
        (hooks && tare_json_check_keys(hooks, tare_hook_names, err)))
        return err->status;
    for (enum tare_hook hook = 0; hooks && hook < TARE_HOOKS; hook++) {
        if (read_text(hooks, tare_hook_names[hook], unit->hooks[hook], TARE_COMMAND_SIZE, err))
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
    if (origin && !TARE_NAME_PARSE(tare_origin_names, origin, &unit->origin))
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

enum tare_status tare_unit_read(const cJSON *body, struct tare_unit *unit, struct tare_error *err)
{
    const bool was_exec = is_exec(unit);
    const char *board = NULL;
    if (is_null(body, "allow_upload"))
        unit->allow_upload = false;
    if (tare_json_check_keys(body, tare_unit_keys, err) ||
        read_text(body, "link", unit->link, sizeof unit->link, err) ||
        tare_json_get_string(body, "board", &board, err) ||
        (board && *board && tare_name_check("board", board, err)) ||
        read_text(body, "board", unit->board, sizeof unit->board, err) ||
        read_text(body, "dialect", unit->dialect, sizeof unit->dialect, err) ||
        read_number(body, "baud", 100000000, &unit->baud, err) ||
        read_number(body, "hook_timeout_s", DAY_S, &unit->hook_timeout_s, err) ||
        read_number(body, "verify_every_s", INTERVAL_MAX_S, &unit->verify_every_s, err) ||
        read_number(body, "calibrate_every_s", INTERVAL_MAX_S, &unit->calibrate_every_s, err) ||
        read_text(body, "probe", unit->probe, sizeof unit->probe, err) ||
        tare_json_get_bool(body, "allow_upload", &unit->allow_upload, err) ||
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

enum tare_status tare_unit_read_new(const cJSON *body, struct tare_unit *unit,
                                    struct tare_error *err)
{
    *unit = (struct tare_unit){.origin = TARE_HARDWARE};
    const char *name = "";
    if (tare_json_require(body, "name", err) || tare_json_get_string(body, "name", &name, err) ||
        tare_name_check("unit", name, err))
        return err->status;
    TARE_TEXT_SET(unit->name, name);
    return tare_unit_read(body, unit, err);
}

enum tare_status tare_units_check_count(size_t count, struct tare_error *err)
{
    return count <= TARE_UNITS_MAX
               ? TARE_OK
               : tare_fail(err, TARE_ERR_TOO_LARGE, "a lab has at most %d units", TARE_UNITS_MAX);
}
