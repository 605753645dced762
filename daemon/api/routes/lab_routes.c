/* The lab file: the settings of all units, to keep under version control. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "record_json.h"
#include "routes.h"
#include "unit_settings.h"

#define PART_BYTES (128 << 10) /* The unit that reaches this is the last of a part. */

static enum tare_status fetch_units(struct tare_request *request, FILE *out, struct tare_error *err)
{
    struct tare_download *download = request->state;
    struct tare_unit unit;
    if (download->parts == 0)
        fprintf(out, "{\"version\":%d,\"units\":[", TARE_LAB_VERSION);
    while (ftell(out) < PART_BYTES) {
        download->ended = !tare_db_unit_next(request->db, download->last_name, &unit);
        if (download->ended)
            break;
        char *json = tare_json_print(tare_unit_settings_to_json(&unit, true));
        if (!json)
            return tare_fail_memory(err);
        fprintf(out, "%s%s", *download->last_name ? "," : "", json);
        free(json);
        TARE_TEXT_SET(download->last_name, unit.name);
    }
    fputs(download->ended ? "]}" : "", out);
    return TARE_OK;
}

enum tare_status tare_lab_show(struct tare_request *request, struct tare_error *err)
{
    return tare_reply_download(request, "application/json", NULL, MHD_SIZE_UNKNOWN, fetch_units,
                               err);
}

struct application {
    bool dry_run, prune;
    size_t count;
    struct tare_db *db;
    cJSON *changes, *unlisted; /* In the reply. */
    /* Of the file's units, sorted. Only what is used takes memory. */
    char names[TARE_UNITS_MAX][TARE_NAME_SIZE];
};

static enum tare_status read_options(struct tare_request *request, struct tare_error *err)
{
    struct application *self = tare_request_state(request, sizeof *self, NULL);
    if (!self)
        return tare_fail_memory(err);
    if (tare_query_flag(request, "dry_run", &self->dry_run, err))
        return err->status;
    return tare_query_flag(request, "prune", &self->prune, err);
}

/* Room for the most units, each with the longest settings. */
const struct tare_upload tare_lab_upload = {UINT64_C(8) << 30, "8 GiB", read_options,
                                            .takes_turns = true};

/* Takes the keys, which may be NULL. */
static enum tare_status report(struct application *self, const char *unit, const char *action,
                               cJSON *keys, struct tare_error *err)
{
    cJSON *change = cJSON_CreateObject();
    bool complete =
        tare_json_add_text(change, "unit", unit) && tare_json_add_text(change, "action", action);
    if (keys)
        complete = tare_json_add(complete ? change : NULL, "keys", keys);
    change = tare_json_flatten(tare_json_finish(change, complete));
    return tare_json_add(self->changes, NULL, change) ? TARE_OK : tare_fail_memory(err);
}

/* NULL if out of memory. */
static cJSON *changed_keys(const struct tare_unit *before, const struct tare_unit *after)
{
    cJSON *old = tare_unit_settings_to_json(before, true);
    cJSON *now = tare_unit_settings_to_json(after, true);
    cJSON *keys = old && now ? cJSON_CreateArray() : NULL;
    for (const char *const *key = tare_unit_keys; *key; key++) {
        const cJSON *was = tare_json_member(old, *key), *is = tare_json_member(now, *key);
        if ((was || is) && !cJSON_Compare(was, is, true))
            keys = tare_json_append(keys, cJSON_CreateString(*key));
    }
    cJSON_Delete(old);
    cJSON_Delete(now);
    return keys;
}

static enum tare_status apply_unit(struct application *self, const cJSON *settings,
                                   struct tare_error *err)
{
    struct tare_db *db = self->db;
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
    return strcmp(a, b);
}

static enum tare_status apply_unlisted(struct application *self, struct tare_db *db,
                                       struct tare_error *err)
{
    struct tare_unit unit;
    char name[TARE_NAME_SIZE] = "";
    while (tare_db_unit_next(db, name, &unit)) {
        TARE_TEXT_SET(name, unit.name);
        if (bsearch(name, self->names, self->count, sizeof name, compare_names))
            continue;
        if (!self->prune && !tare_json_add(self->unlisted, NULL, cJSON_CreateString(name)))
            return tare_fail_memory(err);
        if (self->prune && !self->dry_run)
            tare_db_cancel_trials(db, name);
        if (self->prune && (report(self, name, "remove", NULL, err) ||
                            (!self->dry_run && tare_db_unit_remove(db, name, err))))
            return err->status;
    }
    return TARE_OK;
}

static const char *name_of(const cJSON *settings)
{
    const char *name = cJSON_GetStringValue(tare_json_member(settings, "name"));
    return name ? name : "";
}

static enum tare_status apply_named(void *context, const cJSON *settings, struct tare_error *err)
{
    struct application *self = context;
    const enum tare_status status = apply_unit(self, settings, err);
    return status == TARE_ERR_INVALID
               ? tare_fail(err, status, "unit %.64s: %s", name_of(settings), err->text)
               : status;
}

/* One transaction: a mistake in the last unit leaves the first as it was. */
static enum tare_status apply(struct tare_request *request, struct tare_error *err)
{
    struct application *self = request->state;
    self->db = request->db;
    request->json = cJSON_CreateObject();
    self->changes = cJSON_AddArrayToObject(request->json, "changes");
    self->unlisted = cJSON_AddArrayToObject(request->json, "unlisted");
    if (!self->changes || !self->unlisted)
        return tare_fail_memory(err);
    if (tare_lab_file_read(request->spool, apply_named, self, err) ||
        apply_unlisted(self, request->db, err))
        return err->status;
    return tare_units_check_count(self->count + (size_t)cJSON_GetArraySize(self->unlisted), err);
}

static enum tare_status note_name(void *context, const cJSON *settings, struct tare_error *err)
{
    struct application *self = context;
    const char *name = name_of(settings);
    if (!*name)
        return tare_fail(err, TARE_ERR_INVALID, "unit number %zu has no \"name\"", self->count + 1);
    if (tare_name_check("unit", name, err) || tare_units_check_count(self->count + 1, err))
        return err->status;
    TARE_TEXT_SET(self->names[self->count], name);
    self->count++;
    return TARE_OK;
}

enum tare_status tare_lab_apply(struct tare_request *request, struct tare_error *err)
{
    struct application *self = request->state;
    if (tare_lab_file_read(request->spool, note_name, self, err))
        return err->status;
    qsort(self->names, self->count, sizeof *self->names, compare_names);
    for (size_t i = 1; i < self->count; i++) {
        if (strcmp(self->names[i - 1], self->names[i]) == 0)
            return tare_fail(err, TARE_ERR_INVALID, "unit %s is listed twice", self->names[i]);
    }
    tare_request_then(request, self->dry_run ? TARE_IN_READ : TARE_IN_WRITE, apply);
    return TARE_OK;
}
