#include "verdict.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *tare_grade_name(enum tare_grade grade)
{
    static const char *const names[] = {"ok", "unknown", "stale", "unsafe"};

    return names[grade];
}

static void worsen(struct tare_verdict *verdict, enum tare_grade grade, const char *reason)
{
    if (grade <= verdict->grade)
        return;
    verdict->grade = grade;
    snprintf(verdict->reason, sizeof verdict->reason, "%s", reason);
}

/* Figures in ns differ a little from run to run. Beside constants, a tick is not news. */
static int64_t tolerance(const struct tare_entry *pinned, const struct tare_field *field)
{
    return strstr(field->path, "_ns") && strcmp(field->path, "tick_ns") != 0 &&
                   tare_constants_known(&pinned->adjust) && pinned->tick_ns > 0
               ? pinned->tick_ns
               : 0;
}

static bool above(int64_t pinned, int64_t current, int64_t slack)
{
    return pinned != TARE_UNKNOWN && current != TARE_UNKNOWN && pinned > current + slack;
}

static bool takes_more(const struct tare_constants *pinned, const struct tare_constants *current)
{
    return above(pinned->set, current->set, 0) ||
           above(pinned->clock_start, current->clock_start, 0) ||
           (current->sleep != TARE_UNKNOWN &&
            tare_constants_total(pinned) > tare_constants_total(current));
}

static void compare(const struct tare_entry *pinned, const struct tare_entry *current,
                    struct tare_verdict *verdict)
{
    bool early = takes_more(&pinned->adjust, &current->adjust) ||
                 takes_more(tare_entry_lone(pinned), tare_entry_lone(current));

    assert(tare_field_count <= TARE_LENGTH(verdict->changes));
    for (const struct tare_field *f = tare_fields; f < tare_fields + tare_field_count; f++) {
        const int64_t was = tare_entry_get(pinned, f), is = tare_entry_get(current, f);

        if (was == is ||
            (was != TARE_UNKNOWN && is != TARE_UNKNOWN && llabs(was - is) <= tolerance(pinned, f)))
            continue;
        verdict->changes[verdict->change_count++] = (struct tare_change){f->path, was, is};
        early |= strstr(f->path, "overhead_ns.") && above(was, is, 0);
    }
    if (early)
        worsen(verdict, TARE_GRADE_UNSAFE, "it takes off more than the lab now finds safe");
    if (pinned->other_build && !current->other_build)
        worsen(verdict, TARE_GRADE_STALE, "this build has been measured since");
    if (verdict->change_count)
        worsen(verdict, TARE_GRADE_STALE, "the lab now has other values");
}

void tare_judge(const struct tare_entry *pinned, const struct tare_entries *lab,
                struct tare_verdict *verdict)
{
    static const struct tare_facts no_facts;
    const struct tare_wish wish = {
        .board = pinned->board,
        .clock = pinned->clock,
        .build = pinned->other_build ? NULL : pinned->build,
        .facts = pinned->other_build ? &pinned->facts : &no_facts,
        .allow = tare_allow_needed(pinned),
    };
    struct tare_entry current;
    struct tare_why why;

    *verdict = (struct tare_verdict){.revision = TARE_UNKNOWN};
    if (!tare_choose(lab, &wish, &current, &why)) {
        worsen(verdict, TARE_GRADE_UNKNOWN, "this lab has no such profile to compare it with");
        return;
    }
    verdict->revision = current.revision;
    if (strcmp(current.health, "unsafe") == 0)
        worsen(verdict, TARE_GRADE_UNSAFE, current.health_reason);
    compare(pinned, &current, verdict);
    if (strcmp(current.health, "drifted") == 0)
        worsen(verdict, TARE_GRADE_STALE, current.health_reason);
}
