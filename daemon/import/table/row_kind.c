#include "row_kind.h"

#include "decimal.h"

bool tare_is_number(struct tare_span text)
{
    struct tare_decimal number;
    if (!tare_decimal_read(text, '.', 1, &number))
        return tare_decimal_wrapped(text, 1, &number);
    return number.end == text.end || tare_decimal_unit_ns(text, &number);
}

bool tare_is_padded_bin(struct tare_span text)
{
    struct tare_span first = tare_span_token(&text);
    return tare_span_length(first) == 6 && *first.at == '0' && tare_is_digit(first.at[1]);
}

bool tare_row_has_time(const struct tare_layout *layout, const struct tare_cells *cells)
{
    for (enum tare_role role = 0; role <= TARE_COLUMN_LATE; role++)
        if (layout->columns[role].present &&
            tare_is_number(tare_cell(cells, layout->columns[role].index)))
            return true;
    return false;
}

/* Under a sentence, a line of a log may have a number in the right place, but also words. */
bool tare_row_fits(const struct tare_layout *layout, const struct tare_cells *cells)
{
    if (!tare_row_has_time(layout, cells))
        return false;
    if (layout->separator != TARE_BY_SPACE)
        return true;
    for (enum tare_role role = 0; role <= TARE_COLUMN_LATE; role++)
        if (layout->columns[role].present &&
            !tare_is_number(tare_cell(cells, layout->columns[role].index)))
            return false;
    const bool needs_numbers = !layout->columns[TARE_COLUMN_REQUEST].present &&
                               !layout->columns[TARE_COLUMN_BOARD].present;
    for (size_t i = 0; i < cells->count && needs_numbers; i++)
        if (!tare_is_number(cells->items[i]))
            return false;
    return cells->count == layout->column_count;
}

/* Between spaces, a cell such as "Pico W" is told by the wider gaps around it. */
void tare_row_split(struct tare_span text, const struct tare_layout *layout,
                    struct tare_cells *cells)
{
    tare_cells_split(text, layout->separator, cells);
    if (layout->separator != TARE_BY_SPACE || cells->count <= layout->column_count ||
        layout->column_count == 1)
        return;
    tare_cells_split(text, TARE_BY_GAP, cells);
    if (cells->count != layout->column_count)
        tare_cells_split(text, TARE_BY_SPACE, cells);
}

bool tare_row_is_names(const struct tare_layout *layout, struct tare_span text,
                       struct tare_cells *cells)
{
    bool is_divided = false, has_name = false;
    for (const char *separator = TARE_SEPARATORS; *separator; separator++)
        is_divided |= memchr(text.at, *separator, tare_span_length(text)) != NULL;
    text.at += *text.at == '#';
    tare_row_split(text, layout, cells);
    for (size_t i = 0; i < cells->count; i++) {
        const struct tare_span cell = cells->items[i];
        const bool is_time = i == layout->columns[TARE_COLUMN_ACTUAL].index ||
                             i == layout->columns[TARE_COLUMN_LATE].index;
        if (tare_is_number(cell) || tare_span_starts(cell, "---") ||
            (is_time && tare_span_among(cell, "n/a na nan null none - error")))
            return false;
        for (struct tare_span rest = cell; rest.at < rest.end;)
            has_name |= tare_span_length(tare_cell_word(&rest)) > 0;
    }
    return has_name && (is_divided || (layout->separator == TARE_BY_SPACE &&
                                       cells->count >= layout->column_count));
}

bool tare_is_ruler(struct tare_span text)
{
    while (text.at < text.end && !tare_is_word(*text.at) && (unsigned char)*text.at < 0x80)
        text.at++;
    return text.at == text.end;
}
