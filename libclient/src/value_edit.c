/* Making and changing values. */
#include <stdlib.h>
#include <string.h>

#include "client.h"

struct tare_value *tare_value_new(void)
{
    return value_of(cJSON_CreateObject());
}

struct tare_value *tare_value_new_list(void)
{
    return value_of(cJSON_CreateArray());
}

struct tare_value *tare_value_copy(const struct tare_value *value)
{
    cJSON *copy = value ? cJSON_Duplicate(node_of(value), true) : cJSON_CreateNull();
    if (copy) {
        cJSON_free(copy->string); /* It is nobody's member now. */
        copy->string = NULL;
    }
    return value_of(copy);
}

void tare_value_free(struct tare_value *value)
{
    cJSON_Delete(node_of(value));
}

/* Takes `member`, also when it fails. */
static enum tare_status attach(cJSON *parent, const char *step, size_t length, cJSON *member)
{
    char *key = strndup(step, length);
    cJSON *old = tare__node_step(parent, step, length);
    enum tare_status status = TARE_OK;

    if (!cJSON_IsObject(parent) || length == 0)
        status = TARE_ERR_INVALID;
    else if (!key || !cJSON_AddItemToObject(parent, key, member))
        status = TARE_ERR_SYSTEM;
    else if (old) /* The new member takes the old one's place in the order. */
        cJSON_ReplaceItemViaPointer(parent, old, cJSON_DetachItemViaPointer(parent, member));
    if (status != TARE_OK)
        cJSON_Delete(member);
    free(key);
    return status;
}

/* Takes `member`, also when it fails. */
static enum tare_status put(struct tare_value *value, const char *path, cJSON *member)
{
    enum tare_status status = value && member ? TARE_OK : TARE_ERR_SYSTEM;
    cJSON *parent = node_of(value);

    for (path = path ? path : ""; status == TARE_OK;) {
        size_t length = strcspn(path, ".");
        if (path[length] == '\0')
            return attach(parent, path, length, member);
        if (!tare__node_step(parent, path, length))
            status = attach(parent, path, length, cJSON_CreateObject());
        parent = tare__node_step(parent, path, length);
        path += length + 1;
    }
    cJSON_Delete(member);
    return status;
}

/* Takes `member`, also when it fails. */
static enum tare_status push(struct tare_value *value, const char *path, cJSON *member)
{
    enum tare_status status = value && member ? TARE_OK : TARE_ERR_SYSTEM;
    if (status == TARE_OK && !tare_value_get(value, path))
        status = put(value, path, cJSON_CreateArray());
    cJSON *list = node_of(tare_value_get(value, path));
    if (status == TARE_OK && !(cJSON_IsArray(list) && cJSON_AddItemToArray(list, member)))
        status = TARE_ERR_INVALID;
    if (status != TARE_OK)
        cJSON_Delete(member);
    return status;
}

static enum tare_status nothing(const struct tare_value *value)
{
    return value ? TARE_OK : TARE_ERR_SYSTEM;
}

enum tare_status tare_value_set(struct tare_value *value, const char *path,
                                const struct tare_value *member)
{
    return member ? put(value, path, node_of(tare_value_copy(member))) : nothing(value);
}

enum tare_status tare_value_set_text(struct tare_value *value, const char *path, const char *text)
{
    return text ? put(value, path, cJSON_CreateString(text)) : nothing(value);
}

enum tare_status tare_value_set_int(struct tare_value *value, const char *path, int64_t number)
{
    return tare_value_set_number(value, path, (double)number);
}

enum tare_status tare_value_set_number(struct tare_value *value, const char *path, double number)
{
    return put(value, path, cJSON_CreateNumber(number));
}

enum tare_status tare_value_set_flag(struct tare_value *value, const char *path, bool flag)
{
    return put(value, path, cJSON_CreateBool(flag));
}

enum tare_status tare_value_set_null(struct tare_value *value, const char *path)
{
    return put(value, path, cJSON_CreateNull());
}

enum tare_status tare_value_append(struct tare_value *value, const char *path,
                                   const struct tare_value *member)
{
    return member ? push(value, path, node_of(tare_value_copy(member))) : nothing(value);
}

enum tare_status tare_value_append_text(struct tare_value *value, const char *path,
                                        const char *text)
{
    return text ? push(value, path, cJSON_CreateString(text)) : nothing(value);
}
