/* Reading values. */
#include "client.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

cJSON *tare__node_step(const cJSON *node, const char *step, size_t length)
{
    if (cJSON_IsArray(node)) {
        bool is_index = length > 0 && length < 10 && strspn(step, "0123456789") == length;
        return is_index ? cJSON_GetArrayItem(node, (int)strtol(step, NULL, 10)) : NULL;
    }
    if (!cJSON_IsObject(node))
        return NULL;
    for (cJSON *member = node->child; member; member = member->next)
        if (strncmp(member->string, step, length) == 0 && member->string[length] == '\0')
            return member;
    return NULL;
}

static cJSON *find(const struct tare_value *value, const char *path)
{
    cJSON *node = node_of(value);
    while (node && path && *path) {
        size_t length = strcspn(path, ".");
        node = tare__node_step(node, path, length);
        path += length + (path[length] == '.');
    }
    return cJSON_IsNull(node) ? NULL : node;
}

const struct tare_value *tare_value_get(const struct tare_value *value, const char *path)
{
    return value_of(find(value, path));
}

enum tare_type tare_value_type(const struct tare_value *value, const char *path)
{
    const cJSON *node = find(value, path);
    return cJSON_IsBool(node)     ? TARE_FLAG
           : cJSON_IsNumber(node) ? TARE_NUMBER
           : cJSON_IsString(node) ? TARE_TEXT
           : cJSON_IsArray(node)  ? TARE_LIST
           : cJSON_IsObject(node) ? TARE_OBJECT
                                  : TARE_ABSENT;
}

const char *tare_value_text(const struct tare_value *value, const char *path, const char *fallback)
{
    const char *text = cJSON_GetStringValue(find(value, path));
    return text ? text : fallback;
}

double tare_value_number(const struct tare_value *value, const char *path, double fallback)
{
    const cJSON *node = find(value, path);
    return node && cJSON_IsNumber(node) && isfinite(node->valuedouble) ? node->valuedouble
                                                                       : fallback;
}

int64_t tare_value_int(const struct tare_value *value, const char *path, int64_t fallback)
{
    /* Past 2^53 a double no longer tells neighbouring integers apart. */
    const double exact = 9007199254740992.0;
    double number = tare_value_number(value, path, NAN);
    if (!(number > -exact && number < exact) || number != (double)(int64_t)number)
        return fallback;
    return (int64_t)number;
}

bool tare_value_flag(const struct tare_value *value, const char *path)
{
    return cJSON_IsTrue(find(value, path));
}

size_t tare_value_count(const struct tare_value *value, const char *path)
{
    return (size_t)cJSON_GetArraySize(find(value, path));
}

const struct tare_value *tare_value_first(const struct tare_value *value, const char *path)
{
    const cJSON *node = find(value, path);
    return node ? value_of(node->child) : NULL;
}

const struct tare_value *tare_value_next(const struct tare_value *member)
{
    return member ? value_of(node_of(member)->next) : NULL;
}

const char *tare_value_key(const struct tare_value *member)
{
    return member ? node_of(member)->string : NULL;
}

enum tare_status tare_value_parse(const char *json, struct tare_value **value)
{
    *value = value_of(cJSON_ParseWithOpts(json, NULL, true));
    return *value ? TARE_OK : TARE_ERR_INVALID;
}

char *tare_value_json(const struct tare_value *value, bool indented)
{
    if (!value)
        return strdup("null");
    char *printed = cJSON_PrintBuffered(node_of(value), 4096, indented);
    if (!printed)
        return NULL;
    /* cJSON lays out with tabs; one inside a string is escaped, so all of these are layout. */
    char *json = malloc(2 * strlen(printed) + 1), *to = json;
    for (const char *from = printed; json && *from; from++) {
        if (*from == '\t' && from[-1] != ':')
            *to++ = ' ';
        *to++ = *from == '\t' ? ' ' : *from;
    }
    if (json)
        *to = '\0';
    cJSON_free(printed);
    return json;
}
