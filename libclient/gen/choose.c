#include "choose.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUILDS_SHOWN 3

#define EACH_OF_CLOCK(entry, entries, query)                                              \
    for (const struct tare_entry *(entry) = next_of_clock(entries, query, NULL); (entry); \
         (entry) = next_of_clock(entries, query, entry))

static bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static const struct tare_entry *next_of_clock(const struct tare_entries *entries,
                                              const struct tare_query *query,
                                              const struct tare_entry *after)
{
    for (size_t i = after ? (size_t)(after - entries->items) + 1 : 0; i < entries->count; i++)
        if (same(entries->items[i].board, query->board) &&
            same(entries->items[i].clock, query->clock))
            return &entries->items[i];
    return NULL;
}

bool tare_entries_add(struct tare_entries *entries, const struct tare_value *json,
                      struct tare_error *err)
{
    const size_t count = entries->count;

    if ((count & (count - 1)) == 0) /* Full: the room is a power of two. */
        entries->items =
            cli_need(reallocarray(entries->items, count ? 2 * count : 1, sizeof *entries->items));
    if (!tare_entry_read(json, &entries->items[count], err))
        return false;
    entries->count++;
    return true;
}

const char *tare_default_clock(const struct tare_entries *entries, const char *board,
                               struct tare_error *err)
{
    const struct tare_query usual = {.board = board, .clock = TARE_DEFAULT_CLOCK};
    const char *names = NULL, *clock = NULL;

    if (next_of_clock(entries, &usual, NULL))
        return usual.clock;
    for (size_t i = 0; i < entries->count; i++) {
        const struct tare_query query = {.board = board, .clock = entries->items[i].clock};

        if (next_of_clock(entries, &query, NULL) == &entries->items[i]) {
            clock = names ? NULL : query.clock;
            cli_join(&names, ", ", "%s", query.clock);
        }
    }
    if (!names)
        tare_fail(err, CLI_NOT_FOUND, "there is no profile of the board %s", board);
    else if (!clock)
        tare_fail(err, CLI_USAGE, "%s has several clocks (%s): name one with --clock", board,
                  names);
    return clock;
}

static bool agrees_but_for_compiler(const struct tare_build *wanted, const struct tare_build *build)
{
    static const char *const compiler_keys[] = {"compiler", "compiler_version", "opt", "mcu",
                                                TARE_TIMER_CODE};

    TARE_EACH_FACT (fact, wanted)
        if (!tare_build_agrees(build, fact) && TARE_NAME_INDEX(compiler_keys, fact->key) < 0)
            return false;
    return true;
}

/* How well an entry fits a query, from the worst up. */
enum fit {
    NO_FIT,
    STAND_IN,     /* Other builds' values; or a host's leads, which are the kernel's doing. */
    UNKNOWN_CODE, /* All agrees but timer_code, and it was measured before there was one. */
    OTHER_CODE,   /* All agrees but timer_code, so one from before that is out of date too. */
    SUBSET,
    ALL_BUT_CODE, /* A subset that leaves out only timer_code, as it links no timer service. */
    EXACT
};

static enum fit fit(const struct tare_entry *entry, const struct tare_query *query)
{
    const bool exact = query->facts->count && tare_build_same(query->facts, &entry->build);

    if (entry->other_build)
        return exact && query->allow & TARE_ALLOW_OTHER_BUILD ? STAND_IN : NO_FIT;
    if (query->build && !same(query->build, entry->build.id))
        return NO_FIT;
    if (exact)
        return EXACT;
    if (!tare_build_distance(query->facts, &entry->build))
        return query->facts->count && tare_build_agrees_but_for_code(&entry->build, query->facts)
                   ? ALL_BUT_CODE
                   : SUBSET;
    if (tare_build_agrees_but_for_code(query->facts, &entry->build))
        return tare_build_get(&entry->build, TARE_TIMER_CODE) ? OTHER_CODE : UNKNOWN_CODE;
    return query->leads_only && same(entry->origin, "host") &&
                   agrees_but_for_compiler(query->facts, &entry->build)
               ? STAND_IN
               : NO_FIT;
}

