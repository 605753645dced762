#include "header.h"

#include "decimal.h"

#define REQUEST_WORDS                                                              \
    "request requested req expected target nominal desired intended wanted asked " \
    "setpoint programmed planned"
#define ACTUAL_WORDS "actual measured elapsed slept observed achieved real took"
#define LATENCY_WORDS "latency overhead offset"
#define MIN_WORDS "min minimum least best"
#define MAX_WORDS "max maximum worst"
#define MEAN_WORDS "avg mean average median"
#define SPREAD_WORDS "stddev stdev std sd variance"
#define OTHER_UNITS                                                                         \
    "tick ticks cycle cycles cyc clocks clks counts jiffies ps hz khz mhz ppm percent pct " \
    "bytes kb kib"

/* A column takes the first of these that it has a word of. Where two columns have the same role,
 * the earlier line here wins. */
static const struct column_name {
    enum tare_role role;
    const char *words;
} column_names[] = {
    {TARE_COLUMN_REQUEST, REQUEST_WORDS},
    {TARE_COLUMN_LATE, "late lateness overshoot oversleep"},
    {TARE_COLUMN_LATE, LATENCY_WORDS},
    {TARE_COLUMN_ACTUAL, ACTUAL_WORDS},
    {TARE_COLUMN_REQUEST, "timeout interval period delay sleep wait"},
    {TARE_COLUMN_ACTUAL, "duration"},
    {TARE_COLUMN_BOARD, "board"},
    {TARE_COLUMN_METRIC, "metric"},
    {TARE_COLUMN_TIME, "time timestamp"},
    {TARE_COLUMN_COUNT, "frequency freq occurrences hits count counts samples"},
};

/* TARE_COUNT(column_names) if it has no role. */
static size_t find_name(struct tare_span name)
{
    size_t i = 0;
    while (i < TARE_COUNT(column_names) && !tare_cell_has(name, column_names[i].words))
        i++;
    return i;
}

static bool has_other_unit(struct tare_span name)
{
    return !tare_cell_unit_ns(name) &&
           (tare_cell_has(name, OTHER_UNITS) || tare_span_find(name, "%"));
}

/* Gives the column the role, unless another has a better name for it. */
static void offer(struct tare_layout *layout, enum tare_role role, const struct tare_column *column)
{
    struct tare_column *holder = &layout->columns[role];
    const int order = !holder->present ? -1
                      : column->content != holder->content
                          ? (int)column->content - (int)holder->content
                      : column->rank != holder->rank ? column->rank - holder->rank
                                                     : !column->unit_ns - !holder->unit_ns;
    if (order < 0)
        *holder = *column;
    else if (order == 0 && !holder->rival)
        holder->rival = column->index;
}

/* A column of minima, means or maxima. Its role is TARE_ROLES if its name does not say of what. */
static void offer_summary(struct tare_layout *layout, enum tare_role role, struct tare_span name,
                          struct tare_column column)
{
    if (tare_cell_has(name, MAX_WORDS) && !has_other_unit(name)) {
        if (role != TARE_COLUMN_LATE)
            offer(layout, TARE_COLUMN_ACTUAL_MAX, &column);
        if (role != TARE_COLUMN_ACTUAL)
            offer(layout, TARE_COLUMN_LATE_MAX, &column);
    }
    const bool is_min = tare_cell_has(name, MIN_WORDS);
    if (role == TARE_ROLES && !is_min)
        return;
    column.content = has_other_unit(name) ? TARE_HOLDS_NO_TIME
                     : role == TARE_ROLES ? TARE_HOLDS_UNNAMED
                     : is_min             ? TARE_HOLDS_MINIMA
                                          : TARE_HOLDS_NO_MINIMA;
    offer(layout, role == TARE_ROLES ? TARE_COLUMN_LATE : role, &column);
}

