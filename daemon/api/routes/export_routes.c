/* GET /v1/boards/{board}/export */
#include <string.h>

#include "export.h"
#include "profile_json.h"
#include "routes.h"

static enum tare_status too_large(struct tare_error *err)
{
    return tare_fail(err, TARE_ERR_TOO_LARGE,
                     "an export holds up to %d profiles in %d MiB: choose a build (--build)",
                     TARE_EXPORT_PROFILES_MAX, TARE_EXPORT_BYTES_MAX >> 20);
}

/* The best goes last, so that it is the newest where it is imported. */
static enum tare_status add_profile(void *profiles, const struct tare_profile *profile,
                                    struct tare_error *err)
{
    if (cJSON_GetArraySize(profiles) == TARE_EXPORT_PROFILES_MAX)
        return too_large(err);
    return cJSON_InsertItemInArray(profiles, 0, tare_profile_to_json(profile))
               ? TARE_OK
               : tare_fail_memory(err);
}

enum tare_status tare_boards_export(struct tare_request *request, struct tare_error *err)
{
    struct tare_profile_filter filter = {request->board, "", "", ""};
    if (tare_query_name(request, "build", &filter.build, err) ||
        tare_reply_json(request, tare_export_new(request->api->policy.machine), err))
        return err->status;
    cJSON *profiles = cJSON_GetObjectItem(request->json, "profiles");
    if (tare_db_profiles_visit(request->db, &filter, "", add_profile, profiles, err))
        return err->status;
    if (!profiles->child)
        return tare_fail(err, TARE_ERR_NOT_FOUND, "board %s has no profile%s%s", request->board,
                         *filter.build ? " of build " : "", filter.build);
    char *text = cJSON_PrintUnformatted(tare_public_filter(request->json, &request->grant));
    if (!text || strlen(text) < TARE_EXPORT_BYTES_MAX)
        return tare_reply_text(request, "application/json", text, err);
    cJSON_free(text);
    return too_large(err);
}