/* Only an adjust can fire early on quicker code. One from before timer_code is taken on trust,
 * unless it is for tare's own timer service, which has changed since. */
static bool outdated_by_code(const struct tare_entry *entry, const struct tare_query *query)
{
    return !query->leads_only && tare_constants_have_adjust(&entry->constants) &&
           (fit(entry, query) == OTHER_CODE ||
            (fit(entry, query) == UNKNOWN_CODE && tare_build_has_own_service(query->facts)));
}

/* The same build, measured again with its timer_code, for a query that does not tell them apart. */
static bool supersedes(const struct tare_entry *entry, const struct tare_entry *older,
                       const struct tare_query *query)
{
    return fit(entry, query) >= SUBSET && tare_build_get(&entry->build, TARE_TIMER_CODE) &&
           !tare_build_get(&older->build, TARE_TIMER_CODE) &&
           tare_build_agrees_but_for_code(&entry->build, &older->build);
}

static bool first_of_build(const struct tare_entries *entries, const struct tare_query *query,
                           const struct tare_entry *entry)
{
    EACH_OF_CLOCK (other, entries, query) {
        if (same(other->build.id, entry->build.id))
            return other == entry;
    }
    return false;
}

static void explain_facts(const struct tare_build *wanted, const struct tare_build *build,
                          struct tare_error *err)
{
    TARE_EACH_FACT (fact, wanted) {
        const char *measured = tare_build_get(build, fact->key);

        if (tare_build_agrees(build, fact))
            continue;
        if (!measured)
            tare_error_add(err, "\n  %s: '%s' here, not stated there", fact->key, fact->value);
        else
            tare_error_add(err, "\n  %s: '%s' here, '%s' there", fact->key, fact->value, measured);
    }
}

static void explain_others(const struct tare_entries *entries, const struct tare_query *query,
                           struct tare_error *err)
{
    size_t shown = 0;

    tare_fail(err, CLI_REFUSED, "%s %s has no profile of %s%s", query->board, query->clock,
              query->build ? "the build " : "this build", query->build ? query->build : "");
    for (size_t distance = 0; distance <= query->facts->count; distance++) {
        EACH_OF_CLOCK (entry, entries, query) {
            if (shown == BUILDS_SHOWN || entry->other_build ||
                tare_build_distance(query->facts, &entry->build) != distance ||
                !first_of_build(entries, query, entry))
                continue;
            shown++;
            tare_error_add(err, distance ? "\nbuild %s differs:" : "\nthere is build %s",
                           entry->build.id);
            explain_facts(query->facts, &entry->build, err);
        }
    }
    if (query->facts->count)
        tare_error_add(err, "\nCalibrate a probe of this build%s.",
                       query->leads_only ? "" : ", or use --allow other-build");
}

static void explain_several(const struct tare_entries *entries, const struct tare_query *query,
                            struct tare_error *err)
{
    tare_fail(err, query->facts->count ? CLI_REFUSED : CLI_USAGE,
              "%s %s has several builds; say which with --fact or --build:", query->board,
              query->clock);
    EACH_OF_CLOCK (entry, entries, query) {
        if (strlen(err->text) == sizeof err->text - 1)
            return;
        if (entry->other_build || !fit(entry, query) || !first_of_build(entries, query, entry))
            continue;
        tare_error_add(err, "\n  %s ", entry->build.id);
        TARE_EACH_FACT (fact, &entry->build)
            tare_error_add(err, " %s='%s'", fact->key, fact->value);
    }
}

enum tare_match tare_match(const struct tare_entries *entries, const struct tare_query *query,
                           struct tare_entry *found, struct tare_error *err)
{
    const struct tare_entry *best = NULL;
    bool several = false;

