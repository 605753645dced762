/* The routes about the daemon itself. */
#include "client.h"

#define BACKUP_MS (60 * 60 * 1000)

enum tare_status tare_service_status(struct tare_client *client, struct tare_value **status)
{
    struct tare__request request = {.method = "GET", .path = "/v1/status"};
    return tare__object(client, &request, status);
}

enum tare_status tare_service_backup(struct tare_client *client, const char *path,
                                     struct tare_value **backup)
{
    struct tare_value *body = tare_value_new();
    struct tare__request request = {
        .method = "POST", .path = "/v1/backups", .body = body, .patience_ms = BACKUP_MS};

    /* Only a daemon that answers at all is worth the long wait. */
    enum tare_status status = tare_value_set_text(body, "path", path) == TARE_OK
                                  ? tare_service_status(client, NULL)
                                  : tare__fail_memory(client);
    status =
        status == TARE_OK ? tare__object(client, &request, backup) : tare__no_reply(status, backup);
    tare_value_free(body);
    return status;
}

enum tare_status tare_service_metrics(struct tare_client *client, tare_sink *sink, void *context)
{
    struct tare__request request = {
        .method = "GET", .path = "/metrics", .sink = sink, .sink_context = context};
    return tare__exchange(client, &request, NULL);
}

enum tare_status tare_service_openapi(struct tare_client *client, struct tare_value **document)
{
    struct tare__request request = {.method = "GET", .path = "/v1/openapi.json"};
    return tare__object(client, &request, document);
}

enum tare_status tare_service_request(struct tare_client *client, const char *method,
                                      const char *path, const struct tare_value *query,
                                      const struct tare_value *body, struct tare_value **reply)
{
    struct tare__request request = {
        .method = method, .path = path, .verbatim = true, .query = query, .body = body};
    return tare__exchange(client, &request, reply);
}
