/* The head of a profile: what it is of, what to bake, and whether to trust it. */
#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "constants.h"
#include "show.h"

const char *cli_meaning(const struct tare_value *profile)
{
    const char *grounds = cli_text(profile, "advice.grounds");

    return cli_format("%s%s%s.",
                      tare_value_text(profile, "advice.finding", cli_text(profile, "status")),
                      *grounds ? ": " : "", grounds);
}

const char *cli_constants(const struct tare_value *profile, const char *path)
{
    const char *key;
    const char *text = NULL;

    for (size_t i = 0; (key = tare_adjust_names[i]); i++) {
        int64_t ticks = cli_int(tare_value_get(profile, path), key);
        if (ticks != TARE_UNKNOWN && (ticks != 0 || i <= TARE_ADJUST_SLEEP))
            cli_join(&text, ", ", "%s %s", key, cli_ticks(ticks, cli_int(profile, "clock_hz")));
    }
    TARE_EACH (pad, profile, strcmp(path, "baked") == 0 ? "baked.pad" : "pad")
        if (cli_int(pad, NULL) > 0)
            cli_join(&text, ", ", "%s padded by %s", tare_value_key(pad),
                     cli_ticks(cli_int(pad, NULL), cli_int(profile, "clock_hz")));
    return text ? text : "no constants";
}

void cli_show_alerts(const struct tare_value *profile, size_t indent)
{
    const double ppm = tare_value_number(profile, "rate.ppm", NAN);
    const char *rate =
        cli_format("The clock runs %.1f ppm %s, to within %.1f.", fabs(ppm),
                   ppm < 0 ? "slow" : "fast", tare_value_number(profile, "rate.bound_ppm", NAN));

    if (!isnan(ppm)) {
        cli_print("%*s", (int)indent, "");
        cli_wrap(stdout, CLI_PLAIN, indent, rate);
    }
    TARE_EACH (alert, profile, "alerts") {
        cli_styled(CLI_DOUBTFUL, "%*sWarning: ", (int)indent, "");
        cli_wrap(stdout, CLI_DOUBTFUL, indent + strlen("Warning: "), cli_text(alert, NULL));
    }
}

static void show_title(const struct tare_value *profile)
{
    const char *status = cli_text(profile, "status"), *health = cli_text(profile, "health");

    cli_styled(CLI_BOLD, "%s %s", cli_text(profile, "board"), cli_text(profile, "clock"));
    cli_print(", revision %" PRId64 "%s: ", tare_value_int(profile, "revision", 0),
              tare_value_flag(profile, "pinned")      ? " (pinned)"
              : tare_value_flag(profile, "retracted") ? " (retracted)"
                                                      : "");
    cli_styled(cli_style_of(status), "%s", status);
    cli_print(", health ");
    cli_styled(cli_style_of(health), "%s\n", health);

    cli_say(cli_text_is(profile, "health", "unsafe") ? CLI_BAD : CLI_PLAIN, "%s",
            cli_meaning(profile));
    if (cli_text_is(profile, "health", "drifted"))
        cli_say(CLI_DOUBTFUL, "It has drifted: %s. If that is intended: tare accept %s",
                cli_text(profile, "health_reason"), cli_text(profile, "board"));
    cli_show_alerts(profile, 0);
    if (cli_text_is(profile, "origin", "simulator"))
        cli_say(CLI_DOUBTFUL, "These figures come from a simulator, not from hardware.");
    if (cli_text_is(profile, "origin", "emulator"))
        cli_say(CLI_DOUBTFUL, "These figures come from an emulator, and say nothing of silicon.");
}

static void show_lead_cap(const struct tare_value *profile)
{
    const char *cover = tare_value_text(profile, "precise.cover", "p99");
    const double share =
        tare_value_number(profile, cli_format("precise.covers.%s.share", cover), NAN);

    if (share < tare_cover_shares[TARE_COVER_P99])
        cli_field(
            "Lead", CLI_PLAIN,
            "capped, to spare the processor: it covers %.1f %% of wakes in the worst condition",
            100 * share);
}

