#include "recipes.h"

#include <string.h>

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.,:=+/@%-"
#define PRECISE_H "tare_precise.h"
#define FLAGS_HINT "A build whose flags are not this profile's is told which differ."
#define LOCK_HINT(update) " A tare.lock that has this build keeps its values until " update "."
#define MAKE_HINT(parts)                                                                 \
    "Depend on $(TARE_HEADER) and compile with " parts ". " FLAGS_HINT LOCK_HINT("make " \
                                                                                 "tare-update")

static const char *const derived_facts[] = {"compiler", "compiler_version", "opt",
                                            "mcu",      "cpu_hz",           TARE_TIMER_CODE};

enum {
    BY_CMAKE = 1 << 0,   /* tare_bake() serves it, */
    BY_MAKE = 1 << 1,    /* and tare.mk does. */
    BY_HEADERS = 1 << 2, /* Its port derives all its facts, from the system's headers. */
    OWN_LEADS = 1 << 3,  /* Its build defines the leads, with no header. */
};

struct kind {
    const char *name;
    void (*write)(struct tare_recipe *recipe);
};

struct tare_system {
    const char *os; /* Its fact of that name. */
    unsigned traits;
    const char *port;   /* What tare.mk must be told as TARE_PORT, or NULL. */
    struct kind own;    /* Its own kind of build, if it has one. */
    const char *header; /* Of precise waits. NULL if the system starts them itself. */
};

static const struct tare_entry *entry_of(const struct tare_recipe *recipe)
{
    return recipe->bake.entries;
}

static bool fits(const struct tare_recipe *recipe, const char *format)
{
    return tare_format_fits(format, &recipe->bake, NULL);
}

static bool names_compiler(const struct tare_entry *entry)
{
    return tare_build_get(&entry->build, "compiler");
}

static bool is_host(const struct tare_entry *entry)
{
    return strcmp(entry->origin, tare_origin_name(TARE_HOST)) == 0;
}

bool tare_builds_are_twins(const struct tare_build *build, const struct tare_build *other)
{
    TARE_EACH_FACT (fact, build)
        if (TARE_NAME_INDEX(derived_facts, fact->key) >= 0 && !tare_build_agrees(other, fact))
            return false;
    return true;
}

bool tare_recipe_can_quote(const char *text)
{
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || strchr("\"'`\\$#;\x7f", *text))
            return false;
    }
    return true;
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
static void put_allowed(const struct tare_recipe *recipe, const char *before, const char *between,
                        const char *after)
{
    const unsigned allow = tare_allow_needed(entry_of(recipe)) &
                           ~(recipe->bake.leads_only ? TARE_ALLOW_UNVERIFIED : 0u);
    if (allow)
        fprintf(recipe->out, "%s%s%s", before, tare_allow_list(allow, between).text, after);
}

static void put_url(const struct tare_recipe *recipe)
{
    if (*recipe->url)
        put_word(recipe->out, " --url ", recipe->url, "'");
}

static void put_gen(const struct tare_recipe *recipe, const char *format, const char *output)
{
    const struct tare_entry *entry = entry_of(recipe);
    fprintf(recipe->out, "tare gen %s --clock %s --build %s%s --format %s -o %s", entry->board,
            entry->clock, entry->build.id, recipe->bake.leads_only ? " --leads-only" : "", format,
            output);
    put_allowed(recipe, " --allow ", ",", "");
    put_url(recipe);
}

static void put_gen_riot(struct tare_recipe *recipe)
{
    char folder[sizeof "tare/" + TARE_NAME_SIZE];
    snprintf(folder, sizeof folder, "tare/%s", entry_of(recipe)->board);
    put_gen(recipe, "riot", folder);
    recipe->hint = "Include that folder's adjust.mk before RIOT's Makefile.include.";
}

