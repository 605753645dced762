#include "table.h"

#include <inttypes.h>

#define FORMAT "table"
/* Just below 16 bits of microseconds. */
#define WRAPPED_LEAST_NS 65000000

void tare_table_start(struct tare_table *table, struct tare_parser *parser,
                      const struct tare_layout *layout)
{
    memset(table, 0, offsetof(struct tare_table, groups));
    table->parser = parser;
    table->layout = *layout;
    table->marks.separator = layout->separator;
    /* Beside actual times or minima, a count numbers the rows, or says what they sum up. */
    if ((layout->measured == TARE_COLUMN_ACTUAL && layout->columns[TARE_COLUMN_REQUEST].present) ||
        layout->columns[layout->measured].content == TARE_HOLDS_MINIMA)
        table->layout.columns[TARE_COLUMN_COUNT].present = false;
    tare_parser_recognise(parser, FORMAT);
}

static struct tare_span cell_of(const struct tare_table *table, const struct tare_table_row *row,
                                enum tare_role role)
{
    const struct tare_column *column = &table->layout.columns[role];
    return column->present ? tare_cell(row->cells, column->index) : tare_span_of("");
}

static bool holds_minima(const struct tare_table *table)
{
    return table->layout.columns[table->layout.measured].content == TARE_HOLDS_MINIMA;
}

/* What must be taken off a lateness that is a small negative number printed without a sign. It
 * may have been divided into a larger unit since. 16 bits of nanoseconds are a usual lateness. */
static int64_t wrap_ns(int64_t late_ns, int64_t unit_ns)
{
    for (int64_t span = INT64_C(1) << 32; late_ns > span / 2 && span < INT64_C(1) << 52;
         span *= 1000)
        if (late_ns < span && late_ns > span - span / 256)
            return span;
    const int64_t span = unit_ns << 16;
    return unit_ns > 1 && late_ns < span && late_ns > span - span / 256 && late_ns % unit_ns == 0
               ? span
               : 0;
}

static void warn_wrapped(struct tare_parser *parser)
{
    tare_parser_warn(parser, "the table has negative numbers that wrapped around, as an unsigned "
                             "type prints them: they are read as timers that fired early");
}

/* A unit in the cell goes before that in the header, and that before the option. */
static bool read_time(struct tare_table *table, struct tare_table_row *row, enum tare_role role,
                      struct tare_decimal *number)
{
    struct tare_parser *parser = table->parser;
    const struct tare_column *column = &table->layout.columns[role];
    const struct tare_span text = cell_of(table, row, role);
    const char shown = table->marks.shown;
    const char mark = shown ? shown : tare_marks_choose(parser, &table->marks, text);
    const bool is_late = role == TARE_COLUMN_LATE || role == TARE_COLUMN_LATE_MAX;
    int64_t unit_ns = column->unit_ns ? column->unit_ns : parser->unit_ns;
    bool good = tare_decimal_read(text, mark, unit_ns, number);
    if (good && number->end < text.end) {
        unit_ns = tare_decimal_unit_ns(text, number);
        good = unit_ns && tare_decimal_read(text, mark, unit_ns, number);
    } else if (!good && is_late && (good = tare_decimal_wrapped(text, unit_ns, number))) {
        warn_wrapped(parser);
    }
    if (!good || (!is_late && number->value < 0)) {
        tare_parser_drop(parser, row->line->number, "'%.*s' in column %zu is no time",
                         TARE_SPAN_ARGS(text), column->index + 1);
        return false;
    }
    if (!unit_ns) {
        table->unitless_column = table->need ? table->unitless_column : column->index;
        table->need = TARE_NEEDS_TIME_UNIT;
        return false;
    }
    if (number->value > WRAPPED_LEAST_NS && role != TARE_COLUMN_REQUEST &&
        wrap_ns(number->value, is_late ? unit_ns : 1)) {
        number->value -= wrap_ns(number->value, unit_ns);
        warn_wrapped(parser);
    }
    if (!shown)
        tare_marks_learn(parser, &table->marks, row->line->number, role, text, number);
    if (column->index + 1 == table->layout.column_count && role <= TARE_COLUMN_LATE) {
        row->last = *number;
        row->last_role = role;
        row->last_length = tare_span_length(text);
    }
    return true;
}

