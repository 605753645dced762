#include "entry.h"

#include <stdio.h>
#include <string.h>

static const char *const allow_names[] = {"simulator", "emulator", "unverified", "other-build"};

static bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

void tare_entry_init(struct tare_entry *entry)
{
    memset(entry, 0, sizeof *entry);
    entry->revision = entry->rate_ppb = entry->noise_ns = TARE_UNMEASURED;
    tare_constants_init(&entry->constants);
}

void tare_entry_uncalibrated(struct tare_entry *entry, const char *board, const char *clock)
{
    static const char *const by_thousands[] = {"sec", "msec", "usec", "nsec"};
    int64_t hz = 1;

    tare_entry_init(entry);
    snprintf(entry->board, sizeof entry->board, "%s", board);
    snprintf(entry->clock, sizeof entry->clock, "%s", clock);
    entry->uncalibrated = true;
    entry->constants.adjust = entry->constants.adjust_lone = TARE_ZERO_ADJUST;
    entry->constants.floor_ns[TARE_SET] = entry->constants.floor_ns[TARE_SLEEP] = 0;
    if (same(clock, "tick")) /* A kernel's wait may end at the n-th tick. */
        entry->constants.pad[TARE_SET] = entry->constants.pad[TARE_SLEEP] = 1;
    for (size_t i = 0; i < TARE_COUNT(by_thousands); i++, hz *= 1000)
        if (strcmp(clock, by_thousands[i]) == 0)
            entry->constants.clock_hz = hz;
}

bool tare_allow_parse(const char *list, unsigned *allow, struct tare_error *err)
{
    while (*(list += strspn(list, ", "))) {
        const size_t length = strcspn(list, ", ");
        size_t i = 0;

        while (i < TARE_COUNT(allow_names) &&
               (strlen(allow_names[i]) != length || strncmp(allow_names[i], list, length) != 0))
            i++;
        if (i == TARE_COUNT(allow_names))
            return TARE_FALSE(err, TARE_BAD_INPUT,
                              "--allow takes simulator, emulator, unverified and other-build, not "
                              "'%.*s'",
                              (int)length, list);
        *allow |= 1u << i;
        list += length;
    }
    return true;
}

struct tare_allow_list tare_allow_list(unsigned allow, const char *separator)
{
    struct tare_allow_list list = {""};

    for (size_t i = 0; i < TARE_COUNT(allow_names); i++)
        if (allow & 1u << i)
            TARE_TEXT_ADD(list.text, separator, "%s", allow_names[i]);
    return list;
}

unsigned tare_allow_needed(const struct tare_entry *entry)
{
    return (same(entry->origin, "simulator") ? TARE_ALLOW_SIMULATOR : 0) |
           (same(entry->origin, "emulator") ? TARE_ALLOW_EMULATOR : 0) |
           (same(entry->status, "unverified") ? TARE_ALLOW_UNVERIFIED : 0) |
           (entry->other_build ? TARE_ALLOW_OTHER_BUILD : 0);
}

/* An origin or status that this version does not know is never allowed. */
bool tare_entry_allowed(const struct tare_entry *entry, unsigned allow, struct tare_error *err)
{
    const unsigned needed = tare_allow_needed(entry), lacking = needed & ~allow;
    const bool real = same(entry->origin, "hardware") || same(entry->origin, "host");
    const bool known = (real || needed & TARE_ALLOW_STAND_IN) &&
                       (same(entry->status, "verified") || needed & TARE_ALLOW_UNVERIFIED);

    if (known && !lacking)
        return true;
    tare_fail(err, TARE_UNFIT, "the figures for %s %s", entry->board, entry->clock);
    if (!real)
        tare_error_add(err, " come from the %s, not from hardware", entry->origin);
    if (!same(entry->status, "verified"))
        tare_error_add(err, "%s are %s", real ? "" : ", and", entry->status);
    if (known)
        tare_error_add(err, "; to take them all the same, use --allow %s",
                       tare_allow_list(lacking, ",").text);
    return false;
}
