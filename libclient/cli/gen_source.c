#include "gen_source.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "format.h"
#include "own_daemon.h"
#include "places.h"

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
    const char *facts = NULL;

    TARE_EACH_FACT (fact, query->facts)
        cli_join(&facts, "\n", "%s=%s", fact->key, fact->value);
    const bool by_facts = facts && strlen(facts) <= FILTER_FACTS_MAX;
    const bool by_id = query->build && !tare_name_check("build", query->build, NULL);
    struct tare_value *filter = by_facts || by_id ? cli_object() : NULL;

    if (by_facts)
        cli_must(tare_value_set_text(filter, "facts", facts));
    if (by_id)
        cli_must(tare_value_set_text(filter, "build", query->build));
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
    const char *database = cli_state_path("tare.db");

    /* With no database, a daemon would have no profile. */
    if (database && access(database, F_OK) == 0 && !cli_ensure_daemon(source->call))
        cli_take_failure(); /* It is then unreachable, which a build for leads survives. */
    CLI_VALUE *filter = build_filter(query);
    enum tare_status status = tare_board_find(source->call->client, query->board, filter, board);

    if (status == TARE_OK && filter && !has_match(*board, *query)) {
        tare_value_free(*board);
        status = tare_board_get(source->call->client, query->board, board);
    }
    return status;
}

/* `locked` is what the lock file said. That it is for another build matters more than that the
 * daemon is away. */
static bool ask_daemon(struct gen_source *source, const struct tare_query *query,
                       const struct tare_error *locked)
{
    struct cli_call *call = source->call;
    CLI_VALUE *reply = NULL;
    struct tare_error err;

    const enum tare_status status = get_board(source, query, &reply);
    if (status != TARE_OK && locked && locked->status == CLI_REFUSED) {
        cli_fail_with(locked);
        cli_hint("the daemon was no help: %s", tare_client_error(call->client));
        return false;
    }
    if (status != TARE_OK) {
        cli_check_board(call, status);
        if (status == TARE_ERR_NOT_FOUND)
            cli_hint("for a new board, flash its probe, then `tare unit add` and `tare calibrate`. "
                     "Until then --uncalibrated (in CMake and Make, TARE_UNCALIBRATED=1) takes "
                     "nothing off.");
        return false;
    }
    return gen_read_board(reply, &source->lab, &err) || cli_fail_with(&err);
}

static bool from_daemon(struct gen_source *source, struct tare_query query,
                        const struct tare_error *locked, struct tare_entry *entry)
{
    struct tare_error err;

    if (!ask_daemon(source, &query, locked))
        return false;
    if (!query.clock)
        query.clock = tare_default_clock(&source->lab, query.board, &err);
    if (!query.clock || !tare_choose(&source->lab, &query, entry, &err))
        return cli_fail_with(&err);
    if (entry->other_build) {
        struct tare_verdict verdict;

        if (!cli_ask_verdict(source->call, entry, entry, &source->lab, &verdict))
            return false;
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
    return true;
}

/* The lock's only clock is the default, unless the daemon is there and says otherwise. */
static const char *locked_clock(struct gen_source *source, const struct tare_query *query,
                                struct tare_error *err)
{
    const char *clock = tare_default_clock(&source->lock.entries, query->board, err);
    CLI_VALUE *reply = NULL;

    if (!clock || strcmp(clock, TARE_DEFAULT_CLOCK) == 0 || source->offline ||
        get_board(source, query, &reply) != TARE_OK)
        return clock;
    const char *preferred = tare_board_default_clock(reply);

    if (preferred && strcmp(preferred, TARE_DEFAULT_CLOCK) == 0)
        clock = TARE_DEFAULT_CLOCK;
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

static bool find(struct gen_source *source, struct tare_query query, struct tare_entry *entry)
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
        return true;
    tare_error_prefix(&err, "%s", source->lock_path);
    if (source->offline || match == TARE_MATCH_REFUSED)
        return cli_fail_with(&err);
    if (!from_daemon(source, locked, &err, entry))
        return false;
    return !is_pinned(pinned, entry) ||
           cli_fail(CLI_REFUSED,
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

/* The adjusts of an unsafe profile, or of another build, may be above the ceiling, and JSON shows
 * the whole entry. */
static void keep_leads_alone(struct tare_entry *entry)
{
    entry->unpinned = true;
    TARE_EACH_CONSTANT (row)
        if (row->kind == TARE_KIND_ADJUST || row->kind == TARE_KIND_OVERHEAD)
            tare_constant_set(row, &entry->constants, TARE_UNKNOWN);
}

/* A wrong lead only makes a wait late, so this takes the best there is: the build's own, then other
 * builds', then learning. Only what a build with adjusts could take too goes into the lock file. */
static bool find_leads(struct gen_source *source, struct tare_query query, struct tare_entry *entry)
{
    struct tare_error err = {0}, ignored;
    CLI_VALUE *reply = NULL;
    bool answered = false;

    query.allow = (query.allow | TARE_ALLOW_UNVERIFIED) & ~(unsigned)TARE_ALLOW_OTHER_BUILD;
    struct tare_query locked = query;

    if (!locked.clock && source->lock_path)
        locked.clock = locked_clock(source, &query, &err);
    if (!source->update && match_leads(&source->lock.entries, &locked, entry, &err))
        return true;
    if (!source->offline) {
        const enum tare_status status = get_board(source, &query, &reply);

        if (status == TARE_ERR_STOPPED || (status != TARE_OK && source->update))
            return cli_check_board(source->call, status);
        if (status != TARE_OK && err.status != CLI_REFUSED)
            tare_fail(&err, CLI_FAILED, "%s", tare_client_error(source->call->client));
        answered = reply && gen_read_board(reply, &source->lab, &err);
    }
    if (answered && match_leads(&source->lab, &query, entry, &err)) {
        if (entry->verdict.health != TARE_HEALTH_OK)
            cli_warn("the leads of %s %s may be out of date: %s", entry->board, entry->clock,
                     entry->verdict.reason);
        if (entry->verdict.health == TARE_UNSAFE)
            keep_leads_alone(entry);
        source->fresh |= !entry->unpinned;
        return true;
    }
    if (!(locked.clock && tare_fallback(&source->lock.entries, &locked, entry, &ignored)) &&
        !(query.clock && tare_fallback(&source->lab, &query, entry, &ignored)))
        tare_entry_uncalibrated(entry, query.board, query.clock ? query.clock : TARE_DEFAULT_CLOCK);
    keep_leads_alone(entry);
    cli_warn("%s\nThis build gets %s.", err.text,
             entry->other_build ? TARE_OTHER_LEADS_WARNING
                                : "TARE_LEAD_LEARN: waits learn their leads, and are never early");
    return true;
}

bool gen_source_find(struct gen_source *source, const struct tare_query *query,
                     struct tare_entry *entry)
{
    source->lab.count = 0;
    if (!source->offline && !cli_connect(source->call))
        return false;
    if (query->leads_only)
        return find_leads(source, *query, entry);
    if (!find(source, *query, entry))
        return false;
    if (entry->other_build)
        cli_warn("this build of %s %s was never measured; it gets " TARE_OTHER_BUILD_WARNING,
                 entry->board, entry->clock);
    return true;
}
