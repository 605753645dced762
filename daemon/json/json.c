#include "json.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define NUMBER_LIMIT INT64_C(1000000000000000) /* cJSON prints 15 digits. */
#define EXACT_LIMIT 0x1p53                     /* From here on a double skips integers. */
#define TIME_FORMAT "%Y-%m-%dT%H:%M:%SZ"

static bool fits_a_number(int64_t value)
{
    return value > -NUMBER_LIMIT && value < NUMBER_LIMIT;
}

static enum tare_status must_be(const char *key, const char *what, struct tare_error *err)
{
    return tare_fail(err, TARE_ERR_INVALID, "\"%s\" must be %s", key, what);
}

const cJSON *tare_json_member(const cJSON *object, const char *key)
{
    const cJSON *item =
        cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
    return cJSON_IsNull(item) ? NULL : item;
}

static enum tare_status fail_unknown_key(const char *key, const char *const *keys,
                                         struct tare_error *err)
{
    char known[320] = "none";
    for (size_t i = 0, used = 0; keys[i] && used < sizeof known; i++)
        used += (size_t)snprintf(known + used, sizeof known - used, i ? ", %s" : "%s", keys[i]);
    return tare_fail(err, TARE_ERR_INVALID, "unknown key \"%.80s\" (known: %s)", key, known);
}

enum tare_status tare_json_check_keys(const cJSON *object, const char *const *keys,
                                      struct tare_error *err)
{
    if (!cJSON_IsObject(object))
        return tare_fail(err, TARE_ERR_INVALID, "expected a JSON object");
    for (const cJSON *member = object->child; member; member = member->next) {
        const char *const *key = keys;
        while (*key && strcmp(*key, member->string) != 0)
            key++;
        if (!*key)
            return fail_unknown_key(member->string, keys, err);
    }
    return TARE_OK;
}

enum tare_status tare_json_require(const cJSON *object, const char *key, struct tare_error *err)
{
    return tare_json_member(object, key) ? TARE_OK : must_be(key, "given", err);
}

enum tare_status tare_json_get_bool(const cJSON *object, const char *key, bool *value,
                                    struct tare_error *err)
{
    const cJSON *item = tare_json_member(object, key);
    if (item && !cJSON_IsBool(item))
        return must_be(key, "true or false", err);
    if (item)
        *value = cJSON_IsTrue(item);
    return TARE_OK;
}

bool tare_json_as_int(const cJSON *item, int64_t *value)
{
    if (cJSON_IsNumber(item)) {
        double number = item->valuedouble;
        if (!(fabs(number) < EXACT_LIMIT) || number != trunc(number))
            return false;
        *value = (int64_t)number;
        return true;
    }
    const char *text = cJSON_GetStringValue(item);
    if (!text || text[strspn(text, "-0123456789")])
        return false;
    char *end;
    errno = 0;
    int64_t parsed = strtoll(text, &end, 10);
    if (errno || *end || fits_a_number(parsed))
        return false;
    *value = parsed;
    return true;
}

bool tare_json_as_time(const cJSON *item, int64_t *unix_s)
{
    const char *text = cJSON_GetStringValue(item);
    struct tm fields = {0};
    const char *end = text ? strptime(text, TIME_FORMAT, &fields) : NULL;
    if (!end || *end)
        return false;
    *unix_s = timegm(&fields);
    return true;
}

enum tare_status tare_json_get_int(const cJSON *object, const char *key, int64_t min, int64_t max,
                                   int64_t *value, struct tare_error *err)
{
    const cJSON *item = tare_json_member(object, key);
    int64_t found;
    if (!item)
        return TARE_OK;
    if (!tare_json_as_int(item, &found) || found < min || found > max)
        return tare_fail(err, TARE_ERR_INVALID,
                         "\"%s\" must be a whole number from %" PRId64 " to %" PRId64, key, min,
                         max);
    *value = found;
    return TARE_OK;
}

enum tare_status tare_json_get_uint32(const cJSON *object, const char *key, uint32_t min,
                                      uint32_t max, uint32_t *value, struct tare_error *err)
{
    int64_t wide = *value;
    enum tare_status status = tare_json_get_int(object, key, min, max, &wide, err);
    *value = (uint32_t)wide;
    return status;
}

enum tare_status tare_json_get_string(const cJSON *object, const char *key, const char **value,
                                      struct tare_error *err)
{
    const cJSON *item = tare_json_member(object, key);
    if (item && !cJSON_IsString(item))
        return must_be(key, "a string", err);
    if (item)
        *value = item->valuestring;
    return TARE_OK;
}

enum tare_status tare_json_get_text(const cJSON *object, const char *key, char *value, size_t size,
                                    struct tare_error *err)
{
    const char *text = NULL;
    enum tare_status status = tare_json_get_string(object, key, &text, err);
    if (!text)
        return status;
    size_t length = strlen(text);
    if (length >= size)
        return tare_fail(err, TARE_ERR_INVALID, "\"%s\" is longer than %zu bytes", key, size - 1);
    memcpy(value, text, length + 1);
    return TARE_OK;
}

enum tare_status tare_json_get_object(const cJSON *object, const char *key, const cJSON **value,
                                      struct tare_error *err)
{
    const cJSON *item = tare_json_member(object, key);
    if (item && !cJSON_IsObject(item))
        return must_be(key, "an object", err);
    if (item)
        *value = item;
    return TARE_OK;
}

cJSON *tare_json_int(int64_t value)
{
    if (fits_a_number(value))
        return cJSON_CreateNumber((double)value);
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, value);
    return cJSON_CreateString(digits);
}

cJSON *tare_json_time(int64_t unix_s)
{
    time_t seconds = (time_t)unix_s;
    struct tm fields;
    char text[40];
    if (!gmtime_r(&seconds, &fields) || !strftime(text, sizeof text, TIME_FORMAT, &fields))
        return cJSON_CreateNull();
    return cJSON_CreateString(text);
}

bool tare_json_add(cJSON *object, const char *key, cJSON *item)
{
    if (key ? cJSON_AddItemToObject(object, key, item) : cJSON_AddItemToArray(object, item))
        return true;
    cJSON_Delete(item);
    return false;
}

bool tare_json_add_int(cJSON *object, const char *key, int64_t value)
{
    if (value == TARE_UNMEASURED)
        return object != NULL;
    return tare_json_add(object, key, tare_json_int(value));
}

bool tare_json_add_text(cJSON *object, const char *key, const char *value)
{
    if (!value || !*value)
        return object != NULL;
    return tare_json_add(object, key, cJSON_CreateString(value));
}

bool tare_json_add_time(cJSON *object, const char *key, int64_t unix_s)
{
    if (unix_s == 0 || unix_s == TARE_UNMEASURED)
        return object != NULL;
    return tare_json_add(object, key, tare_json_time(unix_s));
}

cJSON *tare_json_finish(cJSON *object, bool complete)
{
    if (complete)
        return object;
    cJSON_Delete(object);
    return NULL;
}

cJSON *tare_json_append(cJSON *array, cJSON *item)
{
    return tare_json_finish(array, tare_json_add(array, NULL, item));
}

char *tare_json_print(cJSON *item)
{
    char *text = cJSON_PrintUnformatted(item);
    cJSON_Delete(item);
    return text;
}

cJSON *tare_json_flatten(cJSON *item)
{
    char *text = tare_json_print(item);
    item = cJSON_CreateRaw(text);
    free(text);
    return item;
}
