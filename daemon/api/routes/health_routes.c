/* The verdict on constants that a client holds, and accepting a drift. */
#include <string.h>

#include "drift.h"
#include "profile_json.h"
#include "routes.h"

#define FIGURE_MAX ((int64_t)1 << 40)
#define BUILDS_NAMED 8

/* The parameters are named by their paths in a profile. What describes the board and is not given
 * stays as it is in *held. */
static enum tare_status read_constants(struct tare_request *request, struct tare_profile *held,
                                       struct tare_error *err)
{
    held->revision = held->alarm_ns = TARE_UNMEASURED;
    TARE_EACH_CONSTANT (row) {
        const bool in_ticks = row->unit == TARE_IN_TICKS;
        int64_t value = in_ticks ? TARE_UNMEASURED : tare_constant_get(row, &held->constants);
        if (tare_query_int(request, row->path, 0, row->unit == TARE_IN_NS ? FIGURE_MAX : INT32_MAX,
                           &value, err))
            return err->status;
        tare_constant_set(row, &held->constants, value);
    }
    return tare_query_int(request, "revision", 1, INT64_MAX, &held->revision, err);
}

/* A build whose only runs failed has no profile, and yet may have evidence against constants. */
static bool name_line(const struct tare_profile_filter *filter, struct tare_profile *line)
{
    tare_profile_init(line);
    TARE_TEXT_SET(line->board, filter->board);
    TARE_TEXT_SET(line->clock, filter->clock);
    return *filter->build && TARE_TEXT_SET(line->build.id, filter->build) &&
           TARE_NAME_PARSE(tare_origin_names, filter->origin, &line->origin);
}

enum tare_status tare_verdict_show(struct tare_request *request, struct tare_error *err)
{
    struct tare_profile_filter filter;
    struct tare_profile current;
    if (tare_query_filter(request, &filter, err))
        return err->status;
    const enum tare_status found = tare_db_profile_best(request->db, &filter, &current, err);
    if (found != TARE_OK && !(found == TARE_ERR_NOT_FOUND && name_line(&filter, &current)))
        return found;
    struct tare_profile held = current;
    if (read_constants(request, &held, err))
        return err->status;
    tare_db_constants_judge(request->db, &held);
    if (found != TARE_OK && held.health != TARE_UNSAFE)
        return found;

    cJSON *json = cJSON_CreateObject();
    const bool complete =
        tare_json_add_text(json, "health", tare_health_names[held.health]) &&
        tare_json_add_text(json, "health_reason", held.health_reason) &&
        tare_json_add_int(json, "current_revision", current.revision) &&
        cJSON_AddBoolToObject(json, "stale", tare_constants_differ(&held, &current));
    return tare_reply_json(request, tare_json_finish(json, complete), err);
}

struct acceptance {
    struct tare_request *request;
    cJSON *accepted;
    size_t build_count; /* Of those that have drifted, up to BUILDS_NAMED. */
    char builds[BUILDS_NAMED * (sizeof((struct tare_build *)0)->id + 2)];
    bool any;
};

static enum tare_status note_build(void *context, const struct tare_profile *profile,
                                   struct tare_error *err)
{
    (void)err;
    struct acceptance *self = context;
    self->any = true;
    if (profile->health == TARE_DRIFTED && self->build_count < BUILDS_NAMED &&
        !strstr(self->builds, profile->build.id))
        tare_text_format(self->builds, sizeof self->builds, "%s%s%s", self->builds,
                         self->build_count++ ? ", " : "", profile->build.id);
    return TARE_OK;
}

static enum tare_status accept_profile(void *context, const struct tare_profile *profile,
                                       struct tare_error *err)
{
    const struct acceptance *self = context;
    struct tare_db *db = self->request->db;
    const struct tare_profile_filter line = {profile->board, profile->clock, profile->build.id,
                                             tare_origin_name(profile->origin)};
    struct tare_profile after;
    if (profile->health != TARE_DRIFTED)
        return TARE_OK;
    if (tare_db_drift_accept(db, profile, tare_request_caller(self->request), err) ||
        tare_db_profile_best(db, &line, &after, err))
        return err->status;
    return tare_json_add(self->accepted, NULL, tare_profile_summary_to_json(&after))
               ? TARE_OK
               : tare_fail_memory(err);
}

enum tare_status tare_drift_accept(struct tare_request *request, struct tare_error *err)
{
    static const char *const keys[] = {"clock", "build", "all", NULL};
    struct acceptance self = {.request = request};
    struct tare_profile_filter filter = {request->board, "", "", ""};
    bool all = false;
    if (tare_json_check_keys(request->body, keys, err) ||
        tare_json_get_string(request->body, "clock", &filter.clock, err) ||
        tare_json_get_string(request->body, "build", &filter.build, err) ||
        tare_json_get_bool(request->body, "all", &all, err) ||
        (*filter.clock && tare_name_check("clock", filter.clock, err)) ||
        (*filter.build && tare_name_check("build", filter.build, err)) ||
        tare_db_profiles_visit(request->db, &filter, "", note_build, &self, err))
        return err->status;
    if (all && *filter.build)
        return tare_fail(err, TARE_ERR_INVALID, "give a build or all, not both");
    if (!self.any)
        return tare_fail(err, TARE_ERR_NOT_FOUND, "board %s has no profile%s%s%s%s", request->board,
                         *filter.clock ? " for clock " : "", filter.clock,
                         *filter.build ? " of build " : "", filter.build);
    if (self.build_count > 1 && !all)
        return tare_fail(err, TARE_ERR_CONFLICT,
                         "several builds have drifted (%s%s): say which with --build, or --all",
                         self.builds, self.build_count == BUILDS_NAMED ? ", and perhaps more" : "");
    request->json = cJSON_CreateObject();
    self.accepted = cJSON_AddArrayToObject(request->json, "accepted");
    return self.accepted
               ? tare_db_profiles_visit(request->db, &filter, "", accept_profile, &self, err)
               : tare_fail_memory(err);
}
