#include "choose.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ENTRIES_MAX 2048
#define BUILDS_SHOWN 3

#define EACH_OF_CLOCK(entry, entries, wish)                                              \
    for (const struct tare_entry *(entry) = next_of_clock(entries, wish, NULL); (entry); \
         (entry) = next_of_clock(entries, wish, entry))

static const char *const allow_names[] = {"simulator", "emulator", "unverified", "other-build"};

static bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static const struct tare_entry *next_of_clock(const struct tare_entries *entries,
                                              const struct tare_wish *wish,
                                              const struct tare_entry *after)
{
    for (size_t i = after ? (size_t)(after - entries->items) + 1 : 0; i < entries->count; i++)
        if (same(entries->items[i].board, wish->board) &&
            same(entries->items[i].clock, wish->clock))
            return &entries->items[i];
    return NULL;
}

bool tare_entries_add(struct tare_entries *entries, const struct tare_value *json,
                      struct tare_why *why)
{
    const size_t count = entries->count;

    if (count == ENTRIES_MAX)
        return TARE_FAIL(why, FAILED, "there are more than %d entries", ENTRIES_MAX);
    if ((count & (count - 1)) == 0) { /* Full: the room is a power of two. */
        struct tare_entry *items = realloc(entries->items, (count ? 2 * count : 1) * sizeof *items);

        if (!items)
            return TARE_FAIL(why, FAILED, "out of memory");
        entries->items = items;
    }
    if (!tare_entry_read(json, &entries->items[count], why))
        return false;
    entries->count++;
    return true;
}

const char *tare_default_clock(const struct tare_entries *entries, const char *board,
                               struct tare_why *why)
{
    const char *first = NULL, *second = NULL;

    for (size_t i = 0; i < entries->count; i++) {
        const char *clock = entries->items[i].clock;

        if (!same(entries->items[i].board, board))
            continue;
        if (same(clock, "usec"))
            return clock;
        if (!first)
            first = clock;
        else if (!same(first, clock))
            second = clock;
    }
    if (!first)
        tare_why_set(why, TARE_WHY_NOT_FOUND, "there is no profile of the board %s", board);
    else if (second)
        tare_why_set(why, TARE_WHY_WRONG_CALL,
                     "%s has several clocks, such as %s and %s: name one with --clock", board,
                     first, second);
    return second ? NULL : first;
}

bool tare_allow_parse(const char *list, unsigned *allow, struct tare_why *why)
{
    while (*(list += strspn(list, ", "))) {
        const size_t length = strcspn(list, ", ");
        size_t i = 0;

        while (i < TARE_LENGTH(allow_names) &&
               (strlen(allow_names[i]) != length || strncmp(allow_names[i], list, length) != 0))
            i++;
        if (i == TARE_LENGTH(allow_names))
            return TARE_FAIL(why, WRONG_CALL,
                             "--allow takes simulator, emulator, unverified and other-build, not "
                             "'%.*s'",
                             (int)length, list);
        *allow |= 1u << i;
        list += length;
    }
    return true;
}

unsigned tare_allow_needed(const struct tare_entry *entry)
{
    return (same(entry->origin, "simulator") ? TARE_ALLOW_SIMULATOR : 0) |
           (same(entry->origin, "emulator") ? TARE_ALLOW_EMULATOR : 0) |
           (same(entry->status, "unverified") ? TARE_ALLOW_UNVERIFIED : 0) |
           (entry->other_build ? TARE_ALLOW_OTHER_BUILD : 0);
}

/* An origin or status that this version does not know is never allowed. */
static bool check_allowed(const struct tare_entry *entry, unsigned allow, struct tare_why *why)
{
    const unsigned needed = tare_allow_needed(entry), lacking = needed & ~allow;
    const bool real = same(entry->origin, "hardware") || same(entry->origin, "host");
    const bool known = (real || needed & (TARE_ALLOW_SIMULATOR | TARE_ALLOW_EMULATOR)) &&
                       (same(entry->status, "verified") || needed & TARE_ALLOW_UNVERIFIED);

    if (known && !lacking)
        return true;
    tare_why_set(why, TARE_WHY_REFUSED, "the figures for %s %s", entry->board, entry->clock);
    if (!real)
        tare_why_add(why, " come from the %s, not from hardware", entry->origin);
    if (!same(entry->status, "verified"))
        tare_why_add(why, "%s are %s", real ? "" : ", and", entry->status);
    const char *separator = "; to take them all the same, use --allow ";
    for (size_t i = 0; known && i < TARE_LENGTH(allow_names); i++) {
        if (lacking & 1u << i) {
            tare_why_add(why, "%s%s", separator, allow_names[i]);
            separator = ",";
        }
    }
    return false;
}

