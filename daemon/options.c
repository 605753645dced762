#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PEM_START "-----BEGIN "

const char tare_usage[] =
    "usage: tared [OPTION]...\n"
    "Calibrates the timers of attached boards, and stores and serves their profiles.\n"
    "\n"
    "  --state DIR           where tare.db and tared.sock are (default: systemd's state\n"
    "                        directory, else $XDG_STATE_HOME/tare, else ~/.local/state/tare)\n"
    "  --listen HOST:PORT    also serve on TCP, read-only without a token\n"
    "  --tls-cert FILE       serve TLS there, with this certificate chain in PEM\n"
    "  --tls-key FILE        and this key\n"
    "  --token-file FILE     a bearer token for writes on TCP; `tare token` makes others\n"
    "  --allow-host NAME     a further name by which clients reach this service; may repeat\n"
    "  --keep-samples DAYS   how long raw samples are kept (default 90; 0 for ever)\n"
    "  --on-event COMMAND    run this with each change of health and each failed run\n"
    "                        as JSON on its standard input\n"
    "  --event-timeout S     the time that command has (default 60)\n"
    "  --max-connections N   for each listener (default 512)\n"
    "  --client-timeout S    the time a client has to send its request (default 30)\n"
    "  --idle-exit S         exit after so long with no client, no open run and no schedule\n"
    "  --log-level LEVEL     error, warning, info (the default) or debug\n"
    "  --restore FILE        put a backup in place of the database, and exit\n"
    "  --help, --version\n"
    "\n"
    "example: tared --state ./lab --listen 127.0.0.1:8470 --token-file ./token\n";