/* `asks_latency`: a column is named like "requested latency", so latency means the whole time. */
static void assign_role(struct tare_layout *layout, struct tare_span name, size_t index,
                        bool asks_latency)
{
    const size_t rank = find_name(name);
    enum tare_role role = rank < TARE_COUNT(column_names) ? column_names[rank].role : TARE_ROLES;
    struct tare_column column = {
        .present = true, .rank = (int)rank, .index = index, .unit_ns = tare_cell_unit_ns(name)};
    tare_span_copy(column.name, sizeof column.name, name);
    if (role == TARE_COLUMN_LATE && asks_latency && tare_cell_has(name, LATENCY_WORDS))
        role = TARE_COLUMN_ACTUAL;
    /* "actual - requested" names no actual time or request, and "latency count" no latency. */
    if ((rank == 0 && tare_cell_has(name, ACTUAL_WORDS)) || tare_cell_has(name, SPREAD_WORDS))
        return;
    if (role <= TARE_COLUMN_LATE && !column.unit_ns && tare_cell_has(name, "count"))
        role = TARE_COLUMN_COUNT;
    if (tare_cell_has(name, MIN_WORDS " " MAX_WORDS " " MEAN_WORDS)) {
        const bool named = role == TARE_COLUMN_ACTUAL || role == TARE_COLUMN_LATE;
        offer_summary(layout, named ? role : TARE_ROLES, name, column);
        return;
    }
    if (role <= TARE_COLUMN_LATE && has_other_unit(name))
        column.content = TARE_HOLDS_NO_TIME;
    if (role != TARE_ROLES && !(role == TARE_COLUMN_COUNT && tare_cell_has(name, "hz khz mhz")))
        offer(layout, role, &column);
}

bool tare_layout_has_times(const struct tare_layout *layout)
{
    return layout->columns[TARE_COLUMN_ACTUAL].present || layout->columns[TARE_COLUMN_LATE].present;
}

/* Returns the number of roles that were found; 0 if it is no header. */
static int assign_roles(const struct tare_cells *cells, char separator, struct tare_layout *layout)
{
    *layout = (struct tare_layout){
        .separator = separator == TARE_BY_GAP ? TARE_BY_SPACE : separator,
        .column_count = cells->count,
    };
    bool asks_latency = false, figures = false;
    for (size_t i = 0; i < cells->count; i++) {
        const struct tare_span name = cells->items[i];
        asks_latency |= tare_cell_has(name, REQUEST_WORDS) && tare_cell_has(name, LATENCY_WORDS);
        figures |= name.at < name.end && tare_is_digit(*name.at);
        layout->is_our_own |= tare_span_is(name, "adjust_clock_start");
    }
    for (size_t i = 0; i < cells->count; i++)
        assign_role(layout, cells->items[i], i, asks_latency);

    /* Alone, "min" heads columns in all sorts of logs. */
    struct tare_column *late = &layout->columns[TARE_COLUMN_LATE];
    late->present &= late->content != TARE_HOLDS_UNNAMED || late->unit_ns ||
                     layout->columns[TARE_COLUMN_REQUEST].present;
    const bool by_space = layout->separator == TARE_BY_SPACE;
    const bool has_other = layout->columns[TARE_COLUMN_TIME].present ||
                           (layout->columns[TARE_COLUMN_REQUEST].present && !by_space);
    if (tare_layout_has_times(layout) ? figures && by_space : !has_other || cells->count < 2)
        return 0;
    int roles = 0;
    for (enum tare_role role = 0; role < TARE_ROLES; role++)
        roles += layout->columns[role].present;
    return roles;
}

/* Spares most lines of a log from being divided in every way. */
static bool may_be_header(struct tare_span line)
{
    if (find_name(line) == TARE_COUNT(column_names))
        return !tare_span_find(line, ":") && tare_cell_has(line, MIN_WORDS);
    return !tare_is_labelled_value(line);
}

static int read_by(struct tare_span line, char separator, struct tare_cells *cells,
                   struct tare_layout *layout)
{
    tare_cells_split(line, separator, cells);
    const bool is_one_name = (cells->count < 2 && line.end[-1] != separator) ||
                             (cells->count == 2 && tare_unit_ns(cells->items[1]));
    return is_one_name && separator != TARE_BY_SPACE ? 0 : assign_roles(cells, separator, layout);
}

/* The separator that gives the most roles wins. White space is tried only if none gives any, for
 * a row that was left whole would have its separator taken for a decimal comma. */
bool tare_layout_read(struct tare_span line, struct tare_cells *cells, struct tare_layout *layout)
{
    if (*line.at == '#') /* As gnuplot and NumPy write a header. */
        line.at++;
    if (!may_be_header(line))
        return false;
    char best = TARE_BY_GAP;
    int most = 0;
    for (const char *separator = TARE_SEPARATORS; *separator; separator++) {
        const int roles = read_by(line, *separator, cells, layout);
        best = roles > most ? *separator : best;
        most = roles > most ? roles : most;
    }
    return read_by(line, best, cells, layout) || read_by(line, TARE_BY_SPACE, cells, layout);
}

