#include "verdict.h"

#include <string.h>

/* A kernel takes off the overheads themselves, so with no adjust they are the constants. */
static struct tare_value *make_question(const struct tare_entry *entry,
                                        const struct tare_entry *profile)
{
    const bool has_adjusts = tare_adjusts_known(entry->constants.adjust);
    struct tare_value *question = cli_object();

    cli_must(tare_value_set_text(question, "build", profile->build.id));
    cli_must(tare_value_set_text(question, "origin", profile->origin));
    cli_set_known(question, "revision", entry->revision);
    TARE_EACH_CONSTANT (row)
        if (row->unit == TARE_IN_TICKS || (row->kind == TARE_KIND_OVERHEAD && !has_adjusts))
            cli_set_known(question, row->path, tare_constant_get(row, &entry->constants));
    return question;
}

static bool ask_one(struct cli_call *call, const struct tare_entry *entry,
                    const struct tare_entry *profile, struct tare_verdict *verdict)
{
    CLI_VALUE *question = make_question(entry, profile), *reply = NULL;
    const enum tare_status status =
        tare_profile_verdict(call->client, entry->board, entry->clock, question, &reply);

    tare_verdict_read(reply, verdict);
    return cli_check(call, status);
}

bool cli_ask_verdict(struct cli_call *call, const struct tare_entry *entry,
                     const struct tare_entry *current, const struct tare_entries *lab,
                     struct tare_verdict *verdict)
{
    bool stale = true;

    if (!current->other_build)
        return ask_one(call, entry, current, verdict);
    *verdict = (struct tare_verdict){0};
    for (size_t i = 0; i < lab->count; i++) {
        const struct tare_entry *profile = &lab->items[i];
        struct tare_verdict each;

        if (strcmp(profile->clock, entry->clock) != 0 ||
            tare_allow_needed(profile) & ~tare_allow_needed(current))
            continue;
        if (!ask_one(call, entry, profile, &each))
            return false;
        stale &= each.stale;
        if (each.health > verdict->health)
            *verdict = each;
    }
    verdict->stale = stale;
    return true;
}
