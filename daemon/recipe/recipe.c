#include "recipe.h"

#include <stdlib.h>
#include <string.h>

/* As `gen` would read it, but for what only describes it. */
static void entry_of(const struct tare_profile *profile, struct tare_entry *entry)
{
    tare_entry_init(entry);
    TARE_TEXT_SET(entry->board, profile->board);
    TARE_TEXT_SET(entry->clock, profile->clock);
    TARE_TEXT_SET(entry->origin, tare_origin_name(profile->origin));
    TARE_TEXT_SET(entry->status, tare_standing_names[profile->status]);
    entry->build = profile->build;
    entry->constants = profile->constants;
}

/* `gen` takes the first that its --allow lets through. Leads need not be verified. */
void tare_baking_consider(struct tare_baking *baking, const struct tare_profile *current)
{
    struct tare_entry ours, theirs;
    if (strcmp(current->build.id, baking->profile->build.id) != 0) {
        baking->recipe.has_twin |= tare_builds_are_twins(&baking->profile->build, &current->build);
        return;
    }
    entry_of(baking->profile, &ours);
    entry_of(current, &theirs);
    const unsigned lacking = tare_allow_needed(&theirs) & ~tare_allow_needed(&ours);
    if (!baking->taken[TARE_BAKES_LEADS] && !(lacking & ~TARE_ALLOW_UNVERIFIED))
        baking->taken[TARE_BAKES_LEADS] = current->revision;
    if (!baking->taken[TARE_BAKES_CONSTANTS] && !lacking)
        baking->taken[TARE_BAKES_CONSTANTS] = current->revision;
}

static bool add_recipe(cJSON *recipes, struct tare_recipe recipe, size_t kind)
{
    char *text = NULL;
    size_t size;
    if (!(recipe.out = open_memstream(&text, &size)))
        return false;
    tare_recipe_write(&recipe, kind);
    bool complete = fclose(recipe.out) == 0;
    if (complete && (size || recipe.why_not)) {
        cJSON *json = cJSON_CreateObject();
        complete = tare_json_add(recipes, NULL, json) &&
                   tare_json_add_text(json, "name", recipe.name) &&
                   (!recipe.usual || cJSON_AddTrueToObject(json, "usual")) &&
                   (recipe.why_not ? tare_json_add_text(json, "why_not", recipe.why_not)
                                   : tare_json_add_text(json, "text", text) &&
                                         tare_json_add_text(json, "hint", recipe.hint) &&
                                         tare_json_add_text(json, "call", recipe.call));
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
    } else if (profile->retracted) {
        TARE_TEXT_SET(refusal.why, "it rests on a run that was retracted, so no build takes it");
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
    if (*refusal.cure && *baking->recipe.url)
        tare_text_format(refusal.cure, sizeof refusal.cure, "%s --url '%s'", refusal.cure,
                         baking->recipe.url);
    return refusal;
}

/* Adds nothing if the profile has no such figures. */
static bool add_recipes(cJSON *json, const char *key, const struct tare_baking *baking,
                        enum tare_bakes bakes)
{
    const struct refusal refusal = refuse(baking, bakes);
    if (*refusal.why) {
        cJSON *group = cJSON_AddObjectToObject(json, key);
        return tare_json_add_text(group, "why_not", refusal.why) &&
               tare_json_add_text(group, "cure", refusal.cure);
    }
    struct tare_entry entry;
    struct tare_recipe recipe = baking->recipe;
    entry_of(baking->profile, &entry);
    recipe.bake = (struct tare_bake){&entry, 1, .leads_only = bakes == TARE_BAKES_LEADS};
    cJSON *recipes = cJSON_CreateArray();
    bool complete = recipes;
    for (size_t kind = 0; complete && kind < TARE_RECIPE_KINDS; kind++)
        complete = add_recipe(recipes, recipe, kind);
    if (complete && recipes->child)
        return tare_json_add(cJSON_AddObjectToObject(json, key), "recipes", recipes);
    cJSON_Delete(recipes);
    return complete;
}

cJSON *tare_baking_to_json(const struct tare_baking *baking)
{
    const bool has_leads = tare_constants_have_leads(&baking->profile->constants);
    const int64_t taken = baking->taken[TARE_BAKES_CONSTANTS];
    cJSON *json = cJSON_CreateObject();
    return tare_json_finish(
        json, (!taken || tare_json_add_int(json, "taken", taken)) &&
                  add_recipes(json, "constants", baking, TARE_BAKES_CONSTANTS) &&
                  (!has_leads || add_recipes(json, "leads", baking, TARE_BAKES_LEADS)));
}
