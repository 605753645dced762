#include "finder.h"

#include <inttypes.h>
#include <stdlib.h>

#include "captures.h"
#include "row_kind.h"
#include "table.h"

/* Lines in which a header is looked for, and lines after it in which a row must fit. */
#define SEARCH_LINES 500
#define FIRST_ROW_LINES 4
#define TEXT_MAX 16384

struct tare_finder {
    struct tare_parser *parser;
    enum {
        NOTHING,
        TABLE,
        CAPTURE
    } kind;
    int search_lines;
    bool past_comments;
    int64_t remark_line;     /* One since the table's last row, or 0. */
    int64_t end_line;        /* What ended the table, or 0. */
    struct tare_error fault; /* Why the first table that could not be read was not. */
    int64_t labelled_line;   /* The first that has a time after its name. */

    /* The header that waits for a row to fit it. */
    int rows_to_try;
    int64_t header_line, skipped_line; /* A line of figures between it and that row. */
    struct tare_layout layout;
    size_t header_length;
    char header[TEXT_MAX];

    size_t unfinished_length; /* A row with a line break inside quotes. */
    char unfinished[TEXT_MAX];
    struct tare_cells cells, header_cells;
    struct tare_table table;
    struct tare_saleae saleae;
};

struct tare_finder *tare_finder_open(struct tare_parser *parser)
{
    struct tare_finder *finder = tare_parser_alloc(parser, sizeof *finder);
    if (finder) {
        finder->parser = parser;
        finder->search_lines = SEARCH_LINES;
    }
    return finder;
}

/* In a log, a line divided by spaces is prose, and one divided by bars is a tool's own heading. */
static bool is_in_log(const struct tare_finder *finder)
{
    const struct tare_layout *layout = &finder->layout;
    const bool has_both =
        layout->columns[TARE_COLUMN_REQUEST].present && tare_layout_has_times(layout);
    return finder->kind == NOTHING && finder->parser->report->format &&
           (layout->separator == TARE_BY_SPACE || (layout->separator == '|' && !has_both));
}

static struct tare_span header_text(const struct tare_finder *finder)
{
    return (struct tare_span){finder->header, finder->header + finder->header_length};
}

/* The header that waits is given up. Any rows under it are not those of a table above. */
static void pass_over_table(struct tare_finder *finder, const char *why)
{
    if (finder->fault.status == TARE_OK)
        tare_fail(&finder->fault, TARE_ERR_INVALID, "the table at line %" PRId64 " is not read: %s",
                  finder->header_line, why);
    finder->rows_to_try = 0;
    finder->end_line = finder->end_line ? finder->end_line : finder->header_line;
}

static bool start_table(struct tare_finder *finder)
{
    struct tare_error err;
    if (tare_layout_check(&finder->layout, finder->parser->options->request_ns, &err) != TARE_OK) {
        pass_over_table(finder, err.text);
        return false;
    }
    tare_table_end(&finder->table, false);
    tare_table_start(&finder->table, finder->parser, &finder->layout);
    finder->kind = TABLE;
    finder->rows_to_try = 0;
    finder->end_line = finder->remark_line = 0;
    return true;
}

static void start_capture(struct tare_finder *finder)
{
    struct tare_layout same;
    tare_layout_read(header_text(finder), &finder->header_cells, &same);
    tare_saleae_start(&finder->saleae, finder->parser, &finder->layout, &finder->header_cells,
                      &finder->cells);
    finder->kind = CAPTURE;
    finder->rows_to_try = 0;
}

static bool try_header(struct tare_finder *finder, const struct tare_line *line)
{
    struct tare_layout layout;
    size_t length = tare_span_length(line->text);
    if (length > TEXT_MAX || !tare_layout_read(line->text, &finder->header_cells, &layout))
        return false;
    memcpy(finder->header, line->text.at, length);
    finder->header_length = length;
    finder->header_line = line->number;
    finder->skipped_line = 0;
    finder->layout = layout;
    finder->rows_to_try = FIRST_ROW_LINES;
    return true;
}

/* Two numbers are a request and an actual time. With --request, one number is an actual time. */
static void try_without_header(struct tare_finder *finder, const struct tare_line *line)
{
    const struct tare_cells *cells = &finder->cells;
    for (const char *separator = "\t;, "; *separator; separator++) {
        tare_cells_split(line->text, *separator, &finder->cells);
        bool pair = cells->count == 2 && tare_is_number(cells->items[1]);
        bool lone = cells->count == 1 && *separator == ' ' && finder->parser->options->request_ns;
        if (!(pair || lone) || !tare_is_number(cells->items[0]))
            continue;
        finder->layout =
            (struct tare_layout){.separator = *separator, .column_count = cells->count};
        finder->layout.columns[TARE_COLUMN_REQUEST].present = pair;
        finder->layout.columns[TARE_COLUMN_ACTUAL] =
            (struct tare_column){.present = true, .index = pair};
        tare_parser_warn(
            finder->parser, "the table has no header: %s",
            pair ? "its first column is taken for the request, its second for the actual time"
                 : "its column is taken for the actual time");
        start_table(finder);
        return;
    }
}