/* 0: not the wished build. Exactly its facts beat a subset, and any measurement beats a guess. */
static int fit(const struct tare_entry *entry, const struct tare_wish *wish)
{
    const bool exact = wish->facts->count && wish->facts->count == entry->facts.count;

    if (tare_facts_distance(wish->facts, &entry->facts))
        return 0;
    if (entry->other_build)
        return exact && wish->allow & TARE_ALLOW_OTHER_BUILD;
    if (wish->build && !same(wish->build, entry->build))
        return 0;
    return 2 + exact;
}

static bool first_of_build(const struct tare_entries *entries, const struct tare_wish *wish,
                           const struct tare_entry *entry)
{
    EACH_OF_CLOCK(other, entries, wish)
    {
        if (same(other->build, entry->build))
            return other == entry;
    }
    return false;
}

static void explain_others(const struct tare_entries *entries, const struct tare_wish *wish,
                           struct tare_why *why)
{
    size_t shown = 0;

    tare_why_set(why, TARE_WHY_REFUSED, "%s %s has no profile of %s%s", wish->board, wish->clock,
                 wish->build ? "the build " : "this build", wish->build ? wish->build : "");
    for (size_t distance = 0; distance <= wish->facts->count; distance++) {
        EACH_OF_CLOCK(entry, entries, wish)
        {
            if (entry->other_build || tare_facts_distance(wish->facts, &entry->facts) != distance ||
                !first_of_build(entries, wish, entry) || shown++ >= BUILDS_SHOWN)
                continue;
            tare_why_add(why, distance ? "\nbuild %s differs:" : "\nthere is build %s",
                         entry->build);
            tare_facts_explain(wish->facts, &entry->facts, why);
        }
    }
    if (wish->facts->count)
        tare_why_add(why, "\nCalibrate a probe of this build, or use --allow other-build.");
}

static void explain_several(const struct tare_entries *entries, const struct tare_wish *wish,
                            struct tare_why *why)
{
    tare_why_set(why, wish->facts->count ? TARE_WHY_REFUSED : TARE_WHY_WRONG_CALL,
                 "%s %s has several builds; say which with --fact or --build:", wish->board,
                 wish->clock);
    EACH_OF_CLOCK(entry, entries, wish)
    {
        if (fit(entry, wish) < 2 || !first_of_build(entries, wish, entry))
            continue;
        tare_why_add(why, "\n  %s ", entry->build);
        for (size_t i = 0; i < entry->facts.count; i++)
            tare_why_add(why, " %s='%s'", entry->facts.items[i].key, entry->facts.items[i].value);
    }
}

enum tare_match tare_match(const struct tare_entries *entries, const struct tare_wish *wish,
                           struct tare_entry *found, struct tare_why *why)
{
    const struct tare_entry *best = NULL;
    bool several = false;

    if (!next_of_clock(entries, wish, NULL)) {
        tare_why_set(why, TARE_WHY_NOT_FOUND, "there is no profile of the clock %s of %s",
                     wish->clock, wish->board);
        return TARE_MATCH_NONE;
    }
    EACH_OF_CLOCK(entry, entries, wish)
    {
        if (fit(entry, wish) > (best ? fit(best, wish) : 0)) {
            best = entry;
            several = false;
        } else if (best && fit(entry, wish) == fit(best, wish)) {
            several |= !same(entry->build, best->build);
        }
    }
    if (!best) {
        explain_others(entries, wish, why);
        return TARE_MATCH_OTHERS;
    }
    if (several) {
        explain_several(entries, wish, why);
        return TARE_MATCH_REFUSED;
    }
    EACH_OF_CLOCK(entry, entries, wish)
    {
        if (same(entry->build, best->build) && fit(entry, wish) &&
            check_allowed(entry, wish->allow, why)) {
            *found = *entry;
            return TARE_MATCH_FOUND;
        }
    }
    check_allowed(best, wish->allow, why);
    return TARE_MATCH_REFUSED;
}

