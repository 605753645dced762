/* The body of a profile: lateness, the model, costs and periodic timers. */

#include "progress.h"
#include "show.h"
#include "terminal.h"

#define BREAKDOWN_CELLS 36
#define FIGURE_WIDTH 9

struct part {
    const char *key, *words;
};

static void summary_row(struct cli_table *table, const char *name, const struct tare_value *summary)
{
    static const char *const keys[] = {"min", "p50", "p99", "max"};

    if (!summary)
        return;
    cli_cell_text(table, name);
    for (size_t i = 0; i < TARE_COUNT(keys); i++) {
        int64_t ns = cli_int(summary, keys[i]);
        cli_cell(table, ns < 0 ? CLI_BAD : CLI_PLAIN, "%s", cli_duration(ns));
    }
    cli_cell_text(table, cli_count(cli_int(summary, "count")));
}

static void summary_table(const char *heading, const struct tare_value *summaries)
{
    struct cli_table *table = cli_table_new("|>MIN|>P50|>P99|>MAX|>SAMPLES");
    TARE_EACH (summary, summaries, NULL)
        summary_row(table, tare_value_key(summary), summary);
    cli_table_section(table, heading);
}

void cli_show_lateness(const struct tare_value *profile)
{
    const char *heading = "Lateness";

    if (cli_text_is(profile, "verification.reference", "pin"))
        heading = "True lateness by the pin, with these constants";
    else if (tare_value_get(profile, "verification"))
        heading = "Lateness with these constants";
    summary_table(heading, tare_value_get(profile, "lateness_ns"));
}

void cli_show_model(const struct tare_value *profile)
{
    if (tare_value_count(profile, "model") > 0)
        cli_heading("Model, without the constants");
    TARE_EACH (model, profile, "model")
        cli_field(tare_value_key(model), tare_value_flag(model, "good") ? CLI_PLAIN : CLI_DOUBTFUL,
                  "%s", cli_text(model, "text"));
    summary_table("Sleeping until a time and for a time, without the constants",
                  tare_value_get(profile, "wait_ns"));
}

static void show_durations(const char *label, const struct tare_value *durations)
{
    const char *text = NULL;
    TARE_EACH (duration, durations, NULL)
        cli_join(&text, ", ", "%s %s", tare_value_key(duration), cli_duration_at(duration, NULL));
    if (text)
        cli_field(label, CLI_PLAIN, "%s", text);
}

void cli_show_costs(const struct tare_value *profile)
{
    static const struct part parts[] = {
        {"arm", "arming"}, {"entry", "interrupt"}, {"wake", "waking"}};
    const struct tare_value *breakdown = tare_value_get(profile, "breakdown_ns");
    const struct tare_value *costs = tare_value_get(profile, "cost_ns");
    const struct tare_value *conditions = tare_value_get(profile, "condition_ns");
    double total_ns = 1;

    if (!breakdown && !costs && !conditions)
        return;
    cli_heading("Where the time goes");
    TARE_EACH (part, breakdown, NULL)
        total_ns += tare_value_number(part, NULL, 0);
    for (size_t i = 0; i < TARE_COUNT(parts); i++) {
        int64_t ns = cli_int(breakdown, parts[i].key);
        if (ns == TARE_UNKNOWN)
            continue;
        const char *figure = cli_duration(ns);
        bool alone =
            tare_value_count(breakdown, NULL) == 1; /* Its bar would read as "all of it". */
        const char *bar = cli_bar_text(alone ? 0 : (double)ns / total_ns, BREAKDOWN_CELLS, "");
        cli_field(parts[i].words, CLI_PLAIN, "%*s%s%s%s",
                  alone ? 0 : FIGURE_WIDTH - (int)cli_width(figure), "", figure, *bar ? "  " : "",
                  bar);
    }
    show_durations("Calls cost", costs);
    show_durations("Best case", conditions);
}

void cli_show_periodic(const struct tare_value *profile)
{
    struct cli_table *table =
        cli_table_new("RE-ARMED|CONSTANTS|>PERIODS|>TOOK|>DRIFT EACH|>JITTER|");

    TARE_EACH (check, profile, "periodic") {
        cli_cell_text(table, cli_text(check, "mode"));
        cli_cell_text(table, tare_value_flag(check, "adjusted") ? "with" : "without");
        cli_cell(table, CLI_PLAIN, "%s × %s", cli_count(cli_int(check, "periods")),
                 cli_duration_at(check, "period_ns"));
        cli_cell_text(table, cli_duration_at(check, "elapsed_ns"));
        cli_cell_text(table, cli_duration_at(check, "drift_ns"));
        cli_cell_text(table, cli_duration_at(check, "jitter_ns"));
        cli_cell(table, CLI_BAD, "%s", tare_value_flag(check, "runaway") ? "runaway" : "");
    }
    cli_table_section(table, "Periodic timers");
}
