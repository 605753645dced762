#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli.h"
#include "commands.h"
#include "constants.h"
#include "table.h"

#define FACTS "build.facts"
#define BY_WAIT(group, key) group ".set" key, group ".sleep" key
#define LOAD(calls)                                                   \
    BY_WAIT(calls ".cpu_share", ""), BY_WAIT(calls ".masked_ns", ""), \
        BY_WAIT(calls ".shortest_period_ns", "")

/* What is compared before and after the constants. */
static const char *const identity[] = {"status", "health", "origin", "build.id"};
static const char *const evidence[] = {
    "lateness_ns.set.min",
    "lateness_ns.set.p99",
    "lateness_ns.set.max",
    "lateness_ns.sleep.min",
    "lateness_ns.sleep.p99",
    "lateness_ns.sleep.max",
    BY_WAIT("precise.lateness_ns", ".p50"),
    LOAD("load.stock"),
    LOAD("load.precise"),
    "verification.reference",
    "verification.samples",
    "verification.early",
    "spread.units",
    "rate.ppm",
};

static void compare(struct tare_value *diff, const char *key)
{
    const struct tare_value *from = tare_value_get(tare_value_get(diff, "from"), key);
    const struct tare_value *to = tare_value_get(tare_value_get(diff, "to"), key);
    const char *from_json = cli_keep(tare_value_json(from, false));
    const char *to_json = cli_keep(tare_value_json(to, false));

    if (strcmp(from_json, to_json) != 0) {
        struct tare_value *change = cli_object();
        cli_must(tare_value_set_text(change, "key", key));
        cli_must(tare_value_set(change, "from", from));
        cli_must(tare_value_set(change, "to", to));
        cli_append_owned(diff, "changes", change);
    }
}

static void compare_facts(struct tare_value *diff, const struct tare_value *profile,
                          const struct tare_value *done)
{
    TARE_EACH (fact, profile, FACTS) {
        const char *key = cli_format(FACTS ".%s", tare_value_key(fact));
        if (!tare_value_get(done, key))
            compare(diff, key);
    }
}

static struct tare_value *make_diff(const struct tare_value *from, const struct tare_value *to)
{
    struct tare_value *diff = cli_object();

    cli_set_owned(diff, "changes", cli_list());
    cli_must(tare_value_set(diff, "from", from));
    cli_must(tare_value_set(diff, "to", to));
    for (size_t i = 0; i < TARE_COUNT(identity); i++)
        compare(diff, identity[i]);
    TARE_EACH_CONSTANT (row)
        compare(diff, row->path);
    for (size_t i = 0; i < TARE_COUNT(evidence); i++)
        compare(diff, evidence[i]);
    compare_facts(diff, from, NULL);
    compare_facts(diff, to, from);
    return diff;
}

static const char *figure_of(const char *key, double number, int64_t clock_hz)
{
    if (!(fabs(number) < 9e18))
        return "";
    if (strstr(key, "cpu_share"))
        return cli_format("%.2f %%", 100 * number);
    if (strstr(key, "_ns"))
        return cli_duration((int64_t)number);
    TARE_EACH_CONSTANT (row)
        if (row->unit == TARE_IN_TICKS && strcmp(row->path, key) == 0)
            return cli_ticks((int64_t)number, clock_hz);
    if (!strstr(key, "ppm"))
        return cli_count((int64_t)number);
    return cli_format("%.1f ppm", number);
}

static void side_cell(struct cli_table *table, const struct tare_value *diff,
                      const struct tare_value *change, const char *side)
{
    if (tare_value_type(change, side) == TARE_NUMBER)
        cli_cell_text(table, figure_of(cli_text(change, "key"), tare_value_number(change, side, 0),
                                       cli_int(tare_value_get(diff, side), "clock_hz")));
    else
        cli_cell_word(table, tare_value_text(change, side, "-"));
}

static void show_diff(const struct tare_value *diff)
{
    int64_t from = cli_int(diff, "from.revision"), to = cli_int(diff, "to.revision");
    const char *headings =
        cli_format("|~REVISION %" PRId64 "|~REVISION %" PRId64 "|>CHANGE", from, to);
    struct cli_table *table = cli_table_new(headings);

    cli_styled(CLI_BOLD, "%s %s", cli_text(diff, "to.board"), cli_text(diff, "to.clock"));
    cli_print(", revision %" PRId64 " (%s) to %" PRId64 " (%s)\n", from,
              cli_age_at(diff, "from.created_at"), to, cli_age_at(diff, "to.created_at"));
    TARE_EACH (change, diff, "changes") {
        const char *key = cli_text(change, "key");
        double step = tare_value_number(change, "to", NAN) - tare_value_number(change, "from", NAN);
        cli_cell_text(table, key);
        side_cell(table, diff, change, "from");
        side_cell(table, diff, change, "to");
        cli_cell(table, CLI_BOLD, "%s%s", step > 0 ? "+" : "",
                 figure_of(key, step, cli_int(diff, "to.clock_hz")));
    }
    if (cli_table_is_empty(table))
        cli_print("  They do not differ.\n");
    cli_table_finish(table, 2);
}

/* The revision before the current one or, where a pin holds an old one, the latest. */
static bool fetch_neighbour(struct cli_call *call, const struct tare_profile *current,
                            struct tare_profile **other)
{
    CLI_VALUE *history = NULL;
    int64_t revision = tare_profile_revision(current), chosen = 0;

    if (!cli_check(call,
                   tare_profile_history(call->client, call->board, call->clock, NULL, &history)))
        return false;
    TARE_EACH (summary, history, NULL) {
        int64_t each = cli_int(summary, "revision");
        if (each != revision && (chosen == 0 || (chosen > revision && each < revision)))
            chosen = each;
    }
    if (chosen == 0)
        return cli_fail(CLI_NOT_FOUND, "%s %s has only revision %" PRId64 ", so nothing to compare",
                        call->board, call->clock, revision);
    return cli_fetch_profile(call, cli_format("%" PRId64, chosen), other);
}

static void run_diff(struct cli_call *call)
{
    CLI_PROFILE *from = NULL, *to = NULL;

    const char *first = call->versions[0];
    if (!cli_fetch_profile(call, first ? call->versions[1] : NULL, &to))
        return;
    call->clock = tare_profile_clock(to);
    if (!(first ? cli_fetch_profile(call, first, &from) : fetch_neighbour(call, to, &from)))
        return;
    const bool swap = !first && tare_profile_revision(from) > tare_profile_revision(to);
    call->reply =
        make_diff(tare_profile_value(swap ? to : from), tare_profile_value(swap ? from : to));
}

const struct cli_command cli_command_diff = {
    .name = "diff",
    .arguments = "BOARD [CLOCK] [FROM] [TO]",
    .summary = "show the figures and build facts that differ between two profiles",
    .details = "FROM and TO are revisions, or ids of builds. TO is the current profile unless "
               "given, and FROM the revision before it.",
    .options = CLI_OPTIONS({CLI_CLOCK_OPTION}),
    .examples = CLI_EXAMPLES({"tare diff atmega2560", "what did the last calibration change?"},
                             {"tare diff atmega2560 2 5", "two revisions"}),
    .run = run_diff,
    .show = show_diff,
};