/* The libraries of precise waits, where the facts tell them. A system's port has them already. */
static const char *precise_libraries(const struct tare_recipe *recipe)
{
    const char *mcu = tare_build_get(&entry_of(recipe)->build, "mcu");
    if (!recipe->bake.leads_only || recipe->system->os)
        return NULL;
    if (is_host(entry_of(recipe)))
        return "Tare::precise_shared";
    return mcu && strncmp(mcu, "atmega", 6) == 0 ? "Tare::port_avr Tare::precise_avr" : NULL;
}

static const char *leads_hint(const struct tare_recipe *recipe)
{
    if (recipe->system->os)
        return "Its port has the precise waits.";
    return is_host(entry_of(recipe))
               ? "Link with pkg-config --cflags --libs tare-precise."
               : "Link Tare::precise_<port> in CMake, or $(TARE_PRECISE_SOURCES) in Make.";
}

static void write_shell(struct tare_recipe *recipe)
{
    const struct tare_entry *entry = entry_of(recipe);
    if (tare_build_runs_on(&entry->build, "riot") && fits(recipe, "riot")) {
        put_gen_riot(recipe);
    } else if (fits(recipe, "c")) {
        put_gen(recipe, "c", "tare_constants.h");
        recipe->hint = recipe->bake.leads_only ? leads_hint(recipe)
                       : tare_bake_has_pad(&recipe->bake, entry)
                           ? "The application must round each request up, and add the header's pad."
                           : "The application takes the header's adjusts off its requests.";
    }
}

/* A stated fact replaces a derived one, so as few are stated as will do. */
static bool is_stated(const struct tare_recipe *recipe, const char *key)
{
    return strcmp(key, "modules") == 0 ||
           (recipe->has_twin && TARE_NAME_INDEX(derived_facts, key) < 0 &&
            !(recipe->system->traits & BY_HEADERS));
}

/* Returns whether there were any. `mark` is the quotation mark. */
static bool put_facts(struct tare_recipe *recipe, const char *before, const char *mark)
{
    bool any = false;
    TARE_EACH_FACT (fact, &entry_of(recipe)->build) {
        if (!is_stated(recipe, fact->key))
            continue;
        if (!tare_recipe_can_quote(fact->value))
            recipe->why_not = "a fact of this build has characters that a build file would "
                              "change: take the shell's line";
        fprintf(recipe->out, "%s%s%s=%s%s", any ? " " : before, mark, fact->key, fact->value, mark);
        any = true;
    }
    return any;
}

/* Whether there is more to write for CMake or Make. */
static bool start_build_file(struct tare_recipe *recipe, unsigned by)
{
    if (!fits(recipe, "c") || !(recipe->system->traits & by))
        return false;
    if (!names_compiler(entry_of(recipe)))
        recipe->why_not = "a build takes the profile of its own compiler and flags, and this one "
                          "names none: make the header with the shell's line, and commit it";
    return !recipe->why_not;
}

static void write_cmake(struct tare_recipe *recipe)
{
    const struct tare_entry *entry = entry_of(recipe);
    if (!start_build_file(recipe, BY_CMAKE))
        return;
    if (recipe->prefix && !tare_recipe_can_quote(recipe->prefix))
        recipe->why_not = "tare's folder has a name that CMake would change: take the shell's line";
    fputs("find_package(Tare REQUIRED", recipe->out);
    if (recipe->prefix)
        put_word(recipe->out, " HINTS ", recipe->prefix, "\"");
    fputs(" NO_CMAKE_FIND_ROOT_PATH)\n", recipe->out);
    if (*recipe->url)
        fprintf(recipe->out, "set(TARE_URL \"%s\")\n", recipe->url);
    fprintf(recipe->out, "tare_bake(app BOARD %s CLOCK %s LOCK tare.lock%s", entry->board,
            entry->clock, recipe->bake.leads_only ? " LEADS_ONLY" : "");
    put_allowed(recipe, " ALLOW ", " ", "");
    put_facts(recipe, " FACTS ", "\"");
    fputc(')', recipe->out);
    if (precise_libraries(recipe))
        fprintf(recipe->out, "\ntarget_link_libraries(app PRIVATE %s)", precise_libraries(recipe));
    recipe->hint = "Name your target for app. " FLAGS_HINT LOCK_HINT("the target tare_update");
}

