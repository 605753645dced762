/* The daemon's advice: the ways to wait, side by side, and which of them to take. */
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

void cli_show_choices(const struct tare_value *profile)
{
    if (!tare_value_get(profile, "advice.ways"))
        return;
    struct cli_table *table = cli_table_new("|>SET P50|>P99|>SLEEP P50|>P99|>EARLY|>SPINS");

    cli_heading("Lateness, by how you wait");
    TARE_EACH (way, profile, "advice.ways")
        add_row(table, way);
    cli_table_finish(table, 2);
    if (tare_value_get(profile, "advice.text"))
        cli_say_indented(CLI_PLAIN, cli_text(profile, "advice.text"));
}
