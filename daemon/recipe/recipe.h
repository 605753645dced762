/* What to paste into a build to bake one profile, or why nothing would. Pure. */
#ifndef TARE_RECIPE_H
#define TARE_RECIPE_H

#include "json.h"
#include "profile.h"
#include "recipes.h"

enum tare_bakes {
    TARE_BAKES_CONSTANTS,
    TARE_BAKES_LEADS,
    TARE_BAKES_KINDS
};

struct tare_baking {
    const struct tare_profile *profile;
    struct tare_recipe recipe;       /* Set its prefix and url. */
    int64_t taken[TARE_BAKES_KINDS]; /* The revision that `gen` takes for the profile's build. */
};

/** Call it for each current profile of the board's clock, best first. */
void tare_baking_consider(struct tare_baking *baking, const struct tare_profile *current);

/** `Baking` of schema/openapi.json; NULL for lack of memory. */
cJSON *tare_baking_to_json(const struct tare_baking *baking);

#endif
