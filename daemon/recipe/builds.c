#include "builds.h"

#include <string.h>

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.,:=+/@%-"
#define FLAGS_HINT "A build whose flags are not this profile's is told which differ."
#define LOCK_HINT(update) " A tare.lock that has this build keeps its values until " update "."

const char *const tare_derived_facts[6] = {"compiler", "compiler_version", "opt",
                                           "mcu",      "cpu_hz",           TARE_TIMER_CODE};

static const struct tare_profile *profile_of(const struct tare_recipe_draft *draft)
{
    return draft->baking->profile;
}

static bool runs_on(const struct tare_profile *profile, const char *system)
{
    const char *os = tare_build_get(&profile->build, "os");
    return os && strcmp(os, system) == 0;
}

static bool names_compiler(const struct tare_profile *profile)
{
    return tare_build_get(&profile->build, "compiler");
}

static bool has_pad(const struct tare_profile *profile)
{
    return profile->pad[TARE_SET] > 0 || profile->pad[TARE_SLEEP] > 0;
}

static bool is_plain(const char *text)
{
    return !text[strspn(text, PLAIN)];
}

/* `mark` is the quotation mark, should the word need one. */
static void put_word(FILE *out, const char *before, const char *word, const char *mark)
{
    mark = is_plain(word) ? "" : mark;
    fprintf(out, "%s%s%s%s", before, mark, word, mark);
}

/* Puts nothing if there is nothing to allow. */
static void put_allowed(const struct tare_recipe_draft *draft, const char *before,
                        const char *between, const char *after)
{
    const struct tare_profile *profile = profile_of(draft);
    const bool stand_in = tare_is_stand_in(profile);
    const bool unverified = profile->status == TARE_UNVERIFIED && !draft->leads_only;
    if (stand_in || unverified)
        fprintf(draft->out, "%s%s%s%s%s", before, stand_in ? tare_origin_name(profile->origin) : "",
                stand_in && unverified ? between : "", unverified ? "unverified" : "", after);
}

static void put_url(const struct tare_recipe_draft *draft)
{
    if (*draft->baking->url)
        put_word(draft->out, " --url ", draft->baking->url, "'");
}

static void put_gen(const struct tare_recipe_draft *draft, const char *format, const char *output)
{
    const struct tare_profile *profile = profile_of(draft);
    fprintf(draft->out, "tare gen %s --clock %s --build %s%s --format %s -o %s", profile->board,
            profile->clock, profile->build.id, draft->leads_only ? " --leads-only" : "", format,
            output);
    put_allowed(draft, " --allow ", ",", "");
    put_url(draft);
}

static bool has_constants(const struct tare_recipe_draft *draft)
{
    return draft->leads_only || tare_has_adjust(profile_of(draft));
}

static bool fits_ztimer(const struct tare_recipe_draft *draft)
{
    const struct tare_profile *profile = profile_of(draft);
    return has_constants(draft) && strcmp(profile->clock, TARE_DEFAULT_CLOCK) == 0 &&
           profile->clock_hz == 1000000 &&
           (draft->leads_only || (!has_pad(profile) && profile->adjust.set <= UINT16_MAX &&
                                  profile->adjust.sleep <= UINT16_MAX));
}

static void put_gen_riot(struct tare_recipe_draft *draft)
{
    char folder[sizeof "tare/" + TARE_NAME_SIZE];
    snprintf(folder, sizeof folder, "tare/%s", profile_of(draft)->board);
    put_gen(draft, "riot", folder);
    draft->hint = "Include that folder's adjust.mk before RIOT's Makefile.include.";
}

static void write_shell(struct tare_recipe_draft *draft)
{
    const struct tare_profile *profile = profile_of(draft);
    if (runs_on(profile, "riot") && fits_ztimer(draft)) {
        put_gen_riot(draft);
    } else if (has_constants(draft)) {
        put_gen(draft, "c", "tare_constants.h");
        draft->hint = draft->leads_only ? "Give the header's leads to tare_precise_init()."
                      : has_pad(profile)
                          ? "The application must add the header's pad to each request."
                          : "The application takes the header's adjusts off its requests.";
    }
}

