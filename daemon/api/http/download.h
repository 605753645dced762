/* A reply too long to hold in memory, read from the store part by part as the client takes it. */
#ifndef TARE_DOWNLOAD_H
#define TARE_DOWNLOAD_H

#include "request.h"

/** The request's state. */
struct tare_download {
    tare_step *fetch;               /* Sets `bytes`, from malloc, and `count`; or sets `ended`. */
    int64_t parts, offset;          /* Fetched so far, and sent so far. */
    char last_name[TARE_NAME_SIZE]; /* For a `fetch` that goes by name. */
    char *bytes;
    size_t count, sent;
    bool ended;
};

/** `size` may be MHD_SIZE_UNKNOWN. With an extension, it is offered as the file
 * run-<id>.<extension>. */
enum tare_status tare_reply_download(struct tare_request *request, const char *type,
                                     const char *extension, uint64_t size, tare_step *fetch,
                                     struct tare_error *err);

#endif
