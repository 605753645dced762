/* The kinds of build that a recipe is for. */
#ifndef TARE_RECIPE_BUILDS_H
#define TARE_RECIPE_BUILDS_H

#include <stdio.h>

#include "recipe.h"

struct tare_recipe_draft {
    const struct tare_baking *baking;
    bool leads_only;
    FILE *out;           /* Left empty if the recipe is not for such a profile. */
    const char *hint;    /* What else to know or do. */
    const char *why_not; /* If it would not give this profile. */
};

struct tare_recipe_build {
    const char *name;
    void (*write)(struct tare_recipe_draft *draft);
};

/** The first is a shell's. Ends with a zeroed one. */
extern const struct tare_recipe_build tare_recipe_builds[];

/** The facts that CMake and Make work out from the compiler and its flags. */
extern const char *const tare_derived_facts[6];

/** Whether its figures are from a simulator or an emulator, which `gen` must be told to allow. */
static inline bool tare_is_stand_in(const struct tare_profile *profile)
{
    return profile->origin == TARE_SIMULATOR || profile->origin == TARE_EMULATOR;
}

static inline bool tare_has_adjust(const struct tare_profile *profile)
{
    return profile->adjust.set != TARE_UNMEASURED || profile->adjust.sleep != TARE_UNMEASURED;
}

#endif
