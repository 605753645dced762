#include "table.h"

#include <inttypes.h>

#include "decimal.h"

#define FORMAT "table"

struct row {
    const struct tare_line *line;
    const struct tare_cells *cells;
    int64_t request_ns, late_ns;
    struct tare_decimal last; /* The number in the last column, if that is read. */
    bool last_is_read;
};

static struct tare_span cell_of(const struct tare_table *table, const struct row *row,
                                enum tare_role role)
{
    const struct tare_column *column = &table->layout.columns[role];
    return column->present ? tare_cell(row->cells, column->index) : tare_span_of("");
}

/* Where commas divide cells, a comma in a number more likely groups thousands. */
static char choose_mark(const struct tare_table *table, struct tare_span text)
{
    if (table->parser->hints.decimal_mark)
        return table->parser->hints.decimal_mark;
    if (table->shown_mark)
        return table->shown_mark;
    if (table->guessed_mark)
        return table->guessed_mark;
    return table->layout.separator != ',' && memchr(text.at, ',', tare_span_length(text)) ? ','
                                                                                          : '.';
}

static void learn_mark(struct tare_table *table, const struct row *row, struct tare_span text,
                       char used, const struct tare_decimal *number)
{
    struct tare_parser *parser = table->parser;
    if (table->shown_mark || parser->hints.decimal_mark)
        return;
    table->shown_mark = number->mark;
    if (number->mark && table->guessed_mark && number->mark != table->guessed_mark) {
        parser->hints.decimal_mark = number->mark;
        parser->read_again = true;
    }
    if (number->ambiguous && !table->guessed_mark) {
        table->guessed_mark = used;
        /* A point is in doubt only where semicolons hint at a language with decimal commas. */
        if (table->layout.separator == ';' || memchr(text.at, ',', tare_span_length(text)))
            table->guess_line = row->line->number;
    }
}

/* A unit in the cell goes before that in the header, and that before the option. */
static bool read_time(struct tare_table *table, struct row *row, enum tare_role role, int64_t *ns)
{
    struct tare_parser *parser = table->parser;
    const struct tare_column *column = &table->layout.columns[role];
    struct tare_span text = cell_of(table, row, role);
    const char mark = choose_mark(table, text);
    int64_t unit_ns = column->unit_ns ? column->unit_ns : parser->unit_ns;
    struct tare_decimal number;
    bool good = tare_decimal_read(text, mark, unit_ns, &number);
    if (good && number.end < text.end) {
        unit_ns = tare_decimal_unit_ns(text, &number);
        good = unit_ns && tare_decimal_read(text, mark, unit_ns, &number);
    }
    if (!good || (role != TARE_COLUMN_LATE && number.value < 0)) {
        tare_parser_drop(parser, row->line->number, "'%.*s' in column %zu is no time",
                         TARE_SPAN_ARGS(text), column->index + 1);
        return false;
    }
    if (!unit_ns) {
        table->unitless_column = table->need ? table->unitless_column : column->index;
        table->need = TARE_NEEDS_TIME_UNIT;
        return false;
    }
    learn_mark(table, row, text, mark, &number);
    if (column->index + 1 == table->layout.column_count) {
        row->last = number;
        row->last_is_read = true;
    }
    *ns = number.value;
    return true;
}

static bool read_times(struct tare_table *table, struct row *row)
{
    const struct tare_column *columns = table->layout.columns;
    const int64_t option_ns = table->parser->options->request_ns;
    bool has_actual = columns[TARE_COLUMN_ACTUAL].present;
    struct tare_span request = cell_of(table, row, TARE_COLUMN_REQUEST);
    row->request_ns = option_ns ? option_ns : TARE_UNMEASURED;
    if (columns[TARE_COLUMN_REQUEST].present && (has_actual || request.at < request.end) &&
        !read_time(table, row, TARE_COLUMN_REQUEST, &row->request_ns))
        return false;
    if (has_actual && row->request_ns != TARE_UNMEASURED) {
        bool good = read_time(table, row, TARE_COLUMN_ACTUAL, &row->late_ns);
        row->late_ns -= row->request_ns;
        return good;
    }
    if (columns[TARE_COLUMN_LATE].present)
        return read_time(table, row, TARE_COLUMN_LATE, &row->late_ns);
    table->need = TARE_NEEDS_REQUEST;
    return false;
}

