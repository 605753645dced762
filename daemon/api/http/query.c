#include "query.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reply.h"

bool tare_digits_parse(const char *text, int64_t *value)
{
    const size_t length = strspn(text, "0123456789");
    if (length == 0 || length > 18 || text[length])
        return false;
    *value = strtoll(text, NULL, 10);
    return true;
}

const char *tare_query_text(const struct tare_request *request, const char *key)
{
    const char *text = MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, key);
    return text ? text : "";
}

enum tare_status tare_query_name(struct tare_request *request, const char *key, const char **name,
                                 struct tare_error *err)
{
    *name = tare_query_text(request, key);
    if (!**name || tare_name_check(key, *name, err) == TARE_OK)
        return TARE_OK;
    request->status = MHD_HTTP_BAD_REQUEST;
    return TARE_ERR_INVALID;
}

enum tare_status tare_query_int(struct tare_request *request, const char *key, int64_t min,
                                int64_t max, int64_t *value, struct tare_error *err)
{
    const char *text = tare_query_text(request, key);
    if (!*text || (tare_digits_parse(text, value) && *value >= min && *value <= max))
        return TARE_OK;
    if (max == INT64_MAX)
        return tare_reply_malformed(request, err, "%s must be a whole number, %lld or more", key,
                                    (long long)min);
    return tare_reply_malformed(request, err, "%s must be a whole number from %lld to %lld", key,
                                (long long)min, (long long)max);
}

enum tare_status tare_query_flag(struct tare_request *request, const char *key, bool *value,
                                 struct tare_error *err)
{
    const char *text;
    *value = false;
    if (!MHD_lookup_connection_value_n(request->connection, MHD_GET_ARGUMENT_KIND, key, strlen(key),
                                       &text, NULL))
        return TARE_OK;
    *value = !text || strcmp(text, "1") == 0 || strcmp(text, "true") == 0;
    if (*value || strcmp(text, "0") == 0 || strcmp(text, "false") == 0)
        return TARE_OK;
    return tare_reply_malformed(request, err, "%s must be 1 or 0", key);
}

enum tare_status tare_query_origin(struct tare_request *request, const char **name,
                                   struct tare_error *err)
{
    enum tare_origin origin;
    *name = tare_query_text(request, "origin");
    if (!**name || TARE_NAME_PARSE(tare_origin_names, *name, &origin))
        return TARE_OK;
    return tare_reply_malformed(request, err,
                                "origin must be hardware, host, simulator or emulator");
}

enum tare_status tare_query_filter(struct tare_request *request, struct tare_profile_filter *filter,
                                   struct tare_error *err)
{
    *filter = (struct tare_profile_filter){request->board, request->clock, "", ""};
    return tare_query_name(request, "build", &filter->build, err)
               ? err->status
               : tare_query_origin(request, &filter->origin, err);
}

struct key_search {
    const char *known, *stray;
};

static enum MHD_Result check_key(void *context, enum MHD_ValueKind kind, const char *key,
                                 const char *value)
{
    (void)kind, (void)value;
    struct key_search *search = context;
    char word[TARE_LABEL_SIZE];
    const bool fits = (size_t)snprintf(word, sizeof word, " %s ", key) < sizeof word;
    if (*key && !(fits && !strchr(key, ' ') && strstr(search->known, word)))
        search->stray = key;
    return search->stray ? MHD_NO : MHD_YES;
}

enum tare_status tare_query_check_keys(struct tare_request *request, struct tare_error *err)
{
    const char *known = request->route->parameters;
    struct key_search search = {.known = known ? known : " nothing"};
    MHD_get_connection_values(request->connection, MHD_GET_ARGUMENT_KIND, check_key, &search);
    if (!search.stray)
        return TARE_OK;
    return tare_reply_malformed(request, err, "unknown parameter \"%.40s\"; this route takes:%s",
                                search.stray, search.known);
}
