#include <stdlib.h>
#include <string.h>

#include "advice.h"
#include "record_json.h"
#include "routes.h"

cJSON *tare_run_summarise(struct tare_db *db, const struct tare_run *run, bool with_log)
{
    char *log;
    struct tare_warnings warnings;
    cJSON *json = tare_run_to_json(run);
    const bool complete =
        tare_db_run_notes(db, run->id, &log, &warnings, NULL) == TARE_OK &&
        (!with_log || tare_json_add_text(json, "log", log)) &&
        tare_json_add(json, "warnings", tare_warnings_to_json(&warnings)) &&
        tare_json_add(json, "warning_kinds", tare_warning_kinds_to_json(&warnings));
    free(log);
    return tare_json_finish(json, complete);
}

enum tare_status tare_run_describe(struct tare_request *request, int64_t id, cJSON **json,
                                   struct tare_error *err)
{
    struct tare_run run;
    if (tare_db_run_get(request->db, id, &run, err))
        return err->status;
    cJSON *results = cJSON_CreateArray();
    struct tare_profile result;
    for (int64_t key = 0; tare_db_result_next(request->db, id, &key, &result, NULL) == TARE_OK;)
        results = tare_json_append(results, tare_advised_to_json(&result));
    /* The log holds what hooks printed, so it goes to those who may see the hooks. */
    *json = tare_run_summarise(request->db, &run, tare_grant_sees_all(&request->grant));
    *json = tare_json_finish(
        *json, tare_json_add(*json, "results", results) &&
                   (!*run.gate ||
                    tare_json_add(*json, "gate_report", tare_db_gate_report(request->db, id))));
    return *json ? TARE_OK : tare_fail_memory(err);
}

static bool is_running(const cJSON *run)
{
    const char *status = cJSON_GetStringValue(tare_json_member(run, "status"));
    return status && strcmp(status, tare_run_status_names[TARE_RUN_RUNNING]) == 0;
}

static bool add_progress(const struct tare_request *request, cJSON *run)
{
    int64_t id;
    if (!is_running(run) || !tare_json_as_int(tare_json_member(run, "id"), &id))
        return true;
    const struct tare_progress *progress = tare_queue_progress(request->api->queue, id);
    return !progress || tare_progress_add_to_json(run, progress);
}

/* Progress lives on the loop. The reply is a run, or a page of them. */
static enum tare_status show_progress(struct tare_request *request, struct tare_error *err)
{
    bool complete = add_progress(request, request->json);
    const cJSON *items = tare_json_member(request->json, "items");
    for (cJSON *run = items ? items->child : NULL; complete && run; run = run->next)
        complete = add_progress(request, run);
    return complete ? TARE_OK : tare_fail_memory(err);
}

enum tare_status tare_runs_show(struct tare_request *request, struct tare_error *err)
{
    if (tare_run_describe(request, request->run, &request->json, err))
        return err->status;
    if (is_running(request->json))
        tare_request_then(request, TARE_ON_LOOP, show_progress);
    return TARE_OK;
}

static enum tare_status next_run(struct tare_request *request, const void *filter,
                                 struct tare_page_cursor *cursor, cJSON **item,
                                 struct tare_error *err)
{
    struct tare_run run;
    if (tare_db_run_next(request->db, filter, cursor->number, &run, err))
        return err->status;
    cursor->number = run.id;
    if (run.status == TARE_RUN_RUNNING)
        tare_request_then(request, TARE_ON_LOOP, show_progress);
    *item = tare_run_summarise(request->db, &run, false);
    return TARE_OK;
}

enum tare_status tare_runs_list(struct tare_request *request, struct tare_error *err)
{
    static const struct tare_list list = {.start = INT64_MAX, .limit_max = 1000, .next = next_run};
    struct tare_run_filter filter = {.status = tare_query_text(request, "status"),
                                     .by = tare_query_text(request, "by")};
    if (*filter.by && !tare_grant_sees_all(&request->grant))
        return tare_fail(err, TARE_ERR_REFUSED,
                         "who asked for a run is shown only with a write token");
    enum tare_run_status status;
    if (*filter.status && !TARE_NAME_PARSE(tare_run_status_names, filter.status, &status))
        return tare_reply_malformed(
            request, err, "status must be queued, running, done, failed, rejected or cancelled");
    if (tare_query_name(request, "unit", &filter.unit, err) ||
        tare_query_name(request, "board", &filter.board, err) ||
        tare_query_flag(request, "trial", &filter.trial, err) ||
        tare_query_flag(request, "failed", &filter.failed, err))
        return err->status;
    return tare_reply_page(request, &list, &filter, err);
}

static enum tare_status end_as_cancelled(struct tare_request *request, struct tare_error *err)
{
    static const struct tare_error cancelled = {TARE_ERR_CANCELLED, TARE_KIND_CANCELLED,
                                                "cancelled on request"};
    if (tare_db_run_finish(request->db, request->run, NULL, &cancelled, err))
        return err->status;
    return tare_run_describe(request, request->run, &request->json, err);
}

/* Stopping comes first, so that what the run has seen is stored before its end. */
static enum tare_status stop_then_end(struct tare_request *request, struct tare_error *err)
{
    (void)err;
    tare_request_then(request, TARE_IN_WRITE, end_as_cancelled);
    tare_queue_cancel(request->api->queue, request->run);
    return TARE_OK;
}

enum tare_status tare_runs_cancel(struct tare_request *request, struct tare_error *err)
{
    struct tare_run run;
    if (tare_db_run_get(request->db, request->run, &run, err))
        return err->status;
    if (request->grant.rights < TARE_MAY_WRITE &&
        !tare_grant_owns(&request->grant, run.id, run.request.by))
        return tare_fail(err, TARE_ERR_REFUSED, "this token may cancel only its own trials");
    tare_request_then(request, TARE_ON_LOOP, stop_then_end);
    return TARE_OK;
}

/* PUT retracts, and DELETE undoes that. */
enum tare_status tare_runs_retract(struct tare_request *request, struct tare_error *err)
{
    if (tare_db_run_retract(request->db, request->run, strcmp(request->method, "PUT") == 0,
                            tare_request_caller(request), err))
        return err->status;
    return tare_run_describe(request, request->run, &request->json, err);
}

enum tare_status tare_units_retract(struct tare_request *request, struct tare_error *err)
{
    cJSON *ids;
    if (tare_db_unit_retract(request->db, request->unit, strcmp(request->method, "PUT") == 0,
                             tare_request_caller(request), &ids, err))
        return err->status;
    cJSON *json = cJSON_CreateObject();
    return tare_reply_json(request, tare_json_finish(json, tare_json_add(json, "runs", ids)), err);
}
