#include "gen_source.h"

#include <stdlib.h>
#include <string.h>

#include "format.h"
#include "gen_files.h"
#include "verdict.h"

#define FILTER_FACTS_MAX 2500 /* Escaped, they fit in the 8 KiB URL that proxies allow. */

bool gen_read_board(const struct tare_value *board, struct tare_entries *entries,
                    struct tare_error *err)
{
    TARE_EACH (clock, board, "clocks") {
        TARE_EACH (summary, clock, "profiles") {
            if (!tare_entries_add(entries, summary, err)) {
                tare_error_prefix(err, "the daemon's answer");
                return false;
            }
        }
    }
    return true;
}

void gen_source_free(struct gen_source *source)
{
    tare_lock_free(&source->lock);
    free(source->lab.items);
}

/* NULL if the query names no build. */
static struct tare_value *build_filter(const struct tare_query *query)
{
    char *facts = NULL;

    TARE_EACH_FACT (fact, query->facts)
        cli_join(&facts, "\n", "%s=%s", fact->key, fact->value);
    const bool by_facts = facts && strlen(facts) <= FILTER_FACTS_MAX;
    const bool by_id = query->build && !tare_name_check("build", query->build, NULL);
    struct tare_value *filter = by_facts || by_id ? cli_need(tare_value_new()) : NULL;

    if (by_facts)
        cli_must(tare_value_set_text(filter, "facts", facts));
    if (by_id)
        cli_must(tare_value_set_text(filter, "build", query->build));
    free(facts);
    return filter;
}

static bool has_match(const struct tare_value *board, struct tare_query query)
{
    struct tare_entries entries = {0};
    struct tare_entry entry;
    struct tare_error ignored;

    if (!query.clock)
        query.clock = tare_board_default_clock(board);
    const bool found = query.clock && gen_read_board(board, &entries, &ignored) &&
                       tare_match(&entries, &query, &entry, &ignored) == TARE_MATCH_FOUND;

    free(entries.items);
    return found;
}

/* A board may have thousands of builds. The others are needed only to explain a refusal, or to
 * stand in for a build that was never measured. */
static enum tare_status get_board(const struct gen_source *source, const struct tare_query *query,
                                  struct tare_value **board)
{
    struct tare_value *filter = build_filter(query);
    enum tare_status status = tare_board_find(source->call->client, query->board, filter, board);

    if (status == TARE_OK && filter && !has_match(*board, *query)) {
        tare_value_free(*board);
        status = tare_board_get(source->call->client, query->board, board);
    }
    tare_value_free(filter);
    return status;
}

/* `locked` is what the lock file said. That it is for another build matters more than that the
 * daemon is away. */
static enum cli_exit ask_daemon(struct gen_source *source, const struct tare_query *query,
                                const struct tare_error *locked)
{
    struct cli_call *call = source->call;
    struct tare_value *reply;
    struct tare_error err;
    enum cli_exit outcome;

    const enum tare_status status = get_board(source, query, &reply);
    if (status != TARE_OK && locked && locked->status == CLI_REFUSED) {
        outcome = gen_fail(locked);
        cli_hint("the daemon was no help: %s", tare_client_error(call->client));
        return outcome;
    }
    if (status != TARE_OK) {
        outcome = cli_check_board(call, status, query->board);
        if (status == TARE_ERR_NOT_FOUND)
            cli_hint(
                "for a new board, flash its probe, then `tare unit add` and `tare calibrate`. "
                "Until then --uncalibrated (in CMake and Make, TARE_UNCALIBRATED=1) gives zeros.");
        return outcome;
    }
    outcome = gen_read_board(reply, &source->lab, &err) ? CLI_DONE : gen_fail(&err);
    tare_value_free(reply);
    return outcome;
}

static enum cli_exit from_daemon(struct gen_source *source, struct tare_query query,
                                 const struct tare_error *locked, struct tare_entry *entry)
{
    enum cli_exit outcome = ask_daemon(source, &query, locked);
    struct tare_error err;

    if (outcome != CLI_DONE)
        return outcome;
    if (!query.clock && !(query.clock = tare_default_clock(&source->lab, query.board, &err)))
        return gen_fail(&err);
    if (!tare_choose(&source->lab, &query, entry, &err))
        return gen_fail(&err);
    if (entry->other_build) {
        struct tare_verdict verdict;

        if ((outcome = cli_ask_verdict(source->call, entry, entry, &source->lab, &verdict)) !=
            CLI_DONE)
            return outcome;
        entry->verdict = verdict;
    }
    if (entry->verdict.health == TARE_UNSAFE)
        return cli_fail(CLI_REFUSED, "the profile of %s %s is unsafe: %s\n%s", entry->board,
                        entry->clock, entry->verdict.reason,
                        entry->verdict.pinned
                            ? "It is pinned, so no calibration replaces it: see tare unpin."
                            : "Calibrate it again.");
    if (entry->verdict.health == TARE_DRIFTED)
        cli_warn("the profile of %s %s has drifted: %s", entry->board, entry->clock,
                 entry->verdict.reason);
    source->fresh = true;
    return CLI_DONE;
}

/* The lock's only clock is the default, unless the daemon is there and says otherwise. */
static const char *locked_clock(struct gen_source *source, const struct tare_query *query,
                                struct tare_error *err)
{
    const char *clock = tare_default_clock(&source->lock.entries, query->board, err);
    struct tare_value *reply;

    if (!clock || strcmp(clock, TARE_DEFAULT_CLOCK) == 0 || source->offline ||
        get_board(source, query, &reply) != TARE_OK)
        return clock;
    const char *preferred = tare_board_default_clock(reply);

