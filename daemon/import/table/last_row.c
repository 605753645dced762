#include "last_row.h"

#include <inttypes.h>

/* A number that lost a digit is a tenth of its size, or has fewer decimals than all rows above. */
static bool looks_cut(const struct tare_row_shape *shape, const struct tare_table_row *row,
                      char mark)
{
    if (row->last.mark && row->last.mark != mark)
        return true;
    if (shape->rows > 1 && shape->uniform && row->last.decimals < shape->decimals)
        return true;
    if (row->last_role == TARE_COLUMN_LATE)
        return shape->rows > 1 && row->last_length < shape->shortest;
    if (row->last.decimals)
        return false;
    if (row->last_role == TARE_COLUMN_REQUEST)
        return row->late_ns / 8 >= row->request_ns && row->late_ns / 4 > shape->latest_ns;
    return row->late_ns < -(row->request_ns / 2);
}

static void note_row(struct tare_row_shape *shape, const struct tare_table_row *row)
{
    const bool first = shape->rows++ == 0;
    shape->uniform = first || (shape->uniform && row->last.decimals == shape->decimals);
    shape->decimals = row->last.decimals;
    if (first || row->last_length < shape->shortest)
        shape->shortest = row->last_length;
    if (row->last_length > shape->longest)
        shape->longest = row->last_length;
    if (row->late_ns > shape->latest_ns)
        shape->latest_ns = row->late_ns;
}

bool tare_row_is_whole(struct tare_parser *parser, struct tare_row_shape *shape,
                       const struct tare_table_row *row, char decimal_mark)
{
    const bool open =
        row->line->open && row->last_role != TARE_ROLES && row->last.end == row->line->text.end;
    if (open && looks_cut(shape, row, decimal_mark)) {
        tare_parser_drop(parser, row->line->number,
                         "it has no line end, and seems cut inside a number");
        return false;
    }
    if (open && (!shape->rows || row->last.decimals < shape->decimals ||
                 (row->last_role == TARE_COLUMN_LATE && row->last_length < shape->longest)))
        tare_parser_warn(parser, "line %" PRId64 " has no line end, and is taken to be whole",
                         row->line->number);
    note_row(shape, row);
    return true;
}
