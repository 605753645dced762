/* What a table's header says: how rows are divided, and which column holds what. */
#ifndef TARE_HEADER_H
#define TARE_HEADER_H

#include "cells.h"

enum tare_role {
    TARE_COLUMN_REQUEST,
    TARE_COLUMN_ACTUAL,
    TARE_COLUMN_LATE,
    TARE_COLUMN_TIME, /* Of a capture's row. */
    TARE_COLUMN_BOARD,
    TARE_COLUMN_METRIC,
    TARE_ROLES
};

struct tare_layout {
    char separator; /* Of the data rows. */
    size_t column_count;
    struct tare_column {
        bool present;
        bool ambiguous; /* Another column has as good a name for it. */
        size_t index;
        int64_t unit_ns; /* 0 if not stated. */
    } columns[TARE_ROLES];
};

/** False unless the line can head a table of times, or a capture. Leaves its cells in *cells. */
bool tare_layout_read(struct tare_span line, struct tare_cells *cells, struct tare_layout *layout);
/** Whether it has the columns that lateness can be worked out from, given a request. */
bool tare_layout_has_times(const struct tare_layout *layout);
/** Takes the units from a row under the header; false if it is no such row. */
bool tare_layout_read_units(struct tare_layout *layout, const struct tare_cells *cells);

#endif
