/* The lab file: the settings of all units, to keep under version control. */
#include <stdlib.h>
#include <string.h>

#include "query.h"
#include "record_json.h"
#include "reply.h"
#include "routes.h"
#include "unit_settings.h"

#define LAB_VERSION 1

enum tare_status tare_lab_show(struct tare_request *request, struct tare_error *err)
{
    cJSON *json = request->json = cJSON_CreateObject();
    bool complete = tare_json_add_int(json, "version", LAB_VERSION);
    cJSON *units = cJSON_AddArrayToObject(json, "units");
    struct tare_unit unit;
    for (char after[TARE_NAME_SIZE] = ""; complete; TARE_TEXT_SET(after, unit.name)) {
        if (tare_db_unit_next(request->db, after, &unit, err))
            return err->status == TARE_ERR_NOT_FOUND && units ? TARE_OK : err->status;
        complete = tare_json_add(units, NULL, tare_unit_settings_to_json(&unit, true));
    }
    return tare_fail_memory(err);
}

struct application {
    bool dry_run, prune;
    const cJSON *units;
    const char **names; /* Of those units, sorted. */
    size_t count;
    cJSON *changes, *unlisted; /* In the reply. */
};

static void clear_application(void *state)
{
    struct application *self = state;
    free((void *)self->names);
}

static enum tare_status read_options(struct tare_request *request, struct tare_error *err)
{
    struct application *self = tare_request_state(request, sizeof *self, clear_application);
    if (!self)
        return tare_fail_memory(err);
    if (tare_query_flag(request, "dry_run", &self->dry_run, err))
        return err->status;
    return tare_query_flag(request, "prune", &self->prune, err);
}

const struct tare_upload tare_lab_upload = {2 << 20, "2 MiB", read_options, .takes_turns = true};

/* Takes the keys, which may be NULL. */
static enum tare_status report(struct application *self, const char *unit, const char *action,
                               cJSON *keys, struct tare_error *err)
{
    cJSON *change = cJSON_CreateObject();
    bool complete = tare_json_add(self->changes, NULL, change) &&
                    tare_json_add_text(change, "unit", unit) &&
                    tare_json_add_text(change, "action", action);
    if (keys)
        complete = tare_json_add(complete ? change : NULL, "keys", keys);
    return complete ? TARE_OK : tare_fail_memory(err);
}

/* NULL if out of memory. */
static cJSON *changed_keys(const struct tare_unit *before, const struct tare_unit *after)
{
    cJSON *old = tare_unit_settings_to_json(before, true);
    cJSON *new = tare_unit_settings_to_json(after, true), *keys = cJSON_CreateArray();
    bool complete = old && new;
    for (const char *const *key = tare_unit_keys; complete && *key; key++) {
        const cJSON *was = tare_json_member(old, *key), *is = tare_json_member(new, *key);
        if ((was || is) && !cJSON_Compare(was, is, true))
            complete = tare_json_add(keys, NULL, cJSON_CreateString(*key));
    }
    cJSON_Delete(old);
    cJSON_Delete(new);
    return tare_json_finish(keys, complete);
}

