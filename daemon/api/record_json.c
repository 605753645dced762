#include "record_json.h"

#include <math.h>

#include "profile_json.h"

static bool add_nonzero(cJSON *object, const char *key, int64_t value)
{
    return !value || tare_json_add_int(object, key, value);
}

static bool add_true(cJSON *object, const char *key, bool value)
{
    return !value || cJSON_AddTrueToObject(object, key);
}

static cJSON *hooks_to_json(const struct tare_unit *unit)
{
    cJSON *json = cJSON_CreateObject();
    bool complete = true;
    for (enum tare_hook hook = 0; complete && hook < TARE_HOOKS; hook++)
        complete = tare_json_add_text(json, tare_hook_names[hook], unit->hooks[hook]);
    return tare_json_finish(json, complete);
}

cJSON *tare_unit_settings_to_json(const struct tare_unit *unit, bool with_hooks)
{
    cJSON *json = cJSON_CreateObject();
    return tare_json_finish(
        json, tare_json_add_text(json, "name", unit->name) &&
                  tare_json_add_text(json, "link", unit->link) &&
                  tare_json_add_text(json, "board", unit->board) &&
                  add_nonzero(json, "baud", unit->baud) &&
                  tare_json_add_text(json, "origin", tare_origin_name(unit->origin)) &&
                  tare_json_add_text(json, "dialect", unit->dialect) &&
                  (!with_hooks || tare_json_add(json, "hooks", hooks_to_json(unit))) &&
                  tare_json_add_int(json, "hook_timeout_s", unit->hook_timeout_s) &&
                  add_nonzero(json, "verify_every_s", unit->verify_every_s) &&
                  add_nonzero(json, "calibrate_every_s", unit->calibrate_every_s) &&
                  tare_json_add_text(json, "probe", unit->probe) &&
                  add_true(json, "allow_upload", unit->allow_upload));
}

cJSON *tare_unit_to_json(const struct tare_unit *unit, bool with_hooks)
{
    const char *state = unit->running ? "running" : unit->queued ? "queued" : "idle";
    cJSON *json = tare_unit_settings_to_json(unit, with_hooks);
    return tare_json_finish(json, tare_json_add_text(json, "state", state) &&
                                      add_nonzero(json, "last_run", unit->last_run));
}

static cJSON *upload_to_json(const struct tare_run_request *request)
{
    cJSON *json = cJSON_CreateObject();
    return tare_json_finish(json, tare_json_add_int(json, "bytes", request->upload_bytes) &&
                                      tare_json_add_text(json, "sha256", request->upload_sha256));
}

static cJSON *request_to_json(const struct tare_run_request *request)
{
    cJSON *json = cJSON_CreateObject();
    return tare_json_finish(
        json, tare_json_add_text(json, "clock", request->clock) &&
                  add_true(json, "quick", request->quick) &&
                  add_true(json, "marker", request->marker) &&
                  add_true(json, "trial", request->trial) &&
                  add_true(json, "scheduled", request->scheduled) &&
                  add_nonzero(json, "rate_seconds", request->rate_seconds) &&
                  (!request->adjust_given ||
                   tare_json_add(json, "adjust", tare_adjust_to_json(&request->adjust))) &&
                  (request->upload_bytes ? tare_json_add(json, "upload", upload_to_json(request))
                                         : tare_json_add_text(json, "flash", request->flash)) &&
                  tare_json_add_text(json, "name", request->name) &&
                  add_nonzero(json, "run", request->paired_run));
}

/* Only of a run that was not carried out: any other's error is its result's reason. */
static bool add_error_kind(cJSON *json, const struct tare_run *run)
{
    if (!*run->error || run->status == TARE_RUN_DONE || run->status == TARE_RUN_REJECTED)
        return true;
    const struct tare_kind_words *kind = &tare_kinds[run->error_kind];
    char hint[TARE_NOTE_SIZE];
    if (kind->setting)
        tare_text_format(hint, sizeof hint, "%s; \"tare unit set %s %s\" sets another", kind->hint,
                         run->unit, kind->setting);
    return tare_json_add_text(json, "error_kind", kind->name) &&
           (!kind->hint || tare_json_add_text(json, "hint", kind->setting ? hint : kind->hint));
}

cJSON *tare_warning_kinds_to_json(const struct tare_warnings *warnings)
{
    cJSON *json = cJSON_CreateArray();
    for (size_t i = 0; i < warnings->count; i++)
        json = tare_json_append(json, cJSON_CreateString(tare_kinds[warnings->kinds[i]].name));
    return json;
}

cJSON *tare_run_to_json(const struct tare_run *run)
{
    cJSON *json = cJSON_CreateObject();
    return tare_json_finish(
        json, tare_json_add_int(json, "id", run->id) &&
                  tare_json_add_text(json, "kind", tare_run_kind_names[run->kind]) &&
                  tare_json_add_text(json, "status", tare_run_status_names[run->status]) &&
                  tare_json_add_text(json, "unit", run->unit) &&
                  tare_json_add_text(json, "board", run->board) &&
                  tare_json_add_text(json, "build", run->build) &&
                  tare_json_add_text(json, "origin", tare_origin_name(run->origin)) &&
                  tare_json_add(json, "request", request_to_json(&run->request)) &&
                  tare_json_add_text(json, "requested_by", run->request.by) &&
                  tare_json_add_time(json, "created_at", run->created_s) &&
                  tare_json_add_time(json, "started_at", run->started_s) &&
                  tare_json_add_time(json, "finished_at", run->finished_s) &&
                  tare_json_add_int(json, "attempts", run->attempts) &&
                  tare_json_add_text(json, "error", run->error) && add_error_kind(json, run) &&
                  tare_json_add_time(json, "retracted_at", run->retracted_s) &&
                  tare_json_add_text(json, "retracted_by", run->retracted_by) &&
                  tare_json_add_text(json, "gate", run->gate) &&
                  add_true(json, "samples_pruned", run->samples_pruned));
}

bool tare_progress_add_to_json(cJSON *run, const struct tare_progress *progress)
{
    cJSON *json = cJSON_AddObjectToObject(run, "progress");
    return tare_json_add_text(json, "stage", progress->stage) &&
           cJSON_AddNumberToObject(json, "fraction", round(progress->fraction * 1000) / 1000) &&
           (!isfinite(progress->eta_s) ||
            cJSON_AddNumberToObject(json, "eta_s", round(progress->eta_s * 10) / 10));
}

const char *tare_change_name(const struct tare_change *change)
{
    static const char *const names[] = {
        [TARE_CHANGED_UNIT] = "unit",       [TARE_REMOVED_UNIT] = "unit",
        [TARE_CHANGED_RUN] = "run",         [TARE_ENDED_RUN] = "run",
        [TARE_CHANGED_PROFILE] = "profile", [TARE_CHANGED_HEALTH] = "health",
    };
    return names[change->kind];
}

cJSON *tare_change_to_json(const struct tare_change *change)
{
    if (change->kind == TARE_CHANGED_RUN || change->kind == TARE_ENDED_RUN)
        return tare_run_to_json(change->run);
    if (change->kind == TARE_CHANGED_PROFILE || change->kind == TARE_CHANGED_HEALTH)
        return tare_profile_summary_to_json(change->profile);
    cJSON *json = tare_unit_to_json(change->unit, false);
    return tare_json_finish(json, add_true(json, "removed", change->kind == TARE_REMOVED_UNIT));
}
