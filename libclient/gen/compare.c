#include "compare.h"

#include <stdlib.h>

const char *const tare_grade_names[] = {"ok", "unknown", "stale", "unsafe"};

bool tare_find_current(const struct tare_entry *pinned, const struct tare_entries *lab,
                       struct tare_entry *current)
{
    static const struct tare_build no_facts;
    struct tare_query query = {.board = pinned->board,
                               .clock = pinned->clock,
                               .facts = &pinned->build,
                               .allow = tare_allow_needed(pinned)};
    struct tare_error err;

    if (pinned->other_build)
        return tare_choose(lab, &query, current, &err);
    /* Two labs can give the same facts different ids, if one has a build from the first release. */
    if (tare_choose(lab, &query, current, &err) && tare_build_same(&pinned->build, &current->build))
        return true;
    query.build = pinned->build.id;
    query.facts = &no_facts;
    return tare_choose(lab, &query, current, &err);
}

static bool has_changed(const struct tare_constant *row, const struct tare_entry *current,
                        int64_t was, int64_t is)
{
    const int64_t noise_ns =
        current->noise_ns != TARE_UNKNOWN ? current->noise_ns : current->constants.tick_ns;
    const bool noisy = row->unit == TARE_IN_NS && row->kind != TARE_KIND_CLOCK;

    return was != is &&
           (!noisy || was == TARE_UNKNOWN || is == TARE_UNKNOWN || llabs(was - is) > noise_ns);
}

/* Returns a bit for the kind of each field that has changed. */
static unsigned list_changes(const struct tare_entry *pinned, const struct tare_entry *current,
                             struct tare_value *changes)
{
    unsigned kinds = 0;

    TARE_EACH_CONSTANT (row) {
        const int64_t was = tare_constant_get(row, &pinned->constants),
                      is = tare_constant_get(row, &current->constants);

        if (!has_changed(row, current, was, is))
            continue;
        struct tare_value *change = cli_object();

        cli_must(tare_value_set_text(change, "key", row->path));
        cli_set_known(change, "pinned", was);
        cli_set_known(change, "current", is);
        cli_append_owned(changes, NULL, change);
        kinds |= 1u << row->kind;
    }
    return kinds;
}

enum tare_grade tare_compare_pinned(const struct tare_entry *pinned,
                                    const struct tare_entry *current,
                                    const struct tare_verdict *verdict, struct tare_value *report)
{
    struct tare_value *changes = cli_list();
    const unsigned changed = current ? list_changes(pinned, current, changes) : 0;
    /* The daemon judges what is in the clock's units. A kernel's entry has only overheads. */
    const bool stale =
        (changed && verdict->stale) || changed & 1u << TARE_KIND_CLOCK ||
        (changed & 1u << TARE_KIND_OVERHEAD && !tare_adjusts_known(pinned->constants.adjust));
    const struct {
        bool holds;
        enum tare_grade grade;
        const char *reason;
    } rules[] =
        {
            {verdict->health == TARE_UNSAFE, TARE_GRADE_UNSAFE, verdict->reason},
            {!current, TARE_GRADE_UNKNOWN, "this lab has no such profile to compare it with"},
            {current && pinned->other_build && !current->other_build, TARE_GRADE_STALE,
             "this build has been measured since"},
            {verdict->health == TARE_DRIFTED, TARE_GRADE_STALE, verdict->reason},
            {stale, TARE_GRADE_STALE, "the lab now has other values"},
            {changed != 0, TARE_GRADE_OK, "it is safe, and as good as the lab's latest"},
            {true, TARE_GRADE_OK, NULL},
        },
      *rule = rules;

    while (!rule->holds)
        rule++;
    cli_must(tare_value_set_text(report, "board", pinned->board));
    cli_must(tare_value_set_text(report, "clock", pinned->clock));
    cli_must(tare_value_set_text(report, "build", pinned->build.id));
    cli_must(tare_value_set_text(report, "verdict", tare_grade_names[rule->grade]));
    cli_must(tare_value_set_text(report, "reason", rule->reason));
    cli_set_known(report, "pinned_revision", pinned->revision);
    cli_set_known(report, "current_revision", current ? current->revision : TARE_UNKNOWN);
    cli_set_owned(report, "changes", changes);
    return rule->grade;
}
