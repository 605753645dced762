#include "lab_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unicode/ucnv.h>

/* A unit has six texts of 2 KiB, and JSON may take six bytes for each of theirs. */
#define VALUE_BYTES_MAX ((size_t)128 << 10)
#define MEMBERS_MAX 4 /* More than ours has, to find the version among those of a later one. */

struct reader {
    const struct tare_spool *file;
    struct tare_json_place place;
    uint64_t window_start, window_end;
    char window[2 * VALUE_BYTES_MAX];
};

/* Gives the text from the reader's place on: enough for any value, or all that is left. */
static enum tare_status look_ahead(struct reader *self, const char **text, size_t *length,
                                   struct tare_error *err)
{
    const uint64_t at = self->place.byte, left = tare_spool_size(self->file) - at;
    *length = (size_t)MIN(left, VALUE_BYTES_MAX);
    *text = self->window;
    if (at + *length <= self->window_end) {
        *text += at - self->window_start;
        return TARE_OK;
    }
    self->window_start = at;
    self->window_end = at + MIN(left, sizeof self->window);
    return tare_spool_read(self->file, at, self->window, (size_t)(self->window_end - at), err);
}

/* Moves past white space, and gives the byte that follows: EOF at the end of the file. */
static enum tare_status peek(struct reader *self, int *next, struct tare_error *err)
{
    for (;; self->place.byte++) {
        const char *text;
        size_t length;
        if (look_ahead(self, &text, &length, err))
            return err->status;
        *next = length ? (unsigned char)*text : EOF;
        if (*next != ' ' && *next != '\t' && *next != '\r' && *next != '\n')
            return TARE_OK;
        self->place.line += *next == '\n';
    }
}

static enum tare_status unexpected(const struct reader *self, const char *expected,
                                   struct tare_error *err)
{
    return tare_fail(err, TARE_ERR_INVALID,
                     "not valid JSON: %s expected at byte %llu, in line %lld", expected,
                     (unsigned long long)self->place.byte, (long long)self->place.line);
}

static enum tare_status read_value(struct reader *self, cJSON **value, struct tare_error *err)
{
    const char *text;
    size_t length;
    int next = EOF;
    if (peek(self, &next, err) || look_ahead(self, &text, &length, err))
        return err->status;
    const struct tare_json_place start = self->place;
    if ((*value = tare_json_parse_next(text, length, &self->place, err)))
        return TARE_OK;
    /* The window may end inside a character. */
    if (length == VALUE_BYTES_MAX && self->place.byte - start.byte + 4 > length)
        return tare_fail(err, TARE_ERR_TOO_LARGE, "the value in line %lld is over %zu KiB",
                         (long long)start.line, VALUE_BYTES_MAX >> 10);
    return err->status;
}

/* Call it at a list's or an object's opening bracket, and then after each of its items. */
static enum tare_status advance(struct reader *self, bool first, char closing, bool *more,
                                struct tare_error *err)
{
    int next = EOF;
    self->place.byte += first;
    if (peek(self, &next, err))
        return err->status;
    *more = next != closing;
    if (*more && !first && next != ',')
        return unexpected(self, closing == ']' ? "',' or ']'" : "',' or '}'", err);
    self->place.byte += !first || !*more;
    return TARE_OK;
}

static enum tare_status read_units(struct reader *self, tare_lab_visitor *visit, void *context,
                                   struct tare_error *err)
{
    for (bool first = true, more = false;; first = false) {
        cJSON *unit = NULL;
        if (advance(self, first, ']', &more, err) || (more && read_value(self, &unit, err)))
            return err->status;
        if (!more)
            return TARE_OK;
        const enum tare_status status = visit(context, unit, err);
        cJSON_Delete(unit);
        if (status != TARE_OK)
            return status;
    }
}

static enum tare_status no_units(struct tare_error *err)
{
    return tare_fail(err, TARE_ERR_INVALID,
                     "it has no list of \"units\": `tare lab export` writes a lab file");
}

/* Adds the member to `frame`, with an empty list in place of the units. */
static enum tare_status read_member(struct reader *self, const char *key, cJSON *frame,
                                    tare_lab_visitor *visit, void *context, struct tare_error *err)
{
    int next = EOF;
    cJSON *value = NULL;
    if (!key || cJSON_GetObjectItemCaseSensitive(frame, key))
        return unexpected(self, "a key that is new", err);
    if (peek(self, &next, err))
        return err->status;
    if (next != ':')
        return unexpected(self, "':'", err);
    self->place.byte++;
    if (peek(self, &next, err))
        return err->status;
    const bool is_units = next == '[' && strcmp(key, "units") == 0;
    if (is_units ? read_units(self, visit, context, err) : read_value(self, &value, err))
        return err->status;
    return tare_json_add(frame, key, is_units ? cJSON_CreateArray() : value)
               ? TARE_OK
               : tare_fail_memory(err);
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

static enum tare_status read_frame(struct reader *self, cJSON *frame, tare_lab_visitor *visit,
                                   void *context, struct tare_error *err)
{
    const char *text;
    size_t length;
    int next = EOF;
    cJSON *item = NULL;
    if (look_ahead(self, &text, &length, err))
        return err->status;
    int32_t mark;
    const char *encoding =
        ucnv_detectUnicodeSignature(text, (int32_t)length, &mark, &(UErrorCode){0});
    if (encoding && strcmp(encoding, "UTF-8") != 0)
        return tare_fail(err, TARE_ERR_INVALID, "the lab file is %s: save it as UTF-8", encoding);
    self->place.byte = (uint64_t)mark;
    if (peek(self, &next, err) || (next != '{' && read_value(self, &item, err)))
        return err->status;
    cJSON_Delete(item);
    if (next != '{')
        return no_units(err);
    for (bool first = true, more = false;; first = false) {
        if (advance(self, first, '}', &more, err) || (more && read_value(self, &item, err)))
            return err->status;
        if (!more)
            break;
        const enum tare_status status =
            read_member(self, cJSON_GetStringValue(item), frame, visit, context, err);
        cJSON_Delete(item);
        if (status != TARE_OK)
            return status;
        if (cJSON_GetArraySize(frame) > MEMBERS_MAX)
            return check_frame(frame, err);
    }
    if (peek(self, &next, err))
        return err->status;
    return next == EOF ? check_frame(frame, err) : unexpected(self, "the end of the file", err);
}

enum tare_status tare_lab_file_read(const struct tare_spool *file, tare_lab_visitor *visit,
                                    void *context, struct tare_error *err)
{
    struct reader *self = calloc(1, sizeof *self);
    cJSON *frame = cJSON_CreateObject();
    enum tare_status status = self && frame ? TARE_OK : tare_fail_memory(err);
    if (self && frame) {
        self->file = file;
        self->place.line = 1;
        status = read_frame(self, frame, visit, context, err);
    }
    cJSON_Delete(frame);
    free(self);
    return status;
}