/* A stated fact replaces a derived one, so as few are stated as will do. Those of FreeRTOS and the
 * Pico SDK are all derived, from their headers. */
static bool is_stated(const struct tare_baking *baking, const char *key)
{
    return strcmp(key, "modules") == 0 ||
           (baking->has_twin && TARE_NAME_INDEX(tare_derived_facts, key) < 0 &&
            !runs_on(baking->profile, "freertos") && !runs_on(baking->profile, "pico-sdk"));
}

/* Returns whether there were any. `mark` is the quotation mark. */
static bool put_facts(struct tare_recipe_draft *draft, const char *before, const char *mark)
{
    const struct tare_build *build = &profile_of(draft)->build;
    bool any = false;
    for (const struct tare_fact *fact = build->facts; fact < build->facts + build->count; fact++) {
        if (!is_stated(draft->baking, fact->key))
            continue;
        if (!tare_recipe_can_quote(fact->value))
            draft->why_not = "a fact of this build has characters that a build file would "
                             "change: take the shell's line";
        fprintf(draft->out, "%s%s%s=%s%s", any ? " " : before, mark, fact->key, fact->value, mark);
        any = true;
    }
    return any;
}

/* Whether there is more to write for CMake or Make. */
static bool start_build_file(struct tare_recipe_draft *draft)
{
    const struct tare_profile *profile = profile_of(draft);
    if (!has_constants(draft) || runs_on(profile, "riot") || runs_on(profile, "nuttx") ||
        runs_on(profile, "arduino"))
        return false;
    if (!names_compiler(profile))
        draft->why_not = "a build takes the profile of its own compiler and flags, and this one "
                         "names none: make the header with the shell's line, and commit it";
    return !draft->why_not;
}

static void write_cmake(struct tare_recipe_draft *draft)
{
    const struct tare_baking *baking = draft->baking;
    if (!start_build_file(draft))
        return;
    if (baking->prefix && !tare_recipe_can_quote(baking->prefix))
        draft->why_not = "tare's folder has a name that CMake would change: take the shell's line";
    fputs("find_package(Tare REQUIRED", draft->out);
    if (baking->prefix)
        put_word(draft->out, " HINTS ", baking->prefix, "\"");
    fputs(" NO_CMAKE_FIND_ROOT_PATH)\n", draft->out);
    if (*baking->url)
        fprintf(draft->out, "set(TARE_URL \"%s\")\n", baking->url);
    fprintf(draft->out, "tare_bake(app BOARD %s CLOCK %s LOCK tare.lock%s", baking->profile->board,
            baking->profile->clock, draft->leads_only ? " LEADS_ONLY" : "");
    put_allowed(draft, " ALLOW ", " ", "");
    put_facts(draft, " FACTS ", "\"");
    fputc(')', draft->out);
    draft->hint = "Name your target for app. " FLAGS_HINT LOCK_HINT("the target tare_update");
}

static void put_include(struct tare_recipe_draft *draft, const char *file)
{
    const char *prefix = draft->baking->prefix;
    if (prefix && !is_plain(prefix))
        draft->why_not = "tare's folder has a name that Make cannot take: take the shell's line";
    fprintf(draft->out, "include %s/" TARE_DATA "/%s",
            prefix ? prefix : "$(dir $(realpath $(shell which tare)))..", file);
}

static void write_make(struct tare_recipe_draft *draft)
{
    const struct tare_baking *baking = draft->baking;
    if (runs_on(baking->profile, "pico-sdk") || !start_build_file(draft))
        return;
    if (runs_on(baking->profile, "freertos"))
        fputs("TARE_PORT = freertos\n", draft->out); /* Its headers give some of the facts. */
    fprintf(draft->out, "TARE_BOARD = %s\nTARE_CLOCK = %s\nTARE_LOCK = tare.lock\n%s",
            baking->profile->board, baking->profile->clock,
            draft->leads_only ? "TARE_LEADS_ONLY = 1\n" : "");
    put_allowed(draft, "TARE_ALLOW = ", " ", "\n");
    if (put_facts(draft, "TARE_FACTS = ", "'"))
        fputc('\n', draft->out);
    if (*baking->url)
        fprintf(draft->out, "TARE_URL = %s\n", baking->url);
    put_include(draft, "tare.mk");
    draft->hint =
        "Depend on $(TARE_HEADER) and compile with $(TARE_INCLUDES). " FLAGS_HINT LOCK_HINT(
            "make tare-update");
}

