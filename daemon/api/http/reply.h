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

/* Lists, a page at a time. A cursor is the key of the last item sent, so a list that grows
 * meanwhile repeats nothing and skips nothing. */

struct tare_page_cursor {
    int64_t number;
    char name[TARE_NAME_SIZE];
};

struct tare_list {
    bool by_name;
    int64_t start;     /* The number before the first item. */
    int64_t limit_max; /* A higher `limit` is cut down to this. */
    /** Moves the cursor on and gives that item, which is NULL if out of memory. Fails with
     *  TARE_ERR_NOT_FOUND at the end. */
    enum tare_status (*next)(struct tare_request *request, const void *filter,
                             struct tare_page_cursor *cursor, cJSON **item, struct tare_error *err);
};

/** Replies with the page that the query's `cursor` and `limit` ask for. */
enum tare_status tare_reply_page(struct tare_request *request, const struct tare_list *list,
                                 const void *filter, struct tare_error *err);

/* A reply too long to hold in memory, read from the store part by part as the client takes it. */

/** Writes the next part, or sets `ended`. */
typedef enum tare_status tare_fetcher(struct tare_request *request, FILE *out,
                                      struct tare_error *err);

/** The request's state. */
struct tare_download {
    tare_fetcher *fetch;
    int64_t parts, offset;          /* Fetched so far, and sent so far. */
    char last_name[TARE_NAME_SIZE]; /* For a `fetch` that goes by name. */
    char *bytes;
    size_t count, sent;
    bool ended;
};

/** `size` may be MHD_SIZE_UNKNOWN. With an extension, it is offered as the file
 * run-<id>.<extension>. */
enum tare_status tare_reply_download(struct tare_request *request, const char *type,
                                     const char *extension, uint64_t size, tare_fetcher *fetch,
                                     struct tare_error *err);

#endif
