/* The ways to answer. Each is for a step to return, and fails only for lack of memory. */
#ifndef TARE_REPLY_H
#define TARE_REPLY_H

#include "request.h"

/** Takes the tree, which may be NULL. It is printed after the last step, which may add to it. */
enum tare_status tare_reply_json(struct tare_request *request, cJSON *json, struct tare_error *err);
/** Takes the text, which came from malloc and may be NULL. */
enum tare_status tare_reply_text(struct tare_request *request, const char *type, char *text,
                                 struct tare_error *err);
/** Takes the response, which may be NULL. */
enum tare_status tare_reply_with(struct tare_request *request, const char *type,
                                 struct MHD_Response *response, struct tare_error *err);
enum tare_status tare_reply_empty(struct tare_request *request, struct tare_error *err);

/** tare_json_flatten() of as much of the item as the caller may see. */
cJSON *tare_reply_flatten(const struct tare_request *request, cJSON *item);
/** Prints as much of the request's JSON as the caller may see, and makes that the reply. */
enum tare_status tare_reply_print(struct tare_request *request, struct tare_error *err);

/** Fails with TARE_ERR_INVALID, as a 400: the request could not even be read. */
enum tare_status tare_reply_malformed(struct tare_request *request, struct tare_error *err,
                                      const char *format, ...) TARE_PRINTF(3);

/** Adds the headers that every reply has. Returns NULL, having destroyed it, on failure. */
struct MHD_Response *tare_response_add_headers(struct MHD_Response *response, const char *type,
                                               const char *etag);
/** Makes the reply a 304, which is sent without its body, if If-None-Match names this tag. */
void tare_reply_check_etag(struct tare_request *request, const char *etag);

/* For receive.c. */
/** Replaces the reply by a problem document for the request's failure. */
void tare_reply_problem(struct tare_request *request);
void tare_reply_discard(struct tare_request *request);

#endif
