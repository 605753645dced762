#include "sheet.h"

#include <inttypes.h>
#include <stdlib.h>

#include "decimal.h"
#include "saleae.h"
#include "table.h"

/* Lines in which a header is looked for, and lines after it in which a row must fit. */
#define SEARCH_LINES 500
#define PATIENCE_LINES 4
#define TEXT_MAX 16384

struct tare_sheet {
    struct tare_intake *intake;
    enum {
        NOTHING,
        TABLE,
        CAPTURE
    } kind;
    int search_lines;
    bool past_comments;

    /* The header that waits for a row to fit it. */
    int patience;
    int64_t header_line, misfit_line; /* A line of figures between it and that row. */
    struct tare_layout layout;
    size_t header_length;
    char header[TEXT_MAX];

    size_t unfinished_length; /* A row with a line break inside quotes. */
    char unfinished[TEXT_MAX];
    struct tare_cells cells, header_cells;
    struct tare_table table;
    struct tare_saleae saleae;
};

struct tare_sheet *tare_sheet_open(struct tare_intake *intake)
{
    struct tare_sheet *sheet = tare_intake_alloc(intake, sizeof *sheet);
    if (sheet) {
        sheet->intake = intake;
        sheet->search_lines = SEARCH_LINES;
    }
    return sheet;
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
static bool is_in_log(const struct tare_sheet *sheet)
{
    return sheet->kind == NOTHING && sheet->intake->report->format &&
           sheet->layout.separator == TARE_BY_SPACE;
}

static void start_table(struct tare_sheet *sheet)
{
    tare_table_end(&sheet->table, false);
    memset(&sheet->table, 0, offsetof(struct tare_table, groups));
    sheet->table.intake = sheet->intake;
    sheet->table.layout = sheet->layout;
    sheet->kind = TABLE;
    sheet->patience = 0;
}

static void start_capture(struct tare_sheet *sheet)
{
    struct tare_layout same;
    tare_layout_read((struct tare_span){sheet->header, sheet->header + sheet->header_length},
                     &sheet->header_cells, &same);
    tare_saleae_start(&sheet->saleae, sheet->intake, &sheet->layout, &sheet->header_cells,
                      &sheet->cells);
    sheet->kind = CAPTURE;
    sheet->patience = 0;
}

static bool try_header(struct tare_sheet *sheet, const struct tare_line *line)
{
    struct tare_layout layout;
    size_t length = tare_span_length(line->text);
    if (length > TEXT_MAX || !tare_layout_read(line->text, &sheet->header_cells, &layout))
        return false;
    memcpy(sheet->header, line->text.at, length);
    sheet->header_length = length;
    sheet->header_line = line->number;
    sheet->misfit_line = 0;
    sheet->layout = layout;
    sheet->patience = PATIENCE_LINES;
    return true;
}

/* A first line of two numbers is a request and an actual time; with --request, so is one. */
static void try_without_header(struct tare_sheet *sheet, const struct tare_line *line)
{
    const struct tare_cells *cells = &sheet->cells;
    for (const char *separator = "\t;, "; *separator; separator++) {
        tare_cells_split(line->text, *separator, &sheet->cells);
        bool pair = cells->count == 2 && is_number(cells->items[1]);
        bool lone = cells->count == 1 && *separator == ' ' && sheet->intake->options->request_ns;
        if (!(pair || lone) || !is_number(cells->items[0]))
            continue;
        sheet->layout = (struct tare_layout){.separator = *separator, .column_count = cells->count};
        sheet->layout.columns[TARE_COLUMN_REQUEST].present = pair;
        sheet->layout.columns[TARE_COLUMN_ACTUAL] =
            (struct tare_column){.present = true, .index = pair};
        tare_intake_warn(
            sheet->intake, "the table has no header: %s",
            pair ? "its first column is taken for the request, its second for the actual time"
                 : "its column is taken for the actual time");
        start_table(sheet);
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
static bool take_units(struct tare_sheet *sheet, const struct tare_line *line)
{
    struct tare_layout own;
    bool heads = tare_layout_read(line->text, &sheet->header_cells, &own) &&
                 (tare_layout_has_times(&own) || !own.columns[TARE_COLUMN_TIME].contested);
    return !heads && tare_layout_read_units(&sheet->layout, &sheet->cells);
}

/* True if the line is a row of units under the header. */
static bool try_first_row(struct tare_sheet *sheet, const struct tare_line *line)
{
    const struct tare_layout *layout = &sheet->layout;
    sheet->patience--;
    tare_cells_split(line->text, layout->separator, &sheet->cells);
    if (is_padded_bin(line->text))
        return false;
    if (sheet->kind == NOTHING && tare_saleae_fits(layout, &sheet->cells) && !is_in_log(sheet) &&
        !(tare_layout_has_times(layout) && layout->columns[TARE_COLUMN_TIME].index)) {
        start_capture(sheet);
    } else if (fits_table(layout, &sheet->cells) && !is_in_log(sheet)) {
        start_table(sheet);
    } else {
        bool units = take_units(sheet, line);
        if (!units && has_digit(line->text))
            sheet->misfit_line = line->number;
        return units;
    }
    if (sheet->misfit_line)
        tare_intake_drop(sheet->intake, sheet->misfit_line, "it does not fit the header");
    return false;
}

/* A rule under a header, or a row of bare separators. */
static bool is_ornament(struct tare_span text)
{
    while (text.at < text.end && !tare_is_word(*text.at) && (unsigned char)*text.at < 0x80)
        text.at++;
    return text.at == text.end;
}

/* Returns false while the row has a quote that is still open. */
static bool split_row(struct tare_sheet *sheet, const struct tare_line *line, char separator)
{
    size_t length = tare_span_length(line->text), held = sheet->unfinished_length;
    struct tare_span text = line->text;
    bool fits = length < TEXT_MAX - held;
    if (held && !fits)
        tare_intake_fail(sheet->intake, TARE_ERR_INVALID,
                         "a quote before line %" PRId64 " is never closed", line->number);
    if (held && fits)
        text = (struct tare_span){sheet->unfinished,
                                  mempcpy(sheet->unfinished + held, text.at, length)};
    tare_cells_split(text, separator, &sheet->cells);
    sheet->unfinished_length = 0;
    if (!sheet->cells.open_quote || !fits)
        return true;
    memmove(sheet->unfinished, text.at, tare_span_length(text));
    sheet->unfinished_length = tare_span_length(text) + 1;
    sheet->unfinished[tare_span_length(text)] = ' ';
    return false;
}

static bool starts_with_digit(struct tare_span text)
{
    return text.at < text.end && tare_is_digit(*text.at);
}

/* A line with no time in it may head another table, or be a remark or part of a log. */
static bool read_table_line(struct tare_sheet *sheet, const struct tare_line *line)
{
    const struct tare_layout *layout = &sheet->table.layout;
    const struct tare_cells *cells = &sheet->cells;
    if (!split_row(sheet, line, layout->separator))
        return true;
    const struct tare_column *request = &layout->columns[TARE_COLUMN_REQUEST];
    bool is_row = (request->present && starts_with_digit(tare_cell(cells, request->index))) ||
                  has_a_time(layout, cells);
    if (!is_row && try_header(sheet, line))
        return false;
    if (!is_row && cells->count != layout->column_count && !starts_with_digit(line->text))
        return false;
    tare_table_row(&sheet->table, line, cells);
    return is_row;
}

static void search(struct tare_sheet *sheet, const struct tare_line *line)
{
    sheet->search_lines--;
    if (!sheet->past_comments && !sheet->intake->report->format && !is_padded_bin(line->text))
        try_without_header(sheet, line);
    sheet->past_comments |= *line->text.at != '#';
    if (sheet->kind == NOTHING)
        try_header(sheet, line);
}

bool tare_sheet_line(struct tare_sheet *sheet, const struct tare_line *line)
{
    if ((sheet->kind == NOTHING && !sheet->search_lines) ||
        (is_ornament(line->text) && !sheet->unfinished_length))
        return false;
    if (sheet->patience && try_first_row(sheet, line))
        return false;
    if (sheet->kind == NOTHING)
        search(sheet, line);
    if (sheet->kind == TABLE)
        return read_table_line(sheet, line);
    if (sheet->kind != CAPTURE || !has_digit(line->text))
        return false;
    tare_cells_split(line->text, sheet->saleae.layout.separator, &sheet->cells);
    tare_saleae_row(&sheet->saleae, line, &sheet->cells);
    return true;
}

/* A header that no row fitted is the best clue to a file of no known format. */
static void explain_header(const struct tare_sheet *sheet)
{
    if (sheet->layout.separator == TARE_BY_SPACE)
        return;
    tare_intake_fail(sheet->intake, TARE_ERR_INVALID,
                     "line %" PRId64 " looks like the header of %s", sheet->header_line,
                     tare_layout_has_times(&sheet->layout)
                         ? "a table, but no row of times follows"
                         : "a capture, but no row of a time and levels of 0 or 1 follows; a table "
                           "needs columns named requested and actual");
}

void tare_sheet_close(struct tare_sheet *sheet)
{
    if (!sheet)
        return;
    if (sheet->unfinished_length)
        tare_intake_warn(sheet->intake, "the table ends inside quotes: what follows the last "
                                        "opening quote was dropped");
    if (sheet->kind == TABLE)
        tare_table_end(&sheet->table, true);
    else if (sheet->kind == CAPTURE)
        tare_saleae_end(&sheet->saleae);
    else if (sheet->header_line && !sheet->intake->report->format)
        explain_header(sheet);
    free(sheet);
}
