#include "reply.h"

#include <stdlib.h>
#include <string.h>

#include "receive.h"

struct MHD_Response *tare_response_add_headers(struct MHD_Response *response, const char *type,
                                               const char *etag)
{
    if (!response)
        return NULL;
    if ((!type || MHD_add_response_header(response, "Content-Type", type)) &&
        (!etag || (MHD_add_response_header(response, "ETag", etag) &&
                   MHD_add_response_header(response, "Vary", "Authorization"))) &&
        MHD_add_response_header(response, "Cache-Control", etag ? "no-cache" : "no-store") &&
        MHD_add_response_header(response, "X-Content-Type-Options", "nosniff"))
        return response;
    MHD_destroy_response(response);
    return NULL;
}

void tare_reply_check_etag(struct tare_request *request, const char *etag)
{
    const char *known = tare_request_header(request, "If-None-Match");
    if (known && (strstr(known, etag) || strcmp(known, "*") == 0))
        request->status = MHD_HTTP_NOT_MODIFIED;
}

void tare_reply_discard(struct tare_request *request)
{
    if (request->response && !request->shared)
        MHD_destroy_response(request->response);
    cJSON_Delete(request->json);
    request->response = NULL;
    request->response_bytes = 0;
    request->json = NULL;
    request->shared = false;
}

enum tare_status tare_reply_with(struct tare_request *request, const char *type,
                                 struct MHD_Response *response, struct tare_error *err)
{
    tare_reply_discard(request);
    request->response = tare_response_add_headers(response, type, NULL);
    return request->response ? TARE_OK : tare_fail_memory(err);
}

enum tare_status tare_reply_text(struct tare_request *request, const char *type, char *text,
                                 struct tare_error *err)
{
    const size_t size = text ? strlen(text) : 0;
    struct MHD_Response *response =
        text ? MHD_create_response_from_buffer(size, text, MHD_RESPMEM_MUST_FREE) : NULL;
    if (!response)
        free(text);
    if (tare_reply_with(request, type, response, err))
        return TARE_ERR_SYSTEM;
    request->response_bytes = size;
    return TARE_OK;
}

enum tare_status tare_reply_empty(struct tare_request *request, struct tare_error *err)
{
    request->status = MHD_HTTP_NO_CONTENT;
    return tare_reply_with(request, NULL,
                           MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT), err);
}

enum tare_status tare_reply_json(struct tare_request *request, cJSON *json, struct tare_error *err)
{
    tare_reply_discard(request);
    request->json = json;
    return json ? TARE_OK : tare_fail_memory(err);
}

cJSON *tare_reply_flatten(const struct tare_request *request, cJSON *item)
{
    return tare_json_flatten(tare_public_filter(item, &request->grant));
}

enum tare_status tare_reply_print(struct tare_request *request, struct tare_error *err)
{
    tare_public_filter(request->json, &request->grant);
    return tare_reply_text(request, "application/json", cJSON_PrintUnformatted(request->json), err);
}

enum tare_status tare_reply_malformed(struct tare_request *request, struct tare_error *err,
                                      const char *format, ...)
{
    TARE_FORMAT_ARGS(err->text, sizeof err->text, format);
    request->status = MHD_HTTP_BAD_REQUEST;
    return err->status = TARE_ERR_INVALID;
}

/* Any other failure is a fault of ours. */
static const unsigned HTTP_STATUSES[TARE_ERR_SYSTEM + 1] = {
    [TARE_ERR_INVALID] = MHD_HTTP_UNPROCESSABLE_CONTENT,
    [TARE_ERR_NO_DATA] = MHD_HTTP_UNPROCESSABLE_CONTENT,
    [TARE_ERR_NOT_FOUND] = MHD_HTTP_NOT_FOUND,
    [TARE_ERR_CONFLICT] = MHD_HTTP_CONFLICT,
    [TARE_ERR_REFUSED] = MHD_HTTP_FORBIDDEN,
    [TARE_ERR_TOO_LARGE] = MHD_HTTP_CONTENT_TOO_LARGE,
    [TARE_ERR_BUSY] = MHD_HTTP_SERVICE_UNAVAILABLE,
    [TARE_ERR_CANCELLED] = MHD_HTTP_SERVICE_UNAVAILABLE,
    [TARE_ERR_DISK_FULL] = MHD_HTTP_INSUFFICIENT_STORAGE,
};

void tare_reply_problem(struct tare_request *request)
{
    const unsigned usual = HTTP_STATUSES[request->failure.status];
    if (request->status < MHD_HTTP_BAD_REQUEST)
        request->status = usual ? usual : MHD_HTTP_INTERNAL_SERVER_ERROR;
    char detail[sizeof request->failure.text];
    /* A fault of ours may name files of this machine. Other failures are about the request. */
    const bool withheld = (request->status == MHD_HTTP_INTERNAL_SERVER_ERROR ||
                           request->status == MHD_HTTP_INSUFFICIENT_STORAGE) &&
                          !tare_grant_sees_all(&request->grant);
    TARE_TEXT_SET(detail, !withheld ? request->failure.text
                          : request->failure.status == TARE_ERR_DISK_FULL
                              ? "the daemon's disk is full"
                              : "the daemon has failed: its log says why");
    cJSON *json = cJSON_CreateObject();
    const bool complete =
        tare_json_add_text(json, "type", "about:blank") &&
        tare_json_add_text(json, "title", MHD_get_reason_phrase_for(request->status)) &&
        tare_json_add_int(json, "status", request->status) &&
        tare_json_add_text(json, "detail", detail) &&
        tare_json_add_text(json, "needs", request->needs);
    char *text = tare_json_print(tare_json_finish(json, complete));
    tare_reply_text(request, "application/problem+json", text, NULL);
}
