#include "recipe.h"

#include <stdlib.h>
#include <string.h>

#include "builds.h"

bool tare_recipe_can_quote(const char *text)
{
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || strchr("\"'`\\$#;\x7f", *text))
            return false;
    }
    return true;
}

static bool same_flags(const struct tare_build *a, const struct tare_build *b)
{
    for (size_t i = 0; i < TARE_COUNT(tare_derived_facts); i++) {
        const char *ours = tare_build_get(a, tare_derived_facts[i]);
        const char *theirs = tare_build_get(b, tare_derived_facts[i]);
        if (ours && (!theirs || strcmp(ours, theirs) != 0))
            return false;
    }
    return true;
}

void tare_baking_consider(struct tare_baking *baking, const struct tare_profile *current)
{
    const struct tare_profile *ours = baking->profile;
    if (strcmp(current->build.id, ours->build.id) != 0) {
        baking->has_twin |= same_flags(&ours->build, &current->build);
        return;
    }
    /* `gen` takes the first that its --allow lets through. Leads need not be verified. */
    if (tare_is_stand_in(current) && current->origin != ours->origin)
        return;
    if (!baking->taken[TARE_BAKES_LEADS])
        baking->taken[TARE_BAKES_LEADS] = current->revision;
    if (!baking->taken[TARE_BAKES_CONSTANTS] &&
        (current->status == TARE_VERIFIED || ours->status == TARE_UNVERIFIED))
        baking->taken[TARE_BAKES_CONSTANTS] = current->revision;
}

static bool add_recipe(cJSON *recipes, const struct tare_recipe_build *build,
                       struct tare_recipe_draft draft)
{
    char *text = NULL;
    size_t size;
    if (!(draft.out = open_memstream(&text, &size)))
        return false;
    build->write(&draft);
    bool complete = fclose(draft.out) == 0;
    if (complete && (size || draft.why_not)) {
        cJSON *json = cJSON_CreateObject();
        complete = tare_json_add(recipes, NULL, json) &&
                   tare_json_add_text(json, "name", build->name) &&
                   (draft.why_not ? tare_json_add_text(json, "why_not", draft.why_not)
                                  : tare_json_add_text(json, "text", text) &&
                                        tare_json_add_text(json, "hint", draft.hint));
    }
    free(text);
    return complete;
}

struct refusal {
    char why[TARE_NOTE_SIZE]; /* Empty if builds can have the profile. */
    char cure[1024];          /* A command, or empty. */
};

static struct refusal refuse(const struct tare_baking *baking, enum tare_bakes bakes)
{
    const struct tare_profile *profile = baking->profile;
    const bool taken = baking->taken[bakes] == profile->revision;
    struct refusal refusal = {0};
    if (profile->status == TARE_REJECTED) {
        TARE_TEXT_SET(refusal.why, "a rejected revision is kept for the record, and never baked");
    } else if (profile->health == TARE_UNSAFE && (bakes == TARE_BAKES_CONSTANTS || !taken)) {
        tare_text_format(refusal.why, sizeof refusal.why, "tare gen refuses an unsafe profile: %s",
                         profile->pinned ? "unpin it, so that builds take the latest calibration"
                         : taken         ? "calibrate again"
                                         : "take the current one");
        if (profile->pinned)
            tare_text_format(refusal.cure, sizeof refusal.cure, "tare unpin %s %s --build %s",
                             profile->board, profile->clock, profile->build.id);
    } else if (!taken) {
        tare_text_format(refusal.why, sizeof refusal.why,
                         "for this build, tare gen takes another revision: pin this one first");
        tare_text_format(refusal.cure, sizeof refusal.cure, "tare pin %s %s %lld", profile->board,
                         profile->clock, (long long)profile->revision);
    }
    if (*refusal.cure && *baking->url)
        tare_text_format(refusal.cure, sizeof refusal.cure, "%s --url '%s'", refusal.cure,
                         baking->url);
    return refusal;
}

/* Adds nothing if the profile has no such figures. */
static bool add_recipes(cJSON *json, const char *key, const struct tare_baking *baking,
                        enum tare_bakes bakes)
{
    const struct tare_recipe_draft draft = {baking, .leads_only = bakes == TARE_BAKES_LEADS};
    const struct refusal refusal = refuse(baking, bakes);
    if (*refusal.why) {
        cJSON *group = cJSON_AddObjectToObject(json, key);
        return tare_json_add_text(group, "why_not", refusal.why) &&
               tare_json_add_text(group, "cure", refusal.cure);
    }
    cJSON *recipes = cJSON_CreateArray();
    bool complete = recipes;
    for (const struct tare_recipe_build *each = tare_recipe_builds; complete && each->name; each++)
        complete = add_recipe(recipes, each, draft);
    if (complete && recipes->child)
        return tare_json_add(cJSON_AddObjectToObject(json, key), "recipes", recipes);
    cJSON_Delete(recipes);
    return complete;
}

cJSON *tare_baking_to_json(const struct tare_baking *baking)
{
    const int64_t *lead = baking->profile->covers[TARE_USUAL_COVER].lead;
    const bool has_leads = lead[TARE_SET] != TARE_UNMEASURED || lead[TARE_SLEEP] != TARE_UNMEASURED;
    cJSON *json = cJSON_CreateObject();
    return tare_json_finish(
        json, add_recipes(json, "constants", baking, TARE_BAKES_CONSTANTS) &&
                  (!has_leads || add_recipes(json, "leads", baking, TARE_BAKES_LEADS)));
}
