/* The daemon's advice: the ways to wait, side by side, what they cost, and which of them to take.
 */
#include <math.h>

#include "labels.h"
#include "show.h"

static void add_row(struct cli_table *table, const struct tare_value *way)
{
    const int64_t early = cli_int(way, "early"), samples = cli_int(way, "samples");

    cli_cell(table, CLI_BOLD, "%s", cli_text(way, "name"));
    for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
        const struct tare_value *late =
            tare_value_get(tare_value_get(way, "lateness_ns"), tare_metric_names[wait]);

        cli_cell_text(table, cli_duration_at(late, "p50"));
        cli_cell_text(table, cli_duration_at(late, "p99"));
    }
    if (samples <= 0)
        cli_cell(table, CLI_DOUBTFUL, "not tried");
    else if (tare_value_flag(way, "runaway"))
        cli_cell(table, CLI_BAD, "runaway");
    else
        cli_cell(table, early > 0 ? CLI_BAD : CLI_PLAIN, "%s of %s", cli_count(early),
                 cli_count(samples));
    cli_cell_text(table, cli_int(way, "spin_ns") == 0 ? "none" : cli_duration_at(way, "spin_ns"));
}

static void show_load(const struct tare_value *profile)
{
    struct cli_table *table = cli_table_new("|>CPU AT 1 KHZ|>INTERRUPTS WAIT|>SHORTEST PERIOD");

    TARE_EACH (load, profile, "load") {
        for (enum tare_metric wait = 0; wait < TARE_WAITS; wait++) {
            const char *name = tare_metric_names[wait];
            const double share = tare_value_number(tare_value_get(load, "cpu_share"), name, NAN);
            const int64_t masked_ns = cli_int(tare_value_get(load, "masked_ns"), name),
                          period_ns = cli_int(tare_value_get(load, "shortest_period_ns"), name);

            if (isnan(share) && masked_ns == TARE_UNKNOWN && period_ns == TARE_UNKNOWN)
                continue;
            cli_cell(table, CLI_BOLD, "%s %s", tare_value_key(load), name);
            cli_cell_text(table, isnan(share) ? "" : cli_format("%.1f %%", 100 * share));
            cli_cell_text(table, cli_duration(masked_ns));
            cli_cell_text(table, cli_duration(period_ns));
        }
    }
    cli_table_section(table, "What periodic work costs");
}

static void show_ways(const struct tare_value *profile)
{
    if (!tare_value_get(profile, "advice.ways"))
        return;
    struct cli_table *table = cli_table_new("|>SET P50|>P99|>SLEEP P50|>P99|>EARLY|>SPINS");

    cli_heading("Lateness, by how you wait");
    TARE_EACH (way, profile, "advice.ways")
        add_row(table, way);
    cli_table_finish(table, 2);
}

void cli_show_choices(const struct tare_value *profile)
{
    show_ways(profile);
    show_load(profile);
    if (tare_value_get(profile, "advice.text"))
        cli_say_indented(CLI_PLAIN, cli_text(profile, "advice.text"));
}
