#include "export.h"

#include <stdlib.h>
#include <string.h>

#include "profile_json.h"

#define VERSION 1
#define CEILING_MAX_NS INT64_C(1000000000000)

cJSON *tare_export_new(const char *lab)
{
    cJSON *json = cJSON_CreateObject();
    return tare_json_finish(json, tare_json_add_text(json, "format", TARE_EXPORT_FORMAT) &&
                                      tare_json_add_int(json, "version", VERSION) &&
                                      tare_json_add_text(json, "lab", lab) &&
                                      cJSON_AddArrayToObject(json, "profiles"));
}

bool tare_export_is_marked(const char *ends, size_t count)
{
    static const char mark[] = "\"" TARE_EXPORT_FORMAT "\"";
    return memmem(ends, count, mark, strlen(mark));
}

/* What the other lab's store filled in means nothing in ours, but for the evidence and as a source.
 */
static void make_result(struct tare_profile *profile, const char *lab)
{
    if (!*profile->source.lab) {
        TARE_TEXT_SET(profile->source.lab, lab);
        profile->source.revision = profile->revision;
        profile->source.created_s = profile->created_s;
    }
    if (profile->health == TARE_UNSAFE) {
        profile->status = TARE_REJECTED;
        tare_text_format(profile->reason, sizeof profile->reason, "it is unsafe in the lab %s: %s",
                         lab, profile->health_reason);
    } else if (profile->health == TARE_DRIFTED) {
        tare_warn(&profile->warnings, "it has drifted in the lab %s: %s", lab,
                  profile->health_reason);
    }
    const struct tare_ceiling ceiling = profile->ceiling;
    const bool fault = profile->fault;
    tare_profile_make_result(profile);
    profile->ceiling = ceiling;
    profile->fault = fault;
}

static enum tare_status read_profile(const cJSON *json, struct tare_profile *profile,
                                     struct tare_error *err)
{
    static const char *const needed[] = {"board", "clock", "build", "origin", "status"};
    if (tare_profile_from_json(json, profile, err))
        return TARE_ERR_INVALID;
    for (size_t i = 0; i < TARE_COUNT(needed); i++) {
        if (tare_json_require(json, needed[i], err))
            return err->status;
    }
    if (tare_name_check("board", profile->board, err) ||
        tare_name_check("clock", profile->clock, err) ||
        tare_name_check("build", profile->build.id, err))
        return err->status;
    for (int i = 0; i < TARE_CASES; i++)
        if (llabs(tare_or_zero(profile->ceiling.ns[i])) > CEILING_MAX_NS)
            return tare_fail(err, TARE_ERR_INVALID, "its \"ceiling_ns\" is out of range");
    if (profile->status == TARE_VERIFIED && profile->verification.samples < 1)
        return tare_fail(err, TARE_ERR_INVALID, "it is verified, but has no \"verification\"");
    return TARE_OK;
}

static enum tare_status read_export(const cJSON *json, struct tare_outcome *outcome,
                                    struct tare_error *err)
{
    const cJSON *profiles = tare_json_member(json, "profiles");
    const char *lab = "";
    int64_t version = VERSION;
    if (tare_json_get_int(json, "version", 1, INT32_MAX, &version, err) ||
        tare_json_get_string(json, "lab", &lab, err))
        return err->status;
    if (version > VERSION)
        return tare_fail(err, TARE_ERR_INVALID, "the export has version %lld: upgrade tared",
                         (long long)version);
    if (!*lab || !cJSON_IsArray(profiles))
        return tare_fail(err, TARE_ERR_INVALID, "the export lacks its \"lab\" or its \"profiles\"");
    if (cJSON_GetArraySize(profiles) > TARE_EXPORT_PROFILES_MAX)
        return tare_fail(err, TARE_ERR_TOO_LARGE, "the export has over %d profiles",
                         TARE_EXPORT_PROFILES_MAX);
    for (const cJSON *item = profiles->child; item; item = item->next) {
        struct tare_profile *result = tare_outcome_add(outcome);
        if (!result)
            return tare_fail_memory(err);
        if (read_profile(item, result, err))
            return tare_fail(err, TARE_ERR_INVALID, "profile number %zu: %s", outcome->result_count,
                             err->text);
        make_result(result, lab);
    }
    return TARE_OK;
}

enum tare_status tare_export_read(const char *text, size_t size, struct tare_outcome *outcome,
                                  struct tare_error *err)
{
    cJSON *json = tare_json_parse(text, size, err);
    const enum tare_status status = json ? read_export(json, outcome, err) : err->status;
    cJSON_Delete(json);
    return status;
}
