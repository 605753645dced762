#include "shape.h"

#include <math.h>
#include <string.h>

static bool int_absent(const void *value)
{
    return *(const int64_t *)value == TARE_UNMEASURED;
}

static cJSON *int_write(const struct tare_shape *shape, const void *value)
{
    return tare_json_int(*(const int64_t *)value);
}

static bool int_read(const struct tare_shape *shape, const cJSON *item, void *value, size_t size)
{
    return tare_json_as_int(item, value);
}

static cJSON *time_write(const struct tare_shape *shape, const void *value)
{
    return tare_json_time(*(const int64_t *)value);
}

static bool time_read(const struct tare_shape *shape, const cJSON *item, void *value, size_t size)
{
    return tare_json_as_time(item, value);
}

static bool real_absent(const void *value)
{
    return !isfinite(*(const double *)value);
}

static cJSON *real_write(const struct tare_shape *shape, const void *value)
{
    return cJSON_CreateNumber(*(const double *)value);
}

static bool real_read(const struct tare_shape *shape, const cJSON *item, void *value, size_t size)
{
    *(double *)value = cJSON_GetNumberValue(item);
    return cJSON_IsNumber(item);
}

static cJSON *bool_write(const struct tare_shape *shape, const void *value)
{
    return cJSON_CreateBool(*(const bool *)value);
}

static bool bool_read(const struct tare_shape *shape, const cJSON *item, void *value, size_t size)
{
    *(bool *)value = cJSON_IsTrue(item);
    return cJSON_IsBool(item);
}

static bool flag_absent(const void *value)
{
    return !*(const bool *)value;
}

static bool text_absent(const void *value)
{
    return *(const char *)value == '\0';
}

static cJSON *text_write(const struct tare_shape *shape, const void *value)
{
    return cJSON_CreateString(value);
}

static bool text_read(const struct tare_shape *shape, const cJSON *item, void *value, size_t size)
{
    return cJSON_IsString(item) && tare_text_copy(value, size, item->valuestring);
}

const struct tare_shape tare_shape_int = {
    .write = int_write, .read = int_read, .absent = int_absent};
const struct tare_shape tare_shape_time = {
    .write = time_write, .read = time_read, .absent = int_absent};
const struct tare_shape tare_shape_real = {
    .write = real_write, .read = real_read, .absent = real_absent};
const struct tare_shape tare_shape_bool = {.write = bool_write, .read = bool_read};
const struct tare_shape tare_shape_flag = {
    .write = bool_write, .read = bool_read, .absent = flag_absent};
const struct tare_shape tare_shape_text = {
    .write = text_write, .read = text_read, .absent = text_absent};

cJSON *tare_choice_write(const struct tare_shape *shape, const void *value)
{
    return cJSON_CreateString(shape->names[*(const unsigned *)value]);
}

bool tare_choice_read(const struct tare_shape *shape, const cJSON *item, void *value, size_t size)
{
    return cJSON_IsString(item) &&
           tare_name_parse(shape->names, shape->name_count, item->valuestring, value);
}

cJSON *tare_keyed_write(const struct tare_shape *shape, const void *value)
{
    cJSON *object = cJSON_CreateObject();
    bool complete = true;
    for (unsigned i = 0; i < shape->name_count; i++)
        complete &= tare_json_add_int(object, shape->names[i], ((const int64_t *)value)[i]);
    return tare_json_finish(object, complete);
}

bool tare_keyed_read(const struct tare_shape *shape, const cJSON *item, void *value, size_t size)
{
    for (unsigned i = 0; i < shape->name_count; i++) {
        const cJSON *member = tare_json_member(item, shape->names[i]);
        if (member && !tare_json_as_int(member, (int64_t *)value + i))
            return false;
    }
    return cJSON_IsObject(item);
}

static bool is_absent(const struct tare_shape *shape, const void *value)
{
    if (shape->zero_size)
        return memcmp((const char *)value + shape->zero_offset, &(int64_t){0}, shape->zero_size) ==
               0;
    for (unsigned i = 0; shape->keyed && i < shape->name_count; i++)
        if (!int_absent((const int64_t *)value + i))
            return false;
    return shape->keyed || (shape->absent && shape->absent(value));
}