    if (!next_of_clock(entries, query, NULL)) {
        tare_fail(err, CLI_NOT_FOUND, "there is no profile of the clock %s of %s", query->clock,
                  query->board);
        return TARE_MATCH_NONE;
    }
    EACH_OF_CLOCK (entry, entries, query) {
        if (best && supersedes(best, entry, query))
            continue;
        if (fit(entry, query) > (best ? fit(best, query) : NO_FIT) ||
            (best && supersedes(entry, best, query))) {
            best = entry;
            several = false;
        } else if (best && fit(entry, query) == fit(best, query)) {
            several |= !same(entry->build.id, best->build.id);
        }
    }
    if (!best) {
        explain_others(entries, query, err);
        return TARE_MATCH_OTHERS;
    }
    if (outdated_by_code(best, query)) {
        tare_fail(err, CLI_REFUSED,
                  "the timer's code has changed since %s %s was measured, so its adjusts may fire "
                  "early\nbuild %s differs:",
                  query->board, query->clock, best->build.id);
        explain_facts(query->facts, &best->build, err);
        tare_error_add(err, "\nCalibrate a probe of this build.");
        return TARE_MATCH_OTHERS;
    }
    if (several && fit(best, query) != OTHER_CODE) {
        explain_several(entries, query, err);
        return TARE_MATCH_REFUSED;
    }
    EACH_OF_CLOCK (entry, entries, query) {
        if (same(entry->build.id, best->build.id) && fit(entry, query) &&
            tare_entry_allowed(entry, query->allow, err)) {
            *found = *entry;
            return TARE_MATCH_FOUND;
        }
    }
    tare_entry_allowed(best, query->allow, err);
    return TARE_MATCH_REFUSED;
}

static void merge(struct tare_entry *fallback, const struct tare_entry *other)
{
    const unsigned needed = tare_allow_needed(other);

    tare_constants_pool(&fallback->constants, &other->constants);
    for (size_t i = 0; i < other->alerts.count; i++)
        tare_warn(&fallback->alerts, "%s", other->alerts.items[i]);
    if (needed & TARE_ALLOW_UNVERIFIED)
        memcpy(fallback->status, other->status, sizeof fallback->status);
    if (needed & TARE_ALLOW_STAND_IN && !same(fallback->origin, "emulator"))
        memcpy(fallback->origin, other->origin, sizeof fallback->origin);
}

bool tare_fallback(const struct tare_entries *entries, const struct tare_query *query,
                   struct tare_entry *fallback, struct tare_error *err)
{
    size_t count = 0;

    EACH_OF_CLOCK (entry, entries, query) {
        if (entry->other_build || !tare_entry_allowed(entry, query->allow, err))
            continue;
        if (!count++)
            *fallback = *entry;
        if (fallback->constants.clock_hz != entry->constants.clock_hz &&
            fallback->constants.clock_hz != TARE_UNKNOWN &&
            entry->constants.clock_hz != TARE_UNKNOWN)
            return TARE_FALSE(err, CLI_REFUSED, "the builds of %s %s count at different rates",
                              query->board, query->clock);
        merge(fallback, entry);
    }
    if (!count)
        return false; /* *err is that of the last refusal. */
    fallback->other_build = true;
    fallback->build = *query->facts;
    fallback->revision = fallback->rate_ppb = TARE_UNKNOWN;
    snprintf(fallback->build.id, sizeof fallback->build.id, "other");
    fallback->verdict = (struct tare_verdict){0};
    return true;
}

bool tare_choose(const struct tare_entries *entries, const struct tare_query *query,
                 struct tare_entry *chosen, struct tare_error *err)
{
    const enum tare_match match = tare_match(entries, query, chosen, err);

    if (match == TARE_MATCH_OTHERS && query->allow & TARE_ALLOW_OTHER_BUILD && query->facts->count)
        return tare_fallback(entries, query, chosen, err);
    return match == TARE_MATCH_FOUND;
}
