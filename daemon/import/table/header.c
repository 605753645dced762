#include "header.h"

/* A column takes the first of these that it has a word of. Where two columns have the same role,
 * the earlier line here wins. */
static const struct column_name {
    enum tare_role role;
    const char *words;
} column_names[] = {
    {TARE_COLUMN_REQUEST, "request requested req expected target nominal desired intended wanted "
                          "asked setpoint programmed planned"},
    {TARE_COLUMN_LATE, "late lateness overshoot oversleep"},
    {TARE_COLUMN_ACTUAL, "actual measured elapsed slept observed achieved real took"},
    {TARE_COLUMN_LATE, "latency overhead offset"},
    {TARE_COLUMN_REQUEST, "timeout interval period delay sleep wait"},
    {TARE_COLUMN_ACTUAL, "duration"},
    {TARE_COLUMN_BOARD, "board"},
    {TARE_COLUMN_METRIC, "metric"},
    {TARE_COLUMN_TIME, "time timestamp"},
};

/* TARE_COUNT(column_names) if it has no role. A summary is no sample. */
static size_t find_name(struct tare_span name)
{
    size_t i = 0;
    while (i < TARE_COUNT(column_names) && !tare_cell_has(name, column_names[i].words))
        i++;
    if (i == TARE_COUNT(column_names) ||
        tare_cell_has(name, "min max avg mean average median stddev"))
        return TARE_COUNT(column_names);
    return i;
}

bool tare_layout_has_times(const struct tare_layout *layout)
{
    return layout->columns[TARE_COLUMN_ACTUAL].present || layout->columns[TARE_COLUMN_LATE].present;
}

static bool assign_roles(const struct tare_cells *cells, struct tare_layout *layout)
{
    size_t ranks[TARE_ROLES] = {0};
    bool counted = false, figures = false;
    for (size_t i = 0; i < cells->count; i++) {
        struct tare_span name = cells->items[i];
        size_t rank = find_name(name);
        if (name.at < name.end && tare_is_digit(*name.at) && layout->separator == TARE_BY_SPACE)
            figures = true;
        counted |= tare_span_among(name, "count counts frequency occurrences samples hits");
        if (rank == TARE_COUNT(column_names))
            continue;
        struct tare_column *column = &layout->columns[column_names[rank].role];
        if (column->present && rank >= ranks[column_names[rank].role]) {
            column->ambiguous |= rank == ranks[column_names[rank].role];
            continue;
        }
        ranks[column_names[rank].role] = rank;
        *column =
            (struct tare_column){.present = true, .index = i, .unit_ns = tare_cell_unit_ns(name)};
    }
    const struct tare_column *actual = &layout->columns[TARE_COLUMN_ACTUAL];
    bool has_request = layout->columns[TARE_COLUMN_REQUEST].present;
    if (counted && !has_request)
        return false; /* The bins of a histogram are not samples. */
    if (figures && tare_layout_has_times(layout))
        return false; /* A line of a log. */
    if (actual->present && !has_request && tare_cell_has(cells->items[actual->index], "latency")) {
        layout->columns[TARE_COLUMN_LATE] = *actual;
        layout->columns[TARE_COLUMN_ACTUAL].present = false;
    }
    return tare_layout_has_times(layout) ||
           (layout->columns[TARE_COLUMN_TIME].present && cells->count > 1);
}

/* Spares most lines of a log from being divided in every way. */
static bool has_known_word(struct tare_span line)
{
    for (size_t i = 0; i < TARE_COUNT(column_names); i++)
        if (tare_cell_has(line, column_names[i].words))
            return true;
    return false;
}

bool tare_layout_read(struct tare_span line, struct tare_cells *cells, struct tare_layout *layout)
{
    static const char separators[] = {'\t', ';', ',', '|', TARE_BY_GAP, TARE_BY_SPACE};
    if (*line.at == '#') /* As gnuplot and NumPy write a header. */
        line.at++;
    if (!has_known_word(line))
        return false;
    for (size_t i = 0; i < sizeof separators; i++) {
        tare_cells_split(line, separators[i], cells);
        *layout = (struct tare_layout){
            .separator = separators[i] == TARE_BY_GAP ? TARE_BY_SPACE : separators[i],
            .column_count = cells->count,
        };
        if ((cells->count > 1 || separators[i] == TARE_BY_SPACE) && assign_roles(cells, layout))
            return true;
    }
    return false;
}

bool tare_layout_read_units(struct tare_layout *layout, const struct tare_cells *cells)
{
    bool any = false;
    for (enum tare_role role = 0; role <= TARE_COLUMN_TIME; role++) {
        struct tare_column *column = &layout->columns[role];
        struct tare_span cell = tare_cell(cells, column->index);
        if (!column->present || cell.at == cell.end || tare_is_digit(*cell.at) || *cell.at == '-')
            continue;
        int64_t unit_ns = tare_cell_unit_ns(cell);
        any |= unit_ns != 0;
        column->unit_ns = column->unit_ns ? column->unit_ns : unit_ns;
    }
    return any;
}
