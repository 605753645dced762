#include "receive.h"

#include <stdio.h>
#include <string.h>

#include "query.h"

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
    } names[] = {{"board", request->board},
                 {"clock", request->clock},
                 {"unit", request->unit},
                 {"token", request->token}};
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

bool tare_route_methods(const struct tare_request *request, char methods[TARE_METHODS_SIZE])
{
    int used = 0;
    for (const struct tare_route *route = request->api->routes; route->method; route++) {
        if (route->pattern && matches(route->pattern, request->path))
            used += snprintf(methods + used, TARE_METHODS_SIZE - (size_t)used, "%s%s",
                             used ? ", " : "", route->method);
    }
    return used > 0;
}

enum tare_status tare_route_find(struct tare_request *request, struct tare_error *err)
{
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    for (const struct tare_route *route = request->api->routes; route->method; route++) {
        if (strcmp(route->method, method) == 0 &&
            (route->pattern ? matches(route->pattern, request->path) : route->has(request->path))) {
            request->route = route;
            return route->pattern ? take_names(request, err) : TARE_OK;
        }
    }
    char methods[TARE_METHODS_SIZE];
    if (tare_route_methods(request, methods)) {
        request->status = MHD_HTTP_METHOD_NOT_ALLOWED;
        return tare_fail(err, TARE_ERR_INVALID, "this route takes %s", methods);
    }
    return tare_fail(err, TARE_ERR_NOT_FOUND,
                     "there is no %.200s; /v1/openapi.json lists the routes", request->path);
}
