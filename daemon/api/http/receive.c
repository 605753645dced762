/* Receives a request: finds its route, checks the caller, takes the body and queues the reply. */

#include <stdlib.h>
#include <string.h>

#include "log.h"
#include "query.h"
#include "receive.h"
#include "reply.h"

/* Closing on a client that is still sending can destroy the refusal that it has yet to read. */
#define DRAIN_MAX (UINT64_C(16) << 20)
/* An upload must bring this much in each client timeout. */
#define PACE_BYTES 65536

/* Later we see the URI decoded, where these would pass for a separator and for the end. */
static bool has_encoded_separator(const char *uri)
{
    if (!strchr(uri, '%'))
        return false;
    const char *slash = strcasestr(uri, "%2f");
    return strstr(uri, "%00") || (slash && slash < uri + strcspn(uri, "?"));
}

static void *begin(void *context, const char *uri, struct MHD_Connection *connection)
{
    (void)context;
    struct tare_client *client =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    struct tare_request *request = client ? malloc(sizeof *request) : NULL;
    if (!request)
        return NULL;
    client->has_asked = true;
    memset(request, 0, offsetof(struct tare_request, failure.text) + 1);
    request->api = client->listener->api;
    request->client = client;
    request->connection = connection;
    request->has_encoded_separator = uri && has_encoded_separator(uri);
    return request;
}

/* Frees what the reply was made from. Safe to call twice. */
static void free_inputs(struct tare_request *request)
{
    if (request->state && request->free_state)
        request->free_state(request->state);
    free(request->state);
    tare_upload_close(request);
    cJSON_Delete(request->body);
    free(request->text);
    request->state = request->text = NULL;
    request->body = NULL;
}

static void end(void *context, struct MHD_Connection *connection, void **slot,
                enum MHD_RequestTerminationCode code)
{
    (void)context, (void)connection, (void)code;
    struct tare_request *request = *slot;
    if (!request)
        return;
    *slot = NULL;
    tare_client_expect(request->client);
    tare_client_hold(request->client, 0);
    tare_reply_discard(request);
    free_inputs(request);
    free(request);
}

static bool is_write(const struct tare_request *request)
{
    return strcmp(request->method, "GET") != 0 && strcmp(request->method, "HEAD") != 0;
}

static enum MHD_Result note_header(void *context, enum MHD_ValueKind kind, const char *name,
                                   const char *value)
{
    (void)kind;
    struct tare_caller *caller = context;
    if (strcasecmp(name, "Host") == 0)
        caller->host = value;
    else if (strcasecmp(name, "Origin") == 0)
        caller->origin = value;
    else if (strcasecmp(name, "Authorization") == 0)
        caller->authorization = value;
    else if (strcasestr(name, "Forwarded") || strcasecmp(name, "X-Real-IP") == 0)
        caller->relayed = true;
    return MHD_YES;
}

static enum tare_status admit(struct tare_request *request, struct tare_error *err)
{
    struct tare_caller caller = {.local = request->client->listener->local,
                                 .secure = request->client->listener->secure,
                                 .writes = is_write(request)};
    MHD_get_connection_values(request->connection, MHD_HEADER_KIND, note_header, &caller);
    request->status = tare_policy_check(&request->api->policy, &caller, request->route->needs,
                                        &request->grant, err);
    return request->status ? TARE_ERR_REFUSED : TARE_OK;
}

static enum tare_status too_large(struct tare_error *err)
{
    return tare_fail(err, TARE_ERR_TOO_LARGE, "the body is over the limit of %d bytes",
                     TARE_JSON_BODY_MAX);
}

static enum tare_status check_running(const struct tare_request *request, struct tare_error *err)
{
    return request->api->stopping ? tare_fail(err, TARE_ERR_BUSY, "the daemon is stopping")
                                  : TARE_OK;
}

static enum tare_status open_request(struct tare_request *request, uint64_t length,
                                     struct tare_error *err)
{
    if (request->has_encoded_separator)
        return tare_reply_malformed(request, err, "the URL holds an encoded '/' or NUL");
    if (check_running(request, err) || tare_route_find(request, err) || admit(request, err) ||
        (is_write(request) && tare_query_check_keys(request, err)))
        return err->status;
    if (request->route->upload)
        return tare_upload_open(request, length, err);
    return length > TARE_JSON_BODY_MAX ? too_large(err) : TARE_OK;
}

static enum tare_status take_text(struct tare_request *request, const char *bytes, size_t *count,
                                  struct tare_error *err)
{
    if (request->length + *count > TARE_JSON_BODY_MAX)
        return too_large(err);
    char *grown = realloc(request->text, request->length + *count);
    if (!grown)
        return tare_fail_memory(err);
    memcpy(grown + request->length, bytes, *count);
    request->text = grown;
    tare_client_hold(request->client, request->length + *count);
    *count = 0;
    return TARE_OK;
}

