/* One HTTP exchange, with its deadline. libcurl's multi interface leaves the waiting to us. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client.h"

#define REPLY_MAX_BYTES (256 << 20)
#define UPLOAD_BUFFER_BYTES (512L << 10)
#define TICK_MS 100

struct transfer {
    struct tare_client *client;
    const struct tare__request *request;
    CURL *curl;
    CURLU *url;
    struct curl_slist *headers;
    char *json;
    char *reply;
    size_t reply_length, reply_capacity;
    int64_t sent;
    int64_t since_ms;         /* The start; for a stream, when bytes last moved. */
    enum tare_status failure; /* Of a callback. */
    char detail[CURL_ERROR_SIZE];
};

static long http_status(const struct transfer *transfer)
{
    long code = 0;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &code);
    return code;
}

static enum tare_status keep(struct transfer *transfer, const char *bytes, size_t count)
{
    size_t needed = transfer->reply_length + count + 1;
    if (needed > REPLY_MAX_BYTES)
        return tare__fail(transfer->client, TARE_ERR_PROTOCOL, "the reply from %s has no end",
                          transfer->client->url);
    if (needed > transfer->reply_capacity) {
        char *grown = realloc(transfer->reply, 2 * needed);
        if (!grown)
            return tare__fail_memory(transfer->client);
        transfer->reply = grown;
        transfer->reply_capacity = 2 * needed;
    }
    memcpy(transfer->reply + transfer->reply_length, bytes, count);
    transfer->reply_length += count;
    transfer->reply[transfer->reply_length] = '\0';
    return TARE_OK;
}

static size_t on_reply(char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    const struct tare__request *request = transfer->request;

    count *= size;
    if (!request->sink || http_status(transfer) != 200)
        transfer->failure = keep(transfer, bytes, count);
    else if (request->sink(request->sink_context, bytes, count))
        transfer->since_ms = tare__now_ms();
    else
        transfer->failure = tare__fail(transfer->client, TARE_ERR_STOPPED, "stopped");
    return transfer->failure == TARE_OK ? count : 0;
}

static size_t on_upload(char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    const struct tare__upload *upload = transfer->request->upload;

    /* The length is announced, so what a growing file gains meanwhile stays behind. */
    uint64_t left = (uint64_t)(upload->size - transfer->sent);
    if (left == 0)
        return 0;
    ssize_t got =
        pread(upload->fd, bytes, left < size * count ? left : size * count, (off_t)transfer->sent);
    if (got <= 0) {
        transfer->failure = tare__fail(transfer->client, TARE_ERR_SYSTEM, "cannot read on: %s",
                                       got < 0 ? strerror(errno) : "the file has shrunk");
        return CURL_READFUNC_ABORT;
    }
    transfer->sent += got;
    transfer->since_ms = tare__now_ms();
    return (size_t)got;
}

static bool add_header(struct transfer *transfer, const char *start, const char *rest)
{
    char *line = NULL;
    if (asprintf(&line, "%s%s", start, rest) < 0)
        return false;
    struct curl_slist *longer = curl_slist_append(transfer->headers, line);
    free(line);
    if (longer)
        transfer->headers = longer;
    return longer != NULL;
}

static bool set_body(struct transfer *transfer)
{
    const struct tare__request *request = transfer->request;
    CURL *curl = transfer->curl;

    if (request->upload) {
        curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
        curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, (curl_off_t)request->upload->size);
        curl_easy_setopt(curl, CURLOPT_UPLOAD_BUFFERSIZE, UPLOAD_BUFFER_BYTES);
        curl_easy_setopt(curl, CURLOPT_READFUNCTION, on_upload);
        curl_easy_setopt(curl, CURLOPT_READDATA, transfer);
        curl_easy_setopt(curl, CURLOPT_FRESH_CONNECT, 1L); /* A stale one would mean a rewind. */
        return add_header(transfer, "Content-Type: ", "application/octet-stream");
    }
    if (!request->body && strcmp(request->method, "POST") != 0)
        return true;
    transfer->json = request->body ? tare_value_json(request->body, false) : strdup("{}");
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, transfer->json);
    return transfer->json && add_header(transfer, "Content-Type: ", "application/json");
}

static bool prepare(struct transfer *transfer)
{
    const struct tare_client *client = transfer->client;
    const struct tare__request *request = transfer->request;
    CURL *curl = transfer->curl = curl_easy_init();

    if (!curl || !set_body(transfer))
        return false;
    if (client->token && *client->token && !tare__withholds_token(client) &&
        !add_header(transfer, "Authorization: Bearer ", client->token))
        return false;
    if (request->etag && *request->etag && !add_header(transfer, "If-None-Match: ", request->etag))
        return false;
    curl_easy_setopt(curl, CURLOPT_CURLU, transfer->url);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, transfer->headers);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, transfer->detail);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_reply);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    return !curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method) &&
           !curl_easy_setopt(curl, CURLOPT_USERAGENT, "libtare/" TARE_VERSION) &&
           !curl_easy_setopt(curl, CURLOPT_UNIX_SOCKET_PATH, client->socket_path) &&
           !(client->local && curl_easy_setopt(curl, CURLOPT_PROXY, "")) &&
           !(client->ca_file && curl_easy_setopt(curl, CURLOPT_CAINFO, client->ca_file));
}