static void put_include(struct tare_recipe *recipe, const char *file)
{
    const char *prefix = recipe->prefix;
    if (prefix && !is_plain(prefix))
        recipe->why_not = "tare's folder has a name that Make cannot take: take the shell's line";
    fprintf(recipe->out, "include %s/" TARE_DATA "/%s",
            prefix ? prefix : "$(dir $(realpath $(shell which tare)))..", file);
}

static void write_make(struct tare_recipe *recipe)
{
    const struct tare_entry *entry = entry_of(recipe);
    if (!start_build_file(recipe, BY_MAKE))
        return;
    if (recipe->system->port) /* Its headers give some of the facts. */
        fprintf(recipe->out, "TARE_PORT = %s\n", recipe->system->port);
    fprintf(recipe->out, "TARE_BOARD = %s\nTARE_CLOCK = %s\nTARE_LOCK = tare.lock\n%s",
            entry->board, entry->clock, recipe->bake.leads_only ? "TARE_LEADS_ONLY = 1\n" : "");
    put_allowed(recipe, "TARE_ALLOW = ", " ", "\n");
    if (put_facts(recipe, "TARE_FACTS = ", "'"))
        fputc('\n', recipe->out);
    if (*recipe->url)
        fprintf(recipe->out, "TARE_URL = %s\n", recipe->url);
    put_include(recipe, "tare.mk");
    recipe->hint = recipe->bake.leads_only
                       ? MAKE_HINT("$(TARE_INCLUDES), $(TARE_PRECISE_INCLUDES) and "
                                   "$(TARE_PRECISE_SOURCES), which need a TARE_PORT")
                       : MAKE_HINT("$(TARE_INCLUDES)");
}

/* A capture or a table may be of RIOT. */
static void write_maybe_riot(struct tare_recipe *recipe)
{
    const struct tare_entry *entry = entry_of(recipe);
    if (fits(recipe, "riot") && !tare_build_get(&entry->build, "os") && !names_compiler(entry) &&
        !is_host(entry))
        put_gen_riot(recipe);
}

static void write_riot(struct tare_recipe *recipe)
{
    if (!fits(recipe, "riot") || !names_compiler(entry_of(recipe)))
        return;
    fputs("TARE_GEN_FLAGS =", recipe->out);
    fputs(recipe->bake.leads_only ? " --leads-only" : "", recipe->out);
    put_allowed(recipe, " --allow ", ",", "");
    if (*recipe->url) {
        fputs("\nTARE = tare", recipe->out);
        put_url(recipe);
    }
    fputc('\n', recipe->out);
    put_include(recipe, "firmware/ports/riot/tare.mk");
    recipe->hint = "Put this before Makefile.include, run make tare-gen, and commit tare/. "
                   "TARE_PRECISE = 1 makes the sleeps on ZTIMER_USEC precise.";
}

static void put_nuttx_make(struct tare_recipe *recipe, const char *target)
{
    put_allowed(recipe, "export TARE_ALLOW='", " ", "'\n");
    fprintf(recipe->out, "make -C ../apps/tare %s", target);
    if (*recipe->url)
        put_word(recipe->out, " TARE_URL=", recipe->url, "'");
}

static void write_nuttx(struct tare_recipe *recipe)
{
    const struct tare_entry *entry = entry_of(recipe);
    if (recipe->bake.leads_only && strcmp(entry->clock, "usec") == 0) {
        put_nuttx_make(recipe, "tare-gen");
        recipe->hint = "Run it in NuttX's folder after a build, and commit apps/tare/tare.lock.";
    } else if (strcmp(entry->clock, "wdog") == 0 && fits(recipe, "nuttx")) {
        put_nuttx_make(recipe, "tare-kconfig");
        recipe->hint = "Run it in NuttX's folder after a build, and add apps/tare/tare.config to "
                       ".config. It has the value for CONFIG_TIMER_ADJUST_USEC.";
    }
}