static bool is_last(const struct tare_table *table, enum tare_role role)
{
    const struct tare_column *column = &table->layout.columns[role];
    return column->present && column->index + 1 == table->layout.column_count;
}

static size_t last_length(const struct tare_table *table, const struct row *row)
{
    return tare_span_length(tare_cell(row->cells, table->layout.column_count - 1));
}

/* A lost digit leaves a tenth of a time, or fewer decimals than all the rows before have. */
static bool looks_cut(const struct tare_table *table, const struct row *row)
{
    if (row->last.mark && row->last.mark != choose_mark(table, tare_span_of("")))
        return true;
    if (table->rows > 1 && table->last_uniform && row->last.decimals < table->last_decimals)
        return true;
    if (is_last(table, TARE_COLUMN_LATE))
        return table->rows > 1 && last_length(table, row) < table->last_shortest;
    if (row->last.decimals)
        return false;
    if (is_last(table, TARE_COLUMN_REQUEST))
        return row->late_ns / 8 >= row->request_ns && row->late_ns / 4 > table->latest_ns;
    return row->late_ns < -(row->request_ns / 2);
}

/* Many files lack the last line end, so a last row is dropped only if it looks the part. */
static bool is_whole(struct tare_table *table, const struct row *row)
{
    if (!row->line->open || !row->last_is_read || row->last.end != row->line->text.end)
        return true;
    if (looks_cut(table, row)) {
        tare_parser_drop(table->parser, row->line->number,
                         "it has no line end, and seems cut inside a number");
        return false;
    }
    if (!table->rows || row->last.decimals < table->last_decimals ||
        (is_last(table, TARE_COLUMN_LATE) && last_length(table, row) < table->last_longest))
        tare_parser_warn(table->parser,
                         "line %" PRId64 " has no line end, and is taken to be whole",
                         row->line->number);
    return true;
}

static void note_row(struct tare_table *table, const struct row *row)
{
    size_t length = last_length(table, row);
    bool first = table->rows++ == 0;
    table->last_uniform =
        first || (table->last_uniform && row->last.decimals == table->last_decimals);
    table->last_decimals = row->last.decimals;
    if (first || length < table->last_shortest)
        table->last_shortest = length;
    if (length > table->last_longest)
        table->last_longest = length;
    if (row->late_ns > table->latest_ns)
        table->latest_ns = row->late_ns;
}

/* TARE_METRICS if it is neither. */
static enum tare_metric read_metric(const struct tare_table *table, struct tare_span text)
{
    if (text.at == text.end)
        return table->parser->metric;
    if (tare_span_among(text, "set callback irq"))
        return TARE_SET;
    return tare_span_among(text, "sleep user") ? TARE_SLEEP : TARE_METRICS;
}

static struct tare_reading *find_group(struct tare_table *table, const struct row *row)
{
    struct tare_span board = cell_of(table, row, TARE_COLUMN_BOARD);
    struct tare_span kind = cell_of(table, row, TARE_COLUMN_METRIC);
    const enum tare_metric metric = read_metric(table, kind);
    if (metric == TARE_METRICS) {
        tare_parser_drop(table->parser, row->line->number, "'%.*s' is neither set nor sleep",
                         TARE_SPAN_ARGS(kind));
        return NULL;
    }
    for (size_t i = 0; i < table->group_count; i++)
        if (tare_span_is(board, table->groups[i].board) && table->groups[i].metric == metric)
            return &table->groups[i];

    char name[TARE_NAME_SIZE + 1];
    struct tare_error err;
    tare_span_copy(name, sizeof name, board);
    if (*name && tare_name_check("board", name, &err) != TARE_OK)
        tare_parser_fail(table->parser, err.status, "line %" PRId64 ": %s", row->line->number,
                         err.text);
    if (table->group_count == TARE_TABLE_GROUPS_MAX)
        tare_parser_fail(table->parser, TARE_ERR_TOO_LARGE,
                         "the table has more than %d pairs of board and metric",
                         TARE_TABLE_GROUPS_MAX);
    if (tare_parser_stopped(table->parser))
        return NULL;
    struct tare_reading *group = &table->groups[table->group_count++];
    tare_reading_init(group, FORMAT, metric);
    TARE_TEXT_SET(group->board, name);
    return group;
}

