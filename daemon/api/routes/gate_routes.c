/* POST /v1/runs/{id}/gate: finds the baseline of each result of a run, and reports the checks. */
#include <stdlib.h>
#include <string.h>

#include "gate.h"
#include "profile_json.h"
#include "routes.h"

#define INCREASE_MAX_NS INT64_C(1000000000000)
#define INCREASE_MAX_PERCENT 1e6

struct gate {
    struct tare_db *db;
    struct tare_run run;
    struct tare_gate_limit limit;
    const cJSON *baselines; /* NULL for the lab's own profiles. */
    size_t failures, comparisons;
};

static enum tare_status read_body(const cJSON *body, struct gate *gate, struct tare_error *err)
{
    static const char *const keys[] = {"max_increase_ns", "max_increase_percent", "baselines",
                                       NULL};
    const cJSON *percent = tare_json_member(body, "max_increase_percent");
    gate->limit = (struct tare_gate_limit){TARE_UNMEASURED, cJSON_GetNumberValue(percent)};
    gate->baselines = tare_json_member(body, "baselines");
    if (tare_json_check_keys(body, keys, err) ||
        tare_json_get_int(body, "max_increase_ns", 0, INCREASE_MAX_NS, &gate->limit.ns, err))
        return err->status;
    if (percent && !(gate->limit.percent >= 0 && gate->limit.percent <= INCREASE_MAX_PERCENT))
        return tare_fail(err, TARE_ERR_INVALID, "\"max_increase_percent\" must be from 0 to %.0f",
                         INCREASE_MAX_PERCENT);
    if (percent && gate->limit.ns != TARE_UNMEASURED)
        return tare_fail(err, TARE_ERR_INVALID, "give the increase in ns or in percent, not both");
    if (gate->baselines && !cJSON_IsArray(gate->baselines))
        return tare_fail(err, TARE_ERR_INVALID, "\"baselines\" must be a list of profiles");
    return TARE_OK;
}

static enum tare_status check_run(const struct tare_run *run, struct tare_error *err)
{
    if (run->kind == TARE_RUN_VERIFY)
        return tare_fail(err, TARE_ERR_INVALID,
                         "run %lld is a verification, which measures no overhead: gate a "
                         "`tare calibrate --trial`",
                         (long long)run->id);
    if (run->status != TARE_RUN_DONE && run->status != TARE_RUN_REJECTED)
        return tare_fail(err, TARE_ERR_CONFLICT, "run %lld is %s, and has no results",
                         (long long)run->id, tare_run_status_names[run->status]);
    return TARE_OK;
}

/* Each find_ gives a baseline of the result's build, else of any: a change may well be one of
 * compiler flags. They fail with TARE_ERR_NOT_FOUND if there is none. */

static enum tare_status find_given(const struct gate *gate, const struct tare_profile *result,
                                   struct tare_profile *baseline, struct tare_error *err)
{
    bool found = false;
    for (const cJSON *json = gate->baselines->child; json; json = json->next) {
        struct tare_profile given;
        if (tare_profile_from_json(json, &given, err))
            return err->status;
        if (strcmp(given.board, result->board) != 0 || strcmp(given.clock, result->clock) != 0 ||
            given.origin != result->origin)
            continue;
        const bool same_build = strcmp(given.build.id, result->build.id) == 0;
        if (same_build || !found || given.revision > baseline->revision)
            *baseline = given;
        if (same_build)
            return TARE_OK;
        found = true;
    }
    return found ? TARE_OK : tare_fail(err, TARE_ERR_NOT_FOUND, "no baseline");
}

/* A run that was no trial has made a revision, and is compared with the one before. */
static enum tare_status find_stored(const struct gate *gate, const struct tare_profile *result,
                                    const char *build, struct tare_profile *baseline,
                                    struct tare_error *err)
{
    const struct tare_profile_filter filter = {result->board, result->clock, build,
                                               tare_origin_name(result->origin)};
    if (gate->run.request.trial)
        return tare_db_profile_best(gate->db, &filter, baseline, err);
    baseline->revision = result->revision;
    struct tare_run made_by;
    do {
        if (tare_db_profile_next(gate->db, &filter, baseline->revision, baseline, err) ||
            tare_db_run_get(gate->db, baseline->run, &made_by, err))
            return err->status;
    } while (made_by.retracted_s || baseline->status > result->status ||
             baseline->status == TARE_REJECTED);
    return TARE_OK;
}

/* A lock file has no figures of precise waits, but the lab may have the revision that it pins. */
static enum tare_status add_precise_figures(const struct gate *gate, struct tare_profile *baseline,
                                            struct tare_error *err)
{
    const struct tare_profile_filter filter = {baseline->board, baseline->clock, baseline->build.id,
                                               tare_origin_name(baseline->origin)};
    struct tare_profile stored;
    const enum tare_status status = tare_db_profile_next(
        gate->db, &filter, tare_lesser(baseline->revision, INT64_MAX - 1) + 1, &stored, err);
    if (status == TARE_OK && stored.revision == baseline->revision &&
        baseline->precise.samples == TARE_UNMEASURED) {
        baseline->precise = stored.precise;
        memcpy(baseline->load, stored.load, sizeof baseline->load);
    }
    return status == TARE_ERR_NOT_FOUND ? TARE_OK : status;
}

