/* What to paste into a build to bake one profile, or why nothing would. Pure. It follows the rules
 * by which `tare gen` takes a profile (docs/baking.md). */
#ifndef TARE_RECIPE_H
#define TARE_RECIPE_H

#include "json.h"
#include "profile.h"

enum tare_bakes {
    TARE_BAKES_CONSTANTS,
    TARE_BAKES_LEADS,
    TARE_BAKES_KINDS
};

struct tare_baking {
    const struct tare_profile *profile;
    const char *prefix; /* Of the installation; NULL for that of the `tare` on the PATH. */
    const char *url;    /* By which builds reach the daemon; empty for the client's default. */

    /* Start at 0; tare_baking_consider() fills them in. */
    int64_t taken[TARE_BAKES_KINDS]; /* The revision that `gen` takes for the profile's build. */
    bool has_twin;                   /* Another build has the same compiler and flags. */
};

/** Call it for each current profile of the board's clock, best first. */
void tare_baking_consider(struct tare_baking *baking, const struct tare_profile *current);

/** `Baking` of schema/openapi.json; NULL for lack of memory. */
cJSON *tare_baking_to_json(const struct tare_baking *baking);

/** Whether quotes are enough to keep it one word in a shell, in CMake and in Make. */
bool tare_recipe_can_quote(const char *text);

#endif