static bool read_times(struct tare_table *table, struct tare_table_row *row)
{
    const enum tare_role measured = table->layout.measured;
    const int64_t option_ns = table->parser->options->request_ns;
    struct tare_decimal request = {.value = option_ns ? option_ns : TARE_UNMEASURED}, result;
    if (table->layout.columns[TARE_COLUMN_REQUEST].present &&
        (measured == TARE_COLUMN_ACTUAL ||
         tare_span_length(cell_of(table, row, TARE_COLUMN_REQUEST))) &&
        !read_time(table, row, TARE_COLUMN_REQUEST, &request))
        return false;
    if (measured == TARE_COLUMN_ACTUAL && request.value == TARE_UNMEASURED) {
        table->need = TARE_NEEDS_REQUEST;
        return false;
    }
    if (!read_time(table, row, measured, &result))
        return false;
    row->request_ns = request.value;
    row->late_ns = result.value;
    if (measured == TARE_COLUMN_ACTUAL) {
        if (!table->marks.shown)
            tare_marks_compare(&table->marks, &request, &result);
        row->late_ns -= request.value;
    } else {
        table->unlike_actual |= result.value < request.value || result.value / 2 >= request.value;
    }
    return true;
}

/* TARE_UNMEASURED if the row does not give it. */
static int64_t read_max_ns(struct tare_table *table, struct tare_table_row *row)
{
    const bool by_actual = table->layout.measured == TARE_COLUMN_ACTUAL;
    const enum tare_role role = by_actual ? TARE_COLUMN_ACTUAL_MAX : TARE_COLUMN_LATE_MAX;
    struct tare_column *column = &table->layout.columns[role];
    struct tare_decimal max;
    if (!column->unit_ns)
        column->unit_ns = table->layout.columns[table->layout.measured].unit_ns;
    if (!column->present || column->rival || !read_time(table, row, role, &max))
        return TARE_UNMEASURED;
    max.value -= by_actual ? row->request_ns : 0;
    return max.value < row->late_ns ? TARE_UNMEASURED : max.value;
}

static bool read_count(struct tare_table *table, const struct tare_table_row *row, int64_t *count)
{
    const struct tare_column *column = &table->layout.columns[TARE_COLUMN_COUNT];
    const struct tare_span text = tare_cell(row->cells, column->index);
    struct tare_decimal number;
    if (!tare_decimal_read(text, '\0', 1, &number) || number.end != text.end || number.value < 0) {
        tare_parser_drop(table->parser, row->line->number, "'%.*s' in column %zu is no count",
                         TARE_SPAN_ARGS(text), column->index + 1);
        return false;
    }
    *count = number.value;
    return true;
}

