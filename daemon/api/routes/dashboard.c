/* The dashboard's files, as the build embedded them. */

#include <string.h>

#include "routes.h"
#include "web.h"

#define CONTENT_POLICY                                                              \
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; " \
    "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

static const struct tare_web_file *find(const char *path)
{
    if (strcmp(path, "/") == 0)
        path = "/index.html";
    for (size_t i = 0; i < tare_web_file_count; i++) {
        if (strcmp(tare_web_files[i].path, path) == 0)
            return &tare_web_files[i];
    }
    return NULL;
}

bool tare_dashboard_has(const char *path)
{
    return find(path) != NULL;
}

enum tare_status tare_dashboard_show(struct tare_request *request, struct tare_error *err)
{
    const struct tare_web_file *file = find(request->path);
    char etag[TARE_ETAG_SIZE];
    tare_digest_etag(file->bytes, file->size, etag);
    tare_reply_check_etag(request, etag);
    request->response = tare_response_add_headers(
        MHD_create_response_from_buffer(file->size, (void *)file->bytes, MHD_RESPMEM_PERSISTENT),
        file->type, etag);
    if (!request->response ||
        !MHD_add_response_header(request->response, "Content-Security-Policy", CONTENT_POLICY) ||
        !MHD_add_response_header(request->response, "Referrer-Policy", "same-origin"))
        return tare_fail_memory(err);
    return TARE_OK;
}
