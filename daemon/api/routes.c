#include "routes.h"

#include <stdio.h>
#include <string.h>

#include "query.h"
#include "reply.h"

#define CLOCK "/v1/boards/{board}/clocks/{clock}"

static const struct tare_route routes[] = {
    {"GET", CLOCK "/profile", TARE_MAY_READ, TARE_ON_LOOP, .first = tare_profiles_show},
    {"GET", CLOCK "/history", TARE_MAY_READ, TARE_IN_READ, .first = tare_profiles_list},
    {"GET", "/v1/boards", TARE_MAY_READ, TARE_IN_READ, .first = tare_boards_list},
    {"GET", "/v1/boards/{board}", TARE_MAY_READ, TARE_IN_READ, .first = tare_boards_show},
    {"GET", "/v1/units", TARE_MAY_READ, TARE_IN_READ, .first = tare_units_list},
    {"GET", "/v1/units/{unit}", TARE_MAY_READ, TARE_IN_READ, .first = tare_units_show},
    {"GET", "/v1/runs", TARE_MAY_READ, TARE_IN_READ, .first = tare_runs_list},
    {"GET", "/v1/runs/{id}", TARE_MAY_READ, TARE_IN_READ, .first = tare_runs_show},
    {"GET", "/v1/runs/{id}/samples", TARE_MAY_READ, TARE_IN_READ, .first = tare_samples_show},
    {"GET", "/v1/runs/{id}/original", TARE_MAY_READ, TARE_IN_READ, .first = tare_original_show},
    {"GET", "/v1/events", TARE_MAY_READ, TARE_ON_LOOP, .first = tare_events_show},
    {"GET", "/v1/status", TARE_MAY_READ, TARE_IN_READ, .first = tare_status_show},
    {"GET", "/v1/openapi.json", TARE_MAY_READ, TARE_ON_LOOP, .first = tare_openapi_show},
    {"GET", "/v1/profile.schema.json", TARE_MAY_READ, TARE_ON_LOOP,
     .first = tare_profile_schema_show},
    {"GET", "/metrics", TARE_MAY_READ, TARE_IN_READ, .first = tare_metrics_show},

    {"PUT", CLOCK "/pin", TARE_MAY_WRITE, TARE_IN_WRITE, .first = tare_profiles_pin},
    {"DELETE", CLOCK "/pin", TARE_MAY_WRITE, TARE_IN_WRITE, .first = tare_profiles_unpin,
     .parameters = " build "},
    {"PATCH", "/v1/units/{unit}", TARE_MAY_WRITE, TARE_IN_WRITE, .first = tare_units_change},
    {"DELETE", "/v1/units/{unit}", TARE_MAY_WRITE, TARE_IN_WRITE, .first = tare_units_remove},
    {"POST", "/v1/units/{unit}/runs", TARE_MAY_WRITE, TARE_IN_WRITE, .first = tare_runs_start},
    {"POST", "/v1/runs/{id}/cancel", TARE_MAY_WRITE, TARE_IN_WRITE, .first = tare_runs_cancel},
    {"POST", "/v1/imports", TARE_MAY_WRITE, TARE_IN_READ, .first = tare_imports_add,
     .parameters = " name board clock origin time_unit channel metric request_ns run dry_run ",
     .sink = &tare_imports_sink},

    {"POST", "/v1/units", TARE_MAY_ADMINISTER, TARE_IN_WRITE, .first = tare_units_add},
    {"GET", "/v1/ports", TARE_MAY_ADMINISTER, TARE_IN_POOL, .first = tare_ports_show},
    {"POST", "/v1/backups", TARE_MAY_ADMINISTER, TARE_IN_POOL, .first = tare_backups_add},
};

/* Each {name} stands for one segment that is not empty. */
static bool matches(const char *pattern, const char *path)
{
    while (*pattern == *path || *pattern == '{') {
        if (*pattern == '{') {
            const size_t length = strcspn(path, "/");
            if (!length)
                return false;
            path += length;
            pattern += strcspn(pattern, "/");
        } else if (!*pattern++) {
            return true;
        } else {
            path++;
        }
    }
    return false;
}

static enum tare_status take_segment(struct tare_request *request, const char *placeholder,
                                     const char *text, struct tare_error *err)
{
    const struct {
        const char *what;
        char *name;
    } names[] = {{"board", request->board}, {"clock", request->clock}, {"unit", request->unit}};
    for (size_t i = 0; i < TARE_COUNT(names); i++) {
        if (strncmp(placeholder + 1, names[i].what, strlen(names[i].what)) != 0)
            continue;
        if (tare_name_check(names[i].what, text, err) != TARE_OK)
            return TARE_ERR_INVALID;
        memcpy(names[i].name, text, strlen(text) + 1);
        return TARE_OK;
    }
    if (tare_digits_parse(text, &request->run))
        return TARE_OK;
    return tare_fail(err, TARE_ERR_INVALID, "\"%s\" is not the number of a run", text);
}

static enum tare_status take_names(struct tare_request *request, struct tare_error *err)
{
    const char *pattern = request->route->pattern, *path = request->path;
    while (*pattern++ == '/') {
        const size_t length = strcspn(++path, "/");
        if (*pattern == '{') {
            char text[TARE_NAME_SIZE + 1] = ""; /* One too long is still too long. */
            memcpy(text, path, length < TARE_NAME_SIZE ? length : TARE_NAME_SIZE);
            if (take_segment(request, pattern, text, err) != TARE_OK) {
                request->status = MHD_HTTP_BAD_REQUEST;
                return TARE_ERR_INVALID;
            }
        }
        path += length;
        pattern += strcspn(pattern, "/");
    }
    return TARE_OK;
}

bool tare_route_methods(const char *path, char methods[TARE_METHODS_SIZE])
{
    int used = 0;
    for (size_t i = 0; i < TARE_COUNT(routes); i++) {
        if (matches(routes[i].pattern, path))
            used += snprintf(methods + used, TARE_METHODS_SIZE - (size_t)used, "%s%s",
                             used ? ", " : "", routes[i].method);
    }
    return used > 0;
}

enum tare_status tare_route_find(struct tare_request *request, struct tare_error *err)
{
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    for (size_t i = 0; i < TARE_COUNT(routes); i++) {
        if (strcmp(routes[i].method, method) == 0 && matches(routes[i].pattern, request->path)) {
            request->route = &routes[i];
            return take_names(request, err);
        }
    }
    static const struct tare_route dashboard = {.first = tare_dashboard_show};
    if (strcmp(method, "GET") == 0 && tare_dashboard_has(request->path)) {
        request->route = &dashboard;
        return TARE_OK;
    }
    char methods[TARE_METHODS_SIZE];
    if (tare_route_methods(request->path, methods)) {
        request->status = MHD_HTTP_METHOD_NOT_ALLOWED;
        return tare_fail(err, TARE_ERR_INVALID, "this route takes %s", methods);
    }
    return tare_fail(err, TARE_ERR_NOT_FOUND,
                     "there is no %.200s; /v1/openapi.json lists the routes", request->path);
}
