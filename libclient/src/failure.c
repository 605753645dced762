/* Turns what libcurl and the daemon say into a status and a sentence. */
#include <errno.h>
#include <stdarg.h>
#include <string.h>

#include "client.h"

enum tare_status tare__fail(struct tare_client *client, enum tare_status status, const char *format,
                            ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(client->error, sizeof(client->error), format, args);
    va_end(args);
    tare_value_free(client->problem);
    client->problem = NULL;
    return status;
}

enum tare_status tare__fail_memory(struct tare_client *client)
{
    return tare__fail(client, TARE_ERR_SYSTEM, "out of memory");
}

bool tare__withholds_token(const struct tare_client *client)
{
    return client->token && *client->token && !client->local && !client->allow_plain_http &&
           strncmp(client->base, "https:", strlen("https:")) != 0;
}

enum tare_status tare__fail_transfer(struct tare_client *client, CURLcode code, long os_error,
                                     const char *detail)
{
    if (detail[0] == '\0')
        detail = curl_easy_strerror(code);
    switch (code) {
    case CURLE_OUT_OF_MEMORY:
        return tare__fail_memory(client);
    case CURLE_COULDNT_CONNECT:
        if (os_error == EACCES)
            return tare__fail(client, TARE_ERR_UNREACHABLE, "you may not connect to %s: %s",
                              client->url, strerror(EACCES));
        if (os_error != 0)
            detail = strerror((int)os_error);
        /* fall through */
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_OPERATION_TIMEDOUT:
        return tare__fail(client, TARE_ERR_UNREACHABLE, "no daemon at %s: %s", client->url, detail);
    case CURLE_PEER_FAILED_VERIFICATION:
        return tare__fail(client, TARE_ERR_UNREACHABLE,
                          "cannot trust %s: %s; TARE_CA_FILE names a lab's own certificate",
                          client->url, detail);
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
        return tare__fail(client, TARE_ERR_UNREACHABLE, "the daemon at %s went away%s: %s",
                          client->url,
                          code != CURLE_PARTIAL_FILE && strncmp(client->url, "http:", 5) == 0
                              ? ", or takes only https"
                              : "",
                          detail);
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_WEIRD_SERVER_REPLY:
        return tare__fail(client, TARE_ERR_PROTOCOL, "what answers at %s does not speak HTTP",
                          client->url);
    default:
        return tare__fail(client, TARE_ERR_UNREACHABLE, "cannot talk to %s: %s", client->url,
                          detail);
    }
}

static enum tare_status status_of(long http_status)
{
    switch (http_status) {
    case 400:
    case 415:
    case 422:
        return TARE_ERR_INVALID;
    case 401:
    case 403:
    case 421:
        return TARE_ERR_REFUSED;
    case 404:
    case 410:
        return TARE_ERR_NOT_FOUND;
    case 409:
        return TARE_ERR_CONFLICT;
    case 413:
        return TARE_ERR_TOO_LARGE;
    default:
        return TARE_ERR_FAILED;
    }
}

/* No problem document: this is a proxy in front of the daemon, or some other server. */
static enum tare_status fail_foreign(struct tare_client *client, long http_status)
{
    enum tare_status status = status_of(http_status);
    if (http_status >= 502 && http_status <= 504)
        return tare__fail(client, TARE_ERR_UNREACHABLE, "no daemon behind %s (HTTP %ld)",
                          client->url, http_status);
    if (status == TARE_ERR_REFUSED || status == TARE_ERR_TOO_LARGE)
        return tare__fail(client, status, "the server at %s says: %s (HTTP %ld)", client->url,
                          tare_status_text(status), http_status);
    return tare__fail(client, TARE_ERR_PROTOCOL, "what answers at %s is not tared (HTTP %ld)",
                      client->url, http_status);
}

enum tare_status tare__fail_reply(struct tare_client *client, long http_status, const char *body)
{
    if (http_status == 401 && tare__withholds_token(client))
        return tare__fail(client, TARE_ERR_REFUSED,
                          "this needs the token, which is not sent over plain HTTP to %s: use "
                          "https://, or give --allow-plain-http (TARE_ALLOW_PLAIN_HTTP=1)",
                          client->url);
    struct tare_value *problem = NULL;
    tare_value_parse(body, &problem);
    const char *text = tare_value_text(problem, "detail", tare_value_text(problem, "title", NULL));
    if (!text) {
        tare_value_free(problem);
        return fail_foreign(client, http_status);
    }
    enum tare_status status = tare__fail(client, status_of(http_status), "%s", text);
    client->problem = problem;
    return status;
}