bool tare_layout_read_lone(struct tare_span line, struct tare_cells *cells,
                           struct tare_layout *layout)
{
    cells->count = 1;
    cells->items[0] = line;
    return tare_cell_unit_ns(line) && assign_roles(cells, TARE_BY_SPACE, layout);
}

bool tare_layout_read_units(struct tare_layout *layout, const struct tare_cells *cells)
{
    bool any = false;
    for (enum tare_role role = 0; role <= TARE_COLUMN_TIME; role++) {
        struct tare_column *column = &layout->columns[role];
        struct tare_span cell = tare_cell(cells, column->index);
        if (!column->present || cell.at == cell.end || tare_is_digit(*cell.at) || *cell.at == '-')
            continue;
        if (cells->count > layout->column_count ||
            tare_cell_has(cell, MIN_WORDS " " MAX_WORDS " " MEAN_WORDS))
            return false;
        if (has_other_unit(cell))
            column->content = TARE_HOLDS_NO_TIME;
        any |= tare_cell_unit_ns(cell) || has_other_unit(cell);
        column->unit_ns = column->unit_ns ? column->unit_ns : tare_cell_unit_ns(cell);
    }
    return any;
}

static enum tare_status check_column(const struct tare_column *column, struct tare_error *err)
{
    static const char *const faults[] = {
        [TARE_HOLDS_NO_MINIMA] = "holds means or maxima, which would make timers early: add a "
                                 "column such as 'actual min' or 'late min'",
        [TARE_HOLDS_UNNAMED] = "does not say what it is the least of: name it 'actual min' or "
                               "'late min'",
        [TARE_HOLDS_NO_TIME] = "is not in a unit of time: convert it, and put ns, us, ms or s in "
                               "its name",
    };
    if (column->content > TARE_HOLDS_MINIMA)
        return tare_fail(err, TARE_ERR_INVALID, "column %zu, '%s', %s", column->index + 1,
                         column->name, faults[column->content]);
    if (column->rival)
        return tare_fail(err, TARE_ERR_INVALID,
                         "column %zu, '%s', and column %zu are named alike: rename or remove the "
                         "one that is not to be read",
                         column->index + 1, column->name, column->rival + 1);
    return TARE_OK;
}

enum tare_status tare_layout_check(struct tare_layout *layout, bool request_given,
                                   struct tare_error *err)
{
    struct tare_column *request = &layout->columns[TARE_COLUMN_REQUEST];
    const struct tare_column *actual = &layout->columns[TARE_COLUMN_ACTUAL];
    const struct tare_column *late = &layout->columns[TARE_COLUMN_LATE];
    if (layout->is_our_own)
        return tare_fail(err, TARE_ERR_INVALID,
                         "these are tare's own samples, taken with various constants in force, so "
                         "they would give wrong ones: move profiles with tare export");
    if (!tare_layout_has_times(layout))
        return tare_fail(err, TARE_ERR_INVALID,
                         "column %zu, '%s', is the request, but none is the result: name one "
                         "'actual' if it holds the whole time, or 'late' if only the excess",
                         request->index + 1, request->name);
    const bool has_request =
        request->present ? check_column(request, NULL) == TARE_OK : request_given;
    const bool by_actual =
        actual->present && (!late->present || late->content > TARE_HOLDS_MINIMA ||
                            (has_request && check_column(actual, NULL) == TARE_OK));
    layout->measured = by_actual ? TARE_COLUMN_ACTUAL : TARE_COLUMN_LATE;
    request->present &= has_request || by_actual;
    if (request->present && check_column(request, err) != TARE_OK)
        return err->status;
    return check_column(&layout->columns[layout->measured], err);
}

bool tare_is_labelled_value(struct tare_span line)
{
    while (line.at < line.end) {
        const size_t rank = find_name(tare_cell_word(&line));
        if (rank == TARE_COUNT(column_names) || column_names[rank].role > TARE_COLUMN_LATE)
            continue;
        struct tare_span rest = line, unit;
        while (rest.at < rest.end && tare_is_one_of(*rest.at, "_ ([")) /* "actual (us): 317" */
            rest.at++;
        const char *next = rest.at;
        unit = tare_cell_word(&rest);
        rest.at = unit.at == next && tare_unit_ns(unit) ? unit.end : next;
        while (rest.at < rest.end && tare_is_one_of(*rest.at, " )]"))
            rest.at++;
        struct tare_decimal number;
        if (rest.at < rest.end && tare_is_one_of(*rest.at++, ":=") &&
            tare_decimal_read(tare_span_token(&rest), '.', 1, &number))
            return true;
    }
    return false;
}
