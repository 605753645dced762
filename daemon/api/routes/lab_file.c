#include "unit_settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unicode/ucnv.h>

/* A unit has six texts of 2 KiB, and JSON may take six bytes for each of theirs. */
#define VALUE_BYTES_MAX ((size_t)128 << 10)
#define MEMBERS_MAX 4 /* More than ours has, to find the version among those of a later one. */

/* The first failure sticks, and the file then reads as if it had ended. */
struct reader {
    const struct tare_spool *file;
    tare_lab_visitor *visit;
    void *context;
    struct tare_error error;
    struct tare_json_place place;
    uint64_t window_start, window_end;
    char window[2 * VALUE_BYTES_MAX];
};

/* Gives the text from the reader's place on: enough for any value, or all that is left. */
static const char *look_ahead(struct reader *self, size_t *length)
{
    const uint64_t at = self->place.byte, left = tare_spool_size(self->file) - at;
    *length = (size_t)MIN(left, VALUE_BYTES_MAX);
    if (at + *length > self->window_end) {
        self->window_start = at;
        self->window_end = at + MIN(left, sizeof self->window);
        tare_spool_read(self->file, at, self->window, (size_t)(self->window_end - at),
                        &self->error);
    }
    return self->window + (at - self->window_start);
}

/* Moves past white space, and gives the byte that follows: EOF at the end of the file. */
static int peek(struct reader *self)
{
    for (;; self->place.byte++) {
        size_t length;
        const char *text = look_ahead(self, &length);
        const int next = length && !self->error.status ? (unsigned char)*text : EOF;
        if (next != ' ' && next != '\t' && next != '\r' && next != '\n')
            return next;
        self->place.line += next == '\n';
    }
}

static void unexpected(struct reader *self, const char *expected)
{
    if (!self->error.status)
        tare_fail(&self->error, TARE_ERR_INVALID,
                  "not valid JSON: %s expected at byte %llu, in line %lld", expected,
                  (unsigned long long)self->place.byte, (long long)self->place.line);
}

static cJSON *read_value(struct reader *self)
{
    size_t length;
    peek(self);
    const char *text = look_ahead(self, &length);
    const struct tare_json_place start = self->place;
    if (self->error.status)
        return NULL;
    cJSON *value = tare_json_parse_next(text, length, &self->place, &self->error);
    /* The window may end inside a character. */
    if (!value && length == VALUE_BYTES_MAX && self->place.byte - start.byte + 4 > length)
        tare_fail(&self->error, TARE_ERR_TOO_LARGE, "the value in line %lld is over %zu KiB",
                  (long long)start.line, VALUE_BYTES_MAX >> 10);
    return value;
}

/* Call it at a list's or an object's opening bracket, and then after each of its items. */
static bool has_more(struct reader *self, bool first, char closing)
{
    self->place.byte += first;
    const int next = peek(self);
    if (next != closing && !first && next != ',')
        unexpected(self, closing == ']' ? "',' or ']'" : "',' or '}'");
    if (self->error.status)
        return false;
    self->place.byte += !first || next == closing;
    return next != closing;
}

static void read_units(struct reader *self)
{
    for (bool first = true; has_more(self, first, ']'); first = false) {
        cJSON *unit = read_value(self);
        if (unit)
            self->error.status = self->visit(self->context, unit, &self->error);
        cJSON_Delete(unit);
    }
}

static enum tare_status no_units(struct tare_error *err)
{
    return tare_fail(err, TARE_ERR_INVALID,
                     "it has no list of \"units\": `tare lab export` writes a lab file");
}

/* Adds the member to `frame`, with an empty list in place of the units. */
static void read_member(struct reader *self, const char *key, cJSON *frame)
{
    if (!key || cJSON_GetObjectItemCaseSensitive(frame, key))
        unexpected(self, "a key that is new");
    if (peek(self) != ':')
        unexpected(self, "':'");
    if (!key || self->error.status)
        return;
    self->place.byte++;
    const bool is_units = peek(self) == '[' && strcmp(key, "units") == 0;
    if (is_units)
        read_units(self);
    if (!tare_json_add(frame, key, is_units ? cJSON_CreateArray() : read_value(self)) &&
        !self->error.status)
        tare_fail_memory(&self->error);
}

static enum tare_status check_frame(const cJSON *frame, struct tare_error *err)
{
    static const char *const keys[] = {"version", "units", NULL};
    int64_t version = TARE_LAB_VERSION;
    if (tare_json_get_int(frame, "version", 1, INT32_MAX, &version, err))
        return err->status;
    if (version > TARE_LAB_VERSION)
        return tare_fail(err, TARE_ERR_INVALID, "the file has version %lld: upgrade tared",
                         (long long)version);
    return cJSON_IsArray(tare_json_member(frame, "units")) ? tare_json_check_keys(frame, keys, err)
                                                           : no_units(err);
}

static enum tare_status read_frame(struct reader *self, cJSON *frame)
{
    struct tare_error *err = &self->error;
    size_t length;
    int32_t mark;
    const char *text = look_ahead(self, &length);
    const char *encoding =
        ucnv_detectUnicodeSignature(text, (int32_t)length, &mark, &(UErrorCode){0});
    if (encoding && strcmp(encoding, "UTF-8") != 0)
        return tare_fail(err, TARE_ERR_INVALID, "the lab file is %s: save it as UTF-8", encoding);
    self->place.byte = (uint64_t)mark;
    if (peek(self) != '{') {
        cJSON_Delete(read_value(self));
        return err->status ? err->status : no_units(err);
    }
    for (bool first = true; has_more(self, first, '}'); first = false) {
        cJSON *key = read_value(self);
        read_member(self, cJSON_GetStringValue(key), frame);
        cJSON_Delete(key);
        if (!err->status && cJSON_GetArraySize(frame) > MEMBERS_MAX)
            return check_frame(frame, err);
    }
    if (peek(self) != EOF)
        unexpected(self, "the end of the file");
    return err->status ? err->status : check_frame(frame, err);
}

enum tare_status tare_lab_file_read(const struct tare_spool *file, tare_lab_visitor *visit,
                                    void *context, struct tare_error *err)
{
    struct reader *self = calloc(1, sizeof *self);
    cJSON *frame = cJSON_CreateObject();
    enum tare_status status = self && frame ? TARE_OK : tare_fail_memory(err);
    if (self && frame) {
        self->file = file;
        self->visit = visit;
        self->context = context;
        self->place.line = 1;
        status = read_frame(self, frame);
        *err = self->error;
    }
    cJSON_Delete(frame);
    free(self);
    return status;
}