    if (preferred && strcmp(preferred, TARE_DEFAULT_CLOCK) == 0)
        clock = TARE_DEFAULT_CLOCK;
    tare_value_free(reply);
    return clock;
}

/* Such an entry cannot be added, and the output must not come from beside the lock. */
static bool is_pinned(const struct tare_entries *pinned, const struct tare_entry *entry)
{
    for (size_t i = 0; i < pinned->count && !entry->other_build; i++) {
        const struct tare_entry *old = &pinned->items[i];

        if (strcmp(old->board, entry->board) == 0 && strcmp(old->clock, entry->clock) == 0 &&
            strcmp(old->build.id, entry->build.id) == 0)
            return true;
    }
    return false;
}

static enum cli_exit find(struct gen_source *source, struct tare_query query,
                          struct tare_entry *entry)
{
    const struct tare_entries *pinned = &source->lock.entries;
    struct tare_query locked = query;
    enum tare_match match = TARE_MATCH_NONE;
    char build[sizeof entry->build.id];
    struct tare_error err;

    if (!source->lock_path)
        return from_daemon(source, query, NULL, entry);
    if (locked.clock || (locked.clock = locked_clock(source, &query, &err)))
        match = tare_match(pinned, &locked, entry, &err);
    else if (err.status == CLI_USAGE)
        match = TARE_MATCH_REFUSED;

    if (source->update) {
        if (match != TARE_MATCH_FOUND)
            return from_daemon(source, query, NULL, entry);
        if (!query.facts->count && !query.build) /* Stay with the build that is pinned. */
            locked.build = memcpy(build, entry->build.id, sizeof build);
        return from_daemon(source, locked, NULL, entry);
    }
    if (match == TARE_MATCH_FOUND ||
        (source->offline && locked.clock && tare_choose(pinned, &locked, entry, &err)))
        return CLI_DONE;
    tare_error_prefix(&err, "%s", source->lock_path);
    if (source->offline || match == TARE_MATCH_REFUSED)
        return gen_fail(&err);
    const enum cli_exit outcome = from_daemon(source, locked, &err, entry);
    if (outcome != CLI_DONE || !is_pinned(pinned, entry))
        return outcome;
    return cli_fail(CLI_REFUSED,
                    "%s pins build %s of %s %s with other facts, which are no part of its id: "
                    "replace the entry with --update",
                    source->lock_path, entry->build.id, entry->board, entry->clock);
}

/* Whether `entries` give this very build's leads. Says why not in *err. */
static bool match_leads(const struct tare_entries *entries, struct tare_query *query,
                        struct tare_entry *entry, struct tare_error *err)
{
    if (!query->clock)
        query->clock = tare_default_clock(entries, query->board, err);
    return query->clock && tare_match(entries, query, entry, err) == TARE_MATCH_FOUND;
}

/* A wrong lead only makes a wait late, so this takes the best there is: the build's own, then other
 * builds', then 0. Only what a build with adjusts could take too goes into the lock file. */
static enum cli_exit find_leads(struct gen_source *source, struct tare_query query,
                                struct tare_entry *entry)
{
    struct tare_error err = {0}, ignored;
    struct tare_value *reply = NULL;
    bool answered = false;

    query.allow = (query.allow | TARE_ALLOW_UNVERIFIED) & ~(unsigned)TARE_ALLOW_OTHER_BUILD;
    struct tare_query locked = query;

    if (!locked.clock && source->lock_path)
        locked.clock = locked_clock(source, &query, &err);
    if (!source->update && match_leads(&source->lock.entries, &locked, entry, &err))
        return CLI_DONE;
    if (!source->offline) {
        const enum tare_status status = get_board(source, &query, &reply);

        if (status == TARE_ERR_STOPPED || (status != TARE_OK && source->update))
            return cli_check_board(source->call, status, query.board);
        if (status != TARE_OK && err.status != CLI_REFUSED)
            tare_fail(&err, CLI_FAILED, "%s", tare_client_error(source->call->client));
        answered = reply && gen_read_board(reply, &source->lab, &err);
        tare_value_free(reply);
    }
    if (answered && match_leads(&source->lab, &query, entry, &err)) {
        if (entry->verdict.health != TARE_HEALTH_OK)
            cli_warn("the leads of %s %s may be out of date: %s", entry->board, entry->clock,
                     entry->verdict.reason);
        entry->unpinned = entry->verdict.health == TARE_UNSAFE;
        source->fresh |= !entry->unpinned;
        return CLI_DONE;
    }
    if (!(locked.clock && tare_fallback(&source->lock.entries, &locked, entry, &ignored)) &&
        !(query.clock && tare_fallback(&source->lab, &query, entry, &ignored)))
        tare_entry_uncalibrated(entry, query.board, query.clock ? query.clock : TARE_DEFAULT_CLOCK);
    entry->unpinned = true;
    cli_warn("%s\nThis build gets %s.", err.text,
             entry->other_build ? TARE_OTHER_LEADS_WARNING
                                : "leads of 0: waits are late, never early");
    return CLI_DONE;
}

enum cli_exit gen_source_find(struct gen_source *source, const struct tare_query *query,
                              struct tare_entry *entry)
{
    enum cli_exit outcome = source->offline ? CLI_DONE : cli_connect(source->call);

    source->lab.count = 0;
    if (outcome == CLI_DONE && query->leads_only)
        return find_leads(source, *query, entry);
    if (outcome == CLI_DONE)
        outcome = find(source, *query, entry);
    if (outcome == CLI_DONE && entry->other_build)
        cli_warn("this build of %s %s was never measured; it gets " TARE_OTHER_BUILD_WARNING,
                 entry->board, entry->clock);
    return outcome;
}