static void write_riot(struct tare_recipe_draft *draft)
{
    const struct tare_profile *profile = profile_of(draft);
    if (!fits_ztimer(draft))
        return;
    if (!tare_build_get(&profile->build, "os") && !names_compiler(profile) &&
        profile->origin != TARE_HOST)
        put_gen_riot(draft); /* A capture or a table may be of RIOT. */
    if (!runs_on(profile, "riot") || !names_compiler(profile))
        return;
    fputs("TARE_GEN_FLAGS =", draft->out);
    fputs(draft->leads_only ? " --leads-only" : "", draft->out);
    put_allowed(draft, " --allow ", ",", "");
    if (*draft->baking->url) {
        fputs("\nTARE = tare", draft->out);
        put_url(draft);
    }
    fputc('\n', draft->out);
    put_include(draft, "firmware/ports/riot/tare.mk");
    draft->hint = "Put this before Makefile.include, run make tare-gen, and commit tare/. "
                  "TARE_PRECISE = 1 makes the sleeps on ZTIMER_USEC precise.";
}

static void put_nuttx_make(struct tare_recipe_draft *draft, const char *target)
{
    put_allowed(draft, "export TARE_ALLOW='", " ", "'\n");
    fprintf(draft->out, "make -C ../apps/tare %s", target);
    if (*draft->baking->url)
        put_word(draft->out, " TARE_URL=", draft->baking->url, "'");
}

static void write_nuttx(struct tare_recipe_draft *draft)
{
    const struct tare_profile *profile = profile_of(draft);
    if (!runs_on(profile, "nuttx"))
        return;
    if (draft->leads_only && strcmp(profile->clock, TARE_DEFAULT_CLOCK) == 0) {
        put_nuttx_make(draft, "tare-gen");
        draft->hint = "Run it in NuttX's folder after a build, and commit apps/tare/tare.lock.";
    } else if (!draft->leads_only && strcmp(profile->clock, "wdog") == 0 &&
               profile->alarm_ns >= profile->tick_ns) {
        put_nuttx_make(draft, "tare-kconfig");
        draft->hint = "Run it in NuttX's folder after a build, and add apps/tare/tare.config to "
                      ".config. It has the value for CONFIG_TIMER_ADJUST_USEC.";
    }
}

static void put_gravities(struct tare_recipe_draft *draft, const char *format)
{
    const struct tare_profile *profile = profile_of(draft);
    const int64_t overheads_ns[] = {profile->overhead_ns.irq, profile->overhead_ns.kernel,
                                    profile->overhead_ns.user};
    bool any = false;
    if (draft->leads_only || has_pad(profile) || runs_on(profile, "riot") ||
        (names_compiler(profile) && profile->origin != TARE_HOST))
        return;
    for (size_t i = 0; i < TARE_COUNT(overheads_ns); i++) {
        if (overheads_ns[i] == TARE_UNMEASURED)
            continue;
        if (overheads_ns[i] <= tare_or_zero(profile->guard_ns) || overheads_ns[i] > INT32_MAX)
            return;
        any = true;
    }
    if (any)
        put_gen(draft, format, "tare.config");
    draft->hint = "A Kconfig fragment with the kernel's gravities, from the best-case overheads.";
}

static void write_xenomai(struct tare_recipe_draft *draft)
{
    put_gravities(draft, "xenomai");
}

static void write_evl(struct tare_recipe_draft *draft)
{
    put_gravities(draft, "evl");
}

const struct tare_recipe_build tare_recipe_builds[] = {
    {"Shell", write_shell}, {"CMake", write_cmake},     {"Make", write_make}, {"RIOT", write_riot},
    {"NuttX", write_nuttx}, {"Xenomai", write_xenomai}, {"EVL", write_evl},   {0},
};
