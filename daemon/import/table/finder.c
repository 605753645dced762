#include "finder.h"

#include <inttypes.h>
#include <stdlib.h>

#include "decimal.h"
#include "saleae.h"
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

static bool is_number(struct tare_span text)
{
    struct tare_decimal number;
    if (!tare_decimal_read(text, '.', 1, &number))
        return false;
    return number.end == text.end || tare_decimal_unit_ns(text, &number);
}

/* cyclictest's histogram is not a table of samples, whatever stands above it. */
static bool is_padded_bin(struct tare_span text)
{
    struct tare_span first = tare_span_token(&text);
    return tare_span_length(first) == 6 && *first.at == '0' && tare_is_digit(first.at[1]);
}

static bool has_a_time(const struct tare_layout *layout, const struct tare_cells *cells)
{
    for (enum tare_role role = 0; role <= TARE_COLUMN_LATE; role++)
        if (layout->columns[role].present &&
            is_number(tare_cell(cells, layout->columns[role].index)))
            return true;
    return false;
}

/* Under a sentence, a line of a log may have a number in the right place, but also words. */
static bool fits_table(const struct tare_layout *layout, const struct tare_cells *cells)
{
    if (!tare_layout_has_times(layout) || !has_a_time(layout, cells))
        return false;
    if (layout->separator != TARE_BY_SPACE)
        return true;
    for (enum tare_role role = 0; role <= TARE_COLUMN_LATE; role++)
        if (layout->columns[role].present &&
            !is_number(tare_cell(cells, layout->columns[role].index)))
            return false;
    for (size_t i = 0; i < cells->count && !layout->columns[TARE_COLUMN_REQUEST].present; i++)
        if (!is_number(cells->items[i]))
            return false;
    return cells->count == layout->column_count;
}

/* There, words that only spaces divide are a sentence. */
static bool is_in_log(const struct tare_finder *finder)
{
    return finder->kind == NOTHING && finder->parser->report->format &&
           finder->layout.separator == TARE_BY_SPACE;
}

static void start_table(struct tare_finder *finder)
{
    tare_table_end(&finder->table, false);
    memset(&finder->table, 0, offsetof(struct tare_table, groups));
    finder->table.parser = finder->parser;
    finder->table.layout = finder->layout;
    finder->kind = TABLE;
    finder->rows_to_try = 0;
}

static void start_capture(struct tare_finder *finder)
{
    struct tare_layout same;
    tare_layout_read((struct tare_span){finder->header, finder->header + finder->header_length},
                     &finder->header_cells, &same);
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

/* A first line of two numbers is a request and an actual time; with --request, so is one. */
static void try_without_header(struct tare_finder *finder, const struct tare_line *line)
{
    const struct tare_cells *cells = &finder->cells;
    for (const char *separator = "\t;, "; *separator; separator++) {
        tare_cells_split(line->text, *separator, &finder->cells);
        bool pair = cells->count == 2 && is_number(cells->items[1]);
        bool lone = cells->count == 1 && *separator == ' ' && finder->parser->options->request_ns;
        if (!(pair || lone) || !is_number(cells->items[0]))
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

/* Under a title that only looks like a header, the real one has units too. */
static bool take_units(struct tare_finder *finder, const struct tare_line *line)
{
    struct tare_layout own;
    bool heads = tare_layout_read(line->text, &finder->header_cells, &own) &&
                 (tare_layout_has_times(&own) || !own.columns[TARE_COLUMN_TIME].ambiguous);
    return !heads && tare_layout_read_units(&finder->layout, &finder->cells);
}

/* True if the line is a row of units under the header. */
static bool try_first_row(struct tare_finder *finder, const struct tare_line *line)
{
    const struct tare_layout *layout = &finder->layout;
    finder->rows_to_try--;
    tare_cells_split(line->text, layout->separator, &finder->cells);
    if (is_padded_bin(line->text))
        return false;
    if (finder->kind == NOTHING && tare_saleae_fits(layout, &finder->cells) && !is_in_log(finder) &&
        !(tare_layout_has_times(layout) && layout->columns[TARE_COLUMN_TIME].index)) {
        start_capture(finder);
    } else if (fits_table(layout, &finder->cells) && !is_in_log(finder)) {
        start_table(finder);
    } else {
        bool units = take_units(finder, line);
        if (!units && has_digit(line->text))
            finder->skipped_line = line->number;
        return units;
    }
    if (finder->skipped_line)
        tare_parser_drop(finder->parser, finder->skipped_line, "it does not fit the header");
    return false;
}

/* A rule under a header, or a row of bare separators. */
static bool is_ruler(struct tare_span text)
{
    while (text.at < text.end && !tare_is_word(*text.at) && (unsigned char)*text.at < 0x80)
        text.at++;
    return text.at == text.end;
}

/* Returns false while the row has a quote that is still open. */
static bool split_row(struct tare_finder *finder, const struct tare_line *line, char separator)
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
    tare_cells_split(text, separator, &finder->cells);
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

/* A line with no time in it may head another table, or be a remark or part of a log. */
static bool read_table_line(struct tare_finder *finder, const struct tare_line *line)
{
    const struct tare_layout *layout = &finder->table.layout;
    const struct tare_cells *cells = &finder->cells;
    if (!split_row(finder, line, layout->separator))
        return true;
    const struct tare_column *request = &layout->columns[TARE_COLUMN_REQUEST];
    bool is_row = (request->present && starts_with_digit(tare_cell(cells, request->index))) ||
                  has_a_time(layout, cells);
    if (!is_row && try_header(finder, line))
        return false;
    if (!is_row && cells->count != layout->column_count && !starts_with_digit(line->text))
        return false;
    tare_table_row(&finder->table, line, cells);
    return is_row;
}

static void search(struct tare_finder *finder, const struct tare_line *line)
{
    finder->search_lines--;
    if (!finder->past_comments && !finder->parser->report->format && !is_padded_bin(line->text))
        try_without_header(finder, line);
    finder->past_comments |= *line->text.at != '#';
    if (finder->kind == NOTHING)
        try_header(finder, line);
}

bool tare_finder_line(struct tare_finder *finder, const struct tare_line *line)
{
    if ((finder->kind == NOTHING && !finder->search_lines) ||
        (is_ruler(line->text) && !finder->unfinished_length))
        return false;
    if (finder->rows_to_try && try_first_row(finder, line))
        return false;
    if (finder->kind == NOTHING)
        search(finder, line);
    if (finder->kind == TABLE)
        return read_table_line(finder, line);
    if (finder->kind != CAPTURE || !has_digit(line->text))
        return false;
    tare_cells_split(line->text, finder->saleae.layout.separator, &finder->cells);
    tare_saleae_row(&finder->saleae, line, &finder->cells);
    return true;
}

/* A header that no row fitted is the best clue to a file of no known format. */
static void explain_header(const struct tare_finder *finder)
{
    if (finder->layout.separator == TARE_BY_SPACE)
        return;
    tare_parser_fail(finder->parser, TARE_ERR_INVALID,
                     "line %" PRId64 " looks like the header of %s", finder->header_line,
                     tare_layout_has_times(&finder->layout)
                         ? "a table, but no row of times follows"
                         : "a capture, but no row of a time and levels of 0 or 1 follows; a table "
                           "needs columns named requested and actual");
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
        tare_saleae_end(&finder->saleae);
    else if (finder->header_line && !finder->parser->report->format)
        explain_header(finder);
    free(finder);
}