static const struct option flags[] = {
    {"state", required_argument, NULL, 's'},
    {"listen", required_argument, NULL, 'l'},
    {"tls-cert", required_argument, NULL, 'C'},
    {"tls-key", required_argument, NULL, 'K'},
    {"token-file", required_argument, NULL, 't'},
    {"allow-host", required_argument, NULL, 'a'},
    {"keep-samples", required_argument, NULL, 'k'},
    {"on-event", required_argument, NULL, 'e'},
    {"event-timeout", required_argument, NULL, 'E'},
    {"max-connections", required_argument, NULL, 'm'},
    {"client-timeout", required_argument, NULL, 'c'},
    {"idle-exit", required_argument, NULL, 'i'},
    {"log-level", required_argument, NULL, 'v'},
    {"restore", required_argument, NULL, 'r'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

static enum tare_status read_number(const char *flag, const char *text, unsigned min, unsigned max,
                                    unsigned *value, struct tare_error *err)
{
    char *end;
    const unsigned long number = strtoul(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || number < min || number > max)
        return tare_fail(err, TARE_ERR_INVALID, "%s takes a whole number from %u to %u", flag, min,
                         max);
    *value = (unsigned)number;
    return TARE_OK;
}

/* *length is `size` if the file may be longer. */
static enum tare_status read_file(const char *what, const char *path, char *to, size_t size,
                                  size_t *length, struct tare_error *err)
{
    FILE *file = fopen(path, "re");
    *length = file ? fread(to, 1, size, file) : 0;
    const int cause = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    return cause ? tare_fail_errno(err, cause, "cannot read the %s file %s", what, path) : TARE_OK;
}

static enum tare_status read_pem(const char *what, const char *path, char to[TARE_PEM_SIZE],
                                 const char **text, struct tare_error *err)
{
    size_t length;
    if (read_file(what, path, to, TARE_PEM_SIZE, &length, err))
        return err->status;
    if (length == TARE_PEM_SIZE || !memmem(to, length, PEM_START, strlen(PEM_START)))
        return tare_fail(err, TARE_ERR_INVALID, "the %s file %s must be PEM, of less than %d KiB",
                         what, path, TARE_PEM_SIZE >> 10);
    to[length] = '\0';
    *text = to;
    return TARE_OK;
}

static enum tare_status read_token(const char *path, struct tare_options *options,
                                   struct tare_error *err)
{
    size_t start = 0, end;
    if (read_file("token", path, options->token, sizeof options->token, &end, err))
        return err->status;
    bool usable = end < sizeof options->token;
    char *token = tare_text_decode(options->token, &end);
    if (!token)
        return tare_fail_memory(err);
    while (end > start && isspace((unsigned char)token[end - 1]))
        end--;
    while (start < end && isspace((unsigned char)token[start]))
        start++;
    for (size_t i = start; i < end; i++)
        usable = usable && isprint((unsigned char)token[i]);
    token[end] = '\0';
    TARE_TEXT_SET(options->token, token + start);
    free(token);
    options->api.token = options->token;
    if (!usable || start == end)
        return tare_fail(err, TARE_ERR_INVALID,
                         "the token file %s must hold one line of 1 to 1000 ASCII characters",
                         path);
    return TARE_OK;
}

static enum tare_status set_folder(struct tare_options *options, const char *start, size_t length,
                                   const char *end, struct tare_error *err)
{
    if (!length || length + strlen(end) >= sizeof options->folder)
        return tare_fail(err, TARE_ERR_INVALID, "the state folder's name is empty or too long");
    snprintf(options->folder, sizeof options->folder, "%.*s%s", (int)length, start, end);
    return TARE_OK;
}

static enum tare_status default_folder(struct tare_options *options, struct tare_error *err)
{
    const char *path = getenv("STATE_DIRECTORY");
    if (path && *path)
        return set_folder(options, path, strcspn(path, ":"), "", err);
    if ((path = getenv("XDG_STATE_HOME")) && *path == '/')
        return set_folder(options, path, strlen(path), "/tare", err);
    if ((path = getenv("HOME")) && *path)
        return set_folder(options, path, strlen(path), "/.local/state/tare", err);
    return tare_fail(err, TARE_ERR_INVALID, "HOME is not set: give --state");
}

static enum tare_status add_host(struct tare_api_options *api, const char *name,
                                 struct tare_error *err)
{
    if (!*name || strpbrk(name, ":/*"))
        return tare_fail(err, TARE_ERR_INVALID,
                         "--allow-host takes a name alone, such as lab.example.org");
    if (api->host_count == TARE_HOSTS_MAX)
        return tare_fail(err, TARE_ERR_INVALID, "--allow-host may be given %d times at most",
                         TARE_HOSTS_MAX);
    api->hosts[api->host_count++] = name;
    return TARE_OK;
}

static enum tare_status take_flag(int flag, const char *value, struct tare_options *options,
                                  struct tare_error *err)
{
    struct tare_api_options *api = &options->api;
    char host[256], port[6];
    switch (flag) {
    case 's':
        return set_folder(options, value, strlen(value), "", err);
    case 'l':
        api->listen = value;
        return tare_socket_split(value, host, port)
                   ? TARE_OK
                   : tare_fail(err, TARE_ERR_INVALID,
                               "--listen takes HOST:PORT, such as 127.0.0.1:8470 or [::]:8470");
    case 'C':
        return read_pem("certificate", value, options->tls_cert, &api->tls_cert, err);
    case 'K':
        return read_pem("key", value, options->tls_key, &api->tls_key, err);
    case 't':
        return read_token(value, options, err);
    case 'a':
        return add_host(api, value, err);
    case 'k':
        return read_number("--keep-samples", value, 0, 36500, &options->keep_samples_days, err);
    case 'e':
        options->on_event = value;
        return TARE_OK;
    case 'E':
        return read_number("--event-timeout", value, 1, 3600, &options->event_timeout_s, err);
    case 'm':
        return read_number("--max-connections", value, 1, 100000, &api->max_connections, err);
    case 'c':
        return read_number("--client-timeout", value, 1, 3600, &api->client_timeout_s, err);
    case 'i':
        return read_number("--idle-exit", value, 1, 86400, &api->idle_exit_s, err);
    case 'v':
        return TARE_NAME_PARSE(tare_log_level_names, value, &options->log_level)
                   ? TARE_OK
                   : tare_fail(err, TARE_ERR_INVALID,
                               "--log-level takes error, warning, info or debug");
    case 'r':
        options->restore = value;
        return TARE_OK;
    default:
        *(flag == 'V' ? &options->version : &options->help) = true;
        return TARE_OK;
    }
}

enum tare_status tare_options_read(int argc, char **argv, struct tare_options *options,
                                   struct tare_error *err)
{
    *options = (struct tare_options){
        .api = {.folder = options->folder, .max_connections = 512, .client_timeout_s = 30},
        .keep_samples_days = 90,
        .event_timeout_s = 60,
        .log_level = TARE_LOG_INFO,
    };
    for (int at = optind, flag; (flag = getopt_long(argc, argv, "+:h", flags, NULL)) != -1;
         at = optind) {
        if (flag == '?' || flag == ':')
            return tare_fail(err, TARE_ERR_INVALID, "%s %s", argv[at],
                             flag == ':' ? "needs a value" : "is not an option");
        if (take_flag(flag, optarg, options, err) != TARE_OK)
            return err->status;
    }
    if (optind < argc)
        return tare_fail(err, TARE_ERR_INVALID, "%s is not an option", argv[optind]);
    const struct tare_api_options *api = &options->api;
    if ((api->tls_cert || api->tls_key) && !(api->tls_cert && api->tls_key && api->listen))
        return tare_fail(err, TARE_ERR_INVALID, "TLS takes --listen, --tls-cert and --tls-key");
    const bool settled = *options->folder || options->help || options->version;
    return settled ? TARE_OK : default_folder(options, err);
}