/* Row numbers rise, and may start again. A histogram's bins rise. */
static void note_order(struct tare_table *table, int64_t count, int64_t late_ns)
{
    const int64_t step = count - table->count;
    if (table->shape.rows == 2)
        table->count_step = step;
    if (table->shape.rows > 1) {
        table->bins_fall |= late_ns <= table->late_ns;
        table->counts_fall |= step <= 0 && !(count <= 1 && table->bins_fall);
        table->counts_uneven |= step != table->count_step;
    }
    table->count = count;
    table->late_ns = late_ns;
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

static struct tare_table_group *find_group(struct tare_table *table,
                                           const struct tare_table_row *row)
{
    const struct tare_column *columns = table->layout.columns;
    if (table->group_count && !columns[TARE_COLUMN_BOARD].present &&
        !columns[TARE_COLUMN_METRIC].present)
        return table->groups;
    const struct tare_span cell = cell_of(table, row, TARE_COLUMN_BOARD);
    const struct tare_span kind = cell_of(table, row, TARE_COLUMN_METRIC);
    const enum tare_metric metric = read_metric(table, kind);
    if (metric == TARE_METRICS) {
        tare_parser_drop(table->parser, row->line->number, "'%.*s' is neither set nor sleep",
                         TARE_SPAN_ARGS(kind));
        return NULL;
    }
    for (size_t i = 0; i < table->group_count; i++)
        if (tare_span_is(cell, table->groups[i].reading.board) &&
            table->groups[i].reading.metric == metric)
            return &table->groups[i];

    struct tare_table_group *group = &table->groups[table->group_count];
    char board[TARE_NAME_SIZE];
    tare_span_copy(board, sizeof board, cell);
    if (!tare_span_is(cell, board))
        tare_parser_fail(table->parser, TARE_ERR_INVALID,
                         "line %" PRId64 ": the board's name is too long, or is not text",
                         row->line->number);
    if (table->group_count == TARE_TABLE_GROUPS_MAX)
        tare_parser_fail(table->parser, TARE_ERR_TOO_LARGE,
                         "the table has more than %d pairs of board and metric",
                         TARE_TABLE_GROUPS_MAX);
    if (tare_parser_stopped(table->parser))
        return NULL;
    table->group_count++;
    *group = (struct tare_table_group){.max_ns = -TARE_FIGURE_MAX_NS};
    tare_reading_init(&group->reading, FORMAT, metric);
    TARE_TEXT_SET(group->reading.board, board);
    return group;
}

static bool is_summary(struct tare_table *table, const struct tare_cells *cells)
{
    const struct tare_span first = tare_cell(cells, 0);
    if (!table->shape.rows)
        table->is_numbered = first.at < first.end && tare_is_digit(*first.at);
    for (size_t i = 0; i < cells->count; i++) {
        struct tare_span cell = cells->items[i];
        if (cell.at == cell.end || !tare_is_letter(*cell.at))
            continue;
        if (i == 0 && table->is_numbered) /* Such as "Std. dev." under the row numbers. */
            return tare_cell_has(cell, "total sum mean average avg median min max minimum maximum "
                                       "std stdev stddev sd jitter count samples n p percentile");
        return tare_span_among(cell, "total sum mean average avg median min max");
    }
    return false;
}

/* A remark may stand past the last heading, but a number there has pushed others out of place.
 * Between spaces, so has a cell that is missing. */
static bool is_shifted(const struct tare_layout *layout, const struct tare_cells *cells)
{
    for (size_t i = layout->column_count; i < cells->count; i++)
        if (cells->items[i].at < cells->items[i].end && tare_is_digit(*cells->items[i].at))
            return true;
    if (layout->separator == TARE_BY_SPACE)
        return cells->count < layout->column_count;
    return cells->count > layout->column_count && layout->separator == ',';
}

void tare_table_row(struct tare_table *table, const struct tare_line *line,
                    const struct tare_cells *cells)
{
    struct tare_parser *parser = table->parser;
    struct tare_table_row row = {.line = line, .cells = cells, .last_role = TARE_ROLES};
    const struct tare_layout *layout = &table->layout;
    if (is_shifted(layout, cells)) {
        tare_parser_drop(parser, line->number, "it has %zu cells under %zu headings%s",
                         cells->count, layout->column_count,
                         layout->separator == ',' ? " (a comma in a number needs "
                                                    "quotes, or another separator)"
                                                  : "");
        return;
    }
    if (is_summary(table, cells)) {
        tare_parser_drop(parser, line->number, "it sums up other rows");
        return;
    }
    const bool counted = layout->columns[TARE_COLUMN_COUNT].present;
    int64_t count = 0;
    if (!read_times(table, &row) || (counted && !read_count(table, &row, &count)) ||
        !tare_row_is_whole(parser, &table->shape, &row,
                           line->open ? tare_marks_choose(parser, &table->marks, tare_span_of(""))
                                      : '.'))
        return;
    struct tare_table_group *group = find_group(table, &row);
    if (!group)
        return;
    tare_reading_add(parser, &group->reading, row.request_ns, row.late_ns);
    if (holds_minima(table)) {
        const int64_t max_ns = read_max_ns(table, &row);
        if (max_ns == TARE_UNMEASURED ||
            (group->max_ns != TARE_UNMEASURED && max_ns > group->max_ns))
            group->max_ns = max_ns;
    } else if (counted) {
        note_order(table, count, row.late_ns);
        tare_parser_count(parser, &group->bins, row.late_ns, count);
    }
}

/* Fails the pass if it cannot tell counts from row numbers. */
static bool is_histogram(const struct tare_table *table)
{
    const struct tare_column *column = &table->layout.columns[TARE_COLUMN_COUNT];
    if (!column->present)
        return false;
    const bool either_name = tare_cell_has(tare_span_of(column->name), "count samples");
    const bool like_bins = !table->bins_fall && (table->shape.rows > 1 || table->count > 1);
    const bool like_numbers = !table->counts_fall && (table->bins_fall || !table->counts_uneven) &&
                              (table->shape.rows > 1 || table->count <= 1);
    if (column->rival)
        tare_parser_fail(table->parser, TARE_ERR_INVALID,
                         "column %zu, '%s', and column %zu both hold counts: keep one",
                         column->index + 1, column->name, column->rival + 1);
    else if (either_name && like_bins == like_numbers)
        tare_parser_fail(table->parser, TARE_ERR_INVALID,
                         "column %zu, '%s', could number the rows or count samples: name it "
                         "'index' or 'frequency'",
                         column->index + 1, column->name);
    return !either_name || like_bins;
}

static void explain(const struct tare_table *table)
{
    struct tare_parser *parser = table->parser;
    const struct tare_column *columns = table->layout.columns, *late = &columns[TARE_COLUMN_LATE];
    tare_marks_judge(parser, &table->marks);
    if (table->layout.measured == TARE_COLUMN_LATE && !table->unlike_actual &&
        table->shape.rows > 1 && tare_cell_has(tare_span_of(late->name), "latency"))
        tare_parser_fail(parser, TARE_ERR_INVALID,
                         "column %zu, '%s', is a little above each request: name it 'actual' if "
                         "it holds the whole time, or 'late' if only the excess",
                         late->index + 1, late->name);
    for (enum tare_role role = 0; role <= TARE_COLUMN_LATE; role++)
        if (columns[role].unit_ns && parser->unit_ns && columns[role].unit_ns != parser->unit_ns)
            tare_parser_warn(parser, "--time-unit is not used where the header states a unit");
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

/* Rows of minima or of bins give a summary, but no list of samples. */
static void submit(struct tare_table *table, struct tare_table_group *group, bool histogram)
{
    struct tare_reading *reading = &group->reading;
    if (holds_minima(table)) {
        reading->lateness.count = TARE_UNMEASURED;
        reading->lateness.min_ns = reading->tally.min_ns;
        reading->lateness.max_ns = group->max_ns;
    }
    if (histogram || holds_minima(table)) {
        tare_reading_free(reading);
        reading->tally = group->bins;
    } else {
        tare_tally_free(&group->bins);
    }
    tare_reading_submit(table->parser, reading);
}

void tare_table_end(struct tare_table *table, bool last)
{
    if (last || table->layout.columns[TARE_COLUMN_REQUEST].present)
        ask(table);
    else if (table->need)
        tare_parser_warn(table->parser,
                         "rows above the table are left out: they lack a unit or a request");
    if (!table->group_count)
        return;
    table->parser->runs++;
    explain(table);
    const bool histogram = is_histogram(table);
    for (size_t i = 0; i < table->group_count; i++)
        submit(table, &table->groups[i], histogram);
    table->group_count = 0;
}