static bool has_digit(struct tare_span text)
{
    while (text.at < text.end && !tare_is_digit(*text.at))
        text.at++;
    return text.at < text.end;
}

/* A line with units may be the real header, under a title: then it is no row of units. */
static bool take_units(struct tare_finder *finder, const struct tare_line *line)
{
    struct tare_layout own;
    bool heads = tare_layout_read(line->text, &finder->header_cells, &own) &&
                 (tare_layout_has_times(&own) || !own.columns[TARE_COLUMN_TIME].rival);
    return !heads && tare_layout_read_units(&finder->layout, &finder->cells);
}

/* Names under a header are its second row, or else it was only a title. */
static void take_names(struct tare_finder *finder, const struct tare_line *line)
{
    const struct tare_layout *layout = &finder->layout;
    struct tare_layout own;
    if (layout->columns[TARE_COLUMN_TIME].present && !tare_layout_has_times(layout))
        return;
    if (!tare_row_is_names(layout, line->text, &finder->header_cells))
        return;
    finder->rows_to_try = 0;
    if (layout->separator != TARE_BY_SPACE && layout->columns[TARE_COLUMN_REQUEST].present &&
        tare_layout_has_times(layout) &&
        !(tare_layout_read(line->text, &finder->header_cells, &own) &&
          tare_layout_check(&own, true, NULL) == TARE_OK))
        pass_over_table(finder, "its header has two rows: give each column one name with its "
                                "unit, such as requested_us and actual_us");
}

/* True if the line is a row of units under the header. */
static bool try_first_row(struct tare_finder *finder, const struct tare_line *line)
{
    struct tare_layout *layout = &finder->layout, lone;
    finder->rows_to_try--;
    tare_row_split(line->text, layout, &finder->cells);
    if (tare_is_padded_bin(line->text))
        return false;
    if (layout->separator == TARE_BY_SPACE && layout->column_count > 1 &&
        tare_is_number(line->text) && finder->cells.count == 1 &&
        tare_layout_read_lone(header_text(finder), &finder->header_cells, &lone))
        *layout = lone;
    if (finder->kind == NOTHING && tare_saleae_fits(layout, &finder->cells) && !is_in_log(finder) &&
        !(tare_layout_has_times(layout) && layout->columns[TARE_COLUMN_TIME].index)) {
        start_capture(finder);
    } else if (tare_row_fits(layout, &finder->cells) && !is_in_log(finder)) {
        if (!start_table(finder))
            return false;
    } else if (take_units(finder, line)) {
        return true;
    } else {
        take_names(finder, line);
        if (has_digit(line->text))
            finder->skipped_line = line->number;
        return false;
    }
    if (finder->skipped_line)
        tare_parser_drop(finder->parser, finder->skipped_line, "it does not fit the header");
    return false;
}

/* Returns false while the row has a quote that is still open. */
static bool split_row(struct tare_finder *finder, const struct tare_line *line)
{
    size_t length = tare_span_length(line->text), held = finder->unfinished_length;
    struct tare_span text = line->text;
    bool fits = length < TEXT_MAX - held;
    if (held && !fits)
        tare_parser_fail(finder->parser, TARE_ERR_INVALID,
                         "a quote before line %" PRId64 " is never closed", line->number);
    if (held && fits)
        text = (struct tare_span){finder->unfinished,
                                  mempcpy(finder->unfinished + held, text.at, length)};
    tare_row_split(text, &finder->table.layout, &finder->cells);
    finder->unfinished_length = 0;
    if (!finder->cells.open_quote || !fits)
        return true;
    memmove(finder->unfinished, text.at, tare_span_length(text));
    finder->unfinished_length = tare_span_length(text) + 1;
    finder->unfinished[tare_span_length(text)] = ' ';
    return false;
}

static bool starts_with_digit(struct tare_span text)
{
    return text.at < text.end && tare_is_digit(*text.at);
}

/* Names, or a title such as "Code size:", start something else. Other remarks do not. */
static bool ends_table(struct tare_finder *finder, struct tare_span text)
{
    return text.end[-1] == ':' || tare_span_starts(text, "## ") ||
           tare_row_is_names(&finder->table.layout, text, &finder->header_cells);
}

/* Under the table's end, a line is only tried as the header of another. */
static void read_line_below(struct tare_finder *finder, const struct tare_line *line)
{
    const struct tare_layout *layout = &finder->table.layout;
    tare_row_split(line->text, layout, &finder->cells);
    if (finder->cells.count == layout->column_count && tare_row_has_time(layout, &finder->cells))
        tare_parser_warn(finder->parser,
                         "the table ends at line %" PRId64 ": rows below that are read only "
                         "under a header that names times",
                         finder->end_line);
    else
        try_header(finder, line);
}

