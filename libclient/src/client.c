/* A client's settings and its last error. */
#include "client.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define DEFAULT_TIMEOUT_MS 10000
#define SYSTEM_SOCKET "/var/lib/tare/tared.sock"
#define TOKEN_MAX 4096

int64_t tare__now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

enum tare_status tare__monitor(struct tare_client *client, uint64_t sent, uint64_t total)
{
    if (!client->monitor || client->monitor(client->monitor_context, sent, total))
        return TARE_OK;
    return tare__fail(client, TARE_ERR_STOPPED, "interrupted");
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool is_visible_ascii(char c)
{
    return c > ' ' && c < 0x7F;
}

/* A token starts and ends with such a character, so all else around it is an editor's. */
static char *trimmed_copy(const char *text)
{
    while (*text && !is_visible_ascii(*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && !is_visible_ascii(text[length - 1]))
        length--;
    return strndup(text, length);
}

/* A line break in a token would start a header of its own. */
static enum tare_status check_token(struct tare_client *client, const char *token)
{
    for (const char *c = token; c && *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7F)
            return tare__fail(client, TARE_ERR_INVALID,
                              "a token is one line of text, with no control characters");
    return TARE_OK;
}

enum tare_status tare__begin(struct tare_client *client)
{
    tare__fail(client, TARE_OK, "%s", "");
    if (!client->base)
        return tare_client_set_url(client, client->url); /* Fails again, and says why. */
    return check_token(client, client->token);
}

static char *default_url(void)
{
    const char *state = variable("XDG_STATE_HOME"), *home = variable("HOME");
    char *url = NULL;

    if (variable("TARE_URL"))
        return strdup(variable("TARE_URL"));
    if (state && state[0] != '/') /* The XDG rules ignore a relative path. */
        state = NULL;
    if (state || home) {
        if (asprintf(&url, "unix:%s%s/tare/tared.sock", state ? state : home,
                     state ? "" : "/.local/state") < 0)
            return NULL;
        if (access(url + strlen("unix:"), F_OK) == 0)
            return url;
    }
    free(url);
    return strdup("unix:" SYSTEM_SOCKET);
}

struct tare_client *tare_client_new(void)
{
    struct tare_client *client = calloc(1, sizeof(*client));
    if (!client)
        return NULL;
    const char *token = variable("TARE_TOKEN");
    const char *ca_file = variable("TARE_CA_FILE")     ? variable("TARE_CA_FILE")
                          : variable("CURL_CA_BUNDLE") ? variable("CURL_CA_BUNDLE")
                                                       : variable("SSL_CERT_FILE");
    const char *allow_plain_http = variable("TARE_ALLOW_PLAIN_HTTP");
    client->allow_plain_http = allow_plain_http && strcmp(allow_plain_http, "1") == 0;
    client->timeout_ms = DEFAULT_TIMEOUT_MS;
    client->url = default_url();
    client->token = token ? trimmed_copy(token) : NULL;
    /* A wrong variable is an error only if it is still in force at the first call. */
    if (!client->url || (token && !client->token) ||
        tare_client_set_ca_file(client, ca_file) != TARE_OK ||
        tare_client_set_url(client, client->url) == TARE_ERR_SYSTEM) {
        tare_client_free(client);
        return NULL;
    }
    return client;
}

void tare_client_free(struct tare_client *client)
{
    if (!client)
        return;
    if (client->pool) {
        curl_multi_cleanup(client->pool);
        curl_global_cleanup();
    }
    tare_value_free(client->problem);
    free(client->url);
    free(client->base);
    free(client->token);
    free(client->ca_file);
    free(client);
}

enum tare_status tare_client_set_token(struct tare_client *client, const char *token)
{
    char *copy = token ? trimmed_copy(token) : NULL;
    enum tare_status status =
        token && !copy ? tare__fail_memory(client) : check_token(client, copy);
    if (status != TARE_OK) {
        free(copy);
        return status;
    }
    free(client->token);
    client->token = copy;
    return TARE_OK;
}

enum tare_status tare_client_set_token_file(struct tare_client *client, const char *path)
{
    char token[TOKEN_MAX + 2] = "";
    FILE *file = fopen(path, "re");
    size_t length = file ? fread(token, 1, TOKEN_MAX + 1, file) : 0;
    int error = !file || ferror(file) ? errno : 0;

    if (file)
        fclose(file);
    if (error)
        return tare__fail(client, error == ENOENT ? TARE_ERR_NOT_FOUND : TARE_ERR_SYSTEM,
                          "cannot read the token file %s: %s", path, strerror(error));
    if (length > TOKEN_MAX || strlen(token) != length || strspn(token, " \t\r\n\v\f") == length)
        return tare__fail(client, TARE_ERR_INVALID,
                          "%s holds no token: that is one line of at most %d bytes", path,
                          TOKEN_MAX);
    return tare_client_set_token(client, token);
}

void tare_client_allow_plain_http(struct tare_client *client, bool allow)
{
    client->allow_plain_http = allow;
}

enum tare_status tare_client_set_ca_file(struct tare_client *client, const char *path)
{
    char *copy = path ? strdup(path) : NULL;
    if (path && !copy)
        return tare__fail_memory(client);
    free(client->ca_file);
    client->ca_file = copy;
    return TARE_OK;
}

void tare_client_set_timeout(struct tare_client *client, uint32_t timeout_ms)
{
    client->timeout_ms = timeout_ms ? timeout_ms : DEFAULT_TIMEOUT_MS;
}

void tare_client_set_monitor(struct tare_client *client, tare_monitor *monitor, void *context)
{
    client->monitor = monitor;
    client->monitor_context = context;
}

const char *tare_client_url(const struct tare_client *client)
{
    return client->url;
}

const char *tare_client_error(const struct tare_client *client)
{
    return client->error;
}

const struct tare_value *tare_client_problem(const struct tare_client *client)
{
    return client->problem;
}