static enum MHD_Result take_body(struct tare_request *request, const char *bytes, size_t *count)
{
    struct tare_error *failure = &request->failure;
    const size_t offered = *count;
    if (!failure->status && check_running(request, failure) == TARE_OK)
        (request->spool ? tare_upload_take : take_text)(request, bytes, count, failure);
    if (failure->status)
        *count = 0;
    request->length += offered - *count;
    /* An upload that failed midway is read to its end, as no reply can be sent sooner. */
    const uint64_t allowed = request->spool ? request->route->upload->bytes_max : 0;
    if (failure->status && request->length > allowed + DRAIN_MAX)
        return MHD_NO;
    if (request->length - request->paced_at >= PACE_BYTES) {
        request->paced_at = request->length;
        tare_client_expect(request->client);
    }
    tare_request_proceed(request);
    return MHD_YES;
}

/* Part of the first step, as a parsed body can take 40 times the memory while it waits. */
static enum tare_status parse_and_begin(struct tare_request *request, struct tare_error *err)
{
    request->body = request->length ? tare_json_parse(request->text, request->length, err)
                                    : tare_json_parse("{}", 2, err);
    if (request->body)
        return cJSON_IsObject(request->body)
                   ? request->route->first(request, err)
                   : tare_reply_malformed(request, err, "the body must be a JSON object");
    if (err->status == TARE_ERR_INVALID)
        request->status = MHD_HTTP_BAD_REQUEST;
    return err->status;
}

static void dispatch(struct tare_request *request)
{
    request->received = true;
    request->client->deadline_ms = 0;
    struct tare_error *failure = &request->failure;
    /* A token may have been revoked while the body came in. */
    if (failure->status || check_running(request, failure) ||
        (request->length && admit(request, failure)))
        return;
    const bool has_json = is_write(request) && !request->spool;
    tare_request_then(request, request->route->place,
                      has_json ? parse_and_begin : request->route->first);
    (request->spool ? tare_upload_proceed : tare_request_proceed)(request);
}

static void add_error_headers(struct tare_request *request)
{
    char methods[TARE_METHODS_SIZE];
    if (request->status == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(request->response, "WWW-Authenticate", "Bearer realm=\"tare\"");
    if (request->status == MHD_HTTP_SERVICE_UNAVAILABLE)
        MHD_add_response_header(request->response, "Retry-After", "5");
    if (request->status == MHD_HTTP_METHOD_NOT_ALLOWED && tare_route_methods(request, methods))
        MHD_add_response_header(request->response, "Allow", methods);
}

static enum MHD_Result answer(struct tare_request *request)
{
    if (request->failure.status)
        tare_reply_problem(request);
    if (!request->response)
        return MHD_NO;
    add_error_headers(request);
    const unsigned status = request->status ? request->status : MHD_HTTP_OK;
    request->api->replies[status / 100]++;
    const bool our_fault =
        request->failure.status == TARE_ERR_SYSTEM || request->failure.status == TARE_ERR_DISK_FULL;
    tare_log(our_fault ? TARE_LOG_ERROR : TARE_LOG_DEBUG, "%s %s: %u %s", request->method,
             request->path, status, request->failure.text);
    if (request->response_bytes) {
        free_inputs(request);
        tare_client_hold(request->client, request->response_bytes);
    }
    return MHD_queue_response(request->connection, status, request->response);
}

static enum MHD_Result take_head(struct tare_request *request)
{
    const char *stated = tare_request_header(request, "Content-Length");
    const uint64_t length = stated ? strtoull(stated, NULL, 10) : 0;
    if (open_request(request, length, &request->failure) == TARE_OK)
        return MHD_YES;
    const bool at_once = length > DRAIN_MAX || tare_request_header(request, "Expect");
    return at_once ? answer(request) : MHD_YES;
}

static enum MHD_Result advance(void *context, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *bytes,
                               size_t *count, void **slot)
{
    (void)context, (void)connection, (void)version;
    struct tare_request *request = *slot;
    if (!request)
        return MHD_NO;
    if (request->suspended)
        return MHD_YES;
    if (!request->method) {
        request->method = method;
        request->path = path;
        return take_head(request);
    }
    if (*count)
        return take_body(request, bytes, count);
    if (!request->received)
        dispatch(request);
    return request->suspended ? MHD_YES : answer(request);
}

const struct tare_http_handler tare_request_handler = {begin, advance, end};