/* A line with no time in it may head another table, or be a remark or part of a log. */
static bool read_table_line(struct tare_finder *finder, const struct tare_line *line)
{
    const struct tare_layout *layout = &finder->table.layout;
    const struct tare_cells *cells = &finder->cells;
    if (!split_row(finder, line))
        return true;
    const struct tare_column *request = &layout->columns[TARE_COLUMN_REQUEST];
    const struct tare_span asked = tare_cell(cells, request->index);
    const bool is_row =
        (request->present && starts_with_digit(asked) && tare_is_digit(asked.end[-1])) ||
        tare_row_has_time(layout, cells);
    if (!is_row && ends_table(finder, line->text))
        finder->end_line = line->number;
    if (is_row && finder->remark_line && cells->count == 1 && layout->column_count > 1) {
        finder->end_line = finder->remark_line; /* That was the header of a single column. */
        return false;
    }
    finder->remark_line = is_row ? 0 : line->number;
    if (!is_row && (try_header(finder, line) || finder->end_line))
        return false;
    if (!is_row && cells->count != layout->column_count && !starts_with_digit(line->text))
        return false;
    tare_table_row(&finder->table, line, cells);
    return is_row;
}

/* In a table of one column, "1 470" could be 1470, or a row number and a time. */
static void refuse_spaced_number(struct tare_finder *finder, const struct tare_line *line)
{
    const struct tare_layout *layout =
        finder->rows_to_try ? &finder->layout : &finder->table.layout;
    if (layout->column_count != 1 || layout->separator != TARE_BY_SPACE || is_in_log(finder) ||
        (finder->end_line && !finder->rows_to_try))
        return;
    struct tare_span rest = line->text;
    tare_span_token(&rest);
    if (starts_with_digit(tare_span_trim(rest)) && tare_is_number(line->text))
        tare_parser_fail(finder->parser, TARE_ERR_INVALID,
                         "'%.*s' in line %" PRId64 " could be one number or two: take out the "
                         "space, or name both columns",
                         TARE_SPAN_ARGS(line->text), line->number);
}

static void search(struct tare_finder *finder, const struct tare_line *line)
{
    finder->search_lines--;
    if (!finder->past_comments && !finder->parser->report->format &&
        !tare_is_padded_bin(line->text))
        try_without_header(finder, line);
    finder->past_comments |= *line->text.at != '#';
    if (finder->kind == NOTHING && !try_header(finder, line) && !finder->labelled_line &&
        !finder->parser->report->format && tare_is_labelled_value(line->text))
        finder->labelled_line = line->number;
}

bool tare_finder_line(struct tare_finder *finder, const struct tare_line *line)
{
    if ((finder->kind == NOTHING && !finder->search_lines) ||
        (tare_is_ruler(line->text) && !finder->unfinished_length))
        return false;
    refuse_spaced_number(finder, line);
    if (finder->rows_to_try && try_first_row(finder, line))
        return false;
    if (finder->kind == NOTHING)
        search(finder, line);
    if (finder->kind == TABLE && !finder->end_line)
        return read_table_line(finder, line);
    if (finder->kind == TABLE)
        read_line_below(finder, line);
    if (finder->kind != CAPTURE || !has_digit(line->text))
        return false;
    tare_cells_split(line->text, finder->saleae.layout.separator, &finder->cells);
    tare_saleae_row(&finder->saleae, line, &finder->cells);
    return true;
}

/* Says why no format was found. A line with no unit in it is taken for prose, not a header. */
static void explain(const struct tare_finder *finder)
{
    const struct tare_layout *layout = &finder->layout;
    const struct tare_column *columns = layout->columns;
    const bool is_table = columns[TARE_COLUMN_ACTUAL].unit_ns ||
                          columns[TARE_COLUMN_LATE].unit_ns ||
                          (tare_layout_has_times(layout) && columns[TARE_COLUMN_REQUEST].present);
    if (finder->fault.status != TARE_OK)
        tare_parser_fail(finder->parser, TARE_ERR_INVALID, "%s", finder->fault.text);
    else if (finder->labelled_line)
        tare_parser_fail(finder->parser, TARE_ERR_INVALID,
                         "the format is not known, and labelled values such as those in line "
                         "%" PRId64 " are not read: print a header such as "
                         "requested_us,actual_us once, and then only the numbers",
                         finder->labelled_line);
    else if (layout->separator != TARE_BY_SPACE && (is_table || columns[TARE_COLUMN_TIME].unit_ns))
        tare_parser_fail(finder->parser, TARE_ERR_INVALID,
                         "line %" PRId64 " looks like the header of %s", finder->header_line,
                         is_table ? "a table, but no row of times follows"
                                  : "a capture, but no row of a time and levels of 0 or 1 follows; "
                                    "a table needs columns named requested and actual");
}

void tare_finder_close(struct tare_finder *finder)
{
    if (!finder)
        return;
    if (finder->unfinished_length)
        tare_parser_warn(finder->parser, "the table ends inside quotes: what follows the last "
                                         "opening quote was dropped");
    if (finder->kind == TABLE)
        tare_table_end(&finder->table, true);
    else if (finder->kind == CAPTURE)
        tare_edges_end(&finder->saleae.edges);
    if (!finder->parser->report->format && !finder->parser->passed_over)
        explain(finder);
    else if (finder->fault.status != TARE_OK)
        tare_parser_warn(finder->parser, "%s", finder->fault.text);
    free(finder);
}
