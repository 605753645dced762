#include "compare.h"

#include <stdlib.h>
#include <string.h>

const char *const tare_grade_names[] = {"ok", "unknown", "stale", "unsafe"};

/* Figures in ns differ a little from run to run. Beside adjusts, a tick of that is no change. */
static bool has_changed(const struct tare_field *field, const struct tare_constants *pinned,
                        int64_t was, int64_t is)
{
    const bool noisy = field->unit == TARE_IN_NS && field->kind != TARE_FIELD_CLOCK &&
                       tare_adjusts_known(&pinned->adjust);

    return was != is && (!noisy || was == TARE_UNKNOWN || is == TARE_UNKNOWN ||
                         llabs(was - is) > pinned->tick_ns);
}

/* Returns whether the pinned figures take off more. */
static bool list_changes(const struct tare_constants *pinned, const struct tare_constants *current,
                         struct tare_value *changes)
{
    bool more = tare_adjusts_exceed(&pinned->adjust, &current->adjust) ||
                tare_adjusts_exceed(tare_constants_lone(pinned), tare_constants_lone(current));

    TARE_EACH_FIELD (field) {
        const int64_t was = tare_field_get(field, pinned), is = tare_field_get(field, current);

        if (!has_changed(field, pinned, was, is))
            continue;
        struct tare_value *change = tare_value_new();

        cli_must(tare_value_set_text(change, "key", field->path));
        cli_set_known(change, "pinned", was);
        cli_set_known(change, "current", is);
        cli_append_owned(changes, NULL, change);
        more |= field->kind == TARE_FIELD_OVERHEAD && is != TARE_UNKNOWN && was > is;
    }
    return more;
}

enum tare_grade tare_compare_pinned(const struct tare_entry *pinned, const struct tare_entries *lab,
                                    struct tare_value *report)
{
    static const struct tare_facts no_facts;
    const struct tare_query query = {
        .board = pinned->board,
        .clock = pinned->clock,
        .build = pinned->other_build ? NULL : pinned->build,
        .facts = pinned->other_build ? &pinned->facts : &no_facts,
        .allow = tare_allow_needed(pinned),
    };
    struct tare_value *changes = cli_need(tare_value_new_list());
    struct tare_entry current = {0};
    struct cli_error err;
    const bool found = tare_choose(lab, &query, &current, &err);
    const bool more = found && list_changes(&pinned->constants, &current.constants, changes);
    const struct {
        bool holds;
        enum tare_grade grade;
        const char *reason;
    } rules[] =
        {
            {!found, TARE_GRADE_UNKNOWN, "this lab has no such profile to compare it with"},
            {strcmp(current.health, "unsafe") == 0, TARE_GRADE_UNSAFE, current.health_reason},
            {more, TARE_GRADE_UNSAFE, "it takes off more than the lab now finds safe"},
            {pinned->other_build && !current.other_build, TARE_GRADE_STALE,
             "this build has been measured since"},
            {tare_value_count(changes, NULL) > 0, TARE_GRADE_STALE, "the lab now has other values"},
            {strcmp(current.health, "drifted") == 0, TARE_GRADE_STALE, current.health_reason},
            {true, TARE_GRADE_OK, NULL},
        },
      *rule = rules;

    while (!rule->holds)
        rule++;
    cli_must(tare_value_set_text(report, "board", pinned->board));
    cli_must(tare_value_set_text(report, "clock", pinned->clock));
    cli_must(tare_value_set_text(report, "build", pinned->build));
    cli_must(tare_value_set_text(report, "verdict", tare_grade_names[rule->grade]));
    cli_must(tare_value_set_text(report, "reason", rule->reason));
    cli_set_known(report, "pinned_revision", pinned->revision);
    cli_set_known(report, "current_revision", found ? current.revision : TARE_UNKNOWN);
    cli_set_owned(report, "changes", changes);
    return rule->grade;
}
