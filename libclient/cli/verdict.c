#include "gen_source.h"

#include <string.h>

/* It has all that any format takes off a wait or adds to it. */
static struct tare_value *make_question(const struct tare_entry *entry, const char *build,
                                        const char *origin)
{
    struct tare_value *question = cli_object();

    cli_must(tare_value_set_text(question, "build", build));
    cli_must(tare_value_set_text(question, "origin", origin));
    cli_set_known(question, "revision", entry->revision);
    cli_set_known(question, "guard_ns", tare_greater(0, entry->constants.guard_ns));
    TARE_EACH_CONSTANT (row)
        if (row->kind != TARE_KIND_MARGIN && tare_constant_get(row, &entry->constants) >= 0)
            cli_set_known(question, row->path, tare_constant_get(row, &entry->constants));
    return question;
}

/* Keeps the worse health in *verdict. It stays stale only if this says so too. */
static bool ask(struct cli_call *call, const struct tare_entry *entry, const char *build,
                const char *origin, struct tare_verdict *verdict)
{
    CLI_VALUE *question = make_question(entry, build, origin), *reply = NULL;
    const enum tare_status status =
        tare_profile_verdict(call->client, entry->board, entry->clock, question, &reply);
    const bool stale = verdict->stale;
    struct tare_verdict answer;

    if (status != TARE_OK)
        return status == TARE_ERR_NOT_FOUND || cli_check(call, status);
    tare_verdict_read(reply, &answer);
    if (answer.health > verdict->health)
        *verdict = answer;
    verdict->stale = stale && answer.stale;
    return true;
}

/* The build that the entry is for may have no profile, and still have evidence against it. */
static bool ask_own_build(struct cli_call *call, const struct tare_entry *entry,
                          const struct tare_entry *current, struct tare_verdict *verdict)
{
    struct tare_build own = entry->build;
    struct tare_verdict answer = {0};

    if (entry->other_build && own.count) /* Stating a fact again gives the id of them all. */
        tare_build_set(&own, entry->build.facts->key, entry->build.facts->value, NULL);
    if (current && strcmp(current->build.id, own.id) == 0 &&
        strcmp(current->origin, entry->origin) == 0)
        return true;
    if (!ask(call, entry, own.id, entry->origin, &answer))
        return false;
    if (answer.health == TARE_UNSAFE)
        *verdict = answer;
    return true;
}

bool cli_ask_verdict(struct cli_call *call, const struct tare_entry *entry,
                     const struct tare_entry *current, const struct tare_entries *lab,
                     struct tare_verdict *verdict)
{
    *verdict = (struct tare_verdict){.stale = true};
    if (current && !current->other_build &&
        !ask(call, entry, current->build.id, current->origin, verdict))
        return false;
    for (size_t i = 0; current && current->other_build && i < lab->count; i++) {
        const struct tare_entry *profile = &lab->items[i];

        if (strcmp(profile->clock, entry->clock) == 0 &&
            !(tare_allow_needed(profile) & ~tare_allow_needed(current)) &&
            !ask(call, entry, profile->build.id, profile->origin, verdict))
            return false;
    }
    return ask_own_build(call, entry, current, verdict);
}
