/* The lines that bake a revision. */
#include <libgen.h>
#include <limits.h>
#include <string.h>

#include "recipe.h"
#include "routes.h"

#define URL_MAX 512

static enum tare_status find_prefix(char path[PATH_MAX], const char **prefix,
                                    struct tare_error *err)
{
    size_t size = PATH_MAX;
    const int error = uv_exepath(path, &size);
    if (error)
        return tare_fail(err, TARE_ERR_SYSTEM, "cannot tell where tared is installed: %s",
                         uv_strerror(error));
    *prefix = dirname(dirname(path));
    return TARE_OK;
}

static enum tare_status consider(void *baking, const struct tare_profile *current,
                                 struct tare_error *err)
{
    (void)err;
    tare_baking_consider(baking, current);
    return TARE_OK;
}

enum tare_status tare_recipes_show(struct tare_request *request, struct tare_error *err)
{
    const struct tare_profile_filter filter = {request->board, request->clock, "", ""};
    struct tare_profile profile;
    struct tare_baking baking = {.profile = &profile,
                                 .recipe.url = tare_query_text(request, "url")};
    char path[PATH_MAX], url[URL_MAX];
    int64_t revision = 0;
    if (!TARE_TEXT_SET(url, baking.recipe.url) || strcmp(url, baking.recipe.url) != 0 ||
        !tare_recipe_can_quote(url))
        return tare_reply_malformed(
            request, err, "url is too long, or has a character that a build would change");
    if (tare_query_int(request, "revision", 1, INT64_MAX - 1, &revision, err) ||
        tare_profile_load(request->db, &filter, revision, &profile, err) ||
        (tare_grant_sees_all(&request->grant) && find_prefix(path, &baking.recipe.prefix, err)) ||
        tare_db_profiles_visit(request->db, &filter, "", consider, &baking, err))
        return err->status;
    return tare_reply_json(request, tare_baking_to_json(&baking), err);
}
