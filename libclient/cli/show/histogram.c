/* The distribution of lateness, as bars. */
#include "progress.h"
#include "show.h"
#include "terminal.h"

#define MERGED_ROWS 10
#define WIDE_CELLS 36
#define NARROW_CELLS 16
#define TWO_CHARTS_COLUMNS 80

struct chart {
    const char *wait;
    size_t count;
    struct row {
        int64_t from_ns, samples;
        bool beyond; /* The outliers past the last bin. */
    } rows[MERGED_ROWS + 2];
    int64_t tallest;
};

/* Returns false if there is nothing to draw. */
static bool make_chart(const struct tare_value *profile, const char *wait, struct chart *chart)
{
    const struct tare_value *histogram = tare_value_get(tare_value_get(profile, "histogram"), wait);
    int64_t bins = (int64_t)tare_value_count(histogram, "counts");
    int64_t start_ns = tare_value_int(histogram, "start_ns", 0);
    int64_t width_ns = tare_value_int(histogram, "width_ns", 0);
    int64_t above = tare_value_int(histogram, "above", 0);

    if (bins == 0 || bins > 512 || width_ns <= 0)
        return false;
    /* Bins merge so that zero stays on an edge: no row mixes early and late. */
    int64_t merged = (bins + MERGED_ROWS - 1) / MERGED_ROWS;
    int64_t offset = (start_ns / width_ns % merged + merged) % merged, at = offset;
    *chart = (struct chart){.wait = wait, .tallest = 1};
    TARE_EACH (count, histogram, "counts") {
        struct row *row = &chart->rows[at / merged];
        row->from_ns = start_ns + (at - at % merged - offset) * width_ns;
        row->samples += tare_value_int(count, NULL, 0);
        chart->count = (size_t)(at++ / merged) + 1;
    }
    if (above > 0)
        chart->rows[chart->count++] = (struct row){start_ns + bins * width_ns, above, true};
    for (size_t i = 0; i < chart->count; i++)
        if (chart->rows[i].samples > chart->tallest)
            chart->tallest = chart->rows[i].samples;
    return true;
}

static void add_cells(struct cli_table *table, const struct chart *chart, size_t index,
                      size_t cells)
{
    if (index >= chart->count) {
        for (int i = 0; i < 3; i++)
            cli_cell_text(table, "");
        return;
    }
    const struct row *row = &chart->rows[index];
    const char *bar = cli_bar_text((double)row->samples / (double)chart->tallest, cells, "");
    cli_cell(table, row->from_ns < 0 ? CLI_BAD : CLI_PLAIN, "%s%s", row->beyond ? "> " : "",
             cli_duration(row->from_ns));
    cli_cell_text(table, cli_count(row->samples));
    cli_cell(table, row->from_ns < 0 ? CLI_BAD : CLI_GOOD, "%s", bar);
}

static void show_side_by_side(const struct chart *charts, size_t count, size_t cells)
{
    const char *headings = NULL;
    size_t rows = 0;

    for (size_t i = 0; i < count; i++) {
        cli_join(&headings, "|", ">%s, from|>|", charts[i].wait);
        rows = charts[i].count > rows ? charts[i].count : rows;
    }
    struct cli_table *table = cli_table_new(headings);
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < count; i++)
            add_cells(table, &charts[i], row, cells);
    cli_print("\n");
    cli_table_finish(table, 2);
}

void cli_show_histograms(const struct tare_value *profile)
{
    size_t columns = cli_columns(stdout), count = 0;
    bool narrow = columns > 0 && columns < TWO_CHARTS_COLUMNS;
    struct chart charts[2];

    count += make_chart(profile, "set", &charts[count]);
    count += make_chart(profile, "sleep", &charts[count]);
    if (count && cli_int(profile, "spread.units") > 1)
        cli_heading(cli_format("Lateness of the slowest of %s units",
                               cli_count(cli_int(profile, "spread.units"))));
    if (count == 2 && !narrow)
        show_side_by_side(charts, count, NARROW_CELLS);
    else
        for (size_t i = 0; i < count; i++)
            show_side_by_side(&charts[i], 1, narrow ? NARROW_CELLS : WIDE_CELLS);
}
