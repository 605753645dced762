/* cJSON, made strict going in and exact coming out. */
#ifndef TARE_JSON_H
#define TARE_JSON_H

#include <cJSON.h>

#include "series.h"

#define TARE_JSON_DEPTH_MAX 32

/** Parses RFC 8259 text, which need not be terminated; the caller deletes the result. Returns NULL
 *  with TARE_ERR_INVALID also for what cJSON alone would let through: invalid UTF-8, \u0000, 1e999,
 *  007, trailing text and a repeated key. */
cJSON *tare_json_parse(const char *text, size_t length, struct tare_error *err);

struct tare_json_place {
    uint64_t byte;
    int64_t line; /* The first is 1. */
};

/** The same for the one value at the start of the text, which is at *place in a file. Moves *place
 *  past that value, or to the fault. */
cJSON *tare_json_parse_next(const char *text, size_t length, struct tare_json_place *place,
                            struct tare_error *err);

/* Reading. Keys match by case. An absent or null member is no failure and leaves *value as it was,
 * so set the default first. All failures are TARE_ERR_INVALID and name the key. */

/** NULL if the member is absent or null, or `object` is no object. */
const cJSON *tare_json_member(const cJSON *object, const char *key);
/** Fails unless `object` is an object with only these keys. The list ends with NULL. */
enum tare_status tare_json_check_keys(const cJSON *object, const char *const *keys,
                                      struct tare_error *err);
/** Fails if the member is absent or null. */
enum tare_status tare_json_require(const cJSON *object, const char *key, struct tare_error *err);

enum tare_status tare_json_get_bool(const cJSON *object, const char *key, bool *value,
                                    struct tare_error *err);
enum tare_status tare_json_get_int(const cJSON *object, const char *key, int64_t min, int64_t max,
                                   int64_t *value, struct tare_error *err);
enum tare_status tare_json_get_uint32(const cJSON *object, const char *key, uint32_t min,
                                      uint32_t max, uint32_t *value, struct tare_error *err);
/** Borrows from the object. The string is UTF-8, and may hold control characters. */
enum tare_status tare_json_get_string(const cJSON *object, const char *key, const char **value,
                                      struct tare_error *err);
/** Copies the string unchanged; one that does not fit is a failure. */
enum tare_status tare_json_get_text(const cJSON *object, const char *key, char *value, size_t size,
                                    struct tare_error *err);
enum tare_status tare_json_get_object(const cJSON *object, const char *key, const cJSON **value,
                                      struct tare_error *err);

/** The inverses of tare_json_int and tare_json_time. False if the item is no such thing. */
bool tare_json_as_int(const cJSON *item, int64_t *value);
bool tare_json_as_time(const cJSON *item, int64_t *unix_s);

/* Writing. Each returns NULL or false if out of memory, or if `object` is NULL. */

/** A number; from 10^15 up, where cJSON would lose digits, a string of them. */
cJSON *tare_json_int(int64_t value);
/** RFC 3339, in UTC. */
cJSON *tare_json_time(int64_t unix_s);

/** Takes the item, which may be NULL, also on failure. With a NULL key, appends to an array. */
bool tare_json_add(cJSON *object, const char *key, cJSON *item);
/** Leaves out TARE_UNMEASURED. */
bool tare_json_add_int(cJSON *object, const char *key, int64_t value);
/** Leaves out NULL and "". */
bool tare_json_add_text(cJSON *object, const char *key, const char *value);
/** Leaves out 0 and TARE_UNMEASURED. */
bool tare_json_add_time(cJSON *object, const char *key, int64_t unix_s);

/** Ends a chain of adds: returns the object if `complete`, else deletes it and returns NULL. */
cJSON *tare_json_finish(cJSON *object, bool complete);
/** Returns the array, which has taken the item. A failure deletes both, so a loop needs no check.
 */
cJSON *tare_json_append(cJSON *array, cJSON *item);
/** Takes the item. The caller frees its text. */
char *tare_json_print(cJSON *item);
/** Replaces an item by its text, which takes a tenth of the memory and can only be printed. */
cJSON *tare_json_flatten(cJSON *item);

#endif
