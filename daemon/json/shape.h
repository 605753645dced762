/* Structs to JSON and back, from tables that describe them. */
#ifndef TARE_SHAPE_H
#define TARE_SHAPE_H

#include "json.h"

struct tare_shape;

/** Returns NULL if out of memory. */
typedef cJSON *tare_shape_writer(const struct tare_shape *shape, const void *value);
/** Reads into a value of `size` bytes. False if the item does not have the shape. */
typedef bool tare_shape_reader(const struct tare_shape *shape, const cJSON *item, void *value,
                               size_t size);

/** How one C type looks in JSON. */
struct tare_shape {
    tare_shape_writer *write;
    tare_shape_reader *read;
    bool (*absent)(const void *value); /* Such a value is left out. May be NULL. */
    size_t zero_offset, zero_size;     /* So is one whose member there is zero. */

    /* A record. Its table ends with a zeroed field. */
    const struct tare_field *fields;
    bool unmeasured;              /* Its integers that the JSON lacks are TARE_UNMEASURED. */
    void (*prepare)(void *value); /* Called before its fields are read. May be NULL. */

    /* A list: a struct that holds an array and a size_t count. */
    const struct tare_shape *item;
    size_t count_offset, items_offset, item_size, capacity;

    /* A choice: an enum, or flags that are numbered by their bit. Or the keys of an array. */
    const char *const *names;
    unsigned name_count;
    bool keyed;
};

struct tare_field {
    const char *path; /* Keys, joined by dots. */
    const struct tare_shape *shape;
    size_t offset, size;
    bool brief; /* It is in the short form too. */
};

#define TARE_SIZE_OF(type, member) sizeof(((type *)0)->member)
#define TARE_PLACE(type, member) \
    .offset = offsetof(type, member), .size = TARE_SIZE_OF(type, member)

#define TARE_UNLESS_ZERO(type, member) \
    .zero_offset = offsetof(type, member), .zero_size = TARE_SIZE_OF(type, member)
#define TARE_RECORD(table) .write = tare_record_write, .read = tare_record_read, .fields = (table)
#define TARE_LIST(type, count, items, shape)                                      \
    .write = tare_list_write, .read = tare_list_read, .item = &(shape),           \
    .count_offset = offsetof(type, count), .items_offset = offsetof(type, items), \
    .item_size = sizeof *((type *)0)->items, .capacity = TARE_COUNT(((type *)0)->items)
#define TARE_NAMES(kind, table, count)                                          \
    .write = tare_##kind##_write, .read = tare_##kind##_read, .names = (table), \
    .name_count = (count)
#define TARE_CHOICE(table) TARE_NAMES(choice, table, TARE_COUNT(table))
#define TARE_FLAGS(table, count) TARE_NAMES(flags, table, count)
/** An array of int64_t, as an object. It is left out if none of them was measured. */
#define TARE_KEYED(table, count) TARE_NAMES(keyed, table, count), .keyed = true

extern const struct tare_shape tare_shape_int;  /* int64_t; TARE_UNMEASURED is left out. */
extern const struct tare_shape tare_shape_real; /* double; NAN is left out. */
extern const struct tare_shape tare_shape_bool;
extern const struct tare_shape tare_shape_flag; /* bool; false is left out. */
extern const struct tare_shape tare_shape_text; /* char[]; "" is left out. */
extern const struct tare_shape tare_shape_time; /* int64_t Unix time. */

tare_shape_writer tare_record_write, tare_list_write, tare_choice_write, tare_flags_write,
    tare_keyed_write;
tare_shape_reader tare_record_read, tare_list_read, tare_choice_read, tare_flags_read,
    tare_keyed_read;

/** Adds a record's fields, or only the brief ones, to an object. False if out of memory. */
bool tare_fields_write(const struct tare_field *fields, const void *record, bool brief,
                       cJSON *object);
/** Reads the fields that an object has. Returns the first that is malformed, or NULL. */
const struct tare_field *tare_fields_read(const struct tare_field *fields, const cJSON *object,
                                          void *record);

#endif
