/* The systems, and the lines to paste into each kind of build to bake a profile. */
#ifndef TARE_RECIPES_H
#define TARE_RECIPES_H

#include <stdio.h>

#include "formats.h"

struct tare_recipe {
    struct tare_bake bake; /* Of one entry. */
    const char *prefix;    /* Of the installation; NULL for that of the `tare` on the PATH. */
    const char *url;       /* By which builds reach the daemon; empty for the client's default. */
    bool has_twin;         /* Another build has the same derived facts. */

    FILE *out; /* Left empty if the recipe is not for such a profile. */
    const struct tare_system *system;
    const char *name;    /* Of the kind of build. */
    bool usual;          /* It is the system's own kind. */
    const char *hint;    /* What else to know or do. */
    char call[384];      /* The application's lines that use the leads, or empty. */
    const char *why_not; /* If it would not give this profile. */
};

#define TARE_RECIPE_KINDS 6
/** Fills in the second part, for one of the kinds of build. The first is a shell. */
void tare_recipe_write(struct tare_recipe *recipe, size_t kind);

/** Whether `other` has the facts of `build` that CMake and Make work out from the compiler. */
bool tare_builds_are_twins(const struct tare_build *build, const struct tare_build *other);
/** Whether quotes are enough to keep it one word in a shell, in CMake and in Make. */
bool tare_recipe_can_quote(const char *text);

#endif
