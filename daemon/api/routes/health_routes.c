/* The verdict on constants that a client holds, and accepting a drift. */
#include "profile_json.h"
#include "query.h"
#include "reply.h"
#include "routes.h"
#include "verdict.h"

#define FIGURE_MAX ((int64_t)1 << 40)

static enum tare_status read_figures(struct tare_request *request, const char *group,
                                     const char *const *names, size_t count, int64_t *figures,
                                     struct tare_error *err)
{
    for (size_t i = 0; i < count; i++) {
        char key[64];
        tare_text_format(key, sizeof key, "%s.%s", group, names[i]);
        if (tare_query_int(request, key, 0, FIGURE_MAX, &figures[i], err))
            return err->status;
    }
    return TARE_OK;
}

/* The parameters are named by their paths in a profile. */
static enum tare_status read_constants(struct tare_request *request, struct tare_profile *to,
                                       struct tare_error *err)
{
    if (tare_query_int(request, "revision", 1, INT64_MAX, &to->revision, err) ||
        read_figures(request, "adjust", tare_adjust_names, TARE_ADJUST_PARTS, to->adjust.parts,
                     err) ||
        read_figures(request, "adjust_lone", tare_adjust_names, TARE_ADJUST_PARTS,
                     to->adjust_lone.parts, err) ||
        read_figures(request, "pad", tare_metric_names, TARE_WAITS, to->pad, err) ||
        read_figures(request, "precise.lead", tare_metric_names, TARE_WAITS,
                     to->covers[TARE_USUAL_COVER].lead, err) ||
        tare_query_int(request, "overhead_ns.irq", 0, FIGURE_MAX, &to->overhead_ns.irq, err) ||
        tare_query_int(request, "overhead_ns.kernel", 0, FIGURE_MAX, &to->overhead_ns.kernel,
                       err) ||
        tare_query_int(request, "overhead_ns.user", 0, FIGURE_MAX, &to->overhead_ns.user, err))
        return err->status;
    return TARE_OK;
}

enum tare_status tare_verdict_show(struct tare_request *request, struct tare_error *err)
{
    struct tare_profile_filter filter = {request->board, request->clock, "", ""};
    struct tare_profile current, held;
    if (tare_query_name(request, "build", &filter.build, err) ||
        tare_query_origin(request, &filter.origin, err) ||
        tare_db_profile_best(request->db, &filter, &current, err))
        return err->status;
    held = current; /* Its overheads are what a unit that only verifies is compared with. */
    held.revision = TARE_UNMEASURED;
    held.adjust = held.adjust_lone = TARE_NO_ADJUST;
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++)
        held.pad[wait] = held.covers[TARE_USUAL_COVER].lead[wait] = TARE_UNMEASURED;
    if (read_constants(request, &held, err) || tare_db_constants_judge(request->db, &held, err))
        return err->status;

    cJSON *json = cJSON_CreateObject();
    const bool complete =
        tare_json_add_text(json, "health", tare_health_name(held.health)) &&
        tare_json_add_text(json, "health_reason", held.health_reason) &&
        tare_json_add_int(json, "current_revision", current.revision) &&
        cJSON_AddBoolToObject(json, "stale", tare_constants_differ(&held, &current));
    return tare_reply_json(request, tare_json_finish(json, complete), err);
}

struct acceptance {
    struct tare_request *request;
    cJSON *accepted;
};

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

static enum tare_status accept_clock(struct tare_request *request, const char *clock,
                                     cJSON *accepted, struct tare_error *err)
{
    const struct tare_profile_filter all = {request->board, clock, "", ""};
    struct tare_profile best;
    if (tare_db_profile_best(request->db, &all, &best, err))
        return err->status;
    return tare_db_profiles_visit(request->db, &all, "", accept_profile,
                                  &(struct acceptance){request, accepted}, err);
}

static enum tare_status accept_board(struct tare_request *request, cJSON *accepted,
                                     struct tare_error *err)
{
    char clock[TARE_NAME_SIZE] = "";
    while (tare_db_clock_next(request->db, request->board, clock, err) == TARE_OK)
        if (accept_clock(request, clock, accepted, err))
            return err->status;
    if (err->status != TARE_ERR_NOT_FOUND)
        return err->status;
    return *clock ? TARE_OK
                  : tare_fail(err, TARE_ERR_NOT_FOUND, "board %s has no profile", request->board);
}

enum tare_status tare_drift_accept(struct tare_request *request, struct tare_error *err)
{
    static const char *const keys[] = {"clock", NULL};
    const char *clock = "";
    if (tare_json_check_keys(request->body, keys, err) ||
        tare_json_get_string(request->body, "clock", &clock, err) ||
        (*clock && tare_name_check("clock", clock, err)))
        return err->status;
    cJSON *json = cJSON_CreateObject(), *accepted = cJSON_AddArrayToObject(json, "accepted");
    if (accepted && (*clock ? accept_clock(request, clock, accepted, err)
                            : accept_board(request, accepted, err))) {
        cJSON_Delete(json);
        return err->status;
    }
    return tare_reply_json(request, tare_json_finish(json, accepted), err);
}
