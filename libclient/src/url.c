/* Where the daemon is, and the URL of a request. */
#include <arpa/inet.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/un.h>

#include "client.h"

#define UNIX_PREFIX "unix:"
#define NAME_MAX_BYTES 100

static bool is_loopback(const char *host)
{
    struct in_addr address;
    const char *dot = strrchr(host, '.');
    if (inet_pton(AF_INET, host, &address) == 1)
        return ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET;
    return strcmp(host, "[::1]") == 0 || strcasecmp(dot ? dot + 1 : host, "localhost") == 0;
}

/* Takes both strings, also when it fails. */
static enum tare_status adopt(struct tare_client *client, char *shown, char *base, bool local)
{
    if (!shown || !base) {
        free(shown);
        free(base);
        return tare__fail_memory(client);
    }
    free(client->url);
    free(client->base);
    client->url = shown;
    client->base = base;
    client->local = local;
    client->socket_path = NULL;
    return TARE_OK;
}

static enum tare_status use_socket(struct tare_client *client, const char *url)
{
    size_t length = strlen(url + strlen(UNIX_PREFIX));
    size_t most = sizeof(((struct sockaddr_un *)NULL)->sun_path) - 1;
    if (length == 0 || length > most)
        return tare__fail(client, TARE_ERR_INVALID,
                          "\"%s\" names no socket: its path takes 1 to %zu bytes", url, most);
    enum tare_status status = adopt(client, strdup(url), strdup("http://localhost"), true);
    if (status == TARE_OK)
        client->socket_path = client->url + strlen(UNIX_PREFIX);
    return status;
}

/* Without its last slashes, to release with free(). */
static char *spell(CURLU *url)
{
    char *text = NULL;
    if (curl_url_get(url, CURLUPART_URL, &text, 0) != CURLUE_OK)
        return NULL;
    size_t length = strlen(text);
    while (text[length - 1] == '/')
        length--;
    char *copy = strndup(text, length);
    curl_free(text);
    return copy;
}

enum tare_status tare_client_set_url(struct tare_client *client, const char *url)
{
    if (strncmp(url, UNIX_PREFIX, strlen(UNIX_PREFIX)) == 0)
        return use_socket(client, url);

    CURLU *parts = curl_url();
    char *host = NULL;
    enum tare_status status;
    bool is_http = strncasecmp(url, "http://", 7) == 0 || strncasecmp(url, "https://", 8) == 0;
    if (!parts) {
        status = tare__fail_memory(client);
    } else if (!is_http || strpbrk(url, "?#") || curl_url_set(parts, CURLUPART_URL, url, 0) ||
               curl_url_get(parts, CURLUPART_HOST, &host, 0)) {
        status = tare__fail(client, TARE_ERR_INVALID,
                            "\"%.300s\" is not a daemon's URL: use unix:PATH, http://HOST:PORT or "
                            "https://HOST",
                            url);
    } else {
        char *base = spell(parts);
        curl_url_set(parts, CURLUPART_PASSWORD, NULL, 0); /* Messages end up in build logs. */
        status = adopt(client, spell(parts), base, is_loopback(host));
    }
    curl_free(host);
    curl_url_cleanup(parts);
    return status;
}

static enum tare_status put_name(struct tare_client *client, FILE *url, const char *noun,
                                 const char *name)
{
    /* Servers decode a path before they route it, so escaping would not keep these in place. */
    if (!name || name[0] == '\0' || name[0] == '.' || strchr(name, '/') ||
        strlen(name) > NAME_MAX_BYTES)
        return tare__fail(client, TARE_ERR_INVALID, "\"%.100s\" is not a %.*s name",
                          name ? name : "", (int)strcspn(noun, "}"), noun);
    char *escaped = curl_easy_escape(NULL, name, 0);
    if (!escaped)
        return tare__fail_memory(client);
    fputs(escaped, url);
    curl_free(escaped);
    return TARE_OK;
}

static enum tare_status put_route(struct tare_client *client, FILE *url,
                                  const struct tare__request *request)
{
    const char *const *name = request->names;
    const char *rest = request->path;
    enum tare_status status = TARE_OK;

    fputs(client->base, url);
    for (const char *brace; !request->verbatim && !status && (brace = strchr(rest, '{'));) {
        fwrite(rest, 1, (size_t)(brace - rest), url);
        if (strncmp(brace, "{id}", strlen("{id}")) == 0)
            fprintf(url, "%" PRId64, request->id);
        else
            status = put_name(client, url, brace + 1, *name++);
        rest = strchr(brace, '}') + 1;
    }
    fputs(rest, url);
    return status;
}

static enum tare_status add_parameter(struct tare_client *client, CURLU *url, const char *key,
                                      const struct tare_value *member)
{
    const char *text = tare_value_text(member, NULL, NULL);
    int64_t number = tare_value_int(member, NULL, TARE_UNKNOWN);
    enum tare_type type = tare_value_type(member, NULL);
    char digits[24], *pair = NULL;

    if (type == TARE_ABSENT || (type == TARE_FLAG && !tare_value_flag(member, NULL)))
        return TARE_OK;
    if (!key || (!text && type != TARE_FLAG && number == TARE_UNKNOWN))
        return tare__fail(client, TARE_ERR_INVALID,
                          "a query is an object of texts, whole numbers and flags");
    snprintf(digits, sizeof(digits), "%" PRId64, type == TARE_FLAG ? 1 : number);
    /* libcurl's own encoding of a query writes a space as '+', which not every server undoes. */
    char *escaped = curl_easy_escape(NULL, text ? text : digits, 0);
    bool made = escaped && asprintf(&pair, "%s=%s", key, escaped) >= 0;
    curl_free(escaped);
    if (!made)
        return tare__fail_memory(client);
    CURLUcode code = curl_url_set(url, CURLUPART_QUERY, pair, CURLU_APPENDQUERY);
    free(pair);
    return code ? tare__fail(client, TARE_ERR_INVALID, "\"%s\" does not fit in a URL", key)
                : TARE_OK;
}

/* A member of an object within the query is named by its path, such as adjust.set. */
static enum tare_status add_parameters(struct tare_client *client, CURLU *url, const char *prefix,
                                       const struct tare_value *query)
{
    enum tare_status status = TARE_OK;

    for (const struct tare_value *member = tare_value_first(query, NULL);
         member && status == TARE_OK; member = tare_value_next(member)) {
        const char *key = tare_value_key(member);
        char path[TARE__PATH_SIZE];

        snprintf(path, sizeof(path), "%s%s%s", prefix, *prefix ? "." : "", key ? key : "");
        status = key && tare_value_type(member, NULL) == TARE_OBJECT
                     ? add_parameters(client, url, path, member)
                     : add_parameter(client, url, key ? path : NULL, member);
    }
    return status;
}

enum tare_status tare__url_make(struct tare_client *client, const struct tare__request *request,
                                CURLU **url)
{
    char *text = NULL;
    size_t length;
    FILE *stream = (*url = curl_url()) ? open_memstream(&text, &length) : NULL;

    if (!stream)
        return tare__fail_memory(client);
    enum tare_status status = put_route(client, stream, request);
    if (fclose(stream) != 0 || !text)
        status = tare__fail_memory(client);
    if (status == TARE_OK &&
        (request->path[0] != '/' || curl_url_set(*url, CURLUPART_URL, text, CURLU_PATH_AS_IS)))
        status = tare__fail(client, TARE_ERR_INVALID, "\"%s\" is not a route", request->path);
    free(text);
    return status == TARE_OK ? add_parameters(client, *url, "", request->query) : status;
}