static void write_zephyr(struct tare_recipe *recipe)
{
    const char *clock = entry_of(recipe)->clock;
    const bool is_precise = strcmp(clock, "usec") == 0;
    if (!fits(recipe, "c") || recipe->bake.leads_only != is_precise)
        return;
    if (*recipe->url)
        fprintf(recipe->out, "# Build with TARE_URL=%s\n", recipe->url);
    fputs("CONFIG_TARE=y", recipe->out);
    if (!is_precise)
        fprintf(recipe->out, "\nCONFIG_TARE_BAKE_%s=y",
                strcmp(clock, "tick") ? "BUSY_WAIT" : "TICK");
    put_allowed(recipe, "\nCONFIG_TARE_ALLOW=\"", " ", "\"");
    recipe->hint =
        "Add this to prj.conf, with tare as a module." LOCK_HINT("the target tare_update");
}

static void put_gravities(struct tare_recipe *recipe, const char *format)
{
    const struct tare_entry *entry = entry_of(recipe);
    if (fits(recipe, format) && !recipe->system->os && (!names_compiler(entry) || is_host(entry)))
        put_gen(recipe, format, "tare.config");
    recipe->hint = "A Kconfig fragment with the kernel's gravities, from the best-case overheads.";
}

static void write_xenomai(struct tare_recipe *recipe)
{
    put_gravities(recipe, "xenomai");
}

static void write_evl(struct tare_recipe *recipe)
{
    put_gravities(recipe, "evl");
}

/* A system that has no row takes the last. */
static const struct tare_system systems[] = {
    {"arduino", .header = "Tare.h"},
    {"freertos", BY_CMAKE | BY_MAKE | BY_HEADERS, .port = "freertos", .header = PRECISE_H},
    {"nuttx", .own = {"NuttX", write_nuttx}, .header = PRECISE_H},
    {"pico-sdk", BY_CMAKE | BY_HEADERS, .header = "tare_pico.h"},
    {"riot", OWN_LEADS, .own = {"RIOT", write_riot}, .header = PRECISE_H},
    {"stm32cube", BY_CMAKE | BY_HEADERS, .header = "tare_stm32.h"},
    {"zephyr", .own = {"Zephyr", write_zephyr}},
    {NULL, BY_CMAKE | BY_MAKE, .own = {"RIOT", write_maybe_riot}, .header = PRECISE_H},
};

static void write_call(struct tare_recipe *recipe)
{
    char clock[TARE_NAME_SIZE];
    tare_identifier(clock, entry_of(recipe)->clock, true);
    snprintf(recipe->call, sizeof recipe->call,
             "%s#include \"%s\"\n\ntare_precise_init(TARE_%s_LEAD_SET, TARE_%s_LEAD_SLEEP);\n"
             "tare_precise_sleep(250);",
             recipe->system->traits & OWN_LEADS ? "" : "#include \"tare_constants.h\"\n",
             recipe->system->header, clock, clock);
}

void tare_recipe_write(struct tare_recipe *recipe, size_t kind)
{
    const struct tare_system *system = systems;
    while (system->os && !tare_build_runs_on(&entry_of(recipe)->build, system->os))
        system++;
    const struct kind kinds[TARE_RECIPE_KINDS] = {
        {"Shell", write_shell},     {"CMake", write_cmake}, {"Make", write_make}, system->own,
        {"Xenomai", write_xenomai}, {"EVL", write_evl}};
    recipe->system = system;
    recipe->name = kinds[kind].name;
    recipe->usual = system->os && recipe->name == system->own.name;
    if (recipe->bake.leads_only && system->header)
        write_call(recipe);
    if (kinds[kind].write)
        kinds[kind].write(recipe);
}