static int64_t lesser(int64_t a, int64_t b)
{
    return a == TARE_UNKNOWN || (b != TARE_UNKNOWN && b < a) ? b : a;
}

static int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b; /* TARE_UNKNOWN is below every figure. */
}

/* A sleep takes off both constants, so it is the total that must be least. */
static void lessen(struct tare_constants *least, const struct tare_constants *other)
{
    const int64_t total =
        lesser(least->sleep == TARE_UNKNOWN ? TARE_UNKNOWN : tare_constants_total(least),
               other->sleep == TARE_UNKNOWN ? TARE_UNKNOWN : tare_constants_total(other));

    least->set = lesser(least->set, other->set);
    least->clock_start = lesser(least->clock_start, other->clock_start);
    if (total == TARE_UNKNOWN)
        return;
    if (least->set > total)
        least->set = total;
    least->sleep = total - greater(least->set, 0);
}

static void merge(struct tare_entry *least, const struct tare_entry *other)
{
    const unsigned doubts = tare_allow_needed(other);

    least->adjust_lone = *tare_entry_lone(least);
    lessen(&least->adjust_lone, tare_entry_lone(other));
    lessen(&least->adjust, &other->adjust);
    least->guard_ns = greater(least->guard_ns, other->guard_ns);
    least->overhead_ns.irq = lesser(least->overhead_ns.irq, other->overhead_ns.irq);
    least->overhead_ns.kernel = lesser(least->overhead_ns.kernel, other->overhead_ns.kernel);
    least->overhead_ns.user = lesser(least->overhead_ns.user, other->overhead_ns.user);
    least->floor_ns.set = greater(least->floor_ns.set, other->floor_ns.set);
    least->floor_ns.sleep = greater(least->floor_ns.sleep, other->floor_ns.sleep);
    least->tick_ns = greater(least->tick_ns, other->tick_ns);
    least->clock_hz = greater(least->clock_hz, other->clock_hz);
    if (doubts & TARE_ALLOW_UNVERIFIED)
        memcpy(least->status, other->status, sizeof least->status);
    if (doubts & (TARE_ALLOW_SIMULATOR | TARE_ALLOW_EMULATOR) && !same(least->origin, "emulator"))
        memcpy(least->origin, other->origin, sizeof least->origin);
}

static bool below(const struct tare_constants *a, const struct tare_constants *b)
{
    return a->set < b->set && tare_constants_total(a) < tare_constants_total(b);
}

bool tare_least(const struct tare_entries *entries, const struct tare_wish *wish,
                struct tare_entry *least, struct tare_why *why)
{
    size_t count = 0;

    EACH_OF_CLOCK(entry, entries, wish)
    {
        if (entry->other_build || !check_allowed(entry, wish->allow, why))
            continue;
        if (!count++)
            *least = *entry;
        if (lesser(least->clock_hz, entry->clock_hz) != greater(least->clock_hz, entry->clock_hz))
            return TARE_FAIL(why, REFUSED, "the builds of %s %s count at different rates",
                             wish->board, wish->clock);
        merge(least, entry);
    }
    if (!count)
        return false; /* *why is that of the last refusal. */
    least->other_build = true;
    least->facts = *wish->facts;
    least->revision = least->rate_ppb = TARE_UNKNOWN;
    snprintf(least->build, sizeof least->build, "other");
    snprintf(least->health, sizeof least->health, "ok");
    EACH_OF_CLOCK(entry, entries, wish)
    {
        if (same(entry->health, "unsafe") && check_allowed(entry, wish->allow, why) &&
            !below(&least->adjust, &entry->adjust)) {
            memcpy(least->health, entry->health, sizeof least->health);
            memcpy(least->health_reason, entry->health_reason, sizeof least->health_reason);
        }
    }
    return true;
}

bool tare_choose(const struct tare_entries *entries, const struct tare_wish *wish,
                 struct tare_entry *chosen, struct tare_why *why)
{
    const enum tare_match match = tare_match(entries, wish, chosen, why);

    if (match == TARE_MATCH_OTHERS && wish->allow & TARE_ALLOW_OTHER_BUILD && wish->facts->count)
        return tare_least(entries, wish, chosen, why);
    return match == TARE_MATCH_FOUND;
}