static enum tare_status apply_unit(struct application *self, struct tare_db *db,
                                   const cJSON *settings, struct tare_error *err)
{
    struct tare_unit wanted, stored;
    if (tare_unit_read_new(settings, &wanted, err))
        return err->status;
    if (tare_db_unit_get(db, wanted.name, &stored, err)) {
        if (err->status != TARE_ERR_NOT_FOUND || report(self, wanted.name, "add", NULL, err))
            return err->status;
        return self->dry_run ? TARE_OK : tare_db_unit_add(db, &wanted, err);
    }
    /* A board that the first run has found out is no difference from a file that names none. */
    if (!cJSON_HasObjectItem(settings, "board"))
        TARE_TEXT_SET(wanted.board, stored.board);
    cJSON *keys = changed_keys(&stored, &wanted);
    if (!keys)
        return tare_fail_memory(err);
    if (!keys->child) {
        cJSON_Delete(keys);
        return TARE_OK;
    }
    if (report(self, wanted.name, "change", keys, err))
        return err->status;
    return self->dry_run ? TARE_OK : tare_db_unit_update(db, &wanted, err);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static enum tare_status apply_unlisted(struct application *self, struct tare_db *db,
                                       struct tare_error *err)
{
    struct tare_unit unit;
    char last[TARE_NAME_SIZE] = "";
    const char *name = last;
    while (tare_db_unit_next(db, last, &unit, err) == TARE_OK) {
        TARE_TEXT_SET(last, unit.name);
        if (bsearch(&name, self->names, self->count, sizeof name, compare_names))
            continue;
        if (!self->prune && !tare_json_add(self->unlisted, NULL, cJSON_CreateString(name)))
            return tare_fail_memory(err);
        if (self->prune && (report(self, name, "remove", NULL, err) ||
                            (!self->dry_run && tare_db_unit_remove(db, name, err))))
            return err->status;
    }
    return err->status == TARE_ERR_NOT_FOUND ? TARE_OK : err->status;
}

static const char *name_of(const cJSON *settings)
{
    const char *name = cJSON_GetStringValue(tare_json_member(settings, "name"));
    return name ? name : "";
}

/* One transaction: a mistake in the last unit leaves the first as it was. */
static enum tare_status apply(struct tare_request *request, struct tare_error *err)
{
    struct application *self = request->state;
    request->json = cJSON_CreateObject();
    self->changes = cJSON_AddArrayToObject(request->json, "changes");
    self->unlisted = cJSON_AddArrayToObject(request->json, "unlisted");
    if (!self->changes || !self->unlisted)
        return tare_fail_memory(err);
    for (const cJSON *settings = self->units->child; settings; settings = settings->next) {
        const enum tare_status status = apply_unit(self, request->db, settings, err);
        if (status == TARE_ERR_INVALID)
            return tare_fail(err, status, "unit %.64s: %s", name_of(settings), err->text);
        if (status != TARE_OK)
            return status;
    }
    tare_request_then(request, TARE_ON_LOOP, tare_runs_wake);
    return apply_unlisted(self, request->db, err);
}

static enum tare_status list_names(struct application *self, struct tare_error *err)
{
    self->names = calloc((size_t)cJSON_GetArraySize(self->units) + 1, sizeof *self->names);
    if (!self->names)
        return tare_fail_memory(err);
    for (const cJSON *settings = self->units->child; settings; settings = settings->next) {
        self->names[self->count++] = name_of(settings);
        if (!*name_of(settings))
            return tare_fail(err, TARE_ERR_INVALID, "unit number %zu has no \"name\"", self->count);
    }
    qsort((void *)self->names, self->count, sizeof *self->names, compare_names);
    for (size_t i = 1; i < self->count; i++) {
        if (strcmp(self->names[i - 1], self->names[i]) == 0)
            return tare_fail(err, TARE_ERR_INVALID, "unit %.64s is listed twice", self->names[i]);
    }
    return TARE_OK;
}

static enum tare_status parse_file(struct tare_request *request, struct tare_error *err)
{
    char *text = tare_spool_load(request->spool, err);
    if (text)
        request->body = tare_json_parse(text, (size_t)tare_spool_size(request->spool), err);
    free(text);
    return request->body ? TARE_OK : err->status;
}

enum tare_status tare_lab_apply(struct tare_request *request, struct tare_error *err)
{
    static const char *const keys[] = {"version", "units", NULL};
    struct application *self = request->state;
    int64_t version = LAB_VERSION;
    if (parse_file(request, err) ||
        tare_json_get_int(request->body, "version", 1, INT32_MAX, &version, err))
        return err->status;
    if (version > LAB_VERSION)
        return tare_fail(err, TARE_ERR_INVALID, "the file has version %lld: upgrade tared",
                         (long long)version);
    self->units = tare_json_member(request->body, "units");
    if (!cJSON_IsArray(self->units))
        return tare_fail(err, TARE_ERR_INVALID,
                         "it has no list of \"units\": `tare lab export` writes a lab file");
    if (tare_json_check_keys(request->body, keys, err) || list_names(self, err))
        return err->status;
    tare_request_then(request, self->dry_run ? TARE_IN_READ : TARE_IN_WRITE, apply);
    return TARE_OK;
}