cJSON *tare_flags_write(const struct tare_shape *shape, const void *value)
{
    cJSON *array = cJSON_CreateArray();
    for (unsigned bit = 0; bit < shape->name_count; bit++)
        if (*(const unsigned *)value >> bit & 1)
            array = tare_json_append(array, tare_choice_write(shape, &bit));
    return array;
}

/* A flag of a later version is passed over, as an unknown key is. */
bool tare_flags_read(const struct tare_shape *shape, const cJSON *item, void *value, size_t size)
{
    unsigned bit;
    for (const cJSON *name = item->child; name; name = name->next)
        if (tare_choice_read(shape, name, &bit, size))
            *(unsigned *)value |= 1u << bit;
    return cJSON_IsArray(item);
}

cJSON *tare_list_write(const struct tare_shape *shape, const void *value)
{
    const char *base = value, *next = base + shape->items_offset;
    cJSON *array = cJSON_CreateArray();
    for (size_t left = *(const size_t *)(base + shape->count_offset); left > 0; left--) {
        array = tare_json_append(array, shape->item->write(shape->item, next));
        next += shape->item_size;
    }
    return array;
}

bool tare_list_read(const struct tare_shape *shape, const cJSON *item, void *value, size_t size)
{
    char *base = value, *next = base + shape->items_offset;
    size_t *count = (size_t *)(base + shape->count_offset);
    *count = 0;
    for (const cJSON *child = item->child; child; child = child->next, ++*count) {
        if (*count == shape->capacity ||
            !shape->item->read(shape->item, child, next, shape->item_size))
            return false;
        next += shape->item_size;
    }
    return cJSON_IsArray(item);
}

/* Takes the first key off a path. Returns false, with the path as it was, if it is the last. */
static bool split_path(const char **path, char key[TARE_LABEL_SIZE])
{
    const char *dot = strchr(*path, '.');
    if (!dot)
        return false;
    tare_text_copy(key, (size_t)(dot - *path) + 1, *path);
    *path = dot + 1;
    return true;
}

/* Objects on the way are made on demand, so that one with nothing measured never appears. */
static bool add_at(cJSON *object, const char *path, cJSON *item)
{
    for (char key[TARE_LABEL_SIZE]; split_path(&path, key);) {
        cJSON *inner = cJSON_GetObjectItemCaseSensitive(object, key);
        object = inner ? inner : cJSON_AddObjectToObject(object, key);
    }
    return tare_json_add(object, path, item);
}

bool tare_fields_write(const struct tare_field *fields, const void *record, bool brief,
                       cJSON *object)
{
    for (const struct tare_field *field = fields; field->path; field++) {
        const struct tare_shape *shape = field->shape;
        const void *value = (const char *)record + field->offset;
        if ((brief && !field->brief) || is_absent(shape, value))
            continue;
        if (!add_at(object, field->path, shape->write(shape, value)))
            return false;
    }
    return true;
}

static bool field_read(const struct tare_field *field, const cJSON *object, void *value)
{
    const char *path = field->path;
    for (char key[TARE_LABEL_SIZE]; split_path(&path, key);) {
        object = tare_json_member(object, key);
        if (!cJSON_IsObject(object))
            return object == NULL;
    }
    const cJSON *item = tare_json_member(object, path);
    return !item || field->shape->read(field->shape, item, value, field->size);
}

const struct tare_field *tare_fields_read(const struct tare_field *fields, const cJSON *object,
                                          void *record)
{
    for (const struct tare_field *field = fields; field->path; field++)
        if (!field_read(field, object, (char *)record + field->offset))
            return field;
    return NULL;
}

cJSON *tare_record_write(const struct tare_shape *shape, const void *value)
{
    cJSON *object = cJSON_CreateObject();
    return tare_json_finish(object, tare_fields_write(shape->fields, value, false, object));
}

bool tare_record_read(const struct tare_shape *shape, const cJSON *item, void *value, size_t size)
{
    for (const struct tare_field *field = shape->fields; shape->unmeasured && field->path; field++)
        if (field->shape == &tare_shape_int)
            *(int64_t *)((char *)value + field->offset) = TARE_UNMEASURED;
    if (shape->prepare)
        shape->prepare(value);
    return cJSON_IsObject(item) && !tare_fields_read(shape->fields, item, value);
}