static enum tare_status find_baseline(const struct gate *gate, const struct tare_profile *result,
                                      struct tare_profile *baseline, struct tare_error *err)
{
    if (gate->baselines)
        return find_given(gate, result, baseline, err) ? err->status
                                                       : add_precise_figures(gate, baseline, err);
    const enum tare_status status = find_stored(gate, result, result->build.id, baseline, err);
    return status == TARE_ERR_NOT_FOUND ? find_stored(gate, result, "", baseline, err) : status;
}

static cJSON *check_to_json(const struct tare_gate_check *check)
{
    static const char *const outcomes[] = {"passed", "failed", "skipped"};
    cJSON *json = cJSON_CreateObject();
    return tare_json_finish(json,
                            tare_json_add_text(json, "name", check->name) &&
                                tare_json_add_text(json, "outcome", outcomes[check->outcome]) &&
                                tare_json_add_text(json, "message", check->message) &&
                                tare_json_add_int(json, "baseline_ns", check->baseline_ns) &&
                                tare_json_add_int(json, "measured_ns", check->measured_ns) &&
                                tare_json_add_int(json, "limit_ns", check->limit_ns));
}

static enum tare_status gate_result(struct gate *gate, const struct tare_profile *result,
                                    cJSON *clocks, struct tare_error *err)
{
    struct tare_profile baseline = {0}, own;
    const enum tare_status status = find_baseline(gate, result, &baseline, err);
    if (status != TARE_OK && status != TARE_ERR_NOT_FOUND)
        return status;
    const bool found = status == TARE_OK;
    const bool has_own = found && tare_db_result_pooled(gate->db, &baseline, gate->run.unit, &own);
    struct tare_gate_check checks[TARE_GATE_CHECKS_MAX];
    const size_t count =
        tare_gate(result, found ? &baseline : NULL, has_own ? &own : NULL, gate->limit, checks);

    cJSON *json = cJSON_CreateObject();
    bool complete = tare_json_add(clocks, NULL, json) &&
                    tare_json_add_text(json, "board", result->board) &&
                    tare_json_add_text(json, "clock", result->clock) &&
                    tare_json_add_text(json, "build", result->build.id) &&
                    (!found || (tare_json_add_text(json, "baseline_build", baseline.build.id) &&
                                tare_json_add_int(json, "baseline_revision", baseline.revision)));
    cJSON *list = complete ? cJSON_AddArrayToObject(json, "checks") : NULL;
    for (size_t i = 0; complete && i < count; i++) {
        complete = tare_json_add(list, NULL, check_to_json(&checks[i]));
        gate->failures += checks[i].outcome == TARE_GATE_FAILED;
        gate->comparisons += checks[i].limit_ns != TARE_UNMEASURED;
    }
    return complete ? TARE_OK : tare_fail_memory(err);
}

/* An import has no start, and the wall clock may have been set back. */
static int64_t duration_s(const struct tare_run *run)
{
    return run->started_s && run->finished_s > run->started_s ? run->finished_s - run->started_s
                                                              : 0;
}

static enum tare_status keep_verdict(struct tare_request *request, struct tare_error *err)
{
    const char *outcome = cJSON_GetStringValue(tare_json_member(request->json, "outcome"));
    char *report = cJSON_PrintUnformatted(request->json);
    const enum tare_status status =
        report ? tare_db_gate_keep(request->db, request->run, outcome, report, err)
               : tare_fail_memory(err);
    free(report);
    return status;
}

enum tare_status tare_runs_gate(struct tare_request *request, struct tare_error *err)
{
    struct gate gate = {.db = request->db};
    if (read_body(request->body, &gate, err) ||
        tare_db_run_get(gate.db, request->run, &gate.run, err) || check_run(&gate.run, err))
        return err->status;
    cJSON *json = request->json = cJSON_CreateObject();
    const bool complete = tare_json_add_int(json, "run", gate.run.id) &&
                          tare_json_add_text(json, "unit", gate.run.unit) &&
                          tare_json_add_text(json, "origin", tare_origin_name(gate.run.origin)) &&
                          tare_json_add_int(json, "duration_s", duration_s(&gate.run));
    cJSON *clocks = cJSON_AddArrayToObject(json, "clocks");
    struct tare_profile result;
    for (int64_t key = 0; !tare_db_result_next(gate.db, gate.run.id, &key, &result, NULL);) {
        if (gate_result(&gate, &result, clocks, err))
            return err->status;
    }
    /* Anyone may ask for a verdict, with limits of their own, so only these callers' are kept. */
    if (request->grant.rights >= TARE_MAY_WRITE ||
        tare_grant_owns(&request->grant, gate.run.id, gate.run.request.by))
        tare_request_then(request, TARE_IN_WRITE, keep_verdict);
    const char *outcome = gate.failures ? "failed" : gate.comparisons ? "passed" : "skipped";
    return complete && tare_json_add_text(json, "outcome", outcome) ? TARE_OK
                                                                    : tare_fail_memory(err);
}
