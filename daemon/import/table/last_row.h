/* Many files lack their last line end, and some were cut there. The rows above tell which. */
#ifndef TARE_LAST_ROW_H
#define TARE_LAST_ROW_H

#include "decimal.h"
#include "header.h"
#include "lines.h"

/** A row's times, and its last cell. */
struct tare_table_row {
    const struct tare_line *line;
    const struct tare_cells *cells;
    int64_t request_ns, late_ns;
    enum tare_role last_role; /* TARE_ROLES unless the last column is read. */
    struct tare_decimal last;
    size_t last_length;
};

/** Of the rows so far. Starts zeroed. */
struct tare_row_shape {
    int64_t rows, latest_ns;
    int decimals;
    bool uniform; /* The last column has always had that many. */
    size_t shortest, longest;
};

/** False, with a warning, if the row seems cut inside its last number. Else adds it to *shape. */
bool tare_row_is_whole(struct tare_parser *parser, struct tare_row_shape *shape,
                       const struct tare_table_row *row, char decimal_mark);

#endif