static bool is_summary(const struct tare_cells *cells)
{
    for (size_t i = 0; i < cells->count; i++)
        if (cells->items[i].at < cells->items[i].end && tare_is_letter(*cells->items[i].at))
            return tare_span_among(cells->items[i], "total sum mean average avg median min max");
    return false;
}

/* A remark may stand past the last heading, but a number there has pushed others out of place. */
static bool is_overfull(const struct tare_layout *layout, const struct tare_cells *cells)
{
    for (size_t i = layout->column_count; i < cells->count; i++)
        if (cells->items[i].at < cells->items[i].end && tare_is_digit(*cells->items[i].at))
            return true;
    return cells->count > layout->column_count && layout->separator == ',';
}

void tare_table_row(struct tare_table *table, const struct tare_line *line,
                    const struct tare_cells *cells)
{
    struct tare_parser *parser = table->parser;
    struct row row = {.line = line, .cells = cells};
    const struct tare_layout *layout = &table->layout;
    tare_parser_recognise(parser, FORMAT);
    if (is_overfull(layout, cells)) {
        tare_parser_drop(parser, line->number, "it has %zu cells under %zu headings%s",
                         cells->count, layout->column_count,
                         layout->separator == ',' ? " (decimal commas need "
                                                    "quotes, or another separator)"
                                                  : "");
        return;
    }
    if (is_summary(cells)) {
        tare_parser_drop(parser, line->number, "it sums up other rows");
        return;
    }
    if (!read_times(table, &row) || !is_whole(table, &row))
        return;
    note_row(table, &row);
    struct tare_reading *group = find_group(table, &row);
    if (group)
        tare_reading_add(parser, group, row.request_ns, row.late_ns);
}

static void explain(const struct tare_table *table)
{
    struct tare_parser *parser = table->parser;
    const struct tare_column *columns = table->layout.columns;
    if (table->guess_line && !table->shown_mark)
        tare_parser_warn(parser,
                         "numbers like the one in line %" PRId64 " could be read two ways: "
                         "'%c' is taken for the decimal mark, and '%c' to group thousands",
                         table->guess_line, table->guessed_mark,
                         table->guessed_mark == '.' ? ',' : '.');
    for (enum tare_role role = 0; role <= TARE_COLUMN_LATE; role++) {
        if (columns[role].present && columns[role].ambiguous)
            tare_parser_warn(parser,
                             "other columns are named much like column %zu, which is the "
                             "one that was read",
                             columns[role].index + 1);
        if (columns[role].unit_ns && parser->unit_ns && columns[role].unit_ns != parser->unit_ns)
            tare_parser_warn(parser, "--time-unit is not used where the header states a unit");
    }
    if (columns[TARE_COLUMN_REQUEST].present && parser->options->request_ns)
        tare_parser_warn(parser, "--request is not used: the table has the requests");
    if (!columns[TARE_COLUMN_METRIC].present)
        tare_parser_note_metric(parser);
}

static void ask(const struct tare_table *table)
{
    if (table->need == TARE_NEEDS_TIME_UNIT)
        tare_parser_ask(
            table->parser, table->need,
            "the table does not state the unit of column %zu: give --time-unit ns, us, ms or s",
            table->unitless_column + 1);
    else if (table->need)
        tare_parser_ask(table->parser, table->need,
                        "the table has actual times but no requested ones: give --request");
}

void tare_table_end(struct tare_table *table, bool last)
{
    if (last || table->layout.columns[TARE_COLUMN_REQUEST].present)
        ask(table);
    else if (table->need)
        tare_parser_warn(table->parser,
                         "rows above the table are left out: they lack a unit or a request");
    if (table->group_count) {
        table->parser->runs++;
        explain(table);
    }
    for (size_t i = 0; i < table->group_count; i++)
        tare_reading_submit(table->parser, &table->groups[i]);
    table->group_count = 0;
}