static enum tare_status check_deadline(const struct transfer *transfer)
{
    struct tare_client *client = transfer->client;
    const struct tare__request *request = transfer->request;
    int64_t total = request->upload ? request->upload->size : 0;
    int64_t limit_ms = client->timeout_ms + (transfer->sent == total ? request->patience_ms : 0);

    if (tare__now_ms() - transfer->since_ms > limit_ms)
        return tare__fail(client, TARE_ERR_TIMEOUT,
                          "timed out: the daemon at %s did not answer within %g s", client->url,
                          (double)limit_ms / 1000);
    return tare__monitor(client, (uint64_t)transfer->sent, (uint64_t)total);
}

static enum tare_status pump(struct transfer *transfer)
{
    struct tare_client *client = transfer->client;
    int64_t checked_ms = transfer->since_ms = tare__now_ms();
    int running = 1, left;

    while (curl_multi_perform(client->pool, &running) == CURLM_OK && running) {
        if (tare__now_ms() - checked_ms >= TICK_MS / 2) {
            enum tare_status status = check_deadline(transfer);
            if (status != TARE_OK)
                return status;
            checked_ms = tare__now_ms();
        }
        if (curl_multi_poll(client->pool, NULL, 0, TICK_MS, NULL) != CURLM_OK)
            break;
    }
    const CURLMsg *end = curl_multi_info_read(client->pool, &left);
    if (transfer->failure != TARE_OK)
        return transfer->failure;
    if (!end)
        return tare__fail(client, TARE_ERR_SYSTEM, "libcurl gave up the transfer");
    /* A daemon that refuses an upload hangs up on the rest: its answer is the better cause. */
    if (end->data.result == CURLE_OK || (http_status(transfer) >= 400 && transfer->reply))
        return TARE_OK;
    long os_error = 0;
    curl_easy_getinfo(transfer->curl, CURLINFO_OS_ERRNO, &os_error);
    return tare__fail_transfer(client, end->data.result, os_error, transfer->detail);
}

static enum tare_status conclude(const struct transfer *transfer, struct tare_value **reply)
{
    struct tare_client *client = transfer->client;
    char *etag = transfer->request->etag;
    long code = http_status(transfer);
    struct curl_header *header = NULL;

    if (code == 304 && etag && *etag)
        return TARE_OK;
    if (code < 200 || code > 299)
        return tare__fail_reply(client, code, transfer->reply ? transfer->reply : "");
    if (etag) {
        bool tagged = !curl_easy_header(transfer->curl, "ETag", 0, CURLH_HEADER, -1, &header);
        snprintf(etag, TARE__ETAG_SIZE, "%s", tagged ? header->value : "");
    }
    if (transfer->reply_length > 0 && tare_value_parse(transfer->reply, reply) != TARE_OK)
        return tare__fail(client, TARE_ERR_PROTOCOL,
                          "what answers at %s is not tared: its reply is not JSON", client->url);
    return TARE_OK;
}

static enum tare_status open_pool(struct tare_client *client)
{
    if (client->pool)
        return TARE_OK;
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return tare__fail(client, TARE_ERR_SYSTEM, "libcurl does not start");
    client->pool = curl_multi_init();
    if (client->pool)
        return TARE_OK;
    curl_global_cleanup();
    return tare__fail_memory(client);
}

enum tare_status tare__exchange(struct tare_client *client, const struct tare__request *request,
                                struct tare_value **reply)
{
    struct transfer transfer = {.client = client, .request = request};
    struct tare_value *value = NULL;

    enum tare_status status = tare__begin(client);
    if (status == TARE_OK)
        status = open_pool(client);
    if (status == TARE_OK)
        status = tare__url_make(client, request, &transfer.url);
    if (status == TARE_OK &&
        (!prepare(&transfer) || curl_multi_add_handle(client->pool, transfer.curl) != CURLM_OK))
        status = tare__fail_memory(client);
    if (status == TARE_OK) {
        status = pump(&transfer);
        if (status == TARE_OK)
            status = conclude(&transfer, &value);
        curl_multi_remove_handle(client->pool, transfer.curl);
    }
    curl_easy_cleanup(transfer.curl);
    curl_url_cleanup(transfer.url);
    curl_slist_free_all(transfer.headers);
    free(transfer.json);
    free(transfer.reply);
    if (reply)
        *reply = value;
    else
        tare_value_free(value);
    return status;
}