/* Each constant that is kept by wait is a column, which goes by its row for `set`. */
static bool is_column(const struct tare_constant *row)
{
    return fnmatch("*.set", row->path, 0) == 0;
}

static struct cli_table *constants_table(void)
{
    const char *headings = "";

    TARE_EACH_CONSTANT (row)
        if (is_column(row))
            cli_join(&headings, "|", ">%s", row->label);
    char *upper = cli_copy(cli_format("%s|>OVERHEAD", headings));
    for (char *c = upper; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return cli_table_new(upper);
}

static void add_constants(struct cli_table *table, const struct tare_value *profile,
                          const char *key)
{
    TARE_EACH_CONSTANT (row) {
        if (!is_column(row))
            continue;
        const int group = (int)(strlen(row->path) - strlen("set"));
        const int64_t value = cli_int(profile, cli_format("%.*s%s", group, row->path, key));

        cli_cell(table, row->kind == TARE_KIND_ADJUST && row->macro ? CLI_BOLD : CLI_PLAIN, "%s",
                 row->unit == TARE_IN_TICKS ? cli_ticks(value, cli_int(profile, "clock_hz"))
                 : value == 0               ? "any"
                                            : cli_duration(value));
    }
}

static void show_constants(const struct tare_value *profile)
{
    static const struct {
        const char *name, *landing;
    } rows[] = {{"set", "irq"}, {"kernel", "kernel"}, {"sleep", "user"}, {"clock_start", "none"}};
    const struct tare_value *overheads = tare_value_get(profile, "overhead_ns");
    const struct tare_value *adjust = tare_value_get(profile, "adjust"); /* Gravities have none. */
    struct cli_table *table = constants_table();

    for (size_t i = 0; i < TARE_COUNT(rows); i++) {
        if (!tare_value_get(adjust, rows[i].name) && !tare_value_get(overheads, rows[i].landing))
            continue;
        cli_cell_text(table, adjust ? rows[i].name : rows[i].landing);
        add_constants(table, profile, rows[i].name);
        cli_cell_text(table, cli_duration_at(overheads, rows[i].landing));
    }
    cli_table_section(
        table, adjust ? "Constants (sleep comes on top of set; overhead is the best case, in all)"
                      : "Best case, by where the timer lands");
    show_lead_cap(profile);
}

void cli_show_verification(const struct tare_value *profile)
{
    const struct tare_value *check = tare_value_get(profile, "verification");
    int64_t early = cli_int(check, "early");
    double bound = tare_value_number(check, "early_rate_bound", NAN);

    if (!check)
        return;
    const char *text = cli_format("%s of %s", early > 0 ? cli_count(early) : "none",
                                  cli_count(cli_int(check, "samples")));
    if (bound > 0)
        cli_join(&text, "; ", "at most %.3g %% of all, at 95 %% confidence", 100 * bound);
    cli_field("Early", early > 0 ? CLI_BAD : CLI_PLAIN, "%s", text);

    text = cli_text_is(check, "reference", "pin") ? "the marker pin" : "the board's own clock";
    if (tare_value_get(check, "resolution_ns"))
        cli_join(&text, ", ", "to within %s", cli_duration_at(check, "resolution_ns"));
    cli_field("Reference", CLI_PLAIN, "%s", text);

    int64_t bias_ns = cli_int(check, "own_clock_bias_ns");
    if (bias_ns != TARE_UNKNOWN)
        cli_field("Own clock", CLI_PLAIN, "has a bias of %s%s against the pin",
                  bias_ns > 0 ? "+" : "", cli_duration(bias_ns));
    if (tare_value_get(profile, "guard_ns"))
        cli_field("Guard", CLI_PLAIN, "%s, kept back from the best case",
                  cli_duration_at(profile, "guard_ns"));
    cli_field("Conditions", CLI_PLAIN, "%s", cli_texts_at(check, "conditions"));
}

static void show_source(const struct tare_value *profile)
{
    const struct tare_value *spread = tare_value_get(profile, "spread");
    int64_t clock_hz = cli_int(profile, "clock_hz");

    cli_heading("Measured");
    cli_field("When", CLI_PLAIN, "%s, in run %" PRId64, cli_age_at(profile, "created_at"),
              tare_value_int(profile, "run", 0));
    if (tare_value_get(profile, "source"))
        cli_field("Source", CLI_PLAIN, "revision %" PRId64 " of the lab on %s, measured %s",
                  tare_value_int(profile, "source.revision", 0), cli_text(profile, "source.lab"),
                  cli_age_at(profile, "source.created_at"));
    cli_field("Pinned by", CLI_PLAIN, "%s", cli_text(profile, "pinned_by"));
    cli_field("Accepted by", CLI_PLAIN, "%s", cli_text(profile, "accepted_by"));
    cli_field("Origin", CLI_PLAIN, "%s", cli_text(profile, "origin"));
    if (clock_hz != TARE_UNKNOWN)
        cli_field("Clock", CLI_PLAIN, "%s%s%s", cli_frequency(clock_hz),
                  tare_value_get(profile, "tick_ns") ? ", on a hardware tick of " : "",
                  cli_duration_at(profile, "tick_ns"));
    if (cli_int(spread, "units") > 1) {
        const char *text = cli_format("over %" PRId64 " units", cli_int(spread, "units"));
        if (tare_value_get(spread, "set_min"))
            cli_join(&text, "; ", "set %" PRId64 " to %s", cli_int(spread, "set_min"),
                     cli_ticks(cli_int(spread, "set_max"), clock_hz));
        if (tare_value_get(spread, "total_min"))
            cli_join(&text, "; ", "set and sleep %" PRId64 " to %s", cli_int(spread, "total_min"),
                     cli_ticks(cli_int(spread, "total_max"), clock_hz));
        cli_field("Spread", CLI_PLAIN, "%s", text);
    }
    const char *build = cli_text(profile, "build.id");
    TARE_EACH (fact, profile, "build.facts")
        cli_join(&build, fact == tare_value_first(profile, "build.facts") ? ": " : ", ", "%s=%s",
                 tare_value_key(fact), cli_text(fact, NULL));
    cli_field("Build", CLI_PLAIN, "%s", build);
}

void cli_show_profile(const struct tare_value *profile)
{
    show_title(profile);
    cli_show_choices(profile);
    show_constants(profile);
    cli_show_lateness(profile);
    cli_show_histograms(profile);
    if (tare_value_get(profile, "verification"))
        cli_heading("Verification");
    cli_show_verification(profile);
    cli_show_periodic(profile);
    cli_show_model(profile);
    cli_show_costs(profile);
    show_source(profile);
}

struct cli_table *cli_profile_table(void)
{
    return cli_table_new("BOARD|CLOCK|>REV|>SET|>SLEEP|STATUS|ORIGIN|BUILD|MEASURED|");
}

void cli_profile_row(struct cli_table *table, const struct tare_value *profile,
                     enum cli_naming naming)
{
    int64_t clock_hz = cli_int(profile, "clock_hz");
    bool healthy = cli_text_is(profile, "health", "ok") || !tare_value_get(profile, "health");

    cli_cell_text(table, naming == CLI_NAME_BOTH ? cli_text(profile, "board") : "");
    cli_cell_text(table, naming != CLI_NAME_NEITHER ? cli_text(profile, "clock") : "");
    cli_cell(table, CLI_PLAIN, "%.0" PRId64, tare_value_int(profile, "revision", 0));
    cli_cell_text(table, cli_ticks(cli_int(profile, "adjust.set"), clock_hz));
    cli_cell_text(table, cli_ticks(cli_int(profile, "adjust.sleep"), clock_hz));
    cli_cell_word(table, tare_value_flag(profile, "retracted")
                             ? "retracted"
                             : cli_text(profile, healthy ? "status" : "health"));
    cli_cell_word(table, cli_text(profile, "origin"));
    cli_cell_text(table, cli_text(profile, "build.id"));
    cli_cell_text(table, cli_age_at(profile, "created_at"));
    cli_cell(table, CLI_BOLD, "%s", tare_value_flag(profile, "pinned") ? "pinned" : "");
}
