/* About the daemon and its machine. */
#include <stdlib.h>
#include <string.h>

#include "backup.h"
#include "log.h"
#include "ports.h"
#include "routes.h"
#include "schema.h"

enum tare_status tare_status_show(struct tare_request *request, struct tare_error *err)
{
    static const char *const roles[] = {[TARE_MAY_READ] = "read",
                                        [TARE_MAY_TRY] = "trial",
                                        [TARE_MAY_WRITE] = "write",
                                        [TARE_MAY_ADMINISTER] = "admin"};
    const unsigned idle_exit_s = request->api->options.idle_exit_s;
    const struct tare_totals totals = tare_db_totals(request->db);
    const int64_t uptime_s = (int64_t)((uv_hrtime() - request->api->started_ns) / 1000000000);
    cJSON *json = cJSON_CreateObject();
    bool complete =
        tare_json_add_text(json, "version", TARE_VERSION) &&
        tare_json_add_int(json, "schema_version", tare_store_version()) &&
        tare_json_add_int(json, "uptime_s", uptime_s) &&
        (!idle_exit_s || tare_json_add_int(json, "idle_exit_s", idle_exit_s)) &&
        cJSON_AddBoolToObject(json, "writable", request->grant.rights >= TARE_MAY_WRITE) &&
        tare_json_add_text(json, "role", roles[request->grant.rights]) &&
        tare_json_add_int(json, "units", totals.units) &&
        tare_json_add_int(json, "boards", totals.boards);
    cJSON *runs = cJSON_AddObjectToObject(json, "runs");
    complete =
        complete &&
        tare_json_add_int(runs, "queued", tare_db_count_runs(request->db, TARE_RUN_QUEUED)) &&
        tare_json_add_int(runs, "running", tare_db_count_runs(request->db, TARE_RUN_RUNNING));
    return tare_reply_json(request, tare_json_finish(json, complete), err);
}

static cJSON *port_to_json(const struct tare_port *port)
{
    cJSON *json = cJSON_CreateObject();
    return tare_json_finish(json, tare_json_add_text(json, "path", port->path) &&
                                      tare_json_add_text(json, "link", port->link) &&
                                      tare_json_add_text(json, "description", port->description) &&
                                      tare_json_add_text(json, "busy_by", port->busy_by));
}

enum tare_status tare_ports_show(struct tare_request *request, struct tare_error *err)
{
    struct tare_port *ports;
    size_t count;
    if (tare_ports_list(&ports, &count, err))
        return err->status;
    cJSON *json = cJSON_CreateObject(), *items = cJSON_AddArrayToObject(json, "items");
    bool complete = items && cJSON_AddNullToObject(json, "next");
    for (size_t i = 0; complete && i < count; i++)
        complete = tare_json_add(items, NULL, port_to_json(&ports[i]));
    free(ports);
    return tare_reply_json(request, tare_json_finish(json, complete), err);
}

enum tare_status tare_backups_add(struct tare_request *request, struct tare_error *err)
{
    static const char *const keys[] = {"path", NULL};
    char path[TARE_COMMAND_SIZE] = "";
    int64_t size;
    if (tare_json_check_keys(request->body, keys, err) ||
        tare_json_get_text(request->body, "path", path, sizeof path, err))
        return err->status;
    if (*path != '/')
        return tare_fail(err, TARE_ERR_INVALID, "\"path\" must be an absolute path");
    if (tare_backup_make(request->api->options.folder, path, &size, err))
        return err->status;
    tare_log(TARE_LOG_INFO, "wrote a backup to %s", path);
    request->status = MHD_HTTP_CREATED;
    cJSON *json = cJSON_CreateObject();
    const bool complete =
        tare_json_add_text(json, "path", path) && tare_json_add_int(json, "bytes", size);
    return tare_reply_json(request, tare_json_finish(json, complete), err);
}

enum tare_status tare_openapi_show(struct tare_request *request, struct tare_error *err)
{
    return tare_reply_text(request, "application/json", strdup(tare_openapi), err);
}

enum tare_status tare_profile_schema_show(struct tare_request *request, struct tare_error *err)
{
    return tare_reply_text(request, "application/json", strdup(tare_profile_schema), err);
}
